//! `cargo bench [-- FILTER] [--quick]`: verify, time, count, rank and report.

mod crates;

use constlab_lab::Lab;
use constlab_lab::cores::{LengthBuckets, Runs, finders, windows};
use crates::{HiBitset, MovingMinMax, RangeMap, SlidingExtrema};

constlab_lab::bench_main!({
    // Cargo starts a bench in its package's folder, and reports belong in the workspace's.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).expect("the workspace is there");
    let windows =
        windows().window::<MovingMinMax>("moving_min_max").window::<SlidingExtrema>("sliding_extrema");
    let finders = finders()
        .finder::<Runs<HiBitset, LengthBuckets>>("hibitset")
        .finder::<Runs<RangeMap, LengthBuckets>>("rangemap");
    Lab::built_in().with_bench(windows).with_bench(finders)
});
