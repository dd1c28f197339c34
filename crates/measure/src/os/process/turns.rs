//! Processes that take turns on one core, so that they meet the same moments of the machine.
//!
//! All are started and held. The lab then lets one run at a time, for a turn in proportion to its length,
//! so that they end together.

use super::supervisor::PID_FILE;
use super::{Finished, Launch, Started, interrupt};
use crate::os::system::{self, Held};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// No turn is longer than this many of the shortest.
const LONGEST_TURN: f64 = 8.0;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct Entrant<'a> {
    pub launch: Launch<'a>,
    pub start: Start,
    /// About how long it runs once it has its turns.
    pub length: Duration,
}

/// When a process is first held.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Start {
    /// As it starts.
    AtOnce,
    /// When it has got ready, on any core, and calls [`wait_for_turns`].
    WhenReady,
}

pub fn are_possible() -> bool {
    Held::is_supported()
}

/// For a process that starts `WhenReady`.
pub fn wait_for_turns() {
    Held::hold_self();
}

/// The shortest entrant gets turns of length `turn`.
pub fn run(entrants: Vec<Entrant<'_>>, turn: Duration) -> Result<Vec<Finished>> {
    let shortest = entrants.iter().map(|entrant| entrant.length).min().unwrap_or(turn);
    // Waiting for a turn is no hang.
    let waiting: Duration = entrants.iter().map(|entrant| entrant.launch.limits.wall).sum();
    let mut started = Vec::new();
    let mut turns = Vec::new();
    for Entrant { mut launch, start, length } in entrants {
        launch.limits.wall = waiting;
        started.push(launch.start(Some(start))?);
        turns.push(turn.mul_f64(proportion(length, shortest)));
    }

    let mut running = Vec::new();
    for (one, turn) in started.iter_mut().zip(turns) {
        running.extend(once_held(one)?.map(|held| (held, turn)));
    }
    for (held, _) in &running {
        held.keep_to(&system::this_core());
    }
    while !running.is_empty() {
        interrupt::check()?;
        running.retain(|(held, turn)| held.run_for(*turn));
    }
    started.into_iter().map(Started::finish).collect()
}

/// A call of under a nanosecond has no length.
fn proportion(length: Duration, shortest: Duration) -> f64 {
    length.div_duration_f64(shortest.max(Duration::from_nanos(1))).clamp(1.0, LONGEST_TURN)
}

/// None if it has ended instead.
fn once_held(started: &mut Started) -> Result<Option<Held>> {
    let mut process = None;
    while !started.has_ended() {
        interrupt::check()?;
        process = process.or_else(|| {
            let line = std::fs::read_to_string(started.folder().join(PID_FILE)).ok()?;
            Held::find(line.strip_suffix('\n')?.parse().ok()?)
        });
        if process.as_ref().is_some_and(Held::is_held) {
            return Ok(process);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_with_no_length_gets_a_whole_turn() {
        let nanos = Duration::from_nanos;
        assert_eq!([proportion(nanos(0), nanos(0)), proportion(nanos(6), nanos(2))], [1.0, 3.0]);
    }
}
