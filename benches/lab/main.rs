//! `cargo bench [-- FILTER] [--quick]`: verify, time, count, rank and report.

mod crates;

use constlab::Lab;
use constlab::cores::{LengthBuckets, Runs, finders, windows};
use crates::{HiBitset, MovingMinMax, RangeMap, SlidingExtrema};

constlab::bench_main!(
    Lab::built_in()
        .with_bench(
            windows().window::<MovingMinMax>("moving_min_max").window::<SlidingExtrema>("sliding_extrema")
        )
        .with_bench(
            finders()
                .finder::<Runs<HiBitset, LengthBuckets>>("hibitset")
                .finder::<Runs<RangeMap, LengthBuckets>>("rangemap")
        )
);
