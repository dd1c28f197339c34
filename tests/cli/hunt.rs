//! `hunt`. The search itself is tested in `src/search/hunt`.

use crate::support::Desk;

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
