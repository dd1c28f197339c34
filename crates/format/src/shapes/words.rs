//! Shapes of a word.

use super::Entry;
use crate::language::Span;
use constlab_measure::record::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum WordShape {
    OneLetter,
    TwoLetters,
    Sparse,
    LastDiffers,
    FirstDiffers,
    Periodic,
    Fibonacci,
    ThueMorse,
    Palindrome,
}

use WordShape::*;

pub const WORDS: &[Entry<WordShape>] = &[
    ("one-letter", OneLetter, "One letter, the same in every word"),
    ("two-letters", TwoLetters, "The first two letters at random, often unevenly"),
    ("sparse", Sparse, "The first letter, with a random one in every sixteen"),
    ("last-differs", LastDiffers, "aaa...ab"),
    ("first-differs", FirstDiffers, "baa...aa"),
    ("periodic", Periodic, "A short word over and over"),
    ("fibonacci", Fibonacci, "abaababa..., rich in repeats that overlap"),
    ("thue-morse", ThueMorse, "abbabaab..., which defeats hashing modulo 2^64"),
    ("palindrome", Palindrome, "A random palindrome"),
];

impl WordShape {
    /// Indices into an alphabet, which are those of `span`.
    pub fn letters(self, length: usize, span: Span, salt: u64, rng: &mut Rng) -> Vec<i64> {
        let second = span.nearest(1);
        let binary = |is_second: bool| if is_second { second } else { 0 };
        let each = |letter: &mut dyn FnMut(usize) -> i64| (0..length).map(letter).collect::<Vec<_>>();
        match self {
            OneLetter => vec![span.at(salt); length],
            TwoLetters => each(&mut |_| binary(rng.one_in(2 + (salt % 3) as usize))),
            Sparse => each(&mut |_| if rng.one_in(16) { span.at(rng.bits()) } else { 0 }),
            LastDiffers => each(&mut |index| binary(index + 1 == length)),
            FirstDiffers => each(&mut |index| binary(index == 0)),
            ThueMorse => each(&mut |index| binary(index.count_ones() % 2 == 1)),
            Periodic => {
                let mut motif = Rng::new(salt);
                let rest: Vec<_> = (0..motif.below(6)).map(|_| span.at(motif.bits())).collect();
                [0, second].into_iter().chain(rest).cycle().take(length).collect()
            }
            Fibonacci => {
                let (mut word, mut shorter) = (vec![0, second], 1);
                while word.len() < length {
                    let longer = word.len();
                    word.extend_from_within(..shorter);
                    shorter = longer;
                }
                word.truncate(length);
                word
            }
            Palindrome => {
                let mut word = each(&mut |_| span.at(rng.bits()));
                (0..length / 2).for_each(|index| word[length - 1 - index] = word[index]);
                word
            }
        }
    }
}
