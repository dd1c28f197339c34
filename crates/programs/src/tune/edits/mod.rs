//! Edits that make a source faster. Each is proven to change no answer on any input, or names the one
//! condition on which it changes none.
//!
//! Most files here are one edit with its proof, and a row of `FINDERS`. It rewrites the program with
//! its macros expanded, and `splice` carries that back to the source.

mod array_of_structs;
mod bytes;
mod constant;
mod constant_argument;
mod declaration;
mod endl;
mod flat;
mod hash_table;
mod narrow;
mod open_addressing;
mod reference;
mod reserve;
mod rolling;
mod rust_output;
mod splice;
mod streams;
mod struct_of_arrays;
mod table;
// They need GCC and a shell.
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod transpose;
mod value_bound;

use super::code::{Code, Doubt, Node, Preprocess};
use super::pragmas;
use crate::parameters::{Edit, Source};
use crate::toolchain::Toolchain;
use anyhow::Result;
use constlab_measure::record::text::{capitalised, listed};
use constlab_profile::analysis::{HOT_SHARE, has_stride};
use constlab_profile::record::{Cause, Finding, Line, Profile};
use itertools::Itertools;
pub use splice::clash;
use splice::{Splice, carried_back, touch};
use std::ops::Range;

const FINDERS: [fn(&Code) -> Vec<Proposal>; 14] = [
    endl::find,
    streams::find,
    constant::find,
    constant_argument::find,
    reference::find,
    bytes::find,
    flat::find,
    transpose::find,
    hash_table::find,
    struct_of_arrays::find,
    array_of_structs::find,
    rolling::find,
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
    pub cures: Cures,
    pub change: Change<C>,
}

/// Why a line must be slow for an edit to help it.
#[derive(Clone, Copy)]
pub enum Cures {
    /// Without one of these causes it may make a program slower.
    Only(&'static [Cause]),
    /// It cannot make a program slower.
    Harmlessly(&'static [Cause]),
    /// Cache misses: likely those of a fixed stride, and others only by luck.
    Strides,
}

/// What is known of an edit.
pub enum Change<C = Vec<Splice>> {
    /// It changes no answer.
    Proven(C),
    /// It changes none on a condition that only the author can vouch for.
    Conditional {
        edits: C,
        /// A clause, such as "its values fit 32 bits".
        condition: String,
        doubt: Doubt,
    },
    /// It cannot be written.
    Blocked(Doubt),
}

impl<C> From<Result<C, Doubt>> for Change<C> {
    fn from(written: Result<C, Doubt>) -> Self {
        written.map_or_else(Self::Blocked, Self::Proven)
    }
}

impl<C> Change<C> {
    /// Where `proof` fails, the edit rests on `condition`. Doubts that come together make one condition.
    fn provided(self, condition: &str, proof: Result<(), Doubt>) -> Self {
        match (self, proof) {
            (Self::Proven(edits), Err(doubt)) => {
                Self::Conditional { edits, condition: condition.to_owned(), doubt }
            }
            (Self::Conditional { edits, condition: first, doubt }, Err(_)) => {
                Self::Conditional { edits, condition: format!("{first}, and {condition}"), doubt }
            }
            (unchanged, _) => unchanged,
        }
    }

    /// Whether it changes no answer, on any input.
    pub fn is_proven(&self) -> bool {
        matches!(self, Self::Proven(_))
    }
}

/// A proposal for the source itself.
pub type SourceEdit = Proposal<Vec<Edit>>;

/// The doubt about the first of `nodes`, if there is one.
fn forbid<'a>(nodes: impl IntoIterator<Item = Node<'a>>, reason: &str) -> Result<(), Doubt> {
    nodes.into_iter().next().map_or(Ok(()), |node| Err(node.doubt(reason)))
}

/// Shows that a prelude may declare these names.
fn ensure_free(code: &Code, names: &str) -> Result<(), Doubt> {
    forbid(code.mentions(names), "the name {} is taken")
}

/// Such as "`a` and `b`".
fn quoted(names: &[Node<'_>]) -> String {
    listed(&names.iter().map(|name| format!("`{}`", name.text())).collect_vec())
}

fn lines_of<'a>(nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<u32> {
    nodes.into_iter().map(Node::line).unique().collect()
}

/// The lines that declare or use these variables.
fn lines_using<'a>(names: impl IntoIterator<Item = Node<'a>>) -> Vec<u32> {
    lines_of(
        names.into_iter().flat_map(|name| name.namesakes().filter(move |word| word.resolve() == Some(name))),
    )
}

impl<C> Proposal<C> {
    /// The share of the time that its lines have, with all that they call.
    pub fn share(&self, profile: &Profile) -> f64 {
        self.profiled(profile).map(|line| line.total_share).sum()
    }

    /// Whether the profile gives reason to think that it helps.
    pub fn is_likely(&self, profile: &Profile) -> bool {
        let is_harmless = matches!(self.cures, Cures::Harmlessly(_));
        self.is_hot(profile) && (is_harmless || self.cured(profile).next().is_some())
    }

    /// Whether the profile shows the very thing that it cures. Advice is not measured, so it needs that.
    pub fn is_advisable(&self, profile: &Profile) -> bool {
        let needs_stride = matches!(self.cures, Cures::Strides);
        self.cured(profile).any(|found| !needs_stride || has_stride(found))
    }

    /// The findings on its lines that it may cure.
    fn cured<'a>(&self, profile: &'a Profile) -> impl Iterator<Item = &'a Finding> {
        let causes = match self.cures {
            Cures::Only(causes) | Cures::Harmlessly(causes) => causes,
            Cures::Strides => &[Cause::CacheMisses],
        };
        self.profiled(profile).flat_map(|line| &line.causes).filter(|found| causes.contains(&found.cause))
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
        let (condition, Doubt { line, reason }) = match &self.change {
            Change::Proven(_) => return None,
            Change::Conditional { condition, doubt, .. } => (condition.as_str(), doubt),
            Change::Blocked(doubt) => ("you know that it is safe", doubt),
        };
        Some(format!("{}, if {condition}. On line {line}, {reason}.", capitalised(&self.title)))
    }
}

/// The edits of a source, the likely ones first. No two that are proven clash, and none touches or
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
    let (mut found, mut proven) = (Vec::new(), Vec::new());
    for Proposal { title, lines, cures, change } in proposals.into_iter().take(MOST_PROPOSALS) {
        let line = lines.first().copied().unwrap_or(1);
        let blocked = |reason: &str| Change::Blocked(Doubt { line, reason: reason.to_owned() });
        let (splices, proviso) = match change {
            Change::Proven(splices) => (splices, None),
            Change::Conditional { edits, condition, doubt } => (edits, Some((condition, doubt))),
            Change::Blocked(doubt) => {
                found.push(Proposal { title, lines, cures, change: Change::Blocked(doubt) });
                continue;
            }
        };
        let is_varied = |edit: &Edit| edit.bytes.start > 0 && varied.iter().any(|it| touch(it, &edit.bytes));
        let change = match (carried_back(&splices, &code, source, preprocess)?, proviso) {
            (None, _) => blocked("a macro or a nested use hides the text to change"),
            (Some(edits), _) if edits.iter().any(is_varied) => blocked("a --param has the same text"),
            (Some(edits), Some((condition, doubt))) => Change::Conditional { edits, condition, doubt },
            (Some(edits), None) if clash(&edits, &proven) => blocked("another change has the same text"),
            (Some(edits), None) => {
                proven.extend(edits.iter().cloned());
                Change::Proven(edits)
            }
        };
        found.push(Proposal { title, lines, cures, change });
    }
    Ok(Ok(found))
}
