//! A source after GCC's preprocessor, and where each of its tokens was written.

use crate::package::Program;
use anyhow::Result;
use constlab_measure::os::files::start_of;
use constlab_measure::os::scratch::Stored;
use regex::bytes::Regex;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The standard headers, GCC's own and AtCoder's, none of which touches the program's variables or
/// streams. They are left out, so only the user's macros expand. The user's headers are read.
const KNOWN_HEADER: &str = r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*(<(\w+|(bits|ext|sys|atcoder)/[\w./+]+|(std\w+|\w+intrin|assert|ctype|float|inttypes|limits|math|memory|string|time|unistd)\.h)>|"bits/stdc\+\+\.h")"#;
const INCLUDE: &str = r#"(?m-u)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]"#;
/// Headers can include each other.
const DEEPEST_INCLUDE: usize = 8;
/// About 40,000 tokens, each with its place.
const LONGEST_OUTPUT: u64 = 5_000_000;

/// Runs the compiler on a file with these options, and gives its output unless it fails.
pub type Preprocess<'a> = &'a dyn Fn(&Path, &[&str]) -> Result<Option<Stored>>;

/// The tokens of a source, each on its own line as before, with a space on either side.
#[derive(Default)]
pub struct Expansion {
    /// The tokens.
    pub text: String,
    /// From the start and the end of a token to where it is spelled, which may be in a `#define`.
    pub spellings: HashMap<usize, usize>,
    /// From the start and the end of what a macro without arguments made to those of its name.
    pub calls: HashMap<usize, usize>,
}

impl Expansion {
    /// `text` stands for the source of `program`. The inner error says why it cannot be read.
    pub fn of(text: &[u8], program: &Program, preprocess: Preprocess<'_>) -> Result<Result<Self, String>> {
        let mut copies = Copies { program, made: HashMap::new() };
        let alone = Stored::of(copies.without_known_headers(text, &program.sources[0], 0)?)?;
        let Some(output) = preprocess(alone.path(), &["-E", "-nostdinc", "-fdebug-cpp", "-w"])? else {
            return Ok(Err("that needs GCC, and no headers but standard ones and your own".to_owned()));
        };
        let read = (output.bytes() <= LONGEST_OUTPUT).then(|| start_of(output.path(), LONGEST_OUTPUT));
        Ok(read
            .and_then(|output| Self::read(&output, text))
            .ok_or("it is too long, or too unusual".to_owned()))
    }

    /// `-fdebug-cpp` puts `{P:path;F:...;L:line;C:column;...}` before each token.
    fn read(output: &str, source: &[u8]) -> Option<Self> {
        let ends = source.iter().enumerate().filter(|&(_, &byte)| byte == b'\n').map(|(at, _)| at + 1);
        let line_starts: Vec<_> = std::iter::once(0).chain(ends).collect();
        let (mut expansion, mut line, mut written_line) = (Self::default(), 1, 1);
        // What macros have made since the last token that stands where it is spelled.
        let mut made: Option<Range<usize>> = None;
        // A line marker ends with 1 where a header is entered, and with 2 where it is left.
        let (own_file, mut header_depth) = (output.split('"').nth(1)?, 0);
        for chunk in output.split("{P:").skip(1) {
            let (place, rest) = chunk.split_once('}').filter(|(place, _)| place.contains(",LOC:"))?;
            let figure =
                |key| place.rsplit_once(key)?.1.split(';').next()?.parse::<usize>().ok()?.checked_sub(1);
            let row = figure(";L:").filter(|_| place.starts_with(&format!("{own_file};")));
            let origin = row.and_then(|row| Some(line_starts.get(row)? + figure(";C:")?));
            for (index, token) in rest.split('\n').map(str::trim).enumerate() {
                line += usize::from(index > 0);
                if let Some(marker) = token.strip_prefix("# ") {
                    line = marker.split(' ').next()?.parse::<usize>().ok()?.saturating_sub(1);
                    header_depth += i32::from(marker.ends_with("\" 1")) - i32::from(marker.ends_with("\" 2"));
                }
                if token.is_empty() || token.starts_with('#') {
                    continue;
                }
                if header_depth > 0 {
                    expansion.text.extend([" ", token, " "]);
                    made = None;
                    continue;
                }
                let text = &mut expansion.text;
                text.extend(std::iter::repeat_n(
                    '\n',
                    line.min(line_starts.len()).saturating_sub(written_line),
                ));
                written_line = written_line.max(line);
                text.extend([" ", token, " "]);
                let bytes = text.len() - 1 - token.len()..text.len() - 1;
                let is_there =
                    |&at: &usize| source.get(at..).is_some_and(|rest| rest.starts_with(token.as_bytes()));
                let origin = origin.filter(is_there);
                expansion.spellings.extend(
                    origin.into_iter().flat_map(|at| [(bytes.start, at), (bytes.end, at + token.len())]),
                );
                // The parser parts a `>>` that closes two templates.
                expansion
                    .spellings
                    .extend(origin.filter(|_| token == ">>").map(|at| (bytes.start + 1, at + 1)));
                match origin.filter(|_| row.is_some_and(|row| row + 1 >= line)) {
                    Some(at) => expansion.calls.extend(made.take().into_iter().flat_map(|made| {
                        let name = word_before(source, at);
                        [(made.start, name.start), (made.end, name.end)]
                            .into_iter()
                            .filter(move |_| !name.is_empty())
                    })),
                    None => made = Some(made.map_or(bytes.start, |made| made.start)..bytes.end),
                }
            }
        }
        Some(expansion)
    }
}

/// The user's headers, each copied without the known ones.
struct Copies<'a> {
    program: &'a Program,
    made: HashMap<PathBuf, Stored>,
}

impl Copies<'_> {
    /// Every token keeps its line and column. A header that is not found stays, and stops the preprocessor.
    fn without_known_headers(&mut self, text: &[u8], path: &Path, depth: usize) -> Result<Vec<u8>> {
        static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [INCLUDE, KNOWN_HEADER].map(|pattern| Regex::new(pattern).expect("it is valid"))
        });
        let [include, known] = &*PATTERNS;
        let (mut result, mut copied) = (Vec::new(), 0);
        for found in include.captures_iter(text) {
            let (directive, name) = (found.get_match(), String::from_utf8_lossy(&found[1]));
            result.extend(&text[copied..directive.start()]);
            copied = directive.end();
            if known.is_match(directive.as_bytes()) {
                result.resize(result.len() + directive.len(), b' ');
            } else if let Some(header) =
                self.program.find_header(path, &name).filter(|_| depth < DEEPEST_INCLUDE)
            {
                result.extend(format!("#include \"{}\"", self.copy(header, depth + 1)?.display()).bytes());
            } else {
                result.extend(directive.as_bytes());
            }
        }
        Ok([&result, &text[copied..]].concat())
    }

    fn copy(&mut self, header: PathBuf, depth: usize) -> Result<&Path> {
        if !self.made.contains_key(&header) {
            let text = self.without_known_headers(&self.program.content(&header)?, &header, depth)?;
            self.made.entry(header.clone()).or_insert(Stored::of(text)?);
        }
        Ok(self.made[&header].path())
    }
}

fn word_before(source: &[u8], at: usize) -> Range<usize> {
    let before = source[..at].trim_ascii_end();
    let letters = before.iter().rev().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    before.len() - letters.count()..before.len()
}
