//! Where a source gives a name its value, and how to give it another.

use super::source::{Edit, Source};
use super::tokens::{Token, next_outer, outer, text_at};
use crate::sys::toolchain::Language;
use anyhow::{Result, ensure};
use std::ops::Range;

pub struct Constant<'a> {
    source: &'a Source,
    pub name: String,
    /// The bytes of its value in each definition, as there may be one in each branch of an `#if`.
    values: Vec<Range<usize>>,
    is_macro: bool,
}

impl<'a> Constant<'a> {
    /// None if the source makes no use of the name.
    pub fn find(source: &'a Source, name: &str) -> Result<Option<Self>> {
        let (tokens, file) = (&*source.tokens, source.path.display());
        let mentions: Vec<_> = (0..tokens.len()).filter(|&index| tokens[index].text == name).collect();
        let macros: Vec<_> = mentions.iter().filter_map(|&index| macro_value(tokens, index)).collect();
        let constants = match source.language {
            Language::Rust => mentions.iter().filter_map(|&index| rust_value(tokens, index)).collect(),
            _ => c_values(tokens, name),
        };
        let is_macro = constants.is_empty();
        let values = if is_macro { macros } else { constants };
        let before = |index: usize, steps| text_at(tokens, index.wrapping_sub(steps));
        let is_test = |&&index: &&usize| {
            ["ifdef", "ifndef", "undef", "defined"].contains(&before(index, 1))
                || before(index, 2) == "defined"
        };
        let tests = mentions.iter().filter(is_test).count();
        if mentions.len() - tests <= values.len() && (values.is_empty() || !may_use_unseen(source, name)) {
            ensure!(
                tests == 0,
                "{file} only asks whether {name} is defined, so its value changes nothing; to race it with and \
                 without, give --flags '' --flags -D{name}"
            );
            return Ok(None);
        }
        let is_assigned =
            |&index: &usize| text_at(tokens, index + 1) == "=" && text_at(tokens, index + 2) != "=";
        ensure!(
            !values.is_empty() || source.language != Language::Rust && !mentions.iter().any(is_assigned),
            "{name} is no constant in {file}; declare it with const"
        );
        Ok(Some(Self { source, name: name.to_owned(), values, is_macro }))
    }

    /// False if it is left to a `-D`.
    pub fn is_defined(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn has_value(&self, value: &str) -> bool {
        let is_it = |bytes: &Range<usize>| self.source.text[bytes.clone()] == *self.spelled(value).as_bytes();
        self.is_defined() && self.values.iter().all(is_it)
    }

    pub fn set(&self, value: &str) -> Vec<Edit> {
        let value = self.spelled(value);
        if !self.is_defined() {
            return vec![Edit::insert(0, format!("#define {} {value}\n", self.name))];
        }
        let edit = |bytes: &Range<usize>| Edit {
            bytes: bytes.clone(),
            text: if bytes.is_empty() { format!(" {value}") } else { value.clone() },
        };
        self.values.iter().map(edit).collect()
    }

    /// Without brackets, a macro of `1<<8` would make `n / B` mean `(n / 1) << 8`.
    fn spelled(&self, value: &str) -> String {
        let is_sum = value.starts_with(|first: char| first.is_ascii_digit())
            && value.contains(['<', '>', '+', '-', '*', '/', '%', '|', '&', '^']);
        if self.is_macro && is_sum { format!("({value})") } else { value.to_owned() }
    }
}

/// In another of the user's files, or in a format string.
fn may_use_unseen(source: &Source, name: &str) -> bool {
    let (tokens, in_format) = (&source.tokens, format!("{{{name}"));
    tokens.iter().enumerate().any(|(index, token)| match &*token.text {
        "include" => text_at(tokens, index + 1).starts_with(['"', '!']),
        "mod" => source.language == Language::Rust && text_at(tokens, index + 2) == ";",
        text => text.contains(&in_format),
    })
}

/// The bytes of the tokens strictly between two.
fn between(tokens: &[Token], before: usize, after: usize) -> Range<usize> {
    let end = tokens[after - 1].bytes.end;
    if after - before > 1 { tokens[before + 1].bytes.start..end } else { end..end }
}

/// `#define NAME value`, but not `#define NAME(x)`.
fn macro_value(tokens: &[Token], name: usize) -> Option<Range<usize>> {
    let start =
        tokens[name].directive.filter(|&start| start + 2 == name && tokens[start + 1].text == "define")?;
    let end = name + tokens[name..].iter().take_while(|token| token.directive == Some(start)).count();
    let value = between(tokens, name, end);
    (value.is_empty() || value.start > tokens[name].bytes.end).then_some(value)
}

/// `const NAME: Type = value;`, but not the `<const NAME: Type>` of a generic.
fn rust_value(tokens: &[Token], name: usize) -> Option<Range<usize>> {
    let before = |steps| text_at(tokens, name.wrapping_sub(steps));
    let is_item = ["const", "static"].contains(&before(1)) && !["<", ",", "*", "'"].contains(&before(2));
    let equals =
        is_item.then(|| next_outer(tokens, name, &["=", ";"]))?.filter(|&at| tokens[at].text == "=")?;
    Some(between(tokens, equals, next_outer(tokens, equals, &[";"])?))
}

/// `const Type A = 1, NAME = value;`, and the forms `NAME{value}` and `NAME(1)`.
fn c_values(tokens: &[Token], name: &str) -> Vec<Range<usize>> {
    let (text, mut values, mut read) = (|index| text_at(tokens, index), Vec::new(), 0);
    for (start, token) in tokens.iter().enumerate() {
        let is_keyword = ["const", "constexpr"].contains(&&*token.text) && token.directive.is_none();
        if start < read || !is_keyword || ["if", "<", ","].contains(&text(start.wrapping_sub(1))) {
            continue;
        }
        let ends_declarator = |index| [",", ";"].contains(&text(index));
        // A function's body ends its declaration, with no semicolon.
        let goes_on =
            |&index: &usize| text(index) != ";" && (text(index) != "}" || ends_declarator(index + 1));
        for index in outer(tokens, start).take_while(goes_on).filter(|&index| text(index) == name) {
            let is_number = text(index + 2).starts_with(|first: char| first.is_ascii_digit());
            let end = match text(index + 1) {
                "=" if text(index + 2) != "=" => next_outer(tokens, index, &[",", ";"]),
                "{" => next_outer(tokens, index, &["}"]).filter(|end| ends_declarator(end + 1)),
                "(" if is_number => next_outer(tokens, index, &[")"]),
                _ => None,
            };
            values.extend(end.map(|end| between(tokens, index + 1, end)));
            read = end.unwrap_or(read);
        }
    }
    values
}
