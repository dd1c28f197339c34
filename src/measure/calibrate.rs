//! Tests the paired method on this machine, on differences whose true size is known.

use super::effort::{FULL, HANG_LIMIT};
use super::machine::cores;
use crate::problem::AnyProblem;
use crate::stats::Ratio;
use crate::worker::{self, Pairs, Probe, Side, Source};
use anyhow::Result;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

/// The first side of every trial makes this many calls.
pub const BASE_CALLS: u32 = 20;

/// Duels the default variant against itself, with the main ranking's budget, the second side
/// making `calls` calls. None if the duel ended without an interval.
pub fn trial(problem: &AnyProblem, calls: u32, seed: u64) -> Result<Option<Ratio>> {
    let variant = problem.variant_or_default(None)?.name().to_owned();
    let source = Source::Generated {
        generator: problem.generators[0].name.to_owned(),
        sizes: vec![problem.spec.quick_n],
        seed,
    };
    let probed =
        worker::ask(problem, &Probe { variant: variant.clone(), source: source.clone() }, HANG_LIMIT)??;
    let sides = [BASE_CALLS, calls].map(|calls| Side {
        variant: variant.clone(),
        sources: vec![source.clone()],
        calls,
    });
    let job = Pairs { sides, budget: FULL.main_order_duel, seed, slowest_call: probed.time };
    let series = worker::ask(problem, &job, HANG_LIMIT)??;
    Ok(series.first().and_then(|[first, second]| Ratio::of_pairs(second, first)))
}

/// Runs `work` while all the other cores churn through memory.
pub fn with_other_cores_busy<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 1..cores().max(2) {
            scope.spawn(|| {
                let mut memory = vec![1u64; 1 << 22];
                while !done.load(Ordering::Relaxed) {
                    black_box(&mut memory).iter_mut().for_each(|word| *word = word.wrapping_mul(3));
                }
            });
        }
        let result = work();
        done.store(true, Ordering::Relaxed);
        result
    })
}
