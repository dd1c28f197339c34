//! What the games share because a case of either is an array of `u32`.

use crate::problem::{InputError, Reader};
use constlab_measure::record::Rng;
use std::fmt::Write;

/// The largest value in either judge's tests.
pub const JUDGE_MOST: u32 = 1_000_000_000;

pub fn read(reader: &mut Reader<'_>) -> Result<Vec<u32>, InputError> {
    let n = reader.size()?;
    reader.values(n)
}

pub fn text(values: &[u32]) -> String {
    let mut text = values.len().to_string();
    for (index, value) in values.iter().enumerate() {
        let _ = write!(text, "{}{value}", if index == 0 { '\n' } else { ' ' });
    }
    text + "\n"
}

pub fn filled(n: usize, value: impl FnMut(usize) -> u32) -> Vec<u32> {
    (0..n).map(value).collect()
}

/// Every array of up to six values below 4, then extreme values at sizes around lanes and words.
pub fn small_cases() -> Vec<Vec<u32>> {
    let tiny = (1..=6).flat_map(|n| (0..1 << (2 * n)).map(move |code| filled(n, |i| code >> (2 * i) & 3)));
    let mut cases: Vec<_> = tiny.collect();
    let mut rng = Rng::new(0);
    let palettes: [&[u32]; 5] =
        [&[0], &[u32::MAX], &[0, 0, 1], &[0, 1, 2, u32::MAX], &[u32::MAX - 1, u32::MAX]];
    for n in [1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65] {
        cases.extend(palettes.map(|palette| filled(n, |_| palette[rng.below(palette.len())])));
    }
    cases
}
