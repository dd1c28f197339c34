//! A variant's answer to one case, from its first call and from a later one.

use super::stopwatch::Stopwatch;
use crate::heap::{self, HeapUse};
use std::any::Any;
use std::hint::black_box;
use std::time::{Duration, Instant};

pub trait AnyAnswer: Any + std::fmt::Debug {
    fn text(&self) -> String {
        format!("{self:?}")
    }
}

impl AnyAnswer for String {
    fn text(&self) -> String {
        self.clone()
    }
}

/// Further calls are made until there have been so many, or they and the first have taken so long.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub calls: usize,
    pub time: Duration,
}

impl Repeats {
    pub const NONE: Self = Self { calls: 0, time: Duration::ZERO };
}

pub struct Answered {
    pub first: Box<dyn AnyAnswer>,
    /// Those of the second call and of the last, as far as there were any.
    pub later: Vec<Box<dyn AnyAnswer>>,
    pub first_call: Stopwatch,
    pub set_up: Duration,
    /// The peak is that of the set-up and the first call. The allocations are those of a later call, if any.
    pub heap: HeapUse,
}

impl Answered {
    /// Every call gets the one state that `set_up` makes.
    pub fn of<S, A>(
        set_up: impl FnOnce() -> S,
        mut call: impl FnMut(&mut S) -> A,
        repeats: Repeats,
        erase: fn(A) -> Box<dyn AnyAnswer>,
    ) -> Self {
        let mut first_call = Stopwatch::default();
        let mut set_up_watch = Stopwatch::default();
        let ((mut state, first), mut heap) = heap::used_by(|| {
            let mut state = black_box(set_up_watch.time(set_up));
            heap::forget_allocations();
            let first = first_call.time(|| call(&mut state));
            (state, first)
        });
        let start = Instant::now();
        let mut later = Vec::new();
        for repeat in (0..repeats.calls).take_while(|_| first_call.time + start.elapsed() < repeats.time) {
            let (answer, used) = heap::used_by(|| call(&mut state));
            if repeat == 0 {
                heap.allocations = used.allocations;
            }
            later.truncate(1);
            later.push(erase(answer));
        }
        Self { first: erase(first), later, first_call, set_up: set_up_watch.time, heap }
    }
}
