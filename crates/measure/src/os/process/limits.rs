//! What a process may use.

use crate::record::units::Bytes;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The limits of one run, for a process and its descendants together. None is no limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// A judge's time limit: the CPU time of all threads and children.
    pub cpu: Option<Duration>,
    /// Beside `cpu` it only guards against sleep: time spent on a core, or waiting for one, is left out.
    pub wall: Duration,
    pub memory: Option<Bytes>,
    /// What a virtual machine may hold on top of `memory`.
    pub memory_overhead: Bytes,
    pub output: Option<Bytes>,
    /// Standard error counts towards `output`.
    pub counts_messages: bool,
    /// The stack may use all the memory, as at most judges.
    pub has_judges_stack: bool,
}

impl Limits {
    /// For generators, checkers and reference solutions, which are not in the race.
    pub const HELPER: Self = Self {
        memory: Some(Bytes::from_judge_megabytes(4096)),
        output: Some(Bytes::from_judge_megabytes(512)),
        has_judges_stack: true,
        ..Self::wall_only(Duration::ZERO)
    }
    .with_time(Duration::from_secs(60));

    /// For one step of a build.
    pub const COMPILER: Self =
        Self { has_judges_stack: false, ..Self::HELPER }.with_time(Duration::from_secs(180));

    /// Sanitizers take several times the time and memory, which is not the program's fault.
    pub fn for_sanitizers(self) -> Self {
        let memory = self.memory.map(|memory| Bytes(4 * memory.0 + (512 << 20)));
        Self { memory, ..self.with_time(5 * self.time()) }
    }

    /// Sets the limit on CPU time, and the guard that goes with it.
    pub const fn with_time(self, cpu: Duration) -> Self {
        Self { cpu: Some(cpu), wall: cpu.saturating_mul(2).saturating_add(Duration::from_secs(2)), ..self }
    }

    /// No limit but on the time that passes.
    pub const fn wall_only(wall: Duration) -> Self {
        Self {
            cpu: None,
            wall,
            memory: None,
            memory_overhead: Bytes(0),
            output: None,
            counts_messages: false,
            has_judges_stack: false,
        }
    }

    /// The time limit, on whichever clock it is.
    pub fn time(self) -> Duration {
        self.cpu.unwrap_or(self.wall)
    }

    /// For each file that the process writes. A judge's tight limit on the output is none on a log.
    pub fn file_size(self) -> Option<Bytes> {
        self.output.map(|output| Bytes(output.0.max(128 << 20)))
    }

    /// The memory at which it is stopped.
    pub fn resident_bytes(self) -> Option<u64> {
        self.memory.map(|memory| memory.0 + self.memory_overhead.0)
    }
}
