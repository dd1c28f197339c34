//! What the builder does when a part of an input breaks a condition: it takes the part back, and
//! strays ever further from its wishes.

use super::build::Builder;
use super::language::{Expr, FieldId, Repeat, Span};
use super::walk::{Result, Walk};
use constlab_measure::record::Rng;
use std::collections::HashMap;

const TRIES: u32 = 128;
/// Mutating and shrinking have other wishes to turn to.
const TRIES_OF_GIVEN_VALUES: u32 = 8;
/// A round of a distinct repeat that fails this often takes the next free one in order.
const TRIES_BEFORE_COUNTING: u32 = 4;
/// The builder gives up once it has tried this many values, and this many for each that it kept.
const MOST_EFFORT: (usize, usize) = (500_000, 200);

#[derive(Clone, Copy, Default)]
enum Stray {
    #[default]
    Not,
    /// By up to `2^bits`.
    Near { bits: u32 },
    /// To the values that the odometer of the repeat on this line shows.
    Counting { line: usize },
}

/// Counts through every way to fill a round, so that the last free ones are found too.
#[derive(Default)]
struct Odometer {
    /// For each value of the round: how far it is above its least, and how far it can be.
    wheels: Vec<(u64, u64)>,
    read: usize,
}

impl Odometer {
    fn next(&mut self, span: Span) -> i64 {
        self.wheels.resize(self.wheels.len().max(self.read + 1), (0, 0));
        let (offset, most) = &mut self.wheels[self.read];
        (*most, self.read) = (span.width(), self.read + 1);
        span.nearest(span.low.saturating_add_unsigned(*offset))
    }

    /// False once it has shown everything.
    fn turn(&mut self) -> bool {
        self.wheels.truncate(std::mem::take(&mut self.read));
        while self.wheels.pop_if(|(offset, most)| offset >= most).is_some() {}
        self.wheels.last_mut().map(|(offset, _)| *offset += 1).is_some()
    }
}

#[derive(Default)]
pub struct Retries {
    stray: Stray,
    /// A distinct round strays as a whole. Other parts leave the rounds within them as wished.
    is_in_distinct: bool,
    odometers: HashMap<usize, Odometer>,
    /// A size that was too high for what it counts to meet the conditions, and the most that it can be.
    pub cap: Option<(FieldId, i64)>,
    /// Values tried, and values taken back.
    pub effort: usize,
}

impl Retries {
    /// Keeps `count` to `most` in the next try, if one size decides it.
    pub fn limit(&mut self, count: &Expr, most: usize) {
        self.cap = count.as_offset().map(|(id, offset)| (id, (most as i64).saturating_sub(offset)));
    }

    /// The value to take in place of `wish`.
    #[inline]
    pub fn number(&mut self, wish: i64, span: Span, rng: &mut Rng) -> i64 {
        match self.stray {
            Stray::Not => wish,
            Stray::Near { bits } => {
                let [low, high] =
                    [wish.saturating_sub_unsigned(1 << bits), wish.saturating_add_unsigned(1 << bits)];
                Span { low: span.nearest(low), high: span.nearest(high) }.at(rng.bits())
            }
            Stray::Counting { line } => self.odometers.entry(line).or_default().next(span),
        }
    }

    pub fn list(&mut self, values: &mut [i64], span: Span, rng: &mut Rng) {
        match self.stray {
            Stray::Not => {}
            Stray::Near { bits } => {
                for _ in 0..values.len().min(1 << bits.min(30)) {
                    values[rng.below(values.len())] = span.at(rng.bits());
                }
            }
            Stray::Counting { .. } => {
                values.iter_mut().for_each(|value| *value = self.number(*value, span, rng))
            }
        }
    }
}

/// Builds `part`, which is the whole input or one round, until it meets its conditions.
pub fn attempt<'a>(
    walk: &mut Walk<'_, Builder<'a>>,
    distinct: Option<&Repeat>,
    mut part: impl FnMut(&mut Walk<'_, Builder<'a>>) -> Result<()>,
) -> Result<()> {
    let retries = &mut walk.visitor.retries;
    let outer = (retries.stray, retries.is_in_distinct);
    match outer {
        (Stray::Counting { .. }, _) => return part(walk),
        (_, false) => retries.stray = Stray::Not,
        _ => {}
    }
    retries.is_in_distinct |= distinct.is_some();
    let (round, line) = (walk.scope.round, distinct.map(|repeat| repeat.place.line));
    if let (Some(line), 0) = (line, round.index) {
        retries.odometers.remove(&line);
    }
    let (mark, scope_mark) = (walk.visitor.mark(), walk.scope.mark());
    let (mut tries, effort) = (0, walk.visitor.retries.effort);
    let outcome = loop {
        let outcome = part(walk);
        let retries = &mut walk.visitor.retries;
        let is_used_up = matches!(retries.stray, Stray::Counting { line } if !retries.odometers.entry(line).or_default().turn());
        let Err(error) = outcome else { break Ok(()) };
        tries += 1;
        let is_capped = line.is_none() && tries == 1 && retries.cap.is_some();
        retries.stray = match line {
            Some(line) if tries >= TRIES_BEFORE_COUNTING => Stray::Counting { line },
            Some(_) => Stray::Near { bits: (2 * tries * tries * tries).min(63) },
            None if is_capped => Stray::Not,
            None => Stray::Near { bits: (tries / 2).min(63) },
        };
        if let Some(repeat) = distinct.filter(|_| is_used_up) {
            retries.limit(&repeat.count, round.index);
        }
        let most_tries = if walk.visitor.is_fresh() { TRIES } else { TRIES_OF_GIVEN_VALUES };
        let (reached, is_last) = (walk.visitor.take_back(&mark), line.is_none() && tries == most_tries);
        walk.scope.take_back(&scope_mark);
        if is_capped {
            // That work has shown what to change, so it was not in vain.
            walk.visitor.retries.effort = effort;
        }
        if is_used_up || is_last || walk.visitor.retries.effort > MOST_EFFORT.0 + MOST_EFFORT.1 * reached {
            break Err(error);
        }
    };
    (walk.visitor.retries.stray, walk.visitor.retries.is_in_distinct) = outer;
    outcome
}
