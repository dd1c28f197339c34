//! How a reader knows that `repeat LOW..HIGH:` is over, though its count is not written.
//!
//! A line of fixed words follows it, or nothing does. No round may begin with those words, and that
//! becomes a condition on the round's first line.

use super::condition::{Comparison, Condition, Relation};
use super::{Elements, Expr, Field, FieldId, Item, Kind, Mistake, Place, Span, Statement};
use crate::decimal::Decimal;

/// Of a repeat whose count is free.
pub struct Ending {
    /// A field of kind [`Kind::Count`].
    pub count: FieldId,
    /// Those of the line that follows the last round. Empty if the input ends there.
    pub words: Vec<String>,
}

/// Finds what follows each such repeat among `statements`, and within them.
pub fn derive(statements: &mut [Statement], fields: &mut [Field], is_outermost: bool) -> Result<(), Mistake> {
    let mut rest = statements;
    while let Some(statement) = rest.split_off_first_mut() {
        let Statement::Repeat(repeat) = statement else { continue };
        derive(&mut repeat.body, fields, false)?;
        let Some(ending) = &mut repeat.ending else { continue };
        let place = repeat.place;
        let words = match rest.first() {
            None if is_outermost => Some(Vec::new()),
            Some(Statement::Line(items)) => items.iter().map(|item| item.word().map(str::to_owned)).collect(),
            _ => None,
        };
        ending.words = words.ok_or_else(|| {
            place.mistake("expected a closing line such as \"0 0\" after these rounds, or the format's end")
        })?;
        let spans: Vec<Span> = fields.iter().map(|field| field.span).collect();
        let lines = first_lines(&repeat.body, fields, &spans)
            .ok_or_else(|| place.mistake("expected each round to begin with a line that is never empty"))?;
        for items in lines.into_iter().filter(|_| !ending.words.is_empty()) {
            forbid(items, &ending.words, place, fields)?;
        }
    }
    Ok(())
}

/// Those with which a round can begin. None if it can begin with no word at all, or with an edge.
fn first_lines<'a>(body: &'a [Statement], fields: &[Field], spans: &[Span]) -> Option<Vec<&'a [Item]>> {
    let lines: Vec<&[Item]> = match body.first()? {
        Statement::Line(items) => vec![items],
        Statement::OneOf { lines, .. } => lines.iter().map(Vec::as_slice).collect(),
        Statement::Repeat(repeat) if repeat.count.extremes(spans).0 > 0 => {
            first_lines(&repeat.body, fields, spans)?
        }
        _ => return None,
    };
    let is_written = |item: &Item| match item {
        Item::Word(_) => true,
        Item::Field(id) => match &fields[*id].kind {
            Kind::List(list) => list.length.extremes(spans).0 > 0,
            kind => matches!(kind, Kind::Number),
        },
    };
    lines.iter().all(|items| items.iter().any(is_written)).then_some(lines)
}

/// Keeps a line from beginning with these words.
fn forbid(items: &[Item], words: &[String], place: Place, fields: &mut [Field]) -> Result<(), Mistake> {
    let Some(equalities) = spelled(items, words, fields) else { return Ok(()) };
    let closing = words.join(" ");
    let owner = equalities.iter().flat_map(|(value, _)| value.fields()).max();
    let owner =
        owner.ok_or_else(|| place.mistake(format!("expected no round to begin with \"{closing}\"")))?;
    let differs = |(left, value): (Expr, i64)| {
        vec![Comparison { left, relation: Relation::Unequal, right: value.into() }]
    };
    fields[owner].conditions.push(Condition {
        text: format!("only the closing line is \"{closing}\""),
        place,
        alternatives: equalities.into_iter().map(differs).collect(),
    });
    Ok(())
}

/// The values with which a line begins with these words. None if it never does.
fn spelled(items: &[Item], mut words: &[String], fields: &mut [Field]) -> Option<Vec<(Expr, i64)>> {
    let mut equalities = Vec::new();
    for item in items {
        let Some(word) = words.first() else { break };
        let id = match item {
            Item::Word(fixed) if fixed != word => return None,
            Item::Word(_) => {
                words = &words[1..];
                continue;
            }
            Item::Field(id) => *id,
        };
        let Field { kind, digits, span, .. } = &mut fields[id];
        let number = |word: &String| Decimal::units_of(word, *digits).ok().filter(|&value| span.holds(value));
        let element = |(position, value): (i64, i64)| (Expr::Element(id, Box::new(position.into())), value);
        match kind {
            Kind::Number => {
                equalities.push((Expr::Field(id), number(word)?));
                words = &words[1..];
            }
            Kind::List(list) => {
                let values: Option<Vec<i64>> = if let Elements::Letters(alphabet) = &list.elements {
                    equalities.push((list.length.clone(), word.len() as i64));
                    words = &words[1..];
                    let letter = |byte| Some(alphabet.iter().position(|&known| known == byte)? as i64);
                    word.bytes().map(letter).collect()
                } else {
                    let fixed =
                        if let Expr::Constant(length) = list.length { length as usize } else { usize::MAX };
                    words.split_off(..fixed.min(words.len()))?.iter().map(number).collect()
                };
                equalities.extend((1..).zip(values?).map(element));
                list.is_named = true;
            }
            _ => {}
        }
    }
    words.is_empty().then_some(equalities)
}
