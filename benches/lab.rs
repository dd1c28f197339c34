//! `cargo bench [-- FILTER] [--quick]`: verify, time, count, rank and report.

constlab::bench_main!(constlab::Lab::built_in());
