//! The short way in: closures over any types, as a problem like any other.

pub(crate) mod agreement;
mod answers;
pub(crate) mod identity;
mod routines;
mod variants;

pub use answers::{AnyType, OneType};
pub use routines::drop_later;

use super::problem::variant::{Routine, State};
use super::problem::{AnyGenerator, AnyProblem, AnyVariant, Case, Items, Lab, Spec};
use constlab_measure::record::{ProblemRun, Rng, sort_by};

use constlab_variants::common::about::{About, Complexity};
use routines::Shared;
use std::any::TypeId;
use std::cell::Cell;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::rc::Rc;

/// Functions to rank, each from an input `I` to an answer `A`. Hand it to
/// [`bench_main!`](crate::bench_main), or to [`Lab::with_bench`] if there are several.
///
/// Before anything is timed, every answer must equal the first variant's.
///
/// ```
/// # use constlab_lab as constlab;
/// let bench = constlab::Bench::new("largest", 100_000)
///     .input("random", |rng, n| (0..n).map(|_| rng.bits()).collect::<Vec<_>>())
///     .variant("max", |values| values.iter().copied().max())
///     .variant("reduce", |values| values.iter().copied().reduce(u64::max));
/// assert_eq!(bench.check(), Ok(()));
/// ```
#[must_use]
pub struct Bench<I, A, M = OneType> {
    /// It has one problem.
    pub(crate) lab: Lab,
    shared: Rc<Shared<I>>,
    types: PhantomData<fn() -> (A, M)>,
}

/// An input cannot be asked for its size, so it carries the one that it was made at.
struct Made<I> {
    n: usize,
    input: I,
}

/// A bench is declared once, and its names last as long as the program.
fn kept(text: impl AsRef<str>) -> &'static str {
    text.as_ref().to_owned().leak()
}

/// So that a state or an answer may borrow from it. A worker ends soon, and makes few inputs.
fn kept_input<I: 'static>(case: &Case) -> &'static I {
    // SAFETY: this count of the `Rc` is never given back, so what it points to is never dropped.
    unsafe { &(*Rc::into_raw(case.shared::<Made<I>>())).input }
}

fn input_of<I: 'static>(case: &Case) -> &I {
    &case.value::<Made<I>>().input
}

impl<I: 'static, A: 'static> Bench<I, A> {
    /// A bench that is ranked at size `n`, and at a twentieth of that in a quick run.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let empty = constlab::Bench::<u32, u32>::new("nothing", 1000);
    /// assert_eq!(empty.check().unwrap_err(), "nothing needs a variant and a generator");
    /// ```
    pub fn new(name: impl AsRef<str>, n: usize) -> Self {
        let mut spec = Spec::new(kept(name), ProblemRun::BENCH_TITLE, n);
        spec.sweep_sizes.retain(|&size| size <= n);
        spec.accepted_n = 1..=usize::MAX;
        let mut problem = AnyProblem::without_text(spec, |case| case.value::<Made<I>>().n);
        problem.fingerprinter.set(identity::if_plain::<I>());
        if TypeId::of::<A>() == TypeId::of::<()>() {
            problem.leave_unchecked();
        }
        let shared = Rc::new(Shared { calling: problem.calling.clone(), copy: Cell::default() });
        Self { lab: Lab { problems: vec![problem] }, shared, types: PhantomData }
    }
}

impl<I: 'static, A, M> Bench<I, A, M> {
    /// Adds a kind of input. `make(rng, n)` gives one of size `n`, and must take all its randomness
    /// from `rng`. Variants are ranked by their worst kind, and growth is measured on the first.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("largest", 1000)
    ///     .input("rising", |_, n| Vec::from_iter(0..n))
    ///     .input("falling", |_, n| Vec::from_iter((0..n).rev()))
    ///     .variant("max", |values| values.iter().copied().max())
    ///     .variant("last", |values| values.last().copied());
    /// assert!(bench.check().unwrap_err().contains("falling at n = 2"));
    /// ```
    pub fn input(mut self, name: impl AsRef<str>, make: impl Fn(&mut Rng, usize) -> I + 'static) -> Self {
        let make = move |rng: &mut Rng, n| Case::of(Made { n, input: make(rng, n) });
        self.problem().generators.push(AnyGenerator::new(kept(name), "", make));
        self
    }

    /// Lets `--baseline` see whether the inputs are still the same, without which it gives no
    /// verdict. Only a bench that goes into a [`Lab`] needs this, and only if its inputs are not
    /// plain numbers, strings or vectors of those.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("area", 1000).input("square", |_, n| (n, n)).fingerprinted();
    /// let lab = constlab::Lab::new().with_bench(bench.variant("times", |(width, height)| width * height));
    /// assert_eq!(lab.check(), Ok(()));
    /// ```
    pub fn fingerprinted(mut self) -> Self
    where
        I: Debug,
    {
        self.problem().fingerprinter.set(Some(identity::fingerprinter::<I>()));
        self
    }

    /// Also shows each time for one `item`, of which an input has `count`.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("length", 1000)
    ///     .input("accents", |_, n| "é".repeat(n))
    ///     .per("byte", |text| text.len())
    ///     .variant("chars", |text| text.chars().count());
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn per(mut self, item: impl AsRef<str>, count: impl Fn(&I) -> usize + 'static) -> Self {
        self.problem().items =
            Some(Items { noun: kept(item), count: Rc::new(move |case| count(input_of(case))) });
        self
    }

    /// Shows each time as a throughput too, from the number of bytes in an input.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("zeros", 1000).input("random", |rng, n| rng.bytes(n)).bytes(Vec::len);
    /// assert_eq!(bench.variant("count", |bytes| bytes.iter().filter(|&&byte| byte == 0).count()).check(), Ok(()));
    /// ```
    pub fn bytes(self, count: impl Fn(&I) -> usize + 'static) -> Self {
        self.per(ProblemRun::BYTE, count)
    }

    /// Says in one line what the last variant is. The report shows it under the name.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("double", 1000).input("n", |_, n| n);
    /// assert_eq!(bench.variant("shift", |x| x << 1).idea("One bit to the left").check(), Ok(()));
    /// ```
    pub fn idea(self, idea: impl AsRef<str>) -> Self {
        self.declare(|about| About { idea: kept(idea), ..about })
    }

    /// Marks the last variant as an outside crate's. The report then gives the lead over the best such.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("print", 1000).input("n", |_, n| n);
    /// assert_eq!(bench.variant("std", |n| n.to_string()).of_crate("std", "1.95").check(), Ok(()));
    /// ```
    pub fn of_crate(self, name: &str, version: &str) -> Self {
        self.declare(|about| About { from_crate: Some(kept(format!("{name} {version}"))), ..about })
    }

    /// Changes what the last variant declares: its idea, complexity, size limit or parent.
    pub(super) fn declare(mut self, change: impl FnOnce(About) -> About) -> Self {
        let last = self.problem().variants.last_mut().expect("add a variant before saying more about it");
        last.about = change(last.about);
        self
    }

    /// The variant from which the last one differs, and the one change between them. The report
    /// says what that change bought.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("double", 1000).input("n", |_, n| n).variant("add", |x| x + x);
    /// let bench = bench.variant("shift", |x| x << 1).parent("sum", "a shift for the sum");
    /// assert!(bench.check().unwrap_err().contains("there is no variant \"sum\""));
    /// ```
    pub fn parent(self, name: impl AsRef<str>, change: impl AsRef<str>) -> Self {
        self.declare(|about| about.parent(kept(name), kept(change)))
    }

    /// How the last variant's time grows. The sweep then stops before a size that would take too long.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// use constlab::{Bench, Complexity};
    /// let bench = Bench::new("sum", 1000).input("n", |_, n| n).variant("formula", |n| n * (n + 1) / 2);
    /// let bench = bench.variant("loop", |&n| (1..=n).sum()).complexity(Complexity::LINEAR);
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn complexity(self, complexity: Complexity) -> Self {
        self.declare(|about| About { complexity, ..about })
    }

    /// The largest size that the last variant takes. Past the first variant's, the next is trusted.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("square", 1000).input("n", |_, n| n).variant("times", |n| n * n);
    /// assert_eq!(bench.variant("table", |&n| [0, 1, 4, 9][n]).max_n(3).check(), Ok(()));
    /// ```
    pub fn max_n(self, max_n: usize) -> Self {
        self.declare(|about| about.max_n(max_n))
    }

    /// The smallest size at which inputs are made. By default 1.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = || constlab::Bench::new("third", 1000).input("n", |_, n| vec![0; n]).variant("index", |v| v[2]);
    /// assert!(bench().check().unwrap_err().contains("it panicked"));
    /// assert_eq!(bench().min_n(3).check(), Ok(()));
    /// ```
    pub fn min_n(mut self, min_n: usize) -> Self {
        let spec = &mut self.problem().spec;
        (spec.accepted_n, spec.quick_n) = (min_n.max(1)..=usize::MAX, spec.quick_n.max(min_n));
        self
    }

    /// The sizes at which growth is measured. A full run measures all of these. By default they are
    /// 10, 30, 100 and so on, up to the bench's size, a million, or the end of the run's budget.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("double", 1000).input("n", |_, n| n).variant("add", |x| x + x);
    /// assert_eq!(bench.sizes((10..=24).map(|power| 1 << power)).check(), Ok(()));
    /// ```
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = usize>) -> Self {
        let spec = &mut self.problem().spec;
        spec.sweep_sizes = sizes.into_iter().collect();
        sort_by(&mut spec.sweep_sizes, |&n| n as f64);
        spec.sweep_sizes.dedup();
        spec.is_sweep_chosen = true;
        self
    }

    fn add(mut self, name: impl AsRef<str>, state: State, routine: impl Routine + 'static) -> Self {
        let about = About::new(kept(name), "", Complexity::UNDECLARED);
        self.problem().variants.push(AnyVariant { about, state, routine: Rc::new(routine), source: None });
        self
    }

    pub(super) fn problem(&mut self) -> &mut AnyProblem {
        &mut self.lab.problems[0]
    }
}
