//! What a variant declares about itself. Only the lab reads it, so an export leaves it out.

/// A variant's name, idea, complexity, size limit and parent.
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) idea: &'static str,
    pub(crate) complexity: Complexity,
    pub(crate) max_n: usize,
    pub(crate) parent: Option<(&'static str, &'static str)>,
}

impl About {
    /// A variant with no parent, and no size limit but the problem's. `idea` is one line.
    pub const fn new(name: &'static str, idea: &'static str, complexity: Complexity) -> Self {
        Self { name, idea, complexity, max_n: usize::MAX, parent: None }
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
}

/// Declared worst-case growth, from which the lab predicts what a larger size would cost.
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
    pub const fn new(text: &'static str, exponent: f64) -> Self {
        Self { text, exponent }
    }
}
