//! `hunt`. The search itself is tested in `src/problems/hunt_tests.rs`.

use crate::support::{Desk, has};

#[test]
#[ignore = "slow; CI runs it"]
fn an_exact_objective_repeats_with_its_seed() {
    let desk = Desk::new();
    let hunt = |seed| {
        desk.run(&format!(
            "hunt token --variant published --n 300 --objective memory --steps 150 --seed {seed} --out best"
        ))
        .expect(0)
        .says("exactly");
        desk.run("solve token best").expect(0);
        desk.read("best")
    };
    let first = hunt(1);
    assert!(first.starts_with("1\n300\n") && first == hunt(1) && first != hunt(2));
}

#[test]
fn a_wrong_answer_on_the_way_is_a_finding() {
    let Some(desk) = Desk::with_program("split") else { return };
    desk.run("hunt split --n 40 --out found './split long'")
        .expect(1)
        .says("wrong answer")
        .says("saved as found");
    assert!(desk.read("found").starts_with("1\n40\n"));
}

#[test]
fn a_hunt_on_time_ends_with_a_valid_input() {
    let desk = Desk::new();
    desk.run("hunt split --variant auto --n 200 --seconds 1 --out best").expect(0).says("Best generator");
    desk.run("solve split best").expect(0);
}

#[test]
fn a_program_that_prints_nothing_is_not_hunted() {
    let Some(desk) = has("true").then(Desk::new) else { return };
    desk.write("p.format", "n: 1..9\na[n]: 1..1000\n");
    desk.run("hunt p.format --seconds 100 --out worst.in true").expect(2).says("--file-io");
    desk.run("hunt p.format --steps 1 --out worst.in 'echo 1'").expect(0).says("the same on every input");
}

#[test]
#[cfg(unix)]
fn time_off_the_processor_is_no_cost() {
    let Some(desk) = has("awk").then(Desk::new) else { return };
    desk.write("p.format", "n: 1..2\n");
    desk.write(
        "a.awk",
        "$1 == 1 { system(\"sleep 0.5\") } $1 == 2 { for (i = 0; i < 1000000; i++) s += i } 1",
    );
    let hunt = "hunt p.format --steps 0 --seconds 20 --generator n=1 --generator n=2 --out worst.in";
    desk.run(&format!("{hunt} 'awk -f a.awk'")).expect(0).says("Best generator: n=2");
}
