//! `cargo bench --bench criterion [-- FILTER]`: every variant on every generator, by criterion alone.

constlab::criterion_main!(constlab::Lab::built_in());
