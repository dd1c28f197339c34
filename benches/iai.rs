//! `cargo bench --bench iai [-- FILTER]`: every variant on every generator, by iai-callgrind alone.

constlab::iai_main!(constlab::Lab::built_in());
