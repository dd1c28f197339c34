//! What was measured of one contender on one input.

use super::units::{Bytes, Nanos};
use serde::{Deserialize, Serialize};

/// One contender on one input. Each list but `yardstick` has one entry a run, or none at all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub contender: String,
    pub input: String,
    pub times: Vec<Nanos>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layouts: Vec<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cpu_times: Vec<Nanos>,
    /// The part of the CPU time that was the kernel's. It may be 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub system_times: Vec<Nanos>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub page_faults: Vec<u64>,
    /// What a variant took to get ready, which is no part of `times`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_up_times: Vec<Nanos>,
    /// Times of a fixed workload, taken beside `times`. They show how fast the machine was.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub yardstick: Vec<Nanos>,
    pub peak: Option<Bytes>,
    /// Of one call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allocations: Option<u64>,
    pub vector_path: Option<String>,
    pub counts: Option<Counts>,
    /// The fingerprint of its answer, where only one answer is right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// How many of its first runs only served to plan the rest, and are no part of its time.
    #[serde(default)]
    pub pilot_runs: usize,
    /// How many of its runs took turns with other contenders' on one core. Their times are CPU times.
    #[serde(default)]
    pub runs_in_turns: usize,
    /// The time of a bench's very first call on the input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_call: Option<Nanos>,
    /// What it takes to drop the state that a call is given, if the call leaves it as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drop_time: Option<Nanos>,
    /// The start of its answer, as Rust prints it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer_excerpt: Option<String>,
    /// The most that any of its runs showed.
    #[serde(skip)]
    pub occupancy: Occupancy,
}

/// What one run measured.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub time: Nanos,
    pub cpu: Option<Nanos>,
    pub system: Option<Nanos>,
    pub page_faults: Option<u64>,
    pub set_up: Option<Nanos>,
    pub peak: Option<Bytes>,
    pub allocations: Option<u64>,
    pub yardstick: Option<Nanos>,
    pub vector_path: Option<String>,
    pub answer: Option<String>,
    pub answer_excerpt: Option<String>,
    pub first_call: Option<Nanos>,
    pub drop_time: Option<Nanos>,
    pub occupancy: Occupancy,
    pub took_turns: bool,
}

/// Callgrind's figures. The misses are simulated, where they were asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub instructions: u64,
    pub first_level_misses: Option<u64>,
    pub last_level_misses: Option<u64>,
    pub branch_misses: Option<u64>,
    /// The instructions of the call that warmed up for this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_call: Option<u64>,
    pub vector_path: Option<String>,
}

/// How a run alone uses the machine. Only on `OneCore` is its CPU time also its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Occupancy {
    /// It slept or waited for a core, or that is not known.
    #[default]
    Waiting,
    OneCore,
    SeveralCores,
}

impl Occupancy {
    /// The clocks differ by a little even so: starting a process takes some of each.
    const TOLERANCE: f64 = 1.05;

    pub fn of(cpu: Nanos, wall: Nanos) -> Self {
        if cpu.0 > wall.0 * Self::TOLERANCE {
            Self::SeveralCores
        } else if wall.0 > cpu.0 * Self::TOLERANCE {
            Self::Waiting
        } else {
            Self::OneCore
        }
    }
}

impl Cell {
    pub fn add(&mut self, round: u32, layout: usize, sample: Sample) {
        self.times.push(sample.time);
        self.rounds.push(round);
        self.layouts.push(layout);
        self.cpu_times.extend(sample.cpu);
        self.system_times.extend(sample.system);
        self.page_faults.extend(sample.page_faults);
        self.set_up_times.extend(sample.set_up);
        self.yardstick.extend(sample.yardstick);
        self.answer = self.answer.take().or(sample.answer);
        self.answer_excerpt = self.answer_excerpt.take().or(sample.answer_excerpt);
        self.first_call = self.first_call.or(sample.first_call);
        self.drop_time = self.drop_time.or(sample.drop_time);
        // One run that has waited may only have lost its core for a moment.
        let was_unlucky = self.occupancy == Occupancy::Waiting
            && self.rounds.iter().filter(|&&other| other != round).count() == 1;
        self.occupancy = if was_unlucky { sample.occupancy } else { self.occupancy.max(sample.occupancy) };
        self.runs_in_turns += usize::from(sample.took_turns);
        self.allocations = self.allocations.or(sample.allocations);
        self.peak = self.peak.max(sample.peak);
        self.vector_path = sample.vector_path.or(self.vector_path.take());
    }

    pub fn timed_rounds(&self) -> &[u32] {
        &self.rounds[self.pilot_runs..]
    }

    /// How many runs its time rests on.
    pub fn timed_runs(&self) -> usize {
        self.times.len() - self.pilot_runs
    }

    /// Good enough to plan with. What is shown comes from `stats::Fit`.
    pub fn rough_time(&self) -> Nanos {
        Nanos::median(&self.times[self.pilot_runs..])
            .expect("a cell is made with a time, and checked for one when loaded")
    }

    pub fn is_counted_on_another_path(&self) -> bool {
        self.counts.as_ref().is_some_and(|counts| counts.vector_path != self.vector_path)
    }
}
