//! `list`, `solve` and `gen`.

use crate::support::{Desk, Ran, all_variants, has};
use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

#[test]
fn every_listed_variant_answers_the_samples() {
    let desk = Desk::new();
    desk.write("split", "3\n3\n1 2 3\n4\n1 2 3 4\n5\n1 2 3 4 5\n");
    desk.write("token", "4\n3\n0 0 0\n3\n1 1 2\n5\n0 0 1 0 0\n9\n0 1 2 0 0 1 0 0 0\n");
    let variants = all_variants();
    assert!(variants.len() > 20);
    for (problem, variant) in variants {
        let right = if problem == "split" { "Bob 2\nAlice 3\nAlice 4\n" } else { "1\n2\n1\n2\n" };
        let mut piped = desk.command(&format!("solve {problem} --variant {variant}"));
        assert_eq!(Ran::of(piped.stdin(File::open(desk.path(&problem)).unwrap())).expect(0).out, right);
        assert_eq!(desk.run(&format!("solve {problem} {problem} --variant={variant}")).expect(0).out, right);
    }
}

#[test]
fn gen_follows_its_size_seed_and_cases() {
    let desk = Desk::new();
    assert_eq!(desk.run("gen split rising --n 3 --cases 2").expect(0).out, "2\n3\n1 2 3\n3\n1 2 3\n");
    assert!(desk.run("gen split many-small --n 10000").expect(0).out.starts_with("1000\n10\n"));
    let uniform = |seed| desk.run(&format!("gen split uniform --n 5 --seed {seed}")).expect(0).out;
    assert!(uniform(1) == uniform(1) && uniform(1) != uniform(2));
}

#[test]
fn bad_usage_names_the_choices() {
    let desk = Desk::new();
    desk.run("solve splt").expect(2).says("choose from split, token");
    desk.run("solve token --variant cubic").expect(2).says("fenwick");
    desk.run("rank --variant nope").expect(2).says("no variant \"nope\"");
    desk.run("gen token ones --n 0").expect(2).says("n from 1 to 10,000,000");
    desk.run("solve split missing.txt").expect(2).says("missing.txt");
    desk.run("hunt split --variant auto --seconds nan --out x").expect(2).says("number of seconds");
    Ran::of(desk.command("list").env("CONSTLAB_VECTOR_PATH", "mmx")).expect(2).says("portable, avx2, avx512");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let desk = Desk::new();
    let mut child = desk
        .command("gen token small --cases 4000000000")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// Valgrind cannot run AVX-512; that path shares all its indexing with these two.
#[test]
#[ignore = "slow; CI runs it"]
fn vector_variants_are_clean_under_memcheck() {
    if !has("valgrind") {
        return;
    }
    let desk = Desk::new();
    let case = |n| desk.run(&format!("gen split log-uniform --n {n}")).expect(0).out.split_off(2);
    desk.write("input", ["8\n".to_owned(), [1, 8, 15, 16, 17, 64, 257, 700].map(case).concat()].concat());
    let right = desk.run("solve split input --variant no-tables").expect(0).out;
    for variant in ["sparse-band", "sparse-scan", "wide-band", "sparse-rounds"] {
        for path in ["portable", "avx2"] {
            let mut valgrind = Command::new("valgrind");
            valgrind.args([
                "--quiet",
                "--error-exitcode=9",
                env!("CARGO_BIN_EXE_constlab"),
                "solve",
                "split",
                "--variant",
                variant,
            ]);
            valgrind.env("CONSTLAB_VECTOR_PATH", path).stdin(File::open(desk.path("input")).unwrap());
            assert_eq!(Ran::of(&mut valgrind).expect(0).out, right);
        }
    }
}
