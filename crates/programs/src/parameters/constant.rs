//! Where a source gives a name its value, and how to give it another.

use super::source::{Edit, Source};
use crate::syntax::{Kind, Node};
use anyhow::{Result, ensure};
use constlab_measure::os::console::tell;
use constlab_measure::record::text::listed;
use itertools::Itertools;
use std::ops::Range;

pub struct Constant<'a> {
    source: &'a Source,
    /// As the user gave it: `B`, or `Hash::B`.
    pub name: String,
    /// There may be one in each branch of an `#if`.
    definitions: Vec<Definition<'a>>,
}

struct Definition<'a> {
    name: Range<usize>,
    value: Range<usize>,
    is_macro: bool,
    /// The innermost around it. None is the whole file.
    scope: Option<Range<usize>>,
    /// The names of the functions, types and modules around it, and then its own.
    path: Vec<&'a str>,
}

impl<'a> Constant<'a> {
    /// None if the source makes no use of the name. Of several constants, it means the one at the top level.
    pub fn find(source: &'a Source, name: &str) -> Result<Option<Self>> {
        Self::find_and_say(source, name, &mut tell)
    }

    /// It says which one it means, if there are several.
    pub(super) fn find_and_say(
        source: &'a Source,
        name: &str,
        say: &mut dyn FnMut(String),
    ) -> Result<Option<Self>> {
        let (syntax, file) = (&source.syntax, source.path.display());
        let path: Vec<_> = name.split("::").collect();
        let word = path[path.len() - 1];
        let mut all = Definition::all(source, word, &[Kind::Macro, Kind::Constant]);
        if all.is_empty() {
            all.extend(Definition::of_variable(source, word));
        }
        let has_exact = all.iter().any(|one| one.path == path);
        let (definitions, namesakes): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|one| if has_exact { one.path == path } else { one.path.ends_with(&path) });
        let places =
            |all: &[Definition<'_>]| listed(&all.iter().map(|one| one.describe(source)).collect_vec());
        ensure!(
            are_one_constant(source, &definitions),
            "{file} defines several constants named {name}: {}; give --param the full name of one, or rename it",
            places(&definitions)
        );
        if definitions.is_empty() && path.len() > 1 {
            return Ok(None);
        }

        let is_in = |kind, node: &Node| syntax.around(kind, &node.bytes).next().is_some();
        let mentions =
            syntax.all(Kind::Mention).filter(|node| syntax.text(&node.bytes) == word).collect_vec();
        let is_tested = mentions.iter().any(|node| is_in(Kind::PresenceTest, node));
        let is_use = |node: &&Node| {
            !is_in(Kind::Declared, node)
                && !is_in(Kind::PresenceTest, node)
                && !means_a_namesake(source, node, &definitions, &namesakes)
        };
        if !mentions.iter().any(is_use) && (definitions.is_empty() || !may_use_unseen(source, word)) {
            ensure!(
                !is_tested,
                "{file} only asks whether {name} is defined, so its value changes nothing; to race it with and \
                 without, give --flags '' --flags -D{name}"
            );
            ensure!(
                definitions.is_empty() || namesakes.is_empty(),
                "{file} never uses {}; give --param the full name of another definition: {}",
                places(&definitions),
                places(&namesakes)
            );
            return Ok(None);
        }
        // A macro would replace a variable's name too.
        let may_be_macro =
            source.language.has_preprocessor() && !mentions.iter().any(|node| is_in(Kind::Declared, node));
        ensure!(
            !definitions.is_empty() || may_be_macro,
            "{name} is no constant in {file}, and no variable that is set just once"
        );
        if !namesakes.is_empty() {
            say(format!("in {file}, --param sets {}, and not {}", places(&definitions), places(&namesakes)));
        }
        Ok(Some(Self { source, name: name.to_owned(), definitions }))
    }

    /// False if it is left to a `-D`.
    pub fn is_defined(&self) -> bool {
        !self.definitions.is_empty()
    }

    pub fn has_value(&self, value: &str) -> bool {
        let is_it =
            |one: &Definition<'_>| self.source.syntax.text(&one.value) == spelled(value, one.is_macro);
        self.is_defined() && self.definitions.iter().all(is_it)
    }

    pub fn set(&self, value: &str) -> Vec<Edit> {
        if !self.is_defined() {
            return vec![Edit::insert(0, format!("#define {} {}\n", self.name, spelled(value, true)))];
        }
        let edit = |one: &Definition<'_>| {
            let gap = if one.value == (one.name.end..one.name.end) { " " } else { "" };
            Edit { bytes: one.value.clone(), text: format!("{gap}{}", spelled(value, one.is_macro)) }
        };
        self.definitions.iter().map(edit).collect()
    }
}

impl<'a> Definition<'a> {
    /// Of the one variable of that name, if it is set in one place, as by `B = sqrt(n);`.
    fn of_variable(source: &'a Source, word: &str) -> Option<Self> {
        let syntax = &source.syntax;
        let count = |kind| syntax.all(kind).filter(|node| syntax.text(&node.bytes) == word).count();
        let only = Self::all(source, word, &[Kind::Assignment]).into_iter().exactly_one().ok();
        only.filter(|_| count(Kind::Declared) == 1 && count(Kind::Changed) == 0)
    }

    fn all(source: &'a Source, word: &str, kinds: &[Kind]) -> Vec<Self> {
        let syntax = &source.syntax;
        let nodes =
            kinds.iter().flat_map(|&kind| syntax.all(kind).map(move |node| (node, kind == Kind::Macro)));
        let definition = |(node, is_macro): (&'a Node, bool)| {
            let name = node.name.clone().filter(|name| syntax.text(name) == word)?;
            let mut value = node.value.clone().unwrap_or(name.end..name.end);
            // The brackets of `B{1}` and `B(1)` stay.
            if !is_macro && syntax.next_code(name.end) == value.start {
                value = value.start + 1..value.end - 1;
            }
            let scopes = syntax.around(Kind::Scope, &node.bytes).filter(|_| !is_macro).collect_vec();
            let names = scopes.iter().rev().flat_map(|scope| syntax.name(scope).split("::"));
            let path = names.filter(|name| !name.is_empty()).chain([syntax.name(node)]).collect();
            Some(Self { name, value, is_macro, scope: scopes.first().map(|scope| scope.bytes.clone()), path })
        };
        // `constexpr const` matches twice.
        nodes.filter_map(definition).unique_by(|one| one.name.start).collect()
    }

    fn describe(&self, source: &Source) -> String {
        format!("{} on line {}", self.path.join("::"), source.line_at(self.name.start))
    }
}

/// They share a scope, and an `#if` chooses among them. A macro that is simply defined again is another.
fn are_one_constant(source: &Source, definitions: &[Definition<'_>]) -> bool {
    let is_always_made = |one: &&Definition<'_>| {
        one.is_macro && source.syntax.around(Kind::Conditional, &one.name).count() == 0
    };
    definitions.iter().map(|one| &one.scope).all_equal()
        && definitions.iter().filter(is_always_made).count() < 2
}

/// Whether its qualifier, or else the nearest scope that defines the name, is a namesake's.
fn means_a_namesake(
    source: &Source,
    mention: &Node,
    own: &[Definition<'_>],
    namesakes: &[Definition<'_>],
) -> bool {
    let syntax = &source.syntax;
    if let Some(qualified) = syntax.around(Kind::Qualified, &mention.bytes).next() {
        let is_named = |one: &Definition<'_>| one.path.iter().rev().nth(1) == Some(&syntax.name(qualified));
        return namesakes.iter().any(is_named) && !own.iter().any(is_named);
    }
    let nearest = |all: &[Definition<'_>]| {
        let scopes = all.iter().filter_map(|one| one.scope.as_ref());
        scopes.filter(|scope| scope.contains(&mention.bytes.start)).map(|scope| scope.start).max()
    };
    nearest(namesakes) > nearest(own)
}

/// In another of the user's files, or in a format string.
fn may_use_unseen(source: &Source, word: &str) -> bool {
    let (syntax, in_format) = (&source.syntax, format!("{{{word}"));
    syntax.all(Kind::Include).next().is_some()
        || syntax.all(Kind::String).any(|string| syntax.text(&string.bytes).contains(&in_format))
}

/// Without brackets, a macro of `1<<8` would make `n / B` mean `(n / 1) << 8`.
fn spelled(value: &str, is_macro: bool) -> String {
    let is_sum = value.starts_with(|first: char| first.is_ascii_digit())
        && value.contains(['<', '>', '+', '-', '*', '/', '%', '|', '&', '^']);
    if is_macro && is_sum { format!("({value})") } else { value.to_owned() }
}
