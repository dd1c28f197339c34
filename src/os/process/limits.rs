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
