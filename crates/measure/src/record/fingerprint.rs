//! Short stand-ins for inputs and answers, by which two runs are known to have had the same ones.
//! Records store them, so they must stay as they are.

use std::fmt::{self, Debug, Write};

/// 64-bit FNV-1a.
#[derive(Clone, Copy)]
struct Hash(u64);

impl Hash {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    /// Sums of plain hashes of short texts would often be equal.
    fn scrambled(self) -> u64 {
        (self.0 ^ self.0 >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31)
    }
}

/// Of the words of a text, however they are spaced.
pub fn of_words(text: impl std::io::BufRead) -> std::io::Result<String> {
    let (mut hash, mut is_after_space) = (Hash::EMPTY, true);
    for byte in text.bytes() {
        let byte = byte?;
        if !byte.is_ascii_whitespace() {
            hash.add(&[b' ', byte][usize::from(!is_after_space)..]);
        }
        is_after_space = byte.is_ascii_whitespace();
    }
    Ok(format!("{:016x}", hash.0))
}

/// Of a value's `Debug` text. Within braces the order does not count, since a hash map has a new one
/// in every process.
pub fn of_debug(value: &dyn Debug) -> String {
    let mut reader = DebugText { hash: Hash::EMPTY, open: Vec::new(), is_quoted: false, is_escaped: false };
    // A value that fails to print is known by what it did print.
    let _ = write!(reader, "{value:?}");
    reader.open.iter().flatten().for_each(|(outer, sum)| reader.hash.add(&(outer.0 ^ sum).to_le_bytes()));
    format!("{:016x}", reader.hash.0)
}

struct DebugText {
    hash: Hash,
    /// The brackets that are open. A brace has the hash before it, and the sum of its entries so far.
    open: Vec<Option<(Hash, u64)>>,
    is_quoted: bool,
    is_escaped: bool,
}

impl DebugText {
    fn read(&mut self, byte: u8) {
        let is_text = self.is_quoted;
        self.is_quoted ^= byte == b'"' && !self.is_escaped;
        self.is_escaped = byte == b'\\' && !self.is_escaped;
        match (byte, self.open.last_mut()) {
            _ if is_text => {}
            (b' ', _) => return,
            (b'{', _) => return self.open.push(Some((std::mem::replace(&mut self.hash, Hash::EMPTY), 0))),
            (b',' | b'}', Some(Some((outer, sum)))) => {
                *sum = sum.wrapping_add(std::mem::replace(&mut self.hash, Hash::EMPTY).scrambled());
                if byte == b'}' {
                    self.hash = *outer;
                    self.hash.add(&sum.to_le_bytes());
                    self.open.pop();
                }
                return;
            }
            (b'[' | b'(', _) => self.open.push(None),
            (b']' | b')', Some(None)) => _ = self.open.pop(),
            _ => {}
        }
        self.hash.add(&[byte]);
    }
}

impl Write for DebugText {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| self.read(byte));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn order_counts_in_a_list_and_not_in_a_map() {
        let map = |first: [u32; 2]| {
            let entries =
                (0..50).map(|key| (format!("\\\"}}, {key}"), if key == 0 { first } else { [key, 0] }));
            of_debug(&(HashMap::<_, _>::from_iter(entries), 7))
        };
        assert_eq!(map([1, 2]), map([1, 2]));
        assert_ne!(map([1, 2]), map([2, 1]));
        assert_ne!(of_debug(&"a b"), of_debug(&"ab"));
    }

    #[test]
    fn spacing_does_not_count_but_word_breaks_do() {
        let [plain, spaced, joined] =
            ["1 2", " 1\r\n2\n", "12"].map(|text| of_words(text.as_bytes()).unwrap());
        assert!(plain == spaced && plain != joined);
    }
}
