//! Shapes of a number, and of a series of numbers.

use super::super::language::Span;
use super::{Entry, attacks};
use constlab_measure::record::Rng;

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
    Uniform,
    /// This many percent of the way through the range.
    Share(u32),
    /// Random among this many values at that end of the range.
    Lowest(u32),
    Highest(u32),
    /// This many scattered values, over and over. They are the same in every field.
    Cycle(u32),
    /// Each scattered value this many times in a row.
    Runs(u32),
    /// The least, but the most once in this many.
    Spikes(u32),
    Saw {
        teeth: u32,
        rises: bool,
    },
    /// Up to `load_percent` of `stride` different ones, over and over.
    Multiples {
        stride: u32,
        load_percent: u32,
    },
    AntiQuicksort {
        pivot: u32,
        of_three: bool,
        park: u32,
    },
    /// In the largest table that the values could fill, halved this often.
    Probes {
        run: u32,
        halvings: u32,
    },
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
    /// For an attack that must be worked out as a whole.
    table: Vec<u64>,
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
            Multiples { stride, .. } => stride.into(),
            _ => 1,
        };
        // One more value than buckets would make the table grow again.
        let most_keys = match shape {
            HashGrown => factor,
            Multiples { load_percent, .. } => (factor * u64::from(load_percent) / 100).max(1),
            _ => count,
        };
        let table = match shape {
            AntiQuicksort { pivot, of_three, park } => attacks::anti_quicksort(length, pivot, of_three, park),
            Probes { run, halvings } => {
                let slots = (1 << count.ilog2() >> halvings).max(8);
                attacks::probes(slots, run.into(), span.low.clamp(0, 1 << 62) as u64)
            }
            _ => Vec::new(),
        };
        let multiples = (factor, available(factor).min(most_keys));
        Self {
            shape,
            length,
            stride: u64::MAX / count,
            palette: [(); 4].map(|()| rng.bits()),
            multiples,
            table,
        }
    }

    /// It may lie outside `span`, if that has no value of this shape.
    #[inline]
    pub fn value(&self, index: usize, span: Span, rng: &mut Rng) -> i64 {
        let (last, values) = (self.length - 1, span.width().min(1 << 32) as i64 + 1);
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
            Uniform => span.at(rng.bits()),
            Share(percent) => span.at(u64::MAX / 100 * u64::from(percent)),
            Lowest(count) => span.low.saturating_add(rng.below(count as usize) as i64 % values),
            Highest(count) => span.high.saturating_sub(rng.below(count as usize) as i64 % values),
            Cycle(count) => span.at(Rng::new(index as u64 % u64::from(count)).bits()),
            Runs(count) => span.at(Rng::new(self.palette[0] ^ (index as u64 / u64::from(count))).bits()),
            Spikes(period) => [span.low, span.high][usize::from((index + 1).is_multiple_of(period as usize))],
            Saw { teeth, rises } => {
                let share = (index as u64 * self.stride).wrapping_mul(teeth.into());
                span.at(if rises { share } else { !share })
            }
            AntiQuicksort { .. } => span.at(self.table[index] * self.stride + self.stride / 2),
            Probes { .. } => self.table[index.min(self.table.len() - 1)] as i64,
            HashGrown | HashReserved | HashPowerOfTwo | Multiples { .. } => {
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
