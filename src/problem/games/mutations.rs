//! Changes to an array that keep or create structure. One random value rarely changes a cost;
//! a range, a period or a repeated motif does.

use crate::model::Rng;
use std::ops::{Range, RangeInclusive};

type Mutation = fn(&mut Mutator<'_>, &mut [u32]);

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

pub fn mutate(values: &[u32], other: &[u32], bounds: RangeInclusive<u32>, rng: &mut Rng) -> Vec<u32> {
    let mut mutant = values.to_vec();
    let mut mutator = Mutator { rng, original: values, other, bounds };
    loop {
        let range = mutator.range();
        MUTATIONS[mutator.rng.below(MUTATIONS.len())](&mut mutator, &mut mutant[range]);
        if !mutator.rng.one_in(3) {
            break;
        }
    }
    mutant.into_iter().map(|value| value.clamp(*mutator.bounds.start(), *mutator.bounds.end())).collect()
}

struct Mutator<'a> {
    rng: &'a mut Rng,
    original: &'a [u32],
    other: &'a [u32],
    bounds: RangeInclusive<u32>,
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

    /// A value of a kind that programs treat specially.
    fn value(&mut self) -> u32 {
        let (least, most) = (*self.bounds.start(), *self.bounds.end());
        match self.rng.below(10) {
            0..=2 => least + self.rng.log_uniform(16) - 1,
            3 => [least, most][self.rng.below(2)],
            4 => (1 << self.rng.range(0..=most.ilog2())) + self.rng.range(0..=2) - 1,
            5 => 10u32.pow(self.rng.range(0..=most.ilog10())),
            6 => self.original[self.rng.below(self.original.len())],
            7 => self.length(self.original.len()) as u32,
            _ => self.rng.log_uniform(most),
        }
    }

    /// Mostly a power of two or of ten, which is what tables and hashes are sized by.
    fn factor(&mut self) -> u32 {
        match self.rng.below(4) {
            0 | 1 => 1 << self.rng.range(1..=16),
            2 => 10u32.pow(self.rng.range(1..=4)),
            _ => 1 + self.rng.log_uniform(1 << 12),
        }
    }

    fn small_alphabet(&mut self) -> RangeInclusive<u32> {
        *self.bounds.start()..=[3, 5, 9, 9, 15, 15, 31, 100][self.rng.below(8)]
    }

    fn values(&mut self, most: usize) -> Vec<u32> {
        (0..1 + self.length(most)).map(|_| self.value()).collect()
    }
}

fn tile(part: &mut [u32], motif: &[u32]) {
    part.iter_mut().zip(motif.iter().cycle()).for_each(|(slot, &value)| *slot = value);
}

fn constant(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    part.fill(mutator.value());
}

fn random_band(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let least = if mutator.rng.one_in(2) { *mutator.bounds.start() } else { mutator.value() };
    let most = least.saturating_add(mutator.value());
    let skewed = mutator.rng.one_in(4);
    part.fill_with(|| {
        if skewed {
            least + mutator.rng.log_uniform(most - least) - 1
        } else {
            mutator.rng.range(least..=most)
        }
    });
}

fn small_values(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let alphabet = mutator.small_alphabet();
    part.fill_with(|| mutator.rng.range(alphabet.clone()));
}

/// Tries many motifs in one step. Random values would hold a costly pattern once or twice, which
/// is lost in the noise; a patch that repeats it stands out, and `repeat_window` then spreads it.
fn patchwork(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (alphabet, small) = (mutator.small_alphabet(), !mutator.rng.one_in(4));
    let patch_length = part.len().div_ceil(8 << mutator.rng.below(5));
    for patch in part.chunks_mut(patch_length) {
        let length = 2 + mutator.rng.below(7);
        let value = |_| if small { mutator.rng.range(alphabet.clone()) } else { mutator.value() };
        tile(patch, &(0..length).map(value).collect::<Vec<_>>());
    }
}

/// Many different values that agree in their low digits.
fn multiples(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let step = mutator.factor();
    part.fill_with(|| step * mutator.rng.range(0..=mutator.bounds.end() / step));
}

fn random_palette(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let palette = mutator.values(8);
    part.fill_with(|| palette[mutator.rng.below(palette.len())]);
}

fn new_motif(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    tile(part, &mutator.values(16));
}

/// Multiplies whatever is costly in one window, and so narrows down on it step by step.
fn repeat_window(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let n = mutator.original.len();
    let length = mutator.length(n);
    let start = mutator.rng.below(n - length + 1);
    tile(part, &mutator.original[start..start + length]);
}

fn set_periodically(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (period, value) = (1 + mutator.length(part.len().min(1024)), mutator.value());
    let (phase, regular) = (mutator.rng.below(period), mutator.rng.one_in(2));
    for (index, slot) in part.iter_mut().enumerate() {
        if if regular { index % period == phase } else { mutator.rng.one_in(period) } {
            *slot = value;
        }
    }
}

fn rescale(mutator: &mut Mutator<'_>, part: &mut [u32]) {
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

fn add_noise(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (shift, absolute) = (mutator.rng.range(0..=6), mutator.rng.one_in(2));
    for value in part {
        let spread = if absolute { 1 << shift } else { *value >> shift };
        *value = mutator.rng.range(*value - spread.min(*value)..=value.saturating_add(spread));
    }
}

fn replace_value(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (old, new) = (part[mutator.rng.below(part.len())], mutator.value());
    part.iter_mut().filter(|value| **value == old).for_each(|value| *value = new);
}

fn clamp(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (bound, from_above) = (mutator.value(), mutator.rng.one_in(2));
    part.iter_mut().for_each(|value| *value = if from_above { bound.min(*value) } else { bound.max(*value) });
}

fn reorder(mutator: &mut Mutator<'_>, part: &mut [u32]) {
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
fn stretch(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let (old, from, to) = (part.to_vec(), 1 + mutator.rng.below(4), 1 + mutator.rng.below(4));
    part.iter_mut().enumerate().for_each(|(index, value)| *value = old[index * from / to % old.len()]);
}

/// Teeth that climb or fall by equal steps or by equal factors.
fn ramp(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let length = if mutator.rng.one_in(3) { part.len() } else { 1 + mutator.length(part.len()) };
    let (first, last) = (f64::from(mutator.value()), f64::from(mutator.value()));
    let geometric = mutator.rng.one_in(2);
    let step = |index: usize| {
        let share = index as f64 / length as f64;
        if geometric {
            (first + 1.0) * ((last + 1.0) / (first + 1.0)).powf(share)
        } else {
            first + (last - first) * share
        }
    };
    tile(part, &(0..length).map(|index| step(index) as u32).collect::<Vec<_>>());
}

fn splice(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let start = mutator.rng.below(mutator.other.len().saturating_sub(part.len()) + 1);
    tile(part, &mutator.other[start..]);
}

fn interleave(mutator: &mut Mutator<'_>, part: &mut [u32]) {
    let width = mutator.length(part.len());
    for (chunk, other) in part.chunks_mut(width).zip(mutator.other.chunks(width)).step_by(2) {
        tile(chunk, other);
    }
}
