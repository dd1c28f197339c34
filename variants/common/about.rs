//! What a variant declares about itself. Only the lab reads it, so an export leaves it out.

/// A variant's name, idea, complexity, size limit and parent. See the example of `Problem`.
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) idea: &'static str,
    pub(crate) complexity: Complexity,
    pub(crate) max_n: usize,
    /// It only calls other variants, so it has no vote on the right answer.
    pub(crate) picks_among_others: bool,
    pub(crate) parent: Option<(&'static str, &'static str)>,
    pub(crate) levels: Levels,
    /// For a core alone: the problem and the variant that it is a part of.
    pub(crate) part_of: Option<(&'static str, &'static str)>,
    /// For a core alone: holds it against a plain model.
    pub(crate) contract: Option<fn() -> Result<(), String>>,
}

/// A variant's place in a grid, as `(factor, level)`.
pub type Levels = &'static [(&'static str, &'static str)];

impl About {
    /// A variant with no parent, and no size limit but the problem's. `idea` is one line.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doc/sum.rs")); }
    /// use constlab::{About, Complexity};
    /// struct Zero;
    /// impl constlab::Solver for Zero {
    ///     type Case = [u32];
    ///     type Answer = u64;
    ///     const ABOUT: About = About::new("zero", "Guesses", Complexity::LINEAR);
    ///     fn solve(values: &[u32]) -> u64 {
    ///         0
    ///     }
    /// }
    /// assert!(sum!(variant: Zero).check().unwrap_err().starts_with("sum/zero"));
    /// ```
    pub const fn new(name: &'static str, idea: &'static str, complexity: Complexity) -> Self {
        Self {
            name,
            idea,
            complexity,
            max_n: usize::MAX,
            picks_among_others: false,
            parent: None,
            levels: &[],
            part_of: None,
            contract: None,
        }
    }

    /// The largest case that this variant takes.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doc/sum.rs")); }
    /// use constlab::{About, Complexity};
    /// struct First;
    /// impl constlab::Solver for First {
    ///     type Case = [u32];
    ///     type Answer = u64;
    ///     const ABOUT: About = About::new("first", "Reads one value", Complexity::LINEAR).max_n(1);
    ///     fn solve(values: &[u32]) -> u64 {
    ///         values[0].into()
    ///     }
    /// }
    /// assert_eq!(sum!(variant: First).check(), Ok(()));
    /// ```
    pub const fn max_n(mut self, max_n: usize) -> Self {
        self.max_n = max_n;
        self
    }

    /// The variant from which this one differs, and the one change between them.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doc/sum.rs")); }
    /// use constlab::{About, Complexity};
    /// struct Back;
    /// impl constlab::Solver for Back {
    ///     type Case = [u32];
    ///     type Answer = u64;
    ///     const ABOUT: About = About::new("back", "From the end", Complexity::LINEAR).parent("front", "the order");
    ///     fn solve(values: &[u32]) -> u64 {
    ///         values.iter().rev().map(|&value| u64::from(value)).sum()
    ///     }
    /// }
    /// assert!(sum!(variant: Back).check().unwrap_err().contains("there is no variant \"front\""));
    /// ```
    pub const fn parent(mut self, name: &'static str, change: &'static str) -> Self {
        self.parent = Some((name, change));
        self
    }

    /// For a variant that only calls others. It shares their faults, so it has no vote on the right answer.
    ///
    /// ```
    /// # use constlab::{About, Complexity};
    /// const ABOUT: About = About::new("auto", "Chooses by size", Complexity::LINEAR).picks_among_others();
    /// assert!(format!("{ABOUT:?}").contains("picks_among_others: true"));
    /// ```
    pub const fn picks_among_others(mut self) -> Self {
        self.picks_among_others = true;
        self
    }
}

/// Declared worst-case growth, from which the lab predicts what a larger size would cost.
///
/// ```
/// let bench = constlab::Bench::new("root", 1000).input("n", |_, n| n);
/// let bench = bench.variant("scan", |&n| (0..=n).filter(|k| k * k <= n).max());
/// assert_eq!(bench.complexity(constlab::Complexity::LINEAR).check(), Ok(()));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Complexity {
    pub(crate) text: &'static str,
    pub(crate) exponent: f64,
}

impl Complexity {
    /// O(n).
    pub const LINEAR: Self = Self::new("O(n)", 1.0);
    /// O(n log n).
    pub const N_LOG_N: Self = Self::new("O(n log n)", 1.0);
    /// O(n log² n).
    pub const N_LOG_SQUARED_N: Self = Self::new("O(n log² n)", 1.0);
    /// O(n²).
    pub const QUADRATIC: Self = Self::new("O(n²)", 2.0);
    /// O(n³).
    pub const CUBIC: Self = Self::new("O(n³)", 3.0);

    /// For a bench's variant that declares none. It shows as nothing.
    pub(crate) const UNDECLARED: Self = Self::new("", 1.0);

    /// Any other growth. `exponent` is the power of n, logarithms left out.
    ///
    /// ```
    /// let bench = constlab::Bench::new("root", 1000).input("n", |_, n| n);
    /// let bench = bench.variant("climb", |&n| (0..).take_while(|k| k * k <= n).last());
    /// assert_eq!(bench.complexity(constlab::Complexity::new("O(√n)", 0.5)).check(), Ok(()));
    /// ```
    pub const fn new(text: &'static str, exponent: f64) -> Self {
        Self { text, exponent }
    }
}
