//! The short way in: closures over any types, as a problem like any other.

pub(crate) mod agreement;
pub(crate) mod identity;
mod routines;

use super::problem::Items;
use super::problem::variant::Routine;
use super::problem::{AnyGenerator, AnyProblem, AnyVariant, Case, Lab, Spec};
use agreement::Agreement;
use constlab_measure::record::{ProblemRun, Rng};
use constlab_variants::common::about::{About, Complexity};
use routines::{Borrowing, Compared, Consuming};
use std::any::TypeId;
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
pub struct Bench<I, A> {
    /// It has one problem.
    pub(crate) lab: Lab,
    types: PhantomData<fn(I) -> A>,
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

/// So that a set-up may borrow from it. A worker ends soon, and makes few inputs that need a set-up.
fn kept_input<I: 'static>(case: &Case) -> &'static I {
    // SAFETY: this count of the `Rc` is never given back, so what it points to is never dropped.
    unsafe { &(*Rc::into_raw(case.shared::<Made<I>>())).input }
}

fn input_of<I: 'static>(case: &Case) -> &I {
    &case.value::<Made<I>>().input
}

impl<I: 'static, A: PartialEq + Debug + 'static> Bench<I, A> {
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
        let problem = AnyProblem::without_text(spec, |case| case.value::<Made<I>>().n);
        problem.fingerprinter.set(identity::if_plain::<I>());
        let bench = Self { lab: Lab { problems: vec![problem] }, types: PhantomData };
        if TypeId::of::<A>() == TypeId::of::<()>() { bench.unchecked() } else { bench }
    }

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
            Some(Items { noun: kept(item), count: Box::new(move |case| count(input_of(case))) });
        self
    }

    /// Adds a function to rank. The first one is trusted, so make it the plainest.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("half", 1000)
    ///     .input("negative", |_, n| -(n as i32))
    ///     .variant("divide", |x| x / 2)
    ///     .variant("shift", |x| x >> 1);
    /// assert!(bench.check().unwrap_err().contains("it answered -1, but divide answered 0"));
    /// ```
    pub fn variant(self, name: impl AsRef<str>, call: impl Fn(&I) -> A + 'static) -> Self {
        let call = move |(): &mut (), input: &I| call(input);
        self.add(
            name,
            false,
            Borrowing { set_up: |_: &Case| (), call, has_scratch: false, input: PhantomData },
        )
    }

    /// Adds a function that needs something built first. `set_up` is outside the time and the
    /// instruction count, and its own time is shown beside them. Its memory counts in the peak heap.
    /// What it builds may borrow from the input.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// use std::collections::HashSet;
    /// let bench = constlab::Bench::new("contains", 1000)
    ///     .input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.below(50))))
    ///     .variant("scan", |keys| keys.contains(&7))
    ///     .variant_with("hash", |keys| HashSet::<_>::from_iter(keys.clone()), |set, _| set.contains(&7));
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_with<S: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&S, &I) -> A + 'static,
    ) -> Self {
        let (set_up, call) =
            (move |case: &Case| set_up(kept_input(case)), move |state: &mut S, input: &I| call(state, input));
        self.add(name, true, Borrowing { set_up, call, has_scratch: false, input: PhantomData })
    }

    /// Like [`variant_with`](Self::variant_with), but a call may change what `set_up` made, such as a
    /// buffer to use again. The answer that is checked is that of a second call.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("words", 1000)
    ///     .input("spaced", |_, n| "a ".repeat(n))
    ///     .variant("count", |text| text.split(' ').count())
    ///     .variant_with_scratch("never cleared", |text| (text.split(' '), Vec::new()), |(split, words), _| {
    ///         words.extend(split.clone());
    ///         words.len()
    ///     });
    /// assert!(bench.check().unwrap_err().contains("it answered 4, but count answered 2"));
    /// ```
    pub fn variant_with_scratch<S: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&mut S, &I) -> A + 'static,
    ) -> Self {
        let set_up = move |case: &Case| set_up(kept_input(case));
        self.add(name, true, Borrowing { set_up, call, has_scratch: true, input: PhantomData })
    }

    /// Says when two answers agree, in place of `==`. The first is the trusted variant's. Such answers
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
        self.problem().agreement = Agreement::SameIf(Box::new(move |one, other| {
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
    pub fn unchecked(mut self) -> Self {
        self.problem().spec.title = "It has no answers to compare";
        self.problem().agreement = Agreement::Unchecked;
        self
    }

    /// Adds a function that uses up its input. Each call gets a clone, made outside the time.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("median", 1000)
    ///     .input("falling", |_, n| Vec::from_iter((0..n).rev()))
    ///     .variant("known", |values| values.len() / 2)
    ///     .variant_consuming("select", |mut values| {
    ///         let middle = values.len() / 2;
    ///         *values.select_nth_unstable(middle).1
    ///     });
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_consuming(mut self, name: impl AsRef<str>, call: impl Fn(I) -> A + 'static) -> Self
    where
        I: Clone,
    {
        let is_all_in_place = self.problem().is_all_in_place.clone();
        self.add(name, false, Consuming { call, is_all_in_place, input: PhantomData })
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
        spec.sweep_sizes = std::collections::BTreeSet::from_iter(sizes).into_iter().collect();
        spec.is_sweep_chosen = true;
        self
    }

    /// [`Lab::check`], for a test: on small inputs, and without timing anything.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("double", 1000).input("n", |_, n| n).variant("add", |x| x + x);
    /// assert!(bench.variant("square", |x| x * x).check().unwrap_err().starts_with("double/square"));
    /// ```
    pub fn check(&self) -> Result<(), String> {
        self.lab.check()
    }

    fn add(mut self, name: impl AsRef<str>, has_set_up: bool, routine: impl Routine + 'static) -> Self {
        let about = About::new(kept(name), "", Complexity::UNDECLARED);
        self.problem().is_all_in_place.set(false);
        self.problem().variants.push(AnyVariant {
            about,
            has_set_up,
            routine: Rc::new(routine),
            source: None,
        });
        self
    }

    pub(super) fn problem(&mut self) -> &mut AnyProblem {
        &mut self.lab.problems[0]
    }
}

impl<I: Clone + PartialEq + Debug + 'static> Bench<I, I> {
    /// Adds a function that changes its input, such as a sort. Each call gets a clone, made outside
    /// the time, and the changed clone is its answer.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("sort", 1000)
    ///     .input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.bits())))
    ///     .variant_in_place("stable", |values| values.sort())
    ///     .variant_in_place("unstable", |values| values.sort_unstable());
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_in_place(mut self, name: impl AsRef<str>, change: impl Fn(&mut I) + 'static) -> Self {
        let were_all_in_place = self.problem().is_all_in_place.get();
        let mut bench = self.fingerprinted().variant_consuming(name, move |mut input| {
            change(&mut input);
            input
        });
        bench.problem().is_all_in_place.set(were_all_in_place);
        bench
    }
}

impl<I, A> AsRef<Lab> for Bench<I, A> {
    fn as_ref(&self) -> &Lab {
        &self.lab
    }
}
