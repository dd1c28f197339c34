//! A registry entry: a [`Solver`] behind function pointers.

use super::{Case, Problem};
use crate::model::units::Bytes;
use crate::sys::heap;
use crate::variants::common::about::About;
use crate::variants::common::registry::Visitor;
use crate::variants::common::solver::Solver;
use std::borrow::Borrow;
use std::hint::black_box;
use std::marker::PhantomData;

/// One entry of a problem's registry.
pub struct Variant<P>(pub(crate) AnyVariant, PhantomData<P>);

impl<P: Problem> Variant<P> {
    /// The entry for solver `S`.
    pub fn of<S>() -> Self
    where
        S: Solver<Answer = P::Answer>,
        P::Case: Borrow<S::Case>,
    {
        let entry = AnyVariant {
            about: S::ABOUT,
            answer: |case| solve::<P, S>(case).to_string(),
            answer_and_peak: |case| {
                let (answer, peak) = heap::peak_during(|| solve::<P, S>(case));
                (answer.to_string(), peak)
            },
            run: |case| drop(black_box(solve::<P, S>(black_box(case)))),
            source: None,
        };
        Self(entry, PhantomData)
    }

    pub(crate) fn defined_in(mut self, module: &'static str, solver: &'static str) -> Self {
        self.0.source = Some(SourceName { module, solver });
        self
    }
}

/// Never inlined, so that the code which is checked is the very code which is timed.
#[inline(never)]
fn solve<P: Problem<Case: Borrow<S::Case>>, S: Solver>(case: &Case) -> S::Answer {
    S::solve(case.get::<P>().borrow())
}

/// Where a built-in variant is under `variants/`.
#[derive(Clone, Copy)]
pub(crate) struct SourceName {
    pub module: &'static str,
    pub solver: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) struct AnyVariant {
    pub about: About,
    answer: fn(&Case) -> String,
    answer_and_peak: fn(&Case) -> (String, Bytes),
    run: fn(&Case),
    pub source: Option<SourceName>,
}

impl AnyVariant {
    pub fn name(&self) -> &'static str {
        self.about.name
    }

    /// It is the default, and picks among the others.
    pub fn is_auto(&self) -> bool {
        self.name() == "auto"
    }

    pub fn answer(&self, case: &Case) -> String {
        (self.answer)(case)
    }

    pub fn answer_and_peak(&self, case: &Case) -> (String, Bytes) {
        (self.answer_and_peak)(case)
    }

    /// What is measured: solving, without printing.
    pub fn run(&self, cases: &[Case]) {
        cases.iter().for_each(self.run);
    }
}

impl<P: Problem<Case = Vec<u32>>> Visitor<P::Answer> for Vec<Variant<P>> {
    fn visit<S: Solver<Case = [u32], Answer = P::Answer>>(
        &mut self,
        module: &'static str,
        solver: &'static str,
    ) {
        self.push(Variant::of::<S>().defined_in(module, solver));
    }
}
