//! Text for people, and text from outside made safe to show them.

use super::units::grouped;
use crate::record::CollectVec;

/// The start of a text from outside, on one line and with its control characters made visible.
pub fn excerpt(text: &str, most_chars: usize) -> String {
    let mut shown = printable(&text.trim().chars().take(most_chars).collect::<String>());
    if text.trim().chars().nth(most_chars).is_some() {
        shown.push('…');
    }
    shown
}

/// The start of a value's `Debug` text. The rest is never printed, however long it would be.
pub fn debug_excerpt(value: &dyn std::fmt::Debug, most_chars: usize) -> String {
    use std::io::Write;
    let mut bytes = vec![0; char::MAX_LEN_UTF8 * (most_chars + 1)];
    // It fails when the buffer is full.
    let _ = write!(&mut bytes[..], "{value:?}");
    excerpt(String::from_utf8_lossy(&bytes).trim_end_matches('\0'), most_chars)
}

/// Like `excerpt`, but the end.
pub fn ending(text: &str, most_chars: usize) -> String {
    let text = text.trim();
    match text.char_indices().rev().nth(most_chars) {
        Some((at, cut)) => format!("…{}", printable(&text[at + cut.len_utf8()..])),
        None => printable(text),
    }
}

/// Whether a character can steer a terminal, reorder the text around it, or break an XML file.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Text that cannot start a new line or steer a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.push(' '),
            _ if is_unprintable(character) => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items = items.iter().map(AsRef::as_ref).collect_vec();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// Includes the zero-width spaces that come with text copied from a page, or joined from files.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Like `listed`, but a long list ends "and 12 more".
pub fn listed_briefly(items: &[impl AsRef<str>]) -> String {
    const MOST: usize = 6;
    if items.len() <= MOST + 1 {
        return listed(items);
    }
    let first = items[..MOST].iter().map(AsRef::as_ref).collect_vec();
    format!("{} and {} more", first.join(", "), grouped((items.len() - MOST) as u64))
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map_or(String::new(), |first| first.to_uppercase().chain(characters).collect())
}

/// Hands out each name once, and "`name` (2)" and so on after that.
#[derive(Default)]
pub struct UniqueNames(std::collections::HashSet<String>);

impl UniqueNames {
    pub fn take(&mut self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name} ({number})"));
        std::iter::once(name.to_owned())
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_marks_are_made_visible() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\u{202e}é\n"), r"a\u{1b}[2J\u{9b}\u{202e}é ");
        assert_eq!([excerpt("abcé", 3), ending("éabc\n", 3), ending("abc", 3)], ["abc…", "…abc", "abc"]);
    }
}
