//! Edits that make a source faster, and change its answer on no input.
//!
//! Each file here is one edit with its precondition, and a row of `FINDERS`. It rewrites the program
//! with its macros expanded. That is carried back to the source, and holds only if the edited source
//! expands to exactly the rewritten program.

mod array_of_structs;
mod constant;
mod endl;
mod hash_table;
mod narrow;
mod reference;
mod reserve;
mod rust_output;
mod streams;
mod struct_of_arrays;
mod table;
// They need GCC and a shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod transpose;

use super::code::{Code, Doubt, Expansion, Node, Preprocess};
use super::pragmas;
use crate::parameters::{Edit, Source, edited};
use crate::toolchain::Toolchain;
use anyhow::Result;
use constlab_measure::record::profile::{Cause, Line, Profile};
use constlab_measure::record::text::capitalised;
use constlab_profile::analysis::HOT_SHARE;
use itertools::Itertools;
use std::ops::Range;

const FINDERS: [fn(&Code) -> Vec<Proposal>; 10] = [
    endl::find,
    streams::find,
    constant::find,
    reference::find,
    transpose::find,
    hash_table::find,
    struct_of_arrays::find,
    array_of_structs::find,
    narrow::find,
    reserve::find,
];
/// Each takes a run of the preprocessor.
const MOST_PROPOSALS: usize = 40;

/// An edit that may help. Its `change` is made of `Splice`s at first, and of the source's `Edit`s in the end.
pub struct Proposal<C = Vec<Splice>> {
    /// Such as "make `p` const".
    pub title: String,
    /// Those that it would speed up.
    pub lines: Vec<u32>,
    /// What it cures. None if it cannot make a program slower.
    pub only_cures: Option<&'static [Cause]>,
    /// Or why it may change an answer.
    pub change: Result<C, Doubt>,
}

/// A proposal for the source itself.
pub type SourceEdit = Proposal<Vec<Edit>>;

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
    fn before(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::Text(node.bytes().start..node.bytes().start, text.into())
    }

    fn after(node: Node<'_>, text: impl Into<String>) -> Self {
        Self::Text(node.bytes().end..node.bytes().end, text.into())
    }

    fn instead(node: Node<'_>, text: impl Into<String>) -> Self {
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

/// The doubt about the first of `nodes`, if there is one.
fn forbid<'a>(nodes: impl IntoIterator<Item = Node<'a>>, reason: &str) -> Result<(), Doubt> {
    nodes.into_iter().next().map_or(Ok(()), |node| Err(node.doubt(reason)))
}

fn lines_of<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<u32> {
    nodes.into_iter().map(Node::line).unique().collect()
}

impl<C> Proposal<C> {
    /// The share of the time that its lines have, with all that they call.
    pub fn share(&self, profile: &Profile) -> f64 {
        self.profiled(profile).map(|line| line.total_share).sum()
    }

    /// Whether the profile gives reason to think that it helps.
    pub fn is_likely(&self, profile: &Profile) -> bool {
        let is_seen = |cures: &[Cause]| {
            self.profiled(profile).flat_map(|line| &line.causes).any(|found| cures.contains(&found.cause))
        };
        self.is_hot(profile) && self.only_cures.is_none_or(is_seen)
    }

    /// Whether its lines take enough time to matter. With no profile, any may.
    pub fn is_hot(&self, profile: &Profile) -> bool {
        profile.lines.is_empty() || self.share(profile) >= HOT_SHARE
    }

    fn profiled<'a>(&self, profile: &'a Profile) -> impl Iterator<Item = &'a Line> {
        profile.lines.iter().filter(|line| self.lines.contains(&line.line))
    }

    /// What to tell the user of an edit that is not made.
    pub fn suggestion(&self) -> Option<String> {
        let Doubt { line, reason } = self.change.as_ref().err()?;
        Some(format!("{}, if you know that it is safe. On line {line}, {reason}.", capitalised(&self.title)))
    }
}

/// The edits of a source, the likely ones first. No two that can be made overlap, and none touches or
/// rests on the `varied` bytes. The inner error says why the source cannot be read.
pub fn find(
    source: &Source,
    toolchain: &Toolchain,
    profile: &Profile,
    varied: &[Range<usize>],
) -> Result<Result<Vec<SourceEdit>, String>> {
    let preprocess = |file: &std::path::Path, options: &[&str]| {
        let finished = toolchain.examine(file, source.language, options)?;
        Ok(finished.failure().is_none().then(|| finished.output()))
    };
    find_with(source, &preprocess, profile, varied)
}

fn find_with(
    source: &Source,
    preprocess: Preprocess<'_>,
    profile: &Profile,
    varied: &[Range<usize>],
) -> Result<Result<Vec<SourceEdit>, String>> {
    if !source.language.has_preprocessor() {
        return Ok(Ok(Vec::from_iter(rust_output::find(source))));
    }
    let code = match Code::of(source, preprocess, varied)? {
        Ok(code) => code,
        Err(obstacle) => return Ok(Err(obstacle)),
    };
    let mut proposals: Vec<_> = FINDERS.iter().flat_map(|find| find(&code)).collect();
    proposals.sort_by_cached_key(|one| {
        std::cmp::Reverse((one.is_likely(profile), (100.0 * one.share(profile)) as u32))
    });
    let (mut found, mut taken) = (Vec::new(), varied.to_vec());
    for Proposal { title, lines, only_cures, change } in proposals.into_iter().take(MOST_PROPOSALS) {
        let line = lines.first().copied().unwrap_or(1);
        let doubt = |reason: &str| Doubt { line, reason: reason.to_owned() };
        let change = match change {
            Ok(splices) => carried_back(&splices, &code, source, preprocess)?
                .ok_or(doubt("a macro or a nested use hides the text to change")),
            Err(doubt) => Err(doubt),
        };
        let overlaps = |edit: &Edit| {
            edit.bytes.start > 0
                && taken.iter().any(|it| {
                    it.start <= edit.bytes.end
                        && edit.bytes.start <= it.end
                        && !(it.is_empty() && edit.bytes.is_empty())
                })
        };
        let change = change.and_then(|edits| match edits.iter().any(overlaps) {
            true => Err(doubt("another change has the same text")),
            false => Ok(edits),
        });
        taken.extend(change.iter().flatten().map(|edit| edit.bytes.clone()));
        found.push(Proposal { title, lines, only_cures, change });
    }
    Ok(Ok(found))
}

/// The edits of the source that have just the effect of these splices, if there are any.
fn carried_back(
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
        let expansion = Expansion::of(&source.edited(edits.clone()), preprocess)?;
        if expansion.is_ok_and(|expansion| tokens(expansion.text.as_bytes()) == wanted) {
            for splice in splices {
                if let Splice::Prelude(lines) = splice {
                    edits.insert(0, Edit::insert(pragmas::place(source), (*lines).to_owned()));
                }
            }
            return Ok(Some(edits));
        }
    }
    Ok(None)
}
