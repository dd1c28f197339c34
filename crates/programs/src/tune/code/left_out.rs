//! The names in a source that the compiler does not see under these flags, and that an edit would miss.

use super::{Code, Doubt, Expansion, Node, among};
use crate::parameters::Source;
use crate::syntax::Kind;
use regex::Regex;
use std::collections::{BTreeSet, HashSet};
use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

/// What the arguments of a debug macro may call, and still only look at their variables.
const LOOKING: &str = "size length empty front back top count min max abs";

/// A mention that is not in the expansion.
pub struct LeftOut {
    name: String,
    line: u32,
    place: Place,
}

#[derive(PartialEq)]
enum Place {
    /// Among arguments that a macro drops and that change nothing, as in `debug(a[i][j])`.
    Shown { subscripts: usize },
    /// Anywhere else, as under `#ifdef LOCAL`.
    Unknown,
}

pub fn find(source: &Source, expansion: &Expansion) -> Vec<LeftOut> {
    let syntax = &source.syntax;
    let seen: BTreeSet<_> = expansion.spellings.values().copied().collect();
    let is_in = |kind, bytes: &Range<usize>| syntax.around(kind, bytes).next().is_some();
    let declared = syntax.all(Kind::Declared).map(|name| &name.bytes);
    let macros: HashSet<_> =
        declared.filter(|name| is_in(Kind::Setting, name)).map(|name| syntax.text(name)).collect();

    let mut found = Vec::new();
    for bytes in syntax.all(Kind::Mention).map(|word| &word.bytes) {
        // The token before it may end where it starts, so both of its ends must be known.
        let is_seen = seen.contains(&bytes.start) && seen.contains(&bytes.end);
        let is_conditional = is_in(Kind::Conditional, bytes);
        // A macro that is never used leaves nothing out.
        if is_seen || !is_conditional && is_in(Kind::Setting, bytes) {
            continue;
        }
        let start = seen.range(..=bytes.start).next_back().copied().unwrap_or(0);
        let end = seen.range(bytes.end..).next().copied().unwrap_or(source.text.len());
        let place = if !is_conditional && only_looks(syntax.text(&(start..end)), &macros) {
            Place::Shown { subscripts: leading_subscripts(syntax.text(&(bytes.end..end))) }
        } else {
            Place::Unknown
        };
        found.push(LeftOut { name: syntax.text(bytes).to_owned(), line: source.line_at(bytes.start), place });
    }
    found
}

/// Whether code has no assignment, and calls nothing that could make one.
fn only_looks(code: &str, macros: &HashSet<&str>) -> bool {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let harmless = r#""(?:\\[ -~]|[ !#-\[\]-~])*"|[=!<>]=|&&"#;
        let pattern = format!(r"(?-u){harmless}|(?<change>\+\+|--|>>|<<=|=|&)|(?<callee>\w+)\s*\(");
        Regex::new(&pattern).expect("it is valid")
    });
    let may_change = |piece: regex::Captures<'_>| match piece.name("callee") {
        Some(callee) => !macros.contains(callee.as_str()) && !among(callee.as_str(), LOOKING),
        None => piece.name("change").is_some(),
    };
    !code.is_empty() && !PIECE.captures_iter(code).any(may_change)
}

/// It is 2 for `[i][a[j]], b[k]`.
fn leading_subscripts(code: &str) -> usize {
    let (mut count, mut depth) = (0, 0);
    for letter in code.chars().filter(|letter| !letter.is_whitespace()) {
        match (letter, depth) {
            ('[', 0) => (count, depth) = (count + 1, 1),
            (_, 0) => break,
            ('[', _) => depth += 1,
            (']', _) => depth -= 1,
            _ => {}
        }
    }
    count
}

impl Code {
    /// Shows that other flags bring in no mention of these names, but for a debug macro's look at them.
    pub fn ensure_none_left_out(&self, names: &str, lines: RangeInclusive<u32>) -> Result<(), Doubt> {
        let mut all = self.left_out.iter().filter(|one| among(&one.name, names) && lines.contains(&one.line));
        match all.find(|one| one.place == Place::Unknown) {
            Some(one) => Err(one.doubt("is in code that these flags leave out")),
            None => Ok(()),
        }
    }
}

impl Node<'_> {
    /// Of a declared variable: shows that no debug macro looks at it, unless through so many subscripts.
    pub fn ensure_not_shown(self, unless_subscripts: Option<usize>) -> Result<(), Doubt> {
        let lines = self.line()..=*self.scope().lines().end();
        let is_spared = |one: &LeftOut| match (&one.place, unless_subscripts) {
            (Place::Shown { subscripts }, Some(enough)) => *subscripts >= enough,
            _ => false,
        };
        let mut all = self.code.left_out.iter().filter(|one| one.name == self.text());
        match all.find(|one| lines.contains(&one.line) && !is_spared(one)) {
            Some(one) => Err(one.doubt("is given to a macro that these flags turn off")),
            None => Ok(()),
        }
    }
}

impl LeftOut {
    fn doubt(&self, reason: &str) -> Doubt {
        Doubt { line: self.line, reason: format!("`{}` {reason}", self.name) }
    }
}
