//! Parses the items of a line.

use super::expr::Operator;
use super::parse::Parser;
use super::tokens::Cursor;
use super::{Bounds, Elements, Expr, FieldId, Item, Kind, List, Mistake, Place, Total};
use constlab_measure::record::text::is_space;

impl Parser<'_> {
    /// To the end of the line.
    pub fn items(&mut self, at: &mut Cursor<'_>) -> Result<Vec<Item>, Mistake> {
        let mut items = Vec::new();
        loop {
            self.item(at, &mut items)?;
            if !at.take(",") {
                let after_array = matches!(items.last(), Some(&Item::Field(id))
                    if matches!(self.fields[id].elements(), Some(Elements::Numbers { .. })));
                at.expect_end(if after_array {
                    "`sorted`, `distinct`, `where`, a comma or "
                } else {
                    "`where`, a comma or "
                })?;
                return Ok(items);
            }
        }
    }

    fn item(&mut self, at: &mut Cursor<'_>, items: &mut Vec<Item>) -> Result<(), Mistake> {
        let place = at.place();
        if let Some(text) = at.take_quoted() {
            let words: Vec<_> = text.split(is_space).filter(|word| !word.is_empty()).collect();
            if words.is_empty() || words.iter().any(|word| word.contains(char::is_control)) {
                return Err(place.mistake("expected words between the quotes"));
            }
            items.extend(words.into_iter().map(|word| Item::Word(word.to_owned())));
            return Ok(());
        }
        let name = at.take_name().ok_or_else(|| at.expected("a name, or a word in quotes"))?;
        if let Some(earlier) = self.find(name) {
            let line = self.fields[earlier].place.line;
            return Err(place.mistake(format!("expected a new name, but line {line} already has {name}")));
        }
        let length = at.take("[").then(|| self.length(name, place, at, items)).transpose()?;
        at.expect(":")?;
        let length = length.or((at.peek(0) == "chars" && self.find("chars").is_none()).then(|| 1.into()));
        let outer_index = self.index;
        let (kind, (bounds, digits)) = match length {
            Some(length) => self.list(name, length, at)?,
            None if matches!(at.peek(0), "permutation" | "parents") => {
                return Err(place.mistake(format!("expected a length, as in {name}[n]")));
            }
            None => (Kind::Number, self.bounds(at)?),
        };
        let id = self.declare(name, place, kind, bounds)?;
        self.fields[id].digits = digits;
        items.push(Item::Field(id));
        items.extend(self.declare_totals(id)?.into_iter().map(Item::Field));
        if at.take_modifier("where") {
            for condition in self.conditions(at)? {
                // It goes to the last item of the line that it names, which can then be made to fit.
                let named = condition.fields().into_iter().max().unwrap_or(id);
                let is_written = |&id: &FieldId| {
                    matches!(self.fields[id].kind, Kind::Number | Kind::Length | Kind::List(_))
                };
                let owner = match self.fields[named].kind {
                    _ if self.fields[named].place.line != place.line => None,
                    Kind::Total(_) => (0..named).rfind(is_written),
                    _ => Some(named).filter(is_written),
                };
                self.fields[owner.unwrap_or(id)].conditions.push(condition);
            }
        }
        self.index = outer_index;
        Ok(())
    }

    /// Each of `max(a)`, `min(a)` and `sum(a)` that the format names becomes a field. Its bounds
    /// then tell earlier fields what a condition on it asks of them.
    fn declare_totals(&mut self, id: FieldId) -> Result<Vec<FieldId>, Mistake> {
        let mut totals = Vec::new();
        for (function, total) in [("max", Total::Max), ("min", Total::Min), ("sum", Total::Sum)] {
            let field = &self.fields[id];
            let Kind::List(list) = &field.kind else { break };
            if self.mentions(&[function, "(", &field.name, ")"]) {
                let bounds = self.bounds_of_total(id, list, total);
                let (name, place, digits) =
                    (format!("{function}({})", field.name), field.place, field.digits);
                let total = self.declare(&name, place, Kind::Total(total), bounds)?;
                self.fields[total].digits = digits;
                totals.push(total);
            }
        }
        if let Kind::List(list) = &mut self.fields[id].kind {
            list.is_named |= !totals.is_empty();
            list.totals.clone_from(&totals);
        }
        Ok(totals)
    }

    fn bounds_of_total(&self, id: FieldId, list: &List, total: Total) -> Bounds {
        let (field, length) = (&self.fields[id], || list.length.clone());
        // The bound at the first place and at the last, if it moves evenly between them.
        let ends =
            |bound: &Expr, extreme: i64| match list.index.filter(|index| bound.fields().contains(index)) {
                None => [bound.clone(), bound.clone()],
                Some(index) if bound.as_offset().is_some() => {
                    [1.into(), length()].map(|at| bound.with(index, &at))
                }
                Some(_) => [extreme.into(), extreme.into()],
            };
        let [lows, highs] =
            [ends(&field.bounds.low, field.span.low), ends(&field.bounds.high, field.span.high)];
        let is_even = lows[0] == lows[1] && highs[0] == highs[1];
        let spread = if list.elements.is_distinct() && is_even { length().plus(-1) } else { 0.into() };
        let sum = |[first, last]: [Expr; 2], spread: Expr| length() * (first + last + spread) / 2.into();
        let (low, high) = match total {
            Total::Sum => {
                return Bounds { low: sum(lows, spread.clone()), high: sum(highs, Expr::from(0) - spread) };
            }
            Total::Max => (lows[1].clone() + spread, highs[1].clone()),
            Total::Min => (lows[0].clone(), highs[0].clone() - spread),
        };
        let can_be_empty = list.length.extremes(&self.spans).0 <= 0;
        let widened = |operator: Operator, end| if can_be_empty { operator.of(end, 0.into()) } else { end };
        Bounds { low: widened(Operator::Min, low), high: widened(Operator::Max, high) }
    }

    /// A free length becomes a field of its own, which is then like any other size.
    fn length(
        &mut self,
        name: &str,
        place: Place,
        at: &mut Cursor<'_>,
        items: &mut Vec<Item>,
    ) -> Result<Expr, Mistake> {
        let mut length = self.bound(at)?;
        if at.take("..") {
            let bounds = Bounds { low: length, high: self.bound(at)? };
            let id = self.declare(&format!("len({name})"), place, Kind::Length, bounds)?;
            items.push(Item::Field(id));
            length = Expr::Field(id);
        }
        at.expect("]")?;
        Ok(length)
    }

    fn list(
        &mut self,
        name: &str,
        length: Expr,
        at: &mut Cursor<'_>,
    ) -> Result<(Kind, (Bounds, u32)), Mistake> {
        let (has_conditions, mut digits) = (at.count_ahead(&["where"]) > 0, 0);
        let is_indexed = has_conditions || at.count_ahead(&["index"]) > 0;
        let index = if is_indexed { self.declare_index(&length, at.place(), has_conditions)? } else { None };
        let (elements, bounds) = if at.take("chars") {
            let place = at.place();
            let letters =
                at.take_quoted().ok_or_else(|| at.expected("letters in quotes, such as \"a-z\""))?;
            let alphabet = alphabet(letters.as_bytes()).map_err(|cause| place.mistake(cause))?;
            let bounds = Bounds { low: 0.into(), high: (alphabet.len() as i64 - 1).into() };
            (Elements::Letters(alphabet), bounds)
        } else if matches!(at.peek(0), "permutation" | "parents") {
            let elements = if at.advance() == "parents" { Elements::Parents } else { Elements::Permutation };
            let first = first_label(at)?.unwrap_or(1);
            (elements, Bounds { low: first.into(), high: length.clone().plus(first - 1) })
        } else {
            let bounds;
            (bounds, digits) = self.bounds(at)?;
            let mut sorted = at.take_modifier("sorted");
            let distinct = at.take_modifier("distinct");
            sorted |= at.take_modifier("sorted");
            (Elements::Numbers { sorted, distinct }, bounds)
        };
        // Its own declaration is one mention of `name[`, and any other names an element.
        let is_named = is_indexed || self.times_mentioned(&[name, "["]) > 1;
        let list = List { length, elements, index, totals: Vec::new(), is_named, links: Vec::new() };
        Ok((Kind::List(list), (bounds, digits)))
    }
}

/// The number in `from 0`, if that comes next.
pub fn first_label(at: &mut Cursor<'_>) -> Result<Option<i64>, Mistake> {
    if !at.take_modifier("from") {
        Ok(None)
    } else if at.take("0") {
        Ok(Some(0))
    } else if at.take("1") {
        Ok(Some(1))
    } else {
        Err(at.expected("0 or 1"))
    }
}

/// Whether the `-` between these makes a range. Between signs it is a sign itself, as in `+-*/`.
fn is_range(first: u8, last: u8) -> bool {
    first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric() || [first, last] == *b"!~"
}

fn alphabet(mut written: &[u8]) -> Result<Vec<u8>, &'static str> {
    if written.is_empty() || !written.iter().all(u8::is_ascii_graphic) {
        return Err("expected ASCII letters, digits or signs between the quotes, and no spaces");
    }
    let mut alphabet = Vec::new();
    loop {
        let (letters, rest) = match written {
            [first, b'-', last, ..] if is_range(*first, *last) && first > last => {
                return Err("expected a range that rises, such as a-z; a plain - goes first or last");
            }
            [first, b'-', last, rest @ ..] if is_range(*first, *last) => (*first..=*last, rest),
            [letter, rest @ ..] => (*letter..=*letter, rest),
            [] => return Ok(alphabet),
        };
        for letter in letters {
            if !alphabet.contains(&letter) {
                alphabet.push(letter);
            }
        }
        written = rest;
    }
}
