//! The time of some calls, and what else they used.

use constlab_measure::os::system::own_resources;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Occupancy, Sample};
use std::time::{Duration, Instant};

/// The two clocks may differ by this much when nothing has happened: the CPU's is read by a system call.
const CLOCK_SLACK: Duration = Duration::from_micros(20);

/// It adds up any number of stretches of work.
#[derive(Clone, Copy, Default)]
pub struct Stopwatch {
    /// The process takes turns, so whenever it is not running it is being held.
    takes_turns: bool,
    pub time: Duration,
    system: Duration,
    pub page_faults: u64,
    has_waited: bool,
    has_used_several_cores: bool,
}

impl Stopwatch {
    pub fn new(takes_turns: bool) -> Self {
        Self { takes_turns, ..Self::default() }
    }

    /// Time in which another process had the core is left out. Time in which the work itself waits is not.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let before = own_resources();
        let start = Instant::now();
        let result = work();
        let wall = start.elapsed();
        let after = own_resources();

        let since = |after: Option<Duration>, before: Option<Duration>| Some(after?.saturating_sub(before?));
        let cpu = since(after.cpu, before.cpu).unwrap_or(wall);
        let has_waited = !self.takes_turns && after.waits != before.waits;
        let was_interrupted = !has_waited && wall > cpu + CLOCK_SLACK;
        self.time += if was_interrupted { cpu } else { wall };
        self.has_waited |= has_waited;
        self.has_used_several_cores |=
            Occupancy::of(cpu.into(), (wall + CLOCK_SLACK).into()) == Occupancy::SeveralCores;
        self.system += since(after.system, before.system).unwrap_or_default();
        self.page_faults += after.page_faults.unwrap_or(0) - before.page_faults.unwrap_or(0);
        result
    }

    pub fn add(&mut self, other: &Self) {
        self.time += other.time;
        self.system += other.system;
        self.page_faults += other.page_faults;
        self.has_waited |= other.has_waited;
        self.has_used_several_cores |= other.has_used_several_cores;
    }

    /// The mean for one of so many inputs.
    pub fn sample(&self, inputs: u64) -> Sample {
        let counted = own_resources();
        let occupancy = if self.has_used_several_cores {
            Occupancy::SeveralCores
        } else if self.has_waited || counted.waits.is_none() {
            Occupancy::Waiting
        } else {
            Occupancy::OneCore
        };
        Sample {
            time: Nanos::per_call(self.time, inputs as u32),
            system: counted
                .system
                .map(|_| Nanos((self.system.min(self.time) / inputs as u32).as_nanos() as f64)),
            page_faults: counted.page_faults.map(|_| self.page_faults / inputs),
            occupancy,
            ..Sample::default()
        }
    }
}
