//! The limits of processes that no judge sets any for.

use crate::os::process::Limits;
use crate::record::units::Bytes;
use std::time::Duration;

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
}
