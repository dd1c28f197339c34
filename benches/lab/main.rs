//! `cargo bench [-- FILTER] [--quick]`: verify, time, count, rank and report.

mod crates;

use constlab_lab::Lab;
use constlab_lab::cores::{LengthBuckets, Runs, finders, windows};
use crates::{HiBitset, MovingMinMax, RangeMap, SlidingExtrema};

/// The one that is built, from the lock file.
fn version(name: &str) -> &'static str {
    let entry = include_str!("../../Cargo.lock").split(&format!("name = \"{name}\"")).nth(1);
    entry.and_then(|entry| entry.split('"').nth(1)).expect("the lock file has every dependency")
}

constlab_lab::bench_main!({
    // Cargo starts a bench in its package's folder, and reports belong in the workspace's.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).expect("the workspace is there");
    let windows = windows()
        .window::<MovingMinMax>("moving_min_max")
        .idea("Two stacks of running minima")
        .of_crate("moving_min_max", version("moving_min_max"))
        .window::<SlidingExtrema>("sliding_extrema")
        .idea("Two stacks, with any order")
        .of_crate("sliding_extrema", version("sliding_extrema"));
    let finders = finders()
        .finder::<Runs<HiBitset, LengthBuckets>>("hibitset")
        .idea("Its layered bitset of the blocked strengths, and the lab's buckets by length")
        .of_crate("hibitset", version("hibitset"))
        .finder::<Runs<RangeMap, LengthBuckets>>("rangemap")
        .idea("Its set of ranges, and the lab's buckets by length")
        .of_crate("rangemap", version("rangemap"));
    Lab::built_in().with_bench(windows).with_bench(finders)
});
