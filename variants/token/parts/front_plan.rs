//! How high the front should stand in each block of cells, to last until the first cell.
//!
//! The front falls by a free run at a time. So one imagined run is followed through the cells: it
//! grows steadily, and each raise cuts it down to that raise. The constants are fitted, and decide
//! only the speed: a sweep that ends with an answer has proved it.

use super::front::can_lower_front;
use super::reach::Reach;
use super::wake_times::BLOCK;

/// On the first cell. The weak word, and room for bad luck.
const LAST_FRONT: f32 = 200.0;
/// What a cell takes from the front's square, if every free strength soon loses.
const WEAR: f32 = 4.0;
/// What it takes besides, for each strength in the run.
const WEAR_BY_RUN: f32 = 2.7;
/// The front stays above this many runs, so that no single fall takes it all.
const RUNS_BELOW_FRONT: f32 = 10.0;
const CELLS_TO_GROW: u64 = 2;
/// Taking only the least raise of so many cells keeps the plan cheap beside the sweep.
const STEP: usize = 16;

/// A front for each block, from the last cell. They never rise, nor pass the strongest in reach.
pub fn plan(reach: &Reach) -> Vec<usize> {
    let mut age = 0;
    let risks: Vec<Risk> = (reach.raises.rchunks(BLOCK).enumerate())
        .map(|(index, raises)| Risk::of_block(raises, index * BLOCK, &mut age))
        .collect();
    let mut fronts = vec![0; risks.len()];
    let mut front = LAST_FRONT;
    for (planned, risk) in fronts.iter_mut().zip(&risks).rev() {
        front = (front * front + risk.wear).sqrt().max(RUNS_BELOW_FRONT * risk.longest_run);
        *planned = reach.strongest().min(front as usize);
    }
    fronts
}

struct Risk {
    wear: f32,
    longest_run: f32,
}

impl Risk {
    /// `age` is the run's length, as the cells that it would take to grow.
    fn of_block(raises: &[u32], start: usize, age: &mut u64) -> Self {
        let about_most = raises.iter().fold(0, |bits, raise| bits | raise);
        let (mut total, mut oldest) = (0, *age);
        for step in raises.rchunks_exact(STEP) {
            let least = step.iter().copied().fold(u32::MAX, u32::min);
            // What a cut leaves grows again within the step. A 0 leaves nothing to grow from.
            let regrowth = if least == 0 { 0 } else { u64::from(about_most - least).min(STEP as u64 / 2) };
            *age = (*age + STEP as u64).min(CELLS_TO_GROW * u64::from(least) + regrowth);
            total += *age * STEP as u64;
            oldest = oldest.max(*age);
        }
        let can_fall = about_most != 0 && raises.iter().any(|&raise| can_lower_front(raise, start + BLOCK));
        let run = |age: u64| age as f32 / CELLS_TO_GROW as f32;
        if can_fall {
            Self { wear: WEAR * BLOCK as f32 + WEAR_BY_RUN * run(total), longest_run: run(oldest) }
        } else {
            Self { wear: 0.0, longest_run: 0.0 }
        }
    }
}
