//! One declaration for every combination of some types and constants.

use super::bench::Bench;
use constlab_variants::common::about::About;

/// Adds a variant to a [`Bench`] for each combination of the *levels* of some *factors*.
/// The report then gives each factor's effect, and says where one factor changes another's.
///
/// A factor is `name: type T = [...]` or `name: const C: Type = [...]`. After `=>` comes any of the
/// bench's `variant` methods, without the name, in which `T` and `C` stand for one level each. A
/// variant's name is its levels joined by `-`, and `as "name"` renames a type's level.
///
/// ```
/// # use constlab_lab as constlab;
/// use std::collections::{BTreeSet, HashSet};
/// let bench = constlab::grid!(
///     constlab::Bench::new("distinct", 1000).input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.below(99)))),
///     set: type Set = [BTreeSet<usize> as "tree", HashSet<usize> as "hash"],
///     chunk: const CHUNK: usize = [1, 16, 256]
///     => variant(|keys| {
///         let mut set = Set::new();
///         keys.chunks(CHUNK).for_each(|chunk| set.extend(chunk));
///         set.len()
///     })
/// );
/// assert!(bench.variant("hash-16", |_| 0).check().unwrap_err().contains("two variants named \"hash-16\""));
/// ```
#[macro_export]
macro_rules! grid {
    // `$chosen` are the levels so far. Each factor opens a block for each of its levels, which names it.
    (@ $bench:ident $chosen:tt $factor:ident: type $alias:ident = [$($level:ty $(as $name:literal)?),+ $(,)?] $($rest:tt)+) => {
        $crate::grid!(@each $bench $chosen $factor [$($rest)+] $(
            [type $alias = $level;] [$($name,)? stringify!($level),]
        )+)
    };
    (@ $bench:ident $chosen:tt $factor:ident: const $constant:ident: $kind:ty = [$($level:expr),+ $(,)?] $($rest:tt)+) => {
        $crate::grid!(@each $bench $chosen $factor [$($rest)+] $(
            [const $constant: $kind = $level;] [stringify!($level),]
        )+)
    };
    (@ $bench:ident $chosen:tt, $($rest:tt)+) => { $crate::grid!(@ $bench $chosen $($rest)+) };
    (@ $bench:ident [($factor:ident $level:expr) $(($factors:ident $levels:expr))*] => $method:ident($($argument:tt)*) $(,)?) => {
        $bench = $bench
            .$method(concat!($level $(, "-", $levels)*), $($argument)*)
            .levels(&[(stringify!($factor), $level) $(, (stringify!($factors), $levels))*])
    };
    (@each $bench:ident $chosen:tt $factor:ident $rest:tt $([$item:item] $names:tt)+) => {
        $({
            $item
            $crate::grid!(@choose $bench $chosen $factor $names $rest);
        })+
    };
    (@choose $bench:ident [$($chosen:tt)*] $factor:ident [$name:expr, $($unused:tt)*] [$($rest:tt)+]) => {
        $crate::grid!(@ $bench [$($chosen)* ($factor $name)] $($rest)+)
    };
    ($bench:expr, $($factors:tt)+) => {{
        let mut bench = $bench;
        $crate::grid!(@ bench [] $($factors)+);
        bench
    }};
}

impl<I: 'static, A, M> Bench<I, A, M> {
    /// The last variant's place in a grid, as `(factor, level)`. [`grid!`](crate::grid) declares it for you.
    pub fn levels(self, levels: &'static [(&'static str, &'static str)]) -> Self {
        self.declare(|about| About { levels, ..about })
    }

    /// Says that the last variant does a part of the work of a `variant` of another `problem` in the
    /// lab, on inputs of the same name and size. The report gives its share of that time.
    pub fn part_of(self, problem: &'static str, variant: &'static str) -> Self {
        self.declare(|about| About { part_of: Some((problem, variant)), ..about })
    }
}
