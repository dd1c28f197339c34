//! The inputs that a short call is timed on.
//!
//! A branch predictor learns one small input by heart, and branchy code then looks several times
//! faster than it is on fresh data. So a short call takes turns on many inputs of its kind.

use super::stopwatch::Stopwatch;
use super::{AnyGenerator, AnyVariant, Calls, Case};
use crate::heap;
use constlab_measure::engine::Recipe;
use std::time::{Duration, Instant};

/// A turn through the inputs holds more branches than a predictor does, once it reaches any of these.
pub const TURN_TIME: Duration = Duration::from_millis(2);
const TURN_BYTES: u64 = 2 << 20;
const MOST_INPUTS: u64 = 1 << 15;
/// Making the inputs may take this long, and so may setting up for them.
const PREPARING_TIME: Duration = Duration::from_millis(20);
const SET_UP_BYTES: u64 = 64 << 20;

/// A variant, ready for one input and then perhaps for more of that kind.
pub struct Rotation<'a> {
    variant: &'a AnyVariant,
    /// None for a user's file, which is the only one of its kind.
    kind: Option<(&'a AnyGenerator, Recipe)>,
    input_bytes: u64,
    /// Those of the first input.
    pub cases: Vec<Case>,
    pub calls: Box<dyn Calls + 'a>,
    /// For the first input.
    pub set_up: Duration,
}

impl<'a> Rotation<'a> {
    pub fn of_cases(variant: &'a AnyVariant, cases: Vec<Case>) -> Self {
        let start = Instant::now();
        let calls = variant.prepare(&cases);
        Self { variant, kind: None, input_bytes: 0, cases, calls, set_up: start.elapsed() }
    }

    pub fn of_kind(variant: &'a AnyVariant, generator: &'a AnyGenerator, recipe: Recipe) -> Self {
        let (cases, used) = heap::used_by(|| generator.cases(&recipe.sizes, recipe.seed));
        Self { kind: Some((generator, recipe)), input_bytes: used.peak.0, ..Self::of_cases(variant, cases) }
    }

    /// None for a variant that has no set-up.
    pub fn set_up_time(&self) -> Option<constlab_measure::record::units::Nanos> {
        self.variant.has_set_up().then(|| self.set_up.into())
    }

    /// The calls that answer one input.
    pub fn calls_an_input(&self) -> u64 {
        self.cases.len() as u64
    }

    /// Makes the calls for so many inputs in a row.
    pub fn run(&mut self, inputs: u64, watch: &mut Stopwatch) {
        let mut left = inputs * self.calls_an_input();
        while left > 0 {
            let calls = self.calls.refill(left);
            watch.time(|| self.calls.make(calls));
            left -= calls;
        }
    }

    /// Adds the inputs of the seeds that follow, as many as suit a variant that takes `time` on one.
    /// Returns how many there are then.
    pub fn widen(&mut self, time: Duration) -> u64 {
        self.widen_from(&mut Vec::new(), time)
    }

    /// The same, with the cases that other variants' rotations have `made`. Where an input lies in memory
    /// moves a time by a percent, so they all use the very same ones.
    pub fn widen_from(&mut self, made: &mut Vec<Case>, time: Duration) -> u64 {
        let Some((generator, recipe)) = &self.kind else { return 1 };
        let fitting = |whole: Duration, one: Duration| whole.div_duration_f64(one) as u64;
        let mut wanted =
            (1 + fitting(TURN_TIME, time)).min(TURN_BYTES.div_ceil(self.input_bytes.max(1))).min(MOST_INPUTS);
        if self.variant.has_set_up() {
            wanted = wanted.min(fitting(PREPARING_TIME, self.set_up));
            if wanted > 1 {
                let (_, used) = heap::used_by(|| self.variant.prepare(&self.cases));
                wanted = wanted.min(SET_UP_BYTES / used.peak.0.max(1));
            }
        }
        let (start, each) = (Instant::now(), self.cases.len());
        if made.is_empty() {
            made.clone_from(&self.cases);
        }
        for step in ((made.len() / each) as u64..wanted).take_while(|_| start.elapsed() < PREPARING_TIME) {
            made.extend(generator.cases(&recipe.sizes, recipe.seed.wrapping_add(step)));
        }
        let inputs = (made.len() / each).min(wanted.max(1) as usize);
        if inputs > 1 || !self.variant.has_set_up() {
            self.calls = self.variant.prepare(&made[..inputs * each]);
        }
        inputs as u64
    }

    /// Warmed up and widened, for one who does the timing in a way of their own.
    pub fn warmed(mut self) -> Self {
        let calls = self.calls_an_input();
        // A long call needs neither, and a second one would double the wait.
        if self.calls.time(calls) < 20 * TURN_TIME {
            let time = self.calls.time(calls);
            self.widen(time);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Bench;
    use std::cell::RefCell;
    use std::collections::HashSet;
    use std::rc::Rc;

    #[test]
    fn short_calls_of_every_kind_take_turns_on_different_inputs() {
        let seen = Rc::new(RefCell::new(HashSet::new()));
        let [one, other] = [seen.clone(), seen.clone()];
        let bench = Bench::new("turns", 10)
            .input("random", |rng, _| rng.bits())
            .variant("borrowing", move |&input| one.borrow_mut().insert(input))
            .variant_consuming("consuming", move |input| other.borrow_mut().insert(input));
        let problem = &bench.as_ref().problems[0];
        for (variant, (time, most)) in problem.variants.iter().zip([(TURN_TIME / 9, 10), (TURN_TIME / 4, 5)])
        {
            let generator = &problem.generators[0];
            let mut rotation = Rotation::of_kind(variant, generator, generator.recipe(vec![10], 1));
            assert_eq!(rotation.widen(2 * TURN_TIME), 1);
            let inputs = rotation.widen(time);
            (0..7).for_each(|_| _ = rotation.calls.time(3));
            assert!((2..=most).contains(&inputs) && seen.take().len() as u64 == inputs);
        }
    }
}
