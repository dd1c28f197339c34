//! How a bench's answers are compared, if at all.

use super::Bench;
use super::agreement::Agreement;
use super::routines::Compared;
use crate::problem::{AnyProblem, Lab};
use std::fmt::{self, Debug};
use std::marker::PhantomData;

/// Marks a [`Bench`] whose variants all have one type of answer.
pub enum OneType {}

/// Marks a [`Bench`] whose variants may each have their own type of answer.
pub enum AnyType {}

/// The answer of a bench that has no variant yet. It is not `Debug`, so that no real answer is taken for it.
pub enum Undecided {}

/// An answer of any type. It prints as nothing.
pub(super) struct Unseen<R>(pub R);

impl<R> Debug for Unseen<R> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl AnyProblem {
    pub(super) fn leave_unchecked(&mut self) {
        self.spec.title = "It has no answers to compare";
        self.agreement = Agreement::Unchecked;
    }
}

impl<I: 'static> Bench<I, Undecided> {
    /// Before the first variant: there are no answers to compare, and each variant may return any type.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("describe", 1000).input("n", |_, n| n).unchecked();
    /// assert_eq!(bench.variant("text", |n| n.to_string()).variant("bits", |n| n.count_ones()).check(), Ok(()));
    /// ```
    pub fn unchecked(mut self) -> Bench<I, (), AnyType> {
        self.problem().leave_unchecked();
        Bench { lab: self.lab, shared: self.shared, types: PhantomData }
    }
}

impl<I: 'static, A: Debug + 'static> Bench<I, A> {
    /// Says when two answers agree, in place of `==`, which they then need not have. The first is the trusted variant's. Such answers
    /// are not compared between runs or revisions.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = || constlab::Bench::new("sum", 1000)
    ///     .input("tenths", |_, n| Vec::from_iter((1..=n).map(|k| k as f64 / 10.0)))
    ///     .variant("forwards", |values| values.iter().sum::<f64>())
    ///     .variant("backwards", |values| values.iter().rev().sum());
    /// assert!(bench().check().is_err());
    /// assert_eq!(bench().same_if(|a, b| (a - b).abs() < 1e-9).check(), Ok(()));
    /// ```
    pub fn same_if(mut self, same: impl Fn(&A, &A) -> bool + 'static) -> Self {
        self.problem().spec.title =
            "Each answer must agree with the first variant's, by the bench's own rule";
        self.problem().agreement = Agreement::SameIf(std::rc::Rc::new(move |one, other| {
            same(Compared::inside(one), Compared::inside(other))
        }));
        self
    }

    /// Says that the answers cannot be compared, as those of different hash functions cannot. The
    /// report states this. A bench whose answer is `()` needs no such call.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("hash", 1000).input("n", |_, n| n).variant("times", |n| n * 31);
    /// assert_eq!(bench.variant("xor", |n| n ^ n >> 3).unchecked().check(), Ok(()));
    /// ```
    // By reference, so that the other `unchecked` is found first while the type of answer is still open.
    pub fn unchecked(&self) -> Self {
        let mut problem = self.lab.problems[0].clone();
        problem.leave_unchecked();
        Self { lab: Lab { problems: vec![problem] }, shared: self.shared.clone(), types: PhantomData }
    }
}

impl<I, A: PartialEq + 'static, M> Bench<I, A, M> {
    pub(crate) fn compare_with_equality(&self) {
        self.lab.problems[0]
            .equality
            .set(Some(|one, other| Compared::<A>::inside(one) == Compared::inside(other)));
    }

    /// [`Lab::check`], for a test: on small inputs, and without timing anything.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("double", 1000).input("n", |_, n| n).variant("add", |x| x + x);
    /// assert!(bench.variant("square", |x| x * x).check().unwrap_err().starts_with("double/square"));
    /// ```
    pub fn check(&self) -> Result<(), String> {
        self.as_ref().check()
    }
}

impl<I, A: PartialEq + 'static, M> AsRef<Lab> for Bench<I, A, M> {
    fn as_ref(&self) -> &Lab {
        self.compare_with_equality();
        &self.lab
    }
}
