//! A fault at the front seldom reaches the winner. So these cases end just before the front would
//! collapse, and the whole weak word is checked.

use super::bit_sweep::BitSweep;
use super::front::{Collapse, FrontSweep};
use super::front_plan::plan;
use super::reach::Reach;
use super::wake_times::BLOCK;
use super::weak_strengths::Word;
use crate::variants::common::cpu::VectorPath;
use crate::variants::token::falling_front::FallingFront;
use constlab_measure::record::Rng;

/// Stretches of raises at different scales.
fn stretches(rng: &mut Rng) -> Vec<u32> {
    let mut raises = Vec::new();
    while raises.len() < 100 || (raises.len() < 2000 && !rng.one_in(8)) {
        let most = [0, 1, 4, 15, 17, 40, 70, 300, u32::MAX][rng.range(0..=8) as usize];
        let least = if rng.one_in(2) { 0 } else { most / 2 };
        let longest = 1 << rng.range(4..=10);
        raises.extend((0..rng.range(1..=longest)).map(|_| rng.range(least..=most)));
    }
    raises
}

/// The strengths from 1 to 63 that have a losing state in range of the cell before the first.
fn blocked_by_table(raises: &[u32]) -> u64 {
    let n = raises.len();
    let mut nearest_loss = vec![n + 1; n + Word::LIMIT];
    for cell in (1..=n).rev() {
        let mut free = 0;
        for strength in (1..=n - cell).rev() {
            free = if nearest_loss[strength] > cell + strength { free + 1 } else { 0 };
            if free > raises[cell - 1] {
                nearest_loss[strength] = cell;
            }
        }
    }
    (1..Word::LIMIT).map(|strength| u64::from(nearest_loss[strength] <= strength) << strength).sum()
}

fn assert_exact_until_collapse<S: FrontSweep>() {
    let mut rng = Rng::new(1);
    for _ in 0..150 {
        let mut raises = stretches(&mut rng);
        let highest = 64 << rng.range(0..=4);
        let front = rng.range(64..=highest) as usize;
        let weak = loop {
            // This puts every strength in reach.
            raises[0] = raises.len() as u32 - 2;
            let blocks = raises.len().div_ceil(BLOCK);
            let fronts: Vec<_> = (0..blocks).map(|block| front - (front - 64) * block / blocks).collect();
            match S::sweep(&Reach::new(&raises), &fronts) {
                Ok(weak) => break weak,
                Err(Collapse(lasted)) => raises = raises.split_off(raises.len() - lasted),
            }
        };
        assert_eq!(weak.blocked() & !1, blocked_by_table(&raises), "front {front} on {raises:?}");
    }
}

#[test]
fn the_sparse_sweep_is_exact_below_its_front() {
    assert_exact_until_collapse::<FallingFront>();
}

#[test]
fn the_bit_sweep_is_exact_below_its_front_on_every_path() {
    for path in VectorPath::ALL.into_iter().filter(|&path| path <= VectorPath::widest()) {
        path.set_limit();
        assert_exact_until_collapse::<BitSweep>();
    }
}

/// A collapse leaves the answer right, so only this notices that a sweep was wasted.
#[test]
fn a_planned_front_lasts() {
    const CELLS: u32 = 30_000;
    let mut rng = Rng::new(2);
    let mut cases: Vec<Vec<u32>> = vec![
        vec![15; CELLS as usize],
        (0..CELLS).map(|_| rng.range(10..=1000)).collect(),
        (0..CELLS).map(|cell| if cell % 800 == 0 { 0 } else { 1000 }).collect(),
        (0..CELLS).map(|cell| if cell % 6 == 0 { 9 } else { 580 }).collect(),
        (0..CELLS).map(|cell| if cell < 400 { 1000 } else { 1 }).collect(),
    ];
    cases.extend((0..30).map(|_| stretches(&mut rng)));
    for (index, raises) in cases.iter().enumerate() {
        let reach = Reach::new(raises);
        if reach.strongest() >= Word::LIMIT {
            assert!(BitSweep::sweep(&reach, &plan(&reach)).is_ok(), "case {index}");
        }
    }
}

#[test]
fn a_plan_for_small_raises_stays_within_three_roots_of_n() {
    let fronts = plan(&Reach::new(&vec![1; 90_000]));
    assert!(fronts[0] < 3 * 300, "{}", fronts[0]);
    assert!(fronts.is_sorted_by(|earlier, later| earlier >= later));
}
