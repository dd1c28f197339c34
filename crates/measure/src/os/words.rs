//! Commands as users type them: words, with a Unix shell's quotes. On Windows a backslash is part of a
//! path, and escapes nothing.

use crate::record::CollectVec;
use anyhow::Result;

/// Stands for a backslash meanwhile. No command can hold it.
const HIDDEN: &str = "\0";

/// None if a quote is not closed.
pub fn split(command: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(command);
    }
    let words = shlex::split(&command.replace('\\', HIDDEN))?;
    Some(words.iter().map(|word| word.replace(HIDDEN, "\\")).collect_vec())
}

/// As they could be typed again.
pub fn join<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<String> {
    if !cfg!(windows) {
        return Ok(shlex::try_join(words)?);
    }
    let quoted = |word: &str| {
        anyhow::ensure!(!word.contains(HIDDEN), "a command cannot hold a zero byte");
        let is_plain = |letter: char| letter.is_alphanumeric() || r"\/:._-=+".contains(letter);
        Ok(match !word.is_empty() && word.chars().all(is_plain) {
            true => word.to_owned(),
            false => format!("\"{}\"", word.replace('"', r#""'"'""#)),
        })
    };
    Ok(words.into_iter().map(quoted).collect::<Result<Vec<_>>>()?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_words_split_again() {
        let words = [r"C:\my work\", r"a\b.exe", "", "O'Brien", r#"say "hi""#, "#1", "$x"];
        assert_eq!(split(&join(words).unwrap()).unwrap(), words);
    }

    #[test]
    fn a_backslash_escapes_only_on_unix() {
        let expected: &[_] = if cfg!(windows) { &[r".\a\", "b"] } else { &[".a b"] };
        assert_eq!(split(r".\a\ b").unwrap(), expected);
    }
}
