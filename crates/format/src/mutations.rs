//! Changes to an array that keep or create structure. One random value rarely changes a cost;
//! a range, a period or a repeated motif does.

use super::language::Span;
use super::shapes::GROWN_BUCKETS;
use constlab_measure::record::Rng;
use std::ops::Range;

type Mutation = fn(&mut Mutator<'_>, &mut [i64]);

const MUTATIONS: &[Mutation] = &[
    constant,
    random_band,
    small_values,
    small_values,
    multiples,
    random_palette,
    new_motif,
    patchwork,
    patchwork,
    patchwork,
    repeat_window,
    repeat_window,
    set_periodically,
    rescale,
    rescale,
    add_noise,
    replace_value,
    clamp,
    reorder,
    stretch,
    ramp,
    splice,
    interleave,
];

/// Neither `values` nor `other` may be empty.
pub fn mutate(values: &[i64], other: &[i64], bounds: Span, rng: &mut Rng) -> Vec<i64> {
    let mut mutant = values.to_vec();
    let mut mutator = Mutator { rng, original: values, other, bounds };
    loop {
        let range = mutator.range();
        MUTATIONS[mutator.rng.below(MUTATIONS.len())](&mut mutator, &mut mutant[range]);
        if !mutator.rng.one_in(3) {
            break;
        }
    }
    mutant.into_iter().map(|value| bounds.nearest(value)).collect()
}

struct Mutator<'a> {
    rng: &'a mut Rng,
    original: &'a [i64],
    other: &'a [i64],
    bounds: Span,
}

impl Mutator<'_> {
    /// Often everything, or all but the ends, which may play a part of their own. Never empty.
    fn range(&mut self) -> Range<usize> {
        let n = self.original.len();
        let length = self.length(n);
        match self.rng.below(8) {
            0..=2 => 0..n,
            3 if n > 2 => 1..n - 1,
            4 => 0..length,
            5 => n - length..n,
            _ => {
                let length = if self.rng.one_in(2) { length } else { 1 + self.rng.below(n) };
                let start = self.rng.below(n - length + 1);
                start..start + length
            }
        }
    }

    /// In `1..=most`, at any scale.
    fn length(&mut self, most: usize) -> usize {
        self.rng.log_uniform(most as u32) as usize
    }

    /// In `1..=most`, at any scale.
    fn magnitude(&mut self, most: i64) -> i64 {
        let least = 1 << self.rng.range(0..=most.max(1).ilog2());
        self.within(Span { low: least, high: (least + (least - 1)).min(most.max(1)) })
    }

    fn within(&mut self, span: Span) -> i64 {
        span.at(self.rng.bits())
    }

    /// A value of a kind that programs treat specially.
    fn value(&mut self) -> i64 {
        let Span { low, high } = self.bounds;
        let (most, zero) = (high.max(low.saturating_neg()).max(1), self.bounds.nearest(0).saturating_abs());
        let magnitude = match self.rng.below(10) {
            0..=2 => zero.saturating_add(self.magnitude(16) - 1),
            3 => return [low, high][self.rng.below(2)],
            4 => (1 << self.rng.range(0..=most.ilog2())) + self.within(Span { low: -1, high: 1 }),
            5 => 10i64.pow(self.rng.range(0..=most.ilog10())),
            6 => return self.original[self.rng.below(self.original.len())],
            7 => self.length(self.original.len()) as i64,
            _ => zero.saturating_add(self.magnitude(most - zero)),
        };
        if high <= 0 || low < 0 && self.rng.one_in(2) { -magnitude } else { magnitude }
    }

    /// Mostly a power of two or of ten, or a prime, which is what tables and hashes are sized by.
    fn factor(&mut self) -> i64 {
        match self.rng.below(9) {
            0..=3 => 1 << self.rng.range(1..=16),
            4 | 5 => 10i64.pow(self.rng.range(1..=4)),
            6 => GROWN_BUCKETS[self.rng.below(GROWN_BUCKETS.len())] as i64,
            _ => 1 + self.magnitude(1 << 12),
        }
    }

    fn small_alphabet(&mut self) -> Span {
        let (zero, reach) = (self.bounds.nearest(0), [3, 5, 9, 9, 15, 15, 31, 100][self.rng.below(8)]);
        let high = if zero < reach { reach } else { zero.saturating_add(reach) };
        Span { low: self.bounds.nearest(zero.saturating_sub(reach)), high: self.bounds.nearest(high) }
    }

    fn values(&mut self, most: usize) -> Vec<i64> {
        (0..1 + self.length(most)).map(|_| self.value()).collect()
    }
}

fn tile(part: &mut [i64], motif: &[i64]) {
    part.iter_mut().zip(motif.iter().cycle()).for_each(|(slot, &value)| *slot = value);
}

fn constant(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    part.fill(mutator.value());
}

fn random_band(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let low = if mutator.rng.one_in(2) { mutator.bounds.low } else { mutator.value() };
    let width = mutator.value().saturating_abs();
    let (band, skewed) = (Span { low, high: low.saturating_add(width) }, mutator.rng.one_in(4));
    part.fill_with(|| {
        if skewed { low.saturating_add(mutator.magnitude(width) - 1) } else { mutator.within(band) }
    });
}

fn small_values(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let alphabet = mutator.small_alphabet();
    part.fill_with(|| mutator.within(alphabet));
}

/// Tries many motifs in one step. Random values would hold a costly pattern once or twice, which
/// is lost in the noise; a patch that repeats it stands out, and `repeat_window` then spreads it.
fn patchwork(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (alphabet, small) = (mutator.small_alphabet(), !mutator.rng.one_in(4));
    let patch_length = part.len().div_ceil(8 << mutator.rng.below(5));
    for patch in part.chunks_mut(patch_length) {
        let length = 2 + mutator.rng.below(7);
        let value = |_| if small { mutator.within(alphabet) } else { mutator.value() };
        tile(patch, &(0..length).map(value).collect::<Vec<_>>());
    }
}

/// Many different values that agree in their low digits.
fn multiples(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let step = mutator.factor();
    let steps = Span { low: mutator.bounds.low / step, high: mutator.bounds.high / step };
    part.fill_with(|| step * mutator.within(steps));
}

fn random_palette(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let palette = mutator.values(8);
    part.fill_with(|| palette[mutator.rng.below(palette.len())]);
}

fn new_motif(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    tile(part, &mutator.values(16));
}

/// Multiplies whatever is costly in one window, and so narrows down on it step by step.
fn repeat_window(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let n = mutator.original.len();
    let length = mutator.length(n);
    let start = mutator.rng.below(n - length + 1);
    tile(part, &mutator.original[start..start + length]);
}

fn set_periodically(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (period, value) = (1 + mutator.length(part.len().min(1024)), mutator.value());
    let (phase, regular) = (mutator.rng.below(period), mutator.rng.one_in(2));
    for (index, slot) in part.iter_mut().enumerate() {
        if if regular { index % period == phase } else { mutator.rng.one_in(period) } {
            *slot = value;
        }
    }
}

fn rescale(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (factor, offset) = (mutator.factor(), mutator.value());
    let operation = mutator.rng.below(7);
    for value in part {
        *value = match operation {
            0 => value.saturating_mul(factor),
            5 | 6 => *value / factor * factor,
            1 => *value / factor,
            2 => *value % factor,
            3 => value.saturating_add(offset),
            _ => value.saturating_sub(offset),
        };
    }
}

fn add_noise(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (shift, absolute) = (mutator.rng.range(0..=6), mutator.rng.one_in(2));
    for value in part {
        let spread = if absolute { 1 << shift } else { value.saturating_abs() >> shift };
        *value =
            mutator.within(Span { low: value.saturating_sub(spread), high: value.saturating_add(spread) });
    }
}

fn replace_value(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (old, new) = (part[mutator.rng.below(part.len())], mutator.value());
    part.iter_mut().filter(|value| **value == old).for_each(|value| *value = new);
}

fn clamp(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (bound, from_above) = (mutator.value(), mutator.rng.one_in(2));
    part.iter_mut().for_each(|value| *value = if from_above { bound.min(*value) } else { bound.max(*value) });
}

fn reorder(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let width = if mutator.rng.one_in(2) { part.len() } else { 1 + mutator.length(part.len()) };
    let operation = mutator.rng.below(5);
    for chunk in part.chunks_mut(width) {
        match operation {
            0 => chunk.reverse(),
            1 => chunk.sort_unstable(),
            2 => chunk.sort_unstable_by_key(|&value| std::cmp::Reverse(value)),
            3 => mutator.rng.shuffle(chunk),
            _ => chunk.rotate_left(mutator.rng.below(chunk.len())),
        }
    }
}

/// Makes the shape wider or narrower.
fn stretch(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let (old, from, to) = (part.to_vec(), 1 + mutator.rng.below(4), 1 + mutator.rng.below(4));
    part.iter_mut().enumerate().for_each(|(index, value)| *value = old[index * from / to % old.len()]);
}

/// Teeth that climb or fall by equal steps or by equal factors.
fn ramp(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let length = if mutator.rng.one_in(3) { part.len() } else { 1 + mutator.length(part.len()) };
    let (first, last) = (mutator.value() as f64, mutator.value() as f64);
    let geometric = mutator.rng.one_in(2) && first.min(last) >= 0.0;
    let step = |index: usize| {
        let share = index as f64 / length as f64;
        if geometric {
            (first + 1.0) * ((last + 1.0) / (first + 1.0)).powf(share)
        } else {
            first + (last - first) * share
        }
    };
    tile(part, &(0..length).map(|index| step(index) as i64).collect::<Vec<_>>());
}

fn splice(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let start = mutator.rng.below(mutator.other.len().saturating_sub(part.len()) + 1);
    tile(part, &mutator.other[start..]);
}

fn interleave(mutator: &mut Mutator<'_>, part: &mut [i64]) {
    let width = mutator.length(part.len());
    for (chunk, other) in part.chunks_mut(width).zip(mutator.other.chunks(width)).step_by(2) {
        tile(chunk, other);
    }
}
