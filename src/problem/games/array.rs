//! What the games share because a case of either is an array of `u32`.

use crate::model::Rng;
use crate::problem::{InputError, Reader};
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

/// Shorter arrays, then arrays of smaller values.
pub fn simpler(values: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    let n = values.len();
    let widths = || std::iter::successors(Some(n.div_ceil(2)), |&width| (width > 1).then_some(width / 2));
    let ranges =
        move || widths().flat_map(move |width| (0..n).step_by(width).map(move |at| at..n.min(at + width)));
    let without = ranges().map(|range| [&values[..range.start], &values[range.end..]].concat());
    // Joining neighbours keeps the other sums, and so keeps a tie that a failure depends on.
    let joined = (1..n).map(|at| {
        [&values[..at - 1], &[values[at - 1].saturating_add(values[at])], &values[at + 1..]].concat()
    });
    let lowerings: [fn(u32) -> u32; 5] = [
        |_| 0,
        |value| value.min(1),
        |value| value.div_ceil(2),
        |value| value - value / 16,
        |value| value.saturating_sub(1),
    ];
    let lowered = std::iter::once(0..n).chain(ranges()).flat_map(move |range| {
        lowerings
            .into_iter()
            .map(move |lower| filled(n, |i| if range.contains(&i) { lower(values[i]) } else { values[i] }))
    });
    without.chain(joined).chain(lowered.filter(move |lowered| lowered != values))
}
