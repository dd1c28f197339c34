//! A rewrite of the expanded program, and the way back to the source. The edited source must expand to
//! exactly the rewritten program.

use crate::parameters::{Edit, Source, edited};
use crate::tune::code::{Code, Expansion, Node, Preprocess};
use crate::tune::pragmas;
use anyhow::Result;
use itertools::Itertools;
use std::ops::Range;

/// A part of a rewrite. Its ranges are of the expansion, and begin and end where tokens do.
pub enum Splice {
    /// New text for these bytes. A new line in it is indented as the next is.
    Text(Range<usize>, String),
    /// The same, with the author's text of the second range for each `@`.
    Template(Range<usize>, String, Range<usize>),
    /// Lines that go before the first header.
    Prelude(&'static str),
}

impl Splice {
    pub fn before(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::Text(node.bytes().start..node.bytes().start, text.into())
    }

    pub fn after(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::Text(node.bytes().end..node.bytes().end, text.into())
    }

    pub fn instead(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::Text(node.bytes(), text.into())
    }

    /// As an edit of `text`, to which `place` leads from the expansion.
    fn edit(&self, text: &[u8], place: impl Fn(usize) -> Option<usize>) -> Option<Edit> {
        let range = |bytes: &Range<usize>| {
            Some(place(bytes.start)?..place(bytes.end)?).filter(|it| it.start <= it.end)
        };
        Some(match self {
            Self::Text(bytes, new) => {
                let bytes = range(bytes)?;
                let blanks = text[bytes.end..].iter().take_while(|byte| byte.is_ascii_whitespace());
                let gap = String::from_iter(blanks.map(|&byte| char::from(byte)));
                let gap = gap.rfind('\n').map_or(" ", |last| &gap[last..]);
                Edit { bytes, text: new.replace('\n', gap) }
            }
            Self::Template(bytes, new, from) => {
                let copied = str::from_utf8(&text[range(from)?]).ok()?.replace('\r', "");
                Edit { bytes: range(bytes)?, text: new.replace('@', &copied) }
            }
            Self::Prelude(_) => Edit::insert(0, String::new()),
        })
    }
}

/// The edits of the source that have just the effect of these splices, if there are any.
pub fn carried_back(
    splices: &[Splice],
    code: &Code,
    source: &Source,
    preprocess: Preprocess<'_>,
) -> Result<Option<Vec<Edit>>> {
    let Expansion { text, spellings, calls } = &code.expansion;
    let edits = |text: &[u8], place: &dyn Fn(usize) -> Option<usize>| {
        let edits: Vec<_> = splices.iter().map(|splice| splice.edit(text, place)).collect::<Option<_>>()?;
        let edits: Vec<_> = edits
            .into_iter()
            .filter(|edit| edit.bytes.end > 0 || !edit.text.is_empty())
            .unique()
            .sorted_by_key(|edit| (edit.bytes.start, edit.bytes.end))
            .collect();
        edits.iter().tuple_windows().all(|(one, next)| one.bytes.end <= next.bytes.start).then_some(edits)
    };
    let tokens = |text: &[u8]| text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect_vec();
    let Some(wanted) = edits(text.as_bytes(), &Some) else { return Ok(None) };
    let wanted = tokens(&edited(text.as_bytes(), wanted));
    let at_calls = edits(&source.text, &|at| calls.get(&at).or(spellings.get(&at)).copied());
    let in_macros = edits(&source.text, &|at| spellings.get(&at).copied());
    for mut edits in [at_calls, in_macros].into_iter().flatten().dedup() {
        let expansion = Expansion::of(&source.edited(edits.clone()), &source.program, preprocess)?;
        if expansion.is_ok_and(|expansion| tokens(expansion.text.as_bytes()) == wanted) {
            for splice in splices.iter().rev() {
                if let Splice::Prelude(lines) = splice {
                    edits.insert(0, Edit::insert(pragmas::place(source), (*lines).to_owned()));
                }
            }
            return Ok(Some(edits));
        }
    }
    Ok(None)
}

/// Whether two changes cannot both be made. They may share an edit, or insert at the same place.
pub fn clash(one: &[Edit], other: &[Edit]) -> bool {
    let is_clash = |(one, other): (&Edit, &Edit)| one != other && touch(&one.bytes, &other.bytes);
    one.iter().cartesian_product(other).any(is_clash)
}

/// Whether two ranges overlap or meet, unless both are empty.
pub fn touch(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start <= other.end && other.start <= one.end && !(one.is_empty() && other.is_empty())
}
