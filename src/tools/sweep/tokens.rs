//! A source as tokens, so that no comment or string is taken for code.

use anyhow::{Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use regex::bytes::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A word, a literal or one mark.
pub struct Token {
    pub text: String,
    pub bytes: Range<usize>,
    /// The index of the `#` that starts the preprocessor line that it is on.
    pub directive: Option<usize>,
}

/// It reads bytes, since a compiler takes comments in any encoding.
static C_TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?xs-u)
        (?<blank> //(?:\\\r?\n|[^\n])* | /\*.*?\*/ | \\\r?\n )
        | (?:u8|[uUL])?R"(?<fence>[^\s()\\]{0,16})\(
        | "(?:\\\r\n|\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
        | [0-9](?:'?[\w.])* | [\w\x80-\xff]+ | \n | \S"#;
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn of_c(text: &[u8]) -> Vec<Token> {
    let (mut tokens, mut at, mut directive) = (Vec::new(), 0, None);
    while let Some(found) = C_TOKEN.captures_at(text, at) {
        let whole = found.get_match();
        at = whole.end();
        if let Some(fence) = found.name("fence") {
            let end = [b")", fence.as_bytes(), b"\""].concat();
            let length = text[at..].windows(end.len()).position(|window| window == end);
            at = length.map_or(text.len(), |length| at + length + end.len());
        }
        match whole.as_bytes() {
            b"\n" => directive = None,
            _ if found.name("blank").is_some() => {}
            start => {
                directive = directive.or((start == b"#").then_some(tokens.len()));
                let bytes = whole.start()..at;
                tokens.push(Token {
                    text: String::from_utf8_lossy(&text[bytes.clone()]).into(),
                    bytes,
                    directive,
                });
            }
        }
    }
    tokens
}

pub fn of_rust(text: &[u8]) -> Result<Vec<Token>> {
    let stream = str::from_utf8(text)?.parse::<TokenStream>().map_err(|error| {
        anyhow!("line {} has a quote or a bracket that is not matched", error.span().start().line)
    })?;
    let token =
        |text: String, span: proc_macro2::Span| Token { text, bytes: span.byte_range(), directive: None };
    let (mut tokens, mut open) = (Vec::new(), vec![(stream.into_iter(), None)]);
    while let Some((trees, close)) = open.last_mut() {
        match trees.next() {
            Some(TokenTree::Group(group)) => {
                let [start, end] = match group.delimiter() {
                    Delimiter::Brace => ["{", "}"],
                    Delimiter::Bracket => ["[", "]"],
                    _ => ["(", ")"],
                };
                tokens.push(token(start.into(), group.span_open()));
                open.push((group.stream().into_iter(), Some(token(end.into(), group.span_close()))));
            }
            Some(tree) => tokens.push(token(tree.to_string(), tree.span())),
            None => {
                tokens.extend(close.take());
                open.pop();
            }
        }
    }
    Ok(tokens)
}

/// Empty past the end.
pub fn text_at(tokens: &[Token], index: usize) -> &str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// The indices from `start` on that are inside no further bracket, up to and with the bracket that
/// closes around `start`. Of a pair of brackets on the way, it gives both and nothing between.
pub fn outer(tokens: &[Token], start: usize) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    let levels = (start..tokens.len()).map_while(move |index| {
        let before = depth;
        match &*tokens[index].text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        (before >= 0).then_some((index, before.min(depth)))
    });
    levels.filter(|&(_, level)| level <= 0).map(|(index, _)| index)
}

/// The first of `marks` among the `outer` tokens.
pub fn next_outer(tokens: &[Token], start: usize, marks: &[&str]) -> Option<usize> {
    outer(tokens, start).find(|&index| marks.contains(&&*tokens[index].text))
}
