//! What a variant declares about itself. Only the lab reads it, so an export leaves it out.

/// A variant's name, idea, complexity, size limit and parent. See the example of `Problem`.
#[derive(Clone, Copy, Debug)]
pub struct About {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub idea: &'static str,
    #[doc(hidden)]
    pub complexity: Complexity,
    #[doc(hidden)]
    pub max_n: usize,
    /// It only calls other variants, so it has no vote on the right answer.
    #[doc(hidden)]
    pub picks_among_others: bool,
    #[doc(hidden)]
    pub parent: Option<(&'static str, &'static str)>,
    #[doc(hidden)]
    pub levels: Levels,
    /// For a core alone: the problem and the variant that it is a part of.
    #[doc(hidden)]
    pub part_of: Option<(&'static str, &'static str)>,
    /// The outside crate that it comes from, with its version.
    #[doc(hidden)]
    pub from_crate: Option<&'static str>,
    /// For a core alone: holds it against a plain model.
    #[doc(hidden)]
    pub contract: Option<fn() -> Result<(), String>>,
}

/// A variant's place in a grid, as `(factor, level)`.
pub type Levels = &'static [(&'static str, &'static str)];

impl About {
    /// A variant with no parent, and no size limit but the problem's. `idea` is one line.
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
            from_crate: None,
            contract: None,
        }
    }

    /// The largest case that this variant takes.
    pub const fn max_n(mut self, max_n: usize) -> Self {
        self.max_n = max_n;
        self
    }

    /// The variant from which this one differs, and the one change between them.
    pub const fn parent(mut self, name: &'static str, change: &'static str) -> Self {
        self.parent = Some((name, change));
        self
    }

    /// For a variant that only calls others. It shares their faults, so it has no vote on the right answer.
    ///
    /// ```
    /// # use constlab_variants::common::about::{About, Complexity};
    /// const ABOUT: About = About::new("auto", "Chooses by size", Complexity::LINEAR).picks_among_others();
    /// assert!(format!("{ABOUT:?}").contains("picks_among_others: true"));
    /// ```
    pub const fn picks_among_others(mut self) -> Self {
        self.picks_among_others = true;
        self
    }
}

/// Declared worst-case growth, from which the lab predicts what a larger size would cost.
#[derive(Clone, Copy, Debug)]
pub struct Complexity {
    #[doc(hidden)]
    pub text: &'static str,
    #[doc(hidden)]
    pub exponent: f64,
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
    #[doc(hidden)]
    pub const UNDECLARED: Self = Self::new("", 1.0);

    /// Any other growth. `exponent` is the power of n, logarithms left out.
    pub const fn new(text: &'static str, exponent: f64) -> Self {
        Self { text, exponent }
    }
}
