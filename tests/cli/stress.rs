//! `stress`.

use crate::support::{Desk, has, in_project};

fn numbers(desk: &Desk) -> Vec<u64> {
    desk.read("found").split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn faults_in_a_known_problem_are_found_and_shrunk() {
    let Some(desk) = Desk::with_program("split") else { return };
    let stress = |program| desk.run(&format!("stress --problem split --seconds 100 --out found '{program}'"));

    stress("./split flip").expect(1).says("Expected:").says("Got:");
    assert!(numbers(&desk)[0] == 1 && numbers(&desk)[1] <= 4, "{}", desk.read("found"));

    stress("./split leak").expect(1).says("state is left over between cases");
    assert_eq!(numbers(&desk)[0], 2);

    stress("./split long").expect(1);
    assert_eq!(numbers(&desk)[..2], [1, 40]);
}

#[test]
fn a_right_program_passes() {
    let Some(desk) = Desk::with_program("token") else { return };
    desk.run("stress --problem token --seconds 1 --time-limit 60 --out found ./token")
        .expect(0)
        .says("No failure");
    assert!(!desk.path("found").exists());
}

#[test]
fn any_problem_can_be_tested_against_a_reference() {
    let Some(desk) = Desk::with_program("sum").filter(|_| has("python3")) else { return };
    for name in ["gen.py", "merge.cpp", "fenwick.cpp"] {
        std::fs::copy(in_project("examples/inversions").join(name), desk.path(name)).unwrap();
    }
    desk.run("stress --gen 'gen.py {seed} {n}' --reference merge.cpp --cxxflags -DCOUNT_TIES --out found fenwick.cpp").expect(1);
    assert!(numbers(&desk)[0] <= 3, "{}", desk.read("found"));

    desk.run("stress --gen 'echo 1 {seed}' --reference './sum crash' --out found ./sum")
        .expect(2)
        .says("the reference itself failed with seed 1");
    assert_eq!(numbers(&desk), [1, 1]);
    desk.run("stress --gen 'echo 1 2' --reference ./sum ./sum")
        .expect(0)
        .says("keeps printing the same input");
}
