//! A registry entry: a [`Solver`] or a closure, with its types erased.

use super::calls::{Calls, InTurn};
use super::{Case, Problem};
use crate::heap::{self, HeapUse};
use constlab_variants::common::about::About;
use constlab_variants::common::solver::Solver;
use std::any::Any;
use std::borrow::Borrow;
use std::hint::black_box;
use std::marker::PhantomData;
use std::rc::Rc;

/// One entry of a problem's registry. See the example of [`Problem`].
pub struct Variant<P>(pub(crate) AnyVariant, PhantomData<P>);

impl<P: Problem> Variant<P> {
    /// The entry for solver `S`.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// use constlab::{About, Complexity};
    /// struct First;
    /// impl constlab::Solver for First {
    ///     type Case = [u32];
    ///     type Answer = u64;
    ///     const ABOUT: About = About::new("first", "Stops early", Complexity::LINEAR);
    ///     fn solve(values: &[u32]) -> u64 {
    ///         values[0].into()
    ///     }
    /// }
    /// // The registry is `vec![Variant::of::<First>()]`.
    /// assert!(sum!(variant: First).check().unwrap_err().starts_with("sum/first"));
    /// ```
    pub fn of<S>() -> Self
    where
        S: Solver<Answer = P::Answer>,
        P::Case: Borrow<S::Case>,
    {
        let routine = Solving {
            answer: |case| solve::<P, S>(case).to_string(),
            answer_and_heap: |case| {
                let (answer, used) = heap::used_by(|| solve::<P, S>(case));
                (answer.to_string(), used)
            },
            run: |case| drop(black_box(solve::<P, S>(black_box(case)))),
        };
        let entry =
            AnyVariant { about: S::ABOUT, has_set_up: false, routine: Rc::new(routine), source: None };
        Self(entry, PhantomData)
    }
}

/// Never inlined, so that the code which is checked is the very code which is timed.
#[inline(never)]
fn solve<P: Problem<Case: Borrow<S::Case>>, S: Solver>(case: &Case) -> S::Answer {
    S::solve(case.get::<P>().borrow())
}

pub trait AnyAnswer: Any + std::fmt::Debug {
    fn text(&self) -> String;

    fn equals(&self, other: &dyn AnyAnswer) -> bool {
        self.text() == other.text()
    }
}

impl AnyAnswer for String {
    fn text(&self) -> String {
        self.clone()
    }
}

/// The code of a variant.
pub(crate) trait Routine {
    fn answer_and_heap(&self, case: &Case) -> (Box<dyn AnyAnswer>, HeapUse);

    fn answer(&self, case: &Case) -> String {
        self.answer_and_heap(case).0.text()
    }

    /// Does any set-up.
    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_>;
}

struct Solving {
    answer: fn(&Case) -> String,
    answer_and_heap: fn(&Case) -> (String, HeapUse),
    run: fn(&Case),
}

impl Routine for Solving {
    fn answer_and_heap(&self, case: &Case) -> (Box<dyn AnyAnswer>, HeapUse) {
        let (answer, used) = (self.answer_and_heap)(case);
        (Box::new(answer), used)
    }

    fn answer(&self, case: &Case) -> String {
        (self.answer)(case)
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        Box::new(InTurn::new(cases.to_vec(), |case: &mut Case| (self.run)(case)))
    }
}

#[derive(Clone)]
pub struct AnyVariant {
    pub about: About,
    pub has_set_up: bool,
    pub(crate) routine: Rc<dyn Routine>,
    /// The type of a built-in variant's solver, with whole paths.
    pub source: Option<&'static str>,
}

impl AnyVariant {
    pub fn name(&self) -> &'static str {
        self.about.name
    }

    /// It only picks among the others.
    pub fn is_auto(&self) -> bool {
        self.about.picks_among_others
    }

    pub fn answer(&self, case: &Case) -> String {
        self.routine.answer(case)
    }

    pub fn answer_and_heap(&self, case: &Case) -> (Box<dyn AnyAnswer>, HeapUse) {
        self.routine.answer_and_heap(case)
    }

    /// Does any set-up. What is left is what is measured: solving, without printing.
    pub fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        self.routine.prepare(cases)
    }
}
