//! The lines of a format, cut into names, numbers, quoted texts and signs.

use super::{Mistake, Place};
use constlab_measure::record::text::excerpt;
use constlab_measure::record::text::is_space;

/// Keeps the parser's recursion shallow.
const MOST_TOKENS_A_LINE: usize = 300;
const TAB_WIDTH: usize = 4;
const LONG_SIGNS: [&str; 5] = ["..", "<=", ">=", "==", "!="];

/// A line that is neither blank nor a comment.
pub struct Line<'a> {
    pub indent: usize,
    tokens: Vec<(Place, &'a str)>,
    end: Place,
}

pub fn lines(text: &str) -> Result<Vec<Line<'_>>, Mistake> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    let mut lines = lines.map(|(text, number)| line(text, number)).collect::<Result<Vec<_>, _>>()?;
    lines.retain(|line| !line.tokens.is_empty());
    Ok(lines)
}

fn line(text: &str, number: usize) -> Result<Line<'_>, Mistake> {
    let indent = text.chars().take_while(|&space| is_space(space)).fold(0, |width, space| match space {
        '\t' => (width / TAB_WIDTH + 1) * TAB_WIDTH,
        _ => width + usize::from(space.is_whitespace()),
    });
    let (mut tokens, mut rest) = (Vec::new(), text);
    let place =
        |rest: &str| Place { line: number, column: 1 + text[..text.len() - rest.len()].chars().count() };
    loop {
        let start = rest.trim_start_matches(is_space);
        if start.is_empty() || start.starts_with('#') {
            return Ok(Line { indent, tokens, end: place(rest) });
        }
        if tokens.len() == MOST_TOKENS_A_LINE {
            return Err(place(start).mistake(format!("a line may have {MOST_TOKENS_A_LINE} words and signs")));
        }
        let (token, after) =
            start.split_at(token_length(start).map_err(|cause| place(start).mistake(cause))?);
        tokens.push((place(start), token));
        rest = after;
    }
}

fn token_length(text: &str) -> Result<usize, String> {
    if let Some(sign) = LONG_SIGNS.iter().find(|&sign| text.starts_with(sign)) {
        return Ok(sign.len());
    }
    if let Some(inside) = text.strip_prefix('"') {
        let mut escaped = false;
        let closing = inside.find(|character| {
            let closes = character == '"' && !escaped;
            escaped = character == '\\' && !escaped;
            closes
        });
        return closing.map(|at| at + 2).ok_or_else(|| "expected a closing \" on this line".to_owned());
    }
    // Any other character is a token too, so that the parser can say what it expected instead.
    let word =
        |text: &str| text.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(text.len());
    let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit());
    let fraction = text[word(text)..].strip_prefix('.').filter(|rest| is_number(text) && is_number(rest));
    Ok(text.ceil_char_boundary(word(text).max(1)) + fraction.map_or(0, |rest| 1 + word(rest)))
}

/// A position in a line.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a [(Place, &'a str)],
    end: Place,
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a Line<'a>) -> Self {
        Self { rest: &line.tokens, end: line.end }
    }

    pub fn place(&self) -> Place {
        self.rest.first().map_or(self.end, |token| token.0)
    }

    /// Empty past the end of the line.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| token.1)
    }

    /// How often these tokens come one after another, further on in the line.
    pub fn count_ahead(&self, tokens: &[&str]) -> usize {
        self.rest
            .windows(tokens.len())
            .filter(|window| window.iter().map(|token| &token.1).eq(tokens))
            .count()
    }

    /// What is written from here to a later position.
    pub fn text_before(&self, later: &Self) -> String {
        let (mut text, mut end) = (String::new(), self.place().column);
        for (place, token) in &self.rest[..self.rest.len() - later.rest.len()] {
            text.extend((place.column > end).then_some(" ").into_iter().chain([*token]));
            end = place.column + token.chars().count();
        }
        text
    }

    pub fn advance(&mut self) -> &'a str {
        self.rest.split_off_first().map_or("", |token| token.1)
    }

    pub fn take(&mut self, token: &str) -> bool {
        let found = self.peek(0) == token;
        if found {
            self.advance();
        }
        found
    }

    /// Like `take`, but leaves an item that is merely named like the keyword.
    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        !matches!(self.peek(1), ":" | "[") && self.take(keyword)
    }

    /// Takes a word such as `sorted`, with or without a comma before it.
    pub fn take_modifier(&mut self, modifier: &str) -> bool {
        let mut ahead = *self;
        ahead.take(",");
        let found = ahead.take_keyword(modifier);
        if found {
            *self = ahead;
        }
        found
    }

    pub fn take_name(&mut self) -> Option<&'a str> {
        self.peek(0).starts_with(|first: char| first.is_alphabetic() || first == '_').then(|| self.advance())
    }

    pub fn take_quoted(&mut self) -> Option<String> {
        let mut characters = self.peek(0).strip_prefix('"')?.strip_suffix('"')?.chars();
        self.advance();
        let unescaped =
            || characters.next().and_then(|next| if next == '\\' { characters.next() } else { Some(next) });
        Some(std::iter::from_fn(unescaped).collect())
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Mistake> {
        if self.take(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    /// `otherwise` names what else could have followed.
    pub fn expect_end(&self, otherwise: &str) -> Result<(), Mistake> {
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.expected(&format!("{otherwise}the end of the line")))
        }
    }

    pub fn expected(&self, what: &str) -> Mistake {
        self.place().mistake(match self.peek(0) {
            "" => format!("expected {what}, but the line ends"),
            found => format!("expected {what}, but found `{}`", excerpt(found, 40)),
        })
    }
}
