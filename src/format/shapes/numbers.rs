//! Shapes of a number, and of a series of numbers.

use super::Entry;
use crate::format::language::Span;
use crate::record::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum NumberShape {
    Exactly(i64),
    Low,
    High,
    Half,
    Root,
    Sorted,
    Reversed,
    NearlySorted,
    OrganPipe,
    Zigzag,
    Rotated,
    Equal,
    Few,
    Small,
    Ends,
    /// Multiples of a bucket count of libstdc++'s hash tables, as they grow.
    HashGrown,
    /// The same, after `reserve(n)`.
    HashReserved,
    HashPowerOfTwo,
}

use NumberShape::*;

pub const ENDS: &[Entry<NumberShape>] =
    &[("low", Low, "The least of every range"), ("high", High, "The most of every range")];
pub const SIZES: &[Entry<NumberShape>] =
    &[("half", Half, "Half of the most"), ("root", Root, "The square root of the most")];
pub const ORDERS: &[Entry<NumberShape>] = &[
    ("sorted", Sorted, "Rising values"),
    ("reversed", Reversed, "Falling values"),
    ("nearly-sorted", NearlySorted, "Rising, with one value in a hundred out of place"),
    ("organ-pipe", OrganPipe, "Rising, then falling"),
    ("zigzag", Zigzag, "Low and high in turn, closing in on the middle"),
];
pub const PERMUTATIONS: &[Entry<NumberShape>] = &[("rotated", Rotated, "A permutation that is one cycle")];
pub const VALUES: &[Entry<NumberShape>] = &[
    ("equal", Equal, "One value"),
    ("few", Few, "Four values"),
    ("small", Small, "The few values nearest to 0"),
    ("ends", Ends, "The least or the most, at random"),
    ("hash-grown", HashGrown, "Multiples of a bucket count of GCC's unordered_map"),
    ("hash-reserved", HashReserved, "Multiples of its bucket count after reserve(n)"),
    ("hash-power-of-two", HashPowerOfTwo, "Multiples of a power of two"),
];

/// What `bucket_count()` returns in GCC 12 as a table grows. It grows when it is full.
pub const GROWN_BUCKETS: [u64; 18] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697,
    1_447_153, 2_938_679,
];
/// And after reserving the round sizes that statements use, from 1,000 to 2,000,000.
const RESERVED_BUCKETS: [u64; 15] = [
    1031, 2029, 5087, 10_273, 20_753, 30_727, 53_201, 107_897, 202_409, 256_279, 324_503, 410_857, 520_241,
    1_056_323, 2_144_977,
];

/// A shape stretched over `length` values. The bounds may differ from one value to the next.
pub struct Series {
    shape: NumberShape,
    pub length: usize,
    /// `2^64 / length`: the share of the range that each value of a ramp has to itself.
    stride: u64,
    palette: [u64; 4],
    /// For a hash shape: the factor, and how many of its multiples to cycle through.
    multiples: (u64, u64),
}

impl Series {
    pub fn new(shape: NumberShape, length: usize, span: Span, rng: &mut Rng) -> Self {
        let (count, width) =
            (length.max(1) as u64, span.high.abs_diff(span.nearest(0)).max(span.width() / 2));
        let available = |factor: u64| (width / factor).clamp(1, count);
        let factor = match shape {
            // The largest table that there are enough multiples to grow to.
            HashGrown => {
                let reached = GROWN_BUCKETS.windows(2).rfind(|sizes| available(sizes[1]) > sizes[0]);
                reached.map_or(GROWN_BUCKETS[0], |sizes| sizes[1])
            }
            HashReserved => RESERVED_BUCKETS.into_iter().find(|&buckets| buckets >= count).unwrap_or(count),
            HashPowerOfTwo => 1 << (width / count).max(width.isqrt()).max(1).ilog2(),
            _ => 1,
        };
        // One more value than buckets would make the table grow again.
        let multiples = (factor, available(factor).min(if shape == HashGrown { factor } else { count }));
        Self { shape, length, stride: u64::MAX / count, palette: [(); 4].map(|()| rng.bits()), multiples }
    }

    /// It may lie outside `span`, if that has no value of this shape.
    #[inline]
    pub fn value(&self, index: usize, span: Span, rng: &mut Rng) -> i64 {
        let last = self.length - 1;
        let ramp = |rank: usize, rng: &mut Rng| {
            span.at(
                rank as u64 * self.stride + ((u128::from(rng.bits()) * u128::from(self.stride)) >> 64) as u64
            )
        };
        match self.shape {
            Exactly(value) => value,
            Low => span.low,
            High => span.high,
            Half => span.high / 2,
            Root => span.high.max(0).isqrt(),
            NearlySorted if rng.one_in(100) => span.at(rng.bits()),
            Sorted | NearlySorted => ramp(index, rng),
            Reversed => ramp(last - index, rng),
            OrganPipe => ramp(if 2 * index <= last { 2 * index } else { 2 * (last - index) + 1 }, rng),
            Zigzag => ramp(if index.is_multiple_of(2) { index / 2 } else { last - index / 2 }, rng),
            Rotated => span.low + ((index + 1) % self.length) as i64,
            Equal => span.at(self.palette[0]),
            Few => span.at(self.palette[rng.below(4)]),
            Small => {
                let (zero, reach) = (span.nearest(0), 1 + (self.palette[0] % 5) as i64);
                let [low, high] = [-reach, reach].map(|offset| span.nearest(zero.saturating_add(offset)));
                Span { low, high }.at(rng.bits())
            }
            Ends => [span.low, span.high][rng.below(2)],
            HashGrown | HashReserved | HashPowerOfTwo => {
                let (factor, count) = self.multiples;
                let offset = factor * (1 + index as u64 % count);
                // A hash takes a negative number as unsigned, so those would land in another bucket.
                match span.nearest(0).checked_add_unsigned(offset - span.nearest(0).unsigned_abs() % factor) {
                    Some(value) if value <= span.high => value,
                    _ => span.nearest(0).saturating_sub_unsigned(offset),
                }
            }
        }
    }
}
