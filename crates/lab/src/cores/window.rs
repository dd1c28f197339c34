//! What a window is timed on: the calls of the real solver, and calls made to hurt each structure.

use super::{ArrayOfStructs, Dense, Window};
use constlab_measure::record::Rng;
use constlab_variants::common::solver::Solver;
use std::cell::RefCell;

/// Calls to many windows, in the order in which a solver makes them, so that they share the cache alike.
#[derive(Debug, Default)]
pub struct WindowCalls {
    windows: usize,
    slides: Vec<Slide>,
}

/// A `push`, and the `least_from` after it.
#[derive(Debug)]
struct Slide {
    window: u32,
    place: u16,
    first: u16,
    score: i64,
}

thread_local!(static RECORDED: RefCell<WindowCalls> = RefCell::default());

struct Recording {
    slide: Slide,
    inner: super::FusedDeque,
}

impl Default for Recording {
    fn default() -> Self {
        let window = RECORDED.with_borrow_mut(|calls| {
            calls.windows += 1;
            calls.windows as u32 - 1
        });
        Self { slide: Slide { window, place: 0, first: 0, score: 0 }, inner: Default::default() }
    }
}

impl Window for Recording {
    fn push(&mut self, score: i64, place: usize) {
        (self.slide.score, self.slide.place) = (score, place as u16);
        self.inner.push(score, place);
    }

    fn least_from(&mut self, first: usize) -> i64 {
        RECORDED.with_borrow_mut(|calls| calls.slides.push(Slide { first: first as u16, ..self.slide }));
        self.inner.least_from(first)
    }
}

impl WindowCalls {
    pub(super) fn of_solving(values: &[u32]) -> Self {
        Dense::<ArrayOfStructs, Recording>::solve(values);
        RECORDED.take()
    }

    /// As many slides as solving `n` values takes. `next` gives a place's score, and the width that the
    /// window then has at most.
    fn made(n: usize, mut next: impl FnMut(u16) -> (u32, u16)) -> Self {
        let (mut slides, mut firsts) = (Vec::new(), vec![0; n]);
        for place in 0..n as u16 - 1 {
            for (window, first) in (0..).zip(&mut firsts) {
                let (score, width) = next(place);
                *first = (place + 1).saturating_sub(width).max(*first);
                slides.push(Slide { window, place, first: *first, score: i64::from(score) + 1 });
            }
        }
        Self { windows: n, slides }
    }

    pub(super) fn noise(rng: &mut Rng, n: usize) -> Self {
        Self::made(n, |_| (rng.bits() as u32, rng.range(24..=32) as u16))
    }

    pub(super) fn narrow(rng: &mut Rng, n: usize) -> Self {
        Self::made(n, |place| (place.into(), rng.range(1..=6) as u16))
    }

    pub(super) fn climbs(_: &mut Rng, n: usize) -> Self {
        Self::made(n, |place| (place.into(), (n - n / 4) as u16))
    }

    pub(super) fn count(&self) -> usize {
        self.slides.len()
    }

    /// The sum of the answers.
    pub(super) fn replay<W: Window>(&self) -> u64 {
        let mut windows = Vec::from_iter((0..self.windows).map(|_| W::default()));
        self.slides.iter().fold(0, |sum: u64, slide| {
            let window = &mut windows[slide.window as usize];
            window.push(slide.score, slide.place.into());
            sum.wrapping_add_signed(window.least_from(slide.first.into()))
        })
    }
}
