//! Parses the items of a line.

use super::parse::Parser;
use super::tokens::Cursor;
use super::{Bounds, Elements, Expr, Item, Kind, List, Mistake, Place};
use crate::record::text::is_space;

impl Parser {
    /// To the end of the line.
    pub fn items(&mut self, at: &mut Cursor<'_>) -> Result<Vec<Item>, Mistake> {
        let mut items = Vec::new();
        loop {
            self.item(at, &mut items)?;
            if !at.take(",") {
                let after_array = matches!(items.last(), Some(&Item::Field(id))
                    if matches!(self.fields[id].elements(), Some(Elements::Numbers { .. })));
                at.expect_end(if after_array { "`sorted`, `distinct`, a comma or " } else { "a comma or " })?;
                return Ok(items);
            }
        }
    }

    fn item(&mut self, at: &mut Cursor<'_>, items: &mut Vec<Item>) -> Result<(), Mistake> {
        let place = at.place();
        if let Some(word) = at.take_quoted() {
            if word.is_empty()
                || word.contains(|character: char| is_space(character) || character.is_control())
            {
                return Err(place.mistake("expected one word between the quotes"));
            }
            items.push(Item::Word(word));
            return Ok(());
        }
        let name = at.take_name().ok_or_else(|| at.expected("a name, or a word in quotes"))?;
        if let Some(earlier) = self.find(name) {
            let line = self.fields[earlier].place.line;
            return Err(place.mistake(format!("expected a new name, but line {line} already has {name}")));
        }
        let length = at.take("[").then(|| self.length(name, place, at, items)).transpose()?;
        at.expect(":")?;
        let (kind, bounds) = match length {
            Some(length) => self.list(length, at)?,
            None if at.peek(0) == "chars" && self.find("chars").is_none() => self.list(1.into(), at)?,
            None if matches!(at.peek(0), "permutation" | "parents") => {
                return Err(place.mistake(format!("expected a length, as in {name}[n]")));
            }
            None => (Kind::Number, self.bounds(at)?),
        };
        items.push(Item::Field(self.declare(name, place, kind, bounds)?));
        Ok(())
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

    fn list(&self, length: Expr, at: &mut Cursor<'_>) -> Result<(Kind, Bounds), Mistake> {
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
            let bounds = self.bounds(at)?;
            let mut sorted = at.take_modifier("sorted");
            let distinct = at.take_modifier("distinct");
            sorted |= at.take_modifier("sorted");
            (Elements::Numbers { sorted, distinct }, bounds)
        };
        Ok((Kind::List(List { length, elements }), bounds))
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

fn alphabet(mut written: &[u8]) -> Result<Vec<u8>, &'static str> {
    if written.is_empty() || !written.iter().all(u8::is_ascii_graphic) {
        return Err("expected ASCII letters, digits or signs between the quotes, and no spaces");
    }
    let mut alphabet = Vec::new();
    loop {
        let (letters, rest) = match written {
            [first, b'-', last, ..] if first > last => {
                return Err("expected a range that rises, such as a-z; a plain - goes first or last");
            }
            [first, b'-', last, rest @ ..] => (*first..=*last, rest),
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
