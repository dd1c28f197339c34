//! Makers of inputs.

use super::{Case, Problem, Spec};
use constlab_measure::engine::Recipe;
use constlab_measure::record::Rng;
use std::marker::PhantomData;
use std::rc::Rc;

/// A named maker of cases, aimed at one weakness.
///
/// ```
/// # use constlab_lab as constlab;
/// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
/// let lab = sum!(generator: constlab::Generator::new("largest", "Overflow", |_, n| vec![u32::MAX; n]));
/// assert_eq!(lab.check(), Ok(()));
/// ```
pub struct Generator<P>(pub(crate) AnyGenerator, PhantomData<P>);

impl<P: Problem> Generator<P> {
    /// `make(rng, n)` gives a case of size `n`, within the judge's bounds if `n` is. It must take
    /// all its randomness from `rng`. `description` says which weakness it aims at.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(generator: constlab::Generator::new("digits", "Typical", |rng, n| {
    ///     (0..n).map(|_| rng.range(0..=9)).collect()
    /// }));
    /// assert_eq!(lab.check(), Ok(()));
    /// ```
    pub fn new(name: &'static str, description: &'static str, make: fn(&mut Rng, usize) -> P::Case) -> Self {
        let make = move |rng: &mut Rng, n| Case::new::<P>(make(rng, n));
        Self(AnyGenerator::new(name, description, make), PhantomData)
    }

    /// Spreads `n` over many cases of about size 10, as far as the judge allows that many. Past the
    /// judge's total size, the cases grow in number only.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(generator: constlab::Generator::new("tiny", "Set-up", |_, n| vec![1; n]).many_small());
    /// assert_eq!(lab.check(), Ok(()));
    /// ```
    #[must_use]
    pub fn many_small(mut self) -> Self {
        self.0.many_small = true;
        self
    }
}

type Make = dyn Fn(&mut Rng, usize) -> Case;

#[derive(Clone)]
pub struct AnyGenerator {
    pub name: &'static str,
    pub description: &'static str,
    pub many_small: bool,
    make: Rc<Make>,
}

impl AnyGenerator {
    pub(crate) fn new(
        name: &'static str,
        description: &'static str,
        make: impl Fn(&mut Rng, usize) -> Case + 'static,
    ) -> Self {
        Self { name, description, many_small: false, make: Rc::new(make) }
    }

    pub fn case(&self, rng: &mut Rng, n: usize) -> Case {
        (self.make)(rng, n)
    }

    /// The sizes of the cases in this generator's input of size `n`.
    pub fn sizes(&self, spec: &Spec, n: usize) -> Vec<usize> {
        let small = (*spec.judge_n.start()).max(10);
        let judge_files = n.div_ceil(spec.judge_total_n.max(1)).max(1);
        let most = if self.many_small && spec.counts_cases { judge_files * spec.judge_most_cases } else { 1 };
        let cases = (n / small).min(most).max(1);
        vec![n / cases; cases]
    }

    pub fn recipe(&self, sizes: Vec<usize>, seed: u64) -> Recipe {
        Recipe { generator: self.name.to_owned(), sizes, seed }
    }

    pub fn cases(&self, sizes: &[usize], seed: u64) -> Vec<Case> {
        let mut rng = Rng::new(seed);
        sizes.iter().map(|&n| self.case(&mut rng, n)).collect()
    }
}

/// The sizes at which growth is measured: 10, 30, 100, 300 and so on, to a million.
pub fn sweep_sizes() -> impl Iterator<Item = usize> {
    (1..=6).flat_map(|power| [10usize.pow(power), 3 * 10usize.pow(power)]).filter(|&n| n <= 1_000_000)
}
