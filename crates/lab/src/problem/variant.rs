//! A registry entry: a [`Solver`] or a closure, with its types erased.

use super::answered::{Answered, Repeats};
use super::calls::{Calls, InTurn};
use super::{Case, Problem};
use constlab_variants::common::about::About;
use constlab_variants::common::solver::Solver;
use std::time::Duration;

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
            answered: |case| {
                Answered::of(
                    || (),
                    |()| solve::<P, S>(case),
                    Repeats::NONE,
                    |answer| Box::new(answer.to_string()),
                )
            },
            run: |case| drop(black_box(solve::<P, S>(black_box(case)))),
        };
        let entry =
            AnyVariant { about: S::ABOUT, state: State::None, routine: Rc::new(routine), source: None };
        Self(entry, PhantomData)
    }
}

/// Never inlined, so that the code which is checked is the very code which is timed.
#[inline(never)]
fn solve<P: Problem<Case: Borrow<S::Case>>, S: Solver>(case: &Case) -> S::Answer {
    S::solve(case.get::<P>().borrow())
}

/// The code of a variant.
pub(crate) trait Routine {
    fn answered(&self, case: &Case, repeats: Repeats) -> Answered;

    fn answer(&self, case: &Case) -> String {
        self.answered(case, Repeats::NONE).first.text()
    }

    /// Does any set-up.
    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_>;

    /// For one whose calls are each given a state: what it takes to drop an unused one.
    fn drop_time(&self, _case: &Case) -> Option<Duration> {
        None
    }
}

struct Solving {
    answer: fn(&Case) -> String,
    answered: fn(&Case) -> Answered,
    run: fn(&Case),
}

impl Routine for Solving {
    fn answered(&self, case: &Case, _repeats: Repeats) -> Answered {
        (self.answered)(case)
    }

    fn answer(&self, case: &Case) -> String {
        (self.answer)(case)
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        Box::new(InTurn::new(cases.to_vec(), |case: &mut Case| (self.run)(case)))
    }
}

/// What a variant keeps from one call on an input to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    None,
    /// What its set-up built, which calls only read.
    Built,
    /// The same, but calls may change it.
    Scratch,
}

#[derive(Clone)]
pub struct AnyVariant {
    pub about: About,
    pub state: State,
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

    pub(crate) fn answered(&self, case: &Case, repeats: Repeats) -> Answered {
        self.routine.answered(case, repeats)
    }

    pub fn has_set_up(&self) -> bool {
        self.state != State::None
    }

    /// Does any set-up. What is left is what is measured: solving, without printing.
    pub fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        self.routine.prepare(cases)
    }
}
