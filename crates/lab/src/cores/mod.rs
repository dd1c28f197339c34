//! The games' cores: their traits, the lab's implementations, and the solvers that take any of them.
//!
//! | Core | Implementations | Solver | Check | Alone |
//! |:--|:--|:--|:--|:--|
//! | [`Layout`] | [`ArrayOfStructs`], [`StructOfArrays`], [`PackedDiagonals`] | [`Dense`] | [`check_layout`] | |
//! | [`Window`] | [`FourDeques`], [`FusedDeque`], [`TwoStacks`] | [`Dense`] | [`check_window`] | [`windows`] |
//! | [`Finder`] | [`LongestRuns`], and [`Runs`] of any [`Places`] and [`Lengths`] | [`Sweep`] | [`check_finder`] | [`finders`] |
//! | [`WakeUps`] | [`VectorPerCell`], [`Calendar`] | [`Sweep`] | [`check_wake_ups`] | |
//!
//! `examples/own-core` writes a finder, and ranks it alone and inside the solver.

mod check;
mod finder;
mod window;

pub use check::{check_finder, check_layout, check_wake_ups, check_window};
pub use constlab_variants::common::calendar::Calendar;
pub use constlab_variants::split::Outcome;
pub use constlab_variants::split::parts::deques::{FourDeques, FusedDeque};
pub use constlab_variants::split::parts::fill_by_length::{Dense, Window};
pub use constlab_variants::split::parts::tables::{ArrayOfStructs, Layout, PackedDiagonals, StructOfArrays};
pub use constlab_variants::split::parts::two_stacks::TwoStacks;
pub use constlab_variants::token::Winner;
pub use constlab_variants::token::parts::blocked_bits::BlockedBits;
pub use constlab_variants::token::parts::boundary_tags::BoundaryTags;
pub use constlab_variants::token::parts::fenwick::BlockedCounts;
pub use constlab_variants::token::parts::plain_sweep::{Finder, Sweep, VectorPerCell, WakeUps};
pub use constlab_variants::token::parts::run_finder::{PlaceSet, Places, Runs};
pub use constlab_variants::token::parts::runs_by_length::{LengthBuckets, LengthSet, Lengths};
pub use constlab_variants::token::parts::segment_tree::LongestRuns;
pub use finder::FinderCalls;
pub use window::WindowCalls;

use super::bench::Bench;
use super::games::{Split, Token};
use super::problem::Problem;
use constlab_variants::split::parts::tables::MAX_N;
use std::fmt::Debug;

/// A size of `split`'s sweep, so that the report finds the solver's time there. At the judge's size,
/// the calls would take 144 MB.
const WINDOW_N: usize = 1000;

/// The problem `window`: the lab's windows alone. [`Bench::window`] adds yours.
pub fn windows() -> Bench<WindowCalls, u64> {
    on_inputs_of::<Split, _, _>("window", WINDOW_N, |values| WindowCalls::of_solving(&values))
        .titled("The sliding window of split's dense solvers, alone. The fastest solvers use none", MAX_N)
        .described("noise", "Unpredictable pops from a deque: random scores", WindowCalls::noise)
        .described("narrow", "Most turns of two stacks: one to six scores", WindowCalls::narrow)
        .described("climbs", "Most memory: rising scores in wide windows", WindowCalls::climbs)
        .per("slide", WindowCalls::count)
        .window::<FourDeques>("four")
        .idea("Two monotonic deques, for wins and for losses: four for a state's row and column")
        .part_of("split", "published")
        .window::<FusedDeque>("fused")
        .idea("One monotonic deque of signed scores")
        .part_of("split", "aos-fused")
        .window::<TwoStacks>("two-stacks")
        .idea("A queue made of two stacks of running minima")
}

/// The problem `finder`: the lab's finders alone. [`Bench::finder`] adds yours.
pub fn finders() -> Bench<FinderCalls, u64> {
    on_inputs_of::<Token, _, _>("finder", Token::spec().usual_n, |raises| FinderCalls::of_solving(&raises))
        .titled(
            "The segment finder of token's plain solvers, alone. The fastest solvers use none",
            *Token::spec().accepted_n.end(),
        )
        .described("scattered", "Most live segments, met in no order", FinderCalls::scattered)
        .described(
            "long-runs",
            "Furthest ends: segments of an eighth of the strengths",
            FinderCalls::long_runs,
        )
        .per("call", FinderCalls::count)
        // The first is run again to check each of the others, so it should be plain and also fast.
        .finder::<Runs<BoundaryTags, LengthBuckets>>("tags")
        .idea("Each end of a segment names the other, and segments are bucketed by length")
        .part_of("token", "tags")
        .finder::<Runs<PlaceSet, LengthBuckets>>("btree-buckets")
        .idea("A BTreeSet of the segments by place, and buckets by length")
        .part_of("token", "btree-buckets")
        .finder::<LongestRuns>("segment-tree")
        .idea("A segment tree of the longest free segments")
        .part_of("token", "segment-tree")
        .finder::<Runs<BlockedCounts, LengthBuckets>>("fenwick")
        .idea("A Fenwick tree of the blocked strengths, and buckets by length")
        .part_of("token", "fenwick")
        .finder::<Runs<BlockedBits, LengthBuckets>>("bitset")
        .idea("A layered bitset of the blocked strengths, and buckets by length")
        .part_of("token", "bitset")
}

/// A bench with the inputs of `split` and no variants, for ranking cores inside [`Dense`].
///
/// ```
/// # use constlab_lab as constlab;
/// use constlab::{Solver, cores::*};
/// let bench = constlab::grid!(
///     split_inputs("dense"),
///     layout: type L = [ArrayOfStructs, PackedDiagonals],
///     window: type W = [FusedDeque, TwoStacks]
///     => variant(|values| Dense::<L, W>::solve(values))
/// );
/// assert_eq!(bench.check(), Ok(()));
/// ```
pub fn split_inputs(name: &'static str) -> Bench<Vec<u32>, Outcome> {
    on_inputs_of::<Split, _, _>(name, WINDOW_N, |values| values)
}

/// A bench with the inputs of `token` and no variants, for ranking cores inside [`Sweep`].
pub fn token_inputs(name: &'static str) -> Bench<Vec<u32>, Winner> {
    on_inputs_of::<Token, _, _>(name, Token::spec().usual_n, |raises| raises)
}

/// With an input made from each of the game's generators of one case.
fn on_inputs_of<P: Problem<Case = Vec<u32>>, I: Debug + 'static, A: PartialEq + Debug + 'static>(
    name: &'static str,
    n: usize,
    convert: fn(Vec<u32>) -> I,
) -> Bench<I, A> {
    let mut bench = Bench::new(name, n).fingerprinted();
    bench.problem().spec.quick_n = P::spec().quick_n;
    let generators = P::generators().into_iter().map(|generator| generator.0).filter(|one| !one.many_small);
    generators.fold(bench, |bench, generator| {
        let (name, description) = (generator.name, generator.description);
        bench.described(name, description, move |rng, n| convert(generator.case(rng, n).get::<P>().clone()))
    })
}

impl Bench<WindowCalls, u64> {
    /// Adds a window to [`windows`]. It must pass [`check_window`] before it is timed.
    pub fn window<W: Window + 'static>(self, name: &'static str) -> Self {
        self.variant(name, WindowCalls::replay::<W>).checked_by(check_window::<W>)
    }
}

impl Bench<FinderCalls, u64> {
    /// Adds a finder to [`finders`]. It must pass [`check_finder`] before it is timed.
    pub fn finder<F: Finder + 'static>(self, name: &'static str) -> Self {
        self.variant(name, FinderCalls::replay::<F>).checked_by(check_finder::<F>)
    }
}

impl<I: 'static, A: PartialEq + Debug + 'static> Bench<I, A> {
    fn titled(mut self, title: &'static str, max_n: usize) -> Self {
        let spec = &mut self.problem().spec;
        (spec.title, spec.accepted_n) = (title, 1..=max_n);
        self
    }

    fn described(
        self,
        name: &'static str,
        description: &'static str,
        make: impl Fn(&mut constlab_measure::record::Rng, usize) -> I + 'static,
    ) -> Self {
        let mut bench = self.input(name, make);
        bench.problem().generators.last_mut().expect("one was just added").description = description;
        bench
    }

    fn checked_by(self, check: fn() -> Result<(), String>) -> Self {
        self.declare(|about| constlab_variants::common::about::About { contract: Some(check), ..about })
    }
}
