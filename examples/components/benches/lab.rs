constlab::bench_main!(constlab::Lab::new().with::<components::Components>());
