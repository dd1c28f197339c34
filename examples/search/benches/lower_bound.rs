use constlab::Bench;
use search::{BTree, Eytzinger, branchless, clustered, partition_point, textbook, uniform};

constlab::bench_main!(
    Bench::new("lower-bound", 1_000_000)
        .input("uniform", uniform)
        .input("clustered", clustered)
        .per("query", |case| case.queries.len())
        .sizes([1_000, 5_000, 30_000, 100_000, 1_000_000, 5_000_000, 30_000_000])
        .variant("std", |case| case.sum(|query| partition_point(&case.keys, query)))
        .variant("textbook", |case| case.sum(|query| textbook(&case.keys, query)))
        .variant("branchless", |case| case.sum(|query| branchless(&case.keys, query)))
        .parent("textbook", "a conditional move for the branch")
        .variant_with(
            "eytzinger",
            |case| Eytzinger::new(&case.keys),
            |tree, case| case.sum(|query| tree.lower_bound(query)),
        )
        .variant_with(
            "b-tree",
            |case| BTree::new(&case.keys),
            |tree, case| case.sum(|query| tree.lower_bound(query)),
        )
);
