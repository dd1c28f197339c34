//! Holds a candidate against the original on every input that was given, and on fresh ones: for its answers,
//! its time and its memory.

use super::Bench;
use crate::contender::Patience;
use crate::tune::knobs::Candidate;
use anyhow::Result;
use constlab_measure::engine::input_source::{Draft, Draw, InputSource};
use constlab_measure::engine::{Contender, Outcome, Placement, Test};
use constlab_measure::os::console::tell;
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::record::{Cell, Failure, Rng, Sample};
use std::time::{Duration, Instant};

/// Far worse is this many times the original's time or memory, and more than the margins below.
const FAR_WORSE: u32 = 2;
const TIME_MARGIN: Duration = Duration::from_millis(20);
const MEMORY_MARGIN: Bytes = Bytes::from_judge_megabytes(64);
/// A slow run may be the machine's fault, so it must happen this often in a row.
const CONFIRMATIONS: usize = 3;
/// A run is stopped at this many times the original's, and a second more.
const PATIENCE: u32 = 10;
const MOST_SMALL_INPUTS: u64 = 200;
/// Of a generator, which has only its seed to vary.
const MOST_SEEDS: usize = 12;

/// An input with its answer, and what the original takes on it.
#[derive(Clone)]
pub struct Probe {
    pub test: Test,
    pub cost: Cost,
}

/// Of one run. The time is the CPU's where that is known.
#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub peak: Option<Bytes>,
}

/// What is wrong with a candidate on one input. Pairs have the original's figure first.
pub enum Fault {
    Fails(Failure),
    Slower([Nanos; 2]),
    Larger([Bytes; 2]),
}

/// A change that was taken out of the winner again.
pub struct Withdrawn {
    /// None if no single change was to blame, so that all went.
    pub change: Option<String>,
    pub input: String,
    pub fault: Fault,
}

#[derive(Default)]
pub struct Vetted {
    pub withdrawn: Vec<Withdrawn>,
    pub fresh_inputs: usize,
    /// Why there were no more of those, if a generator or a validator failed.
    pub obstacle: Option<String>,
}

impl Cost {
    pub fn of_cell(cell: &Cell) -> Self {
        Self {
            time: cell.cpu_times.first().copied().unwrap_or(cell.rough_time()).duration(),
            peak: cell.peak,
        }
    }

    fn of_sample(sample: &Sample) -> Self {
        Self { time: sample.cpu.unwrap_or(sample.time).duration(), peak: sample.peak }
    }

    /// A judge asks only for the worst case, so a time within `worst_so_far` does no harm.
    pub fn fault_beside(self, original: Self, worst_so_far: Duration) -> Option<Fault> {
        let is_larger = |(old, new): &(Bytes, Bytes)| {
            new.0 > old.0 * u64::from(FAR_WORSE) && new.0 > old.0 + MEMORY_MARGIN.0
        };
        if self.time > (original.time * FAR_WORSE + TIME_MARGIN).max(worst_so_far) {
            return Some(Fault::Slower([original.time, self.time].map(Nanos::from)));
        }
        original.peak.zip(self.peak).filter(is_larger).map(|(old, new)| Fault::Larger([old, new]))
    }
}

impl Bench<'_> {
    /// Takes out of `winner` each change that does harm on some input.
    pub fn vet(&mut self, winner: &mut Candidate) -> Result<Vetted> {
        if *winner != self.grid.original {
            tell(format_args!("checking {} on every input", self.knobs.name(winner)));
        }
        let mut vetted = Vetted::default();
        let mut fresh = self.setup.source().ok().map(|source| FreshInputs::new(source, self.size, self.seed));
        let (mut next, mut end) = (0, None);
        while *winner != self.grid.original {
            if next == self.probes.len() {
                let is_over = Instant::now() >= *end.get_or_insert(Instant::now() + self.fresh_time());
                let Some(inputs) = fresh.as_mut().filter(|_| !is_over) else { break };
                match self.add_probe_from(inputs) {
                    Ok(true) => continue,
                    Ok(false) => fresh = None,
                    Err(error) if error.is::<Interrupted>() => return Err(error),
                    Err(error) => (fresh, vetted.obstacle) = (None, Some(format!("{error:#}"))),
                }
                continue;
            }
            let probe = self.probes[next].clone();
            next += 1;
            if let Some(fault) = self.fault(winner, &probe)? {
                vetted.withdrawn.push(self.withdraw(winner, &probe, fault)?);
                // What is left is another program.
                next = 0;
            }
        }
        vetted.fresh_inputs = self.probes.len() - self.given_inputs;
        Ok(vetted)
    }

    /// Whether a candidate does no harm on the inputs that are known, as far as there is time until `end`.
    pub(super) fn passes_probes(&mut self, candidate: &Candidate, end: Instant) -> Result<bool> {
        for probe in self.probes.clone().iter().take_while(|_| Instant::now() < end) {
            if self.fault(candidate, probe)?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// False if there are no more inputs. One that is invalid, or that the original fails on, is passed over.
    fn add_probe_from(&mut self, inputs: &mut FreshInputs<'_>) -> Result<bool> {
        let Some(draft) = inputs.next()? else { return Ok(false) };
        let mut test = inputs.source.test_of(&draft)?;
        if test.about.name.is_empty() {
            test.about.name = "a small random input".to_owned();
        }
        let is_new = self.probes.iter().all(|probe| probe.test.about.digest != test.about.digest);
        if is_new && let Ok(test) = self.setup.admit(test) {
            let probe = self.probe(test)?;
            self.probes.extend(probe);
        }
        Ok(true)
    }

    /// None if the original fails, or is far slower than on any input that was given.
    pub(super) fn probe(&self, mut test: Test) -> Result<Option<Probe>> {
        let original = &self.grid.original;
        let program = self.program(original).with_patience(patience(self.slowest(original)));
        let attempt = program.answer(&test, Placement::default())?;
        let Outcome::Done(sample) = self.setup.judge(&[])?.assess(&test, &attempt)? else { return Ok(None) };
        if let (None, Some(output)) = (&test.answer, attempt.output) {
            test.set_answer(output, "the original");
        }
        Ok(Some(Probe { test, cost: Cost::of_sample(&sample) }))
    }

    fn fault(&mut self, candidate: &Candidate, probe: &Probe) -> Result<Option<Fault>> {
        self.build(&[candidate])?;
        let (mut original, mut fault) = (probe.cost, None);
        for _ in 0..CONFIRMATIONS {
            let longest = original.time.max(self.slowest(&self.grid.original));
            let program = self.program(candidate).with_patience(patience(longest));
            let (start, attempt) = (Instant::now(), program.answer(&probe.test, Placement::default())?);
            fault = match self.setup.judge(&[])?.assess(&probe.test, &attempt)? {
                Outcome::Done(sample) => {
                    let cost = Cost::of_sample(&sample);
                    self.last_costs.insert(probe.test.about.digest.clone(), cost);
                    cost.fault_beside(original, self.slowest(candidate))
                }
                Outcome::Skipped(_) => Some(Fault::Slower([original.time, start.elapsed()].map(Nanos::from))),
                Outcome::Failed(failure) => Some(Fault::Fails(failure)),
            };
            // An original that does not repeat its own answer is nothing to go by.
            let again = if fault.is_some() { self.probe(probe.test.clone())? } else { None };
            let Some(again) = again else { return Ok(None) };
            if !matches!(fault, Some(Fault::Slower(_))) {
                break;
            }
            original = again.cost;
        }
        Ok(fault)
    }

    fn withdraw(&mut self, winner: &mut Candidate, probe: &Probe, fault: Fault) -> Result<Withdrawn> {
        let (faulty, input) = (winner.clone(), probe.test.about.name.clone());
        let mut change = None;
        *winner = self.grid.original.clone();
        for knob in self.grid.changed_knobs(&faulty) {
            let without = self.grid.turned_back(&faulty, knob);
            if without == self.grid.original || self.fault(&without, probe)?.is_none() {
                (change, *winner) = (self.knobs.describe(&faulty, knob), without);
                break;
            }
        }
        if let Fault::Fails(failure) = &fault {
            self.note_failure(&faulty, winner, failure.clone().on(&input));
        }
        self.times.insert(
            winner.clone(),
            self.times.get(winner).or(self.times.get(&faulty)).cloned().unwrap_or_default(),
        );
        Ok(Withdrawn { change, input, fault })
    }
}

fn patience(expected: Duration) -> Patience {
    Patience::Shorter(expected * PATIENCE + Duration::from_secs(1))
}

/// Small inputs and large ones in turn, with equal time for each kind. A format's large ones have every
/// shape and extreme values, in a random order since there may be time for only a few.
struct FreshInputs<'a> {
    source: &'a dyn InputSource,
    size: Option<usize>,
    rng: Rng,
    seed: u64,
    small_made: u64,
    large_made: usize,
    /// None where there are only seeds.
    recipes: Option<Vec<String>>,
    /// The time that went into small inputs and into large ones, with their runs.
    spent: [Duration; 2],
    /// When the last input was asked for, and whether it was large.
    last: Option<(Instant, bool)>,
}

impl<'a> FreshInputs<'a> {
    fn new(source: &'a dyn InputSource, size: Option<usize>, seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut recipes = source.recipes().map(|recipes| recipes.extremes());
        if let Some(recipes) = &mut recipes {
            rng.shuffle(recipes);
        }
        // Many generators read their seed into an `int`.
        let seed = rng.below(1 << 30) as u64;
        Self {
            source,
            size,
            rng,
            seed,
            small_made: 0,
            large_made: 0,
            recipes,
            spent: Default::default(),
            last: None,
        }
    }

    fn next(&mut self) -> Result<Option<Draft>> {
        if let Some((start, was_large)) = self.last {
            self.spent[usize::from(was_large)] += start.elapsed();
        }
        let (start, has_small) = (Instant::now(), self.small_made < MOST_SMALL_INPUTS);
        let large = if !has_small || self.spent[1] < self.spent[0] { self.large()? } else { None };
        self.last = Some((start, large.is_some()));
        if large.is_some() || !has_small {
            return Ok(large);
        }
        let step = self.small_made;
        self.small_made += 1;
        self.source.draw(Draw { seed: self.seed, step, growth: step as usize }).map(Some)
    }

    fn large(&mut self) -> Result<Option<Draft>> {
        self.large_made += 1;
        match self.recipes.as_mut().zip(self.source.recipes()) {
            // Not every recipe suits the format's conditions.
            Some((names, recipes)) => Ok(std::iter::from_fn(|| names.pop())
                .find_map(|name| recipes.make(&name, self.size, self.seed).ok())),
            None if self.large_made > MOST_SEEDS => Ok(None),
            None => self.source.fresh(self.large_made, self.size, &mut self.rng).map(Some),
        }
    }
}
