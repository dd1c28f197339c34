//! What the rounds are spent on, with fake contenders.

use super::{Goal, Plan};
use crate::engine::fake::{Cue, Fake, FakeMachine, steady};
use crate::engine::{Cases, Engine, Experiment, Judge, Test, borrowed};
use crate::os::console::Progress;
use crate::os::scratch::Stored;
use crate::record::Board;
use crate::record::average::median;
use crate::stats::Fit;
use std::time::Duration;

fn asking(question: [&str; 2]) -> Goal {
    Goal::Ranking { questions: vec![question.map(str::to_owned)], crates: Vec::new() }
}

fn timed_by(goal: &Goal, machine: &FakeMachine, fakes: &[Fake<'_>], inputs: usize) -> Board {
    timed_to(&Plan::silent(Duration::from_secs(30), 1), goal, machine, fakes, inputs)
}

fn timed_to(plan: &Plan, goal: &Goal, machine: &FakeMachine, fakes: &[Fake<'_>], inputs: usize) -> Board {
    let (mut engine, mut experiment) =
        (Engine::new(borrowed(fakes), Judge::new(&Cases)), Experiment::default());
    engine.clock = machine;
    engine.announce = |_| {};
    let tests = (0..inputs).map(|index| Test::new(index.to_string(), "", Stored::of("").unwrap()).unwrap());
    engine.check(&mut experiment, tests.collect(), &engine.sound(), &Progress::hidden()).unwrap();
    engine.time(&mut experiment, goal, plan).unwrap();
    experiment.board
}

#[test]
fn a_question_gets_its_runs_however_slow_its_sides_are() {
    let machine = FakeMachine::new(1, 0.12, steady);
    let times =
        [("a", 1.0), ("b", 1.0), ("asked", 200.0), ("about", 220.0), ("slow", 400.0), ("slower", 401.0)];
    let fakes = times.map(|(name, millis)| Fake::new(&machine, name, move |_| millis));
    let goal = asking(["asked", "about"]);
    let board = timed_by(&goal, &machine, &fakes, 1);
    let runs = |name| board.cells_of(name).next().unwrap().times.len();
    assert!(runs("asked") > 3 * runs("slower"), "{} and {}", runs("asked"), runs("slower"));
}

#[test]
fn a_budget_that_is_too_short_for_a_pilot_of_all_goes_to_the_question_first() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let times = [("best", 10.0), ("asked", 100.0), ("about", 110.0), ("slow", 400.0), ("slower", 500.0)];
    let fakes = times.map(|(name, millis)| Fake::new(&machine, name, move |_| millis));
    let goal = asking(["asked", "about"]);
    let board = timed_to(&Plan::silent(Duration::from_secs(4), 1), &goal, &machine, &fakes, 1);
    let runs = |name| board.cells_of(name).next().unwrap().timed_runs();
    assert!(runs("asked") >= 8 && runs("slower") < 4, "{} and {}", runs("asked"), runs("slower"));
}

#[test]
fn equal_inputs_are_told_apart_by_their_own_row_whatever_a_busy_machine_costs_the_other() {
    for seed in 0..40 {
        let machine = FakeMachine::new(seed, 0.01, steady);
        let is_busy = || (machine.elapsed().as_secs_f64() / 1.3 + seed as f64 / 40.0).fract() < 0.5;
        let fakes = [
            Fake::new(&machine, "flat", |_| if is_busy() { 13.0 } else { 10.0 }),
            Fake::new(&machine, "peak", |cue| match (cue.input, is_busy()) {
                ("0", true) => 40.0,
                ("0", false) => 20.0,
                _ => 5.0,
            }),
        ];
        let goal = asking(["flat", "peak"]);
        let board = timed_to(&Plan::silent(Duration::from_secs(3), seed), &goal, &machine, &fakes, 4);
        let fit = Fit::of(&board);
        let times = Vec::from_iter(fit.of_contender("flat").map(|one| one.time.0));
        assert!(fit.worst("flat").unwrap().time.0 < 1.05 * median(times).unwrap(), "{seed}");
    }
}

#[test]
fn the_best_are_compared_closely_however_their_first_runs_read() {
    let machine = FakeMachine::new(1, 0.05, steady);
    let times = [("own", 10.0, 3.0), ("second", 14.0, 1.0), ("crate", 50.0, 3.0), ("other crate", 70.0, 1.0)];
    let fakes = times.map(|(name, millis, delay)| {
        Fake::new(&machine, name, move |cue| if cue.run == 0 { millis * delay } else { millis })
    });
    let goal = Goal::Ranking { questions: Vec::new(), crates: vec!["crate".into(), "other crate".into()] };
    let plan = Plan::silent(Duration::from_secs(60), 1).with_overtime_of(Duration::from_secs(59));
    let board = timed_to(&plan, &goal, &machine, &fakes, 1);
    let fit = Fit::of(&board);
    let answer = fit.ratio(fit.worst("crate").unwrap(), fit.worst("own").unwrap());
    assert!(answer.half_width() < 0.03, "{answer}");
    assert!(fit.worst("other crate").unwrap().cell.timed_runs() < 20);
}

#[test]
fn easy_inputs_run_once() {
    let machine = FakeMachine::new(1, 0.02, steady);
    let fakes = [("quick", 1.0), ("far", 100.0)].map(|(name, millis)| {
        Fake::new(&machine, name, move |cue| if cue.input == "1" { 2.0 * millis } else { millis })
    });
    let board = timed_by(&Goal::default(), &machine, &fakes, 3);
    let runs = |name| Vec::from_iter(board.cells_of(name).map(|cell| cell.times.len().min(4)));
    assert_eq!([runs("quick"), runs("far")], [[1, 4, 1], [1, 4, 1]]);
}

#[test]
fn overtime_is_used_only_while_an_answer_is_too_wide() {
    let timed = |noise| {
        let machine = FakeMachine::new(1, noise, steady);
        let times = [("asked", 100.0), ("about", 101.0), ("other", 100.0)];
        let fakes = times.map(|(name, millis)| Fake::new(&machine, name, move |_| millis));
        let goal = asking(["asked", "about"]);
        let plan = Plan::silent(Duration::from_secs(60), 1).with_overtime_of(Duration::from_secs(50));
        let board = timed_to(&plan, &goal, &machine, &fakes, 1);
        let fit = Fit::of(&board);
        (machine.elapsed().as_secs(), fit.ratio(&fit.all()[1], &fit.all()[0]).half_width())
    };
    let (calm, noisy) = (timed(0.01), timed(0.08));
    assert!(calm.0 <= 10 && calm.1 < 0.03, "{calm:?}");
    assert!((15..50).contains(&noisy.0) && noisy.1 < 0.03, "{noisy:?}");
}

#[test]
fn an_input_that_read_slow_once_does_not_stay_as_the_control() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let unlucky = |cue: &Cue<'_>| match (cue.input, cue.run) {
        ("0", _) => 50.0,
        (_, ..2) => 55.0,
        _ => 20.0,
    };
    let fakes = [
        Fake::new(&machine, "a", unlucky),
        Fake::new(&machine, "b", |cue| [60.0, 20.0][usize::from(cue.input == "1")]),
    ];
    let goal = asking(["a", "b"]);
    let runs =
        Vec::from_iter(timed_by(&goal, &machine, &fakes, 2).cells_of("a").map(|cell| cell.timed_runs()));
    // A control runs in every round.
    assert!(runs[1] < runs[0], "{runs:?}");
}

#[test]
fn each_surveyed_input_has_its_own_rounds_with_the_control_and_in_every_layout() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let peak = |cue: &Cue<'_>| if cue.input == "0" { 20.0 } else { 5.0 };
    let fakes = ["a", "b"].map(|name| Fake::new(&machine, name, peak));
    let goal = asking(["a", "b"]);
    let board = timed_by(&goal, &machine, &fakes, 5);
    for cell in board.cells.iter().filter(|cell| cell.input != "0") {
        assert_eq!(cell.layouts[cell.pilot_runs..], [0, 1, 2, 3]);
        for round in cell.timed_rounds() {
            let beside = board.cells.iter().filter(|other| other.rounds.contains(round));
            let mut inputs = Vec::from_iter(beside.map(|other| &*other.input));
            inputs.sort_unstable();
            assert_eq!(inputs, ["0", &*cell.input, &*cell.input]);
        }
    }
}

#[test]
fn a_slow_machine_still_pairs_the_sides_once_on_every_input() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let peak = |cue: &Cue<'_>| if cue.input == "0" { 200.0 } else { 50.0 };
    let fakes = ["a", "b"].map(|name| Fake::new(&machine, name, peak));
    let plan = Plan::silent(Duration::from_secs(10), 1).with_overtime_of(Duration::from_secs(5));
    let board = timed_to(&plan, &asking(["a", "b"]), &machine, &fakes, 5);
    for cell in board.cells.iter().filter(|cell| cell.input != "0") {
        assert!(matches!(cell.rounds[..], [0, _]), "{:?}", cell.rounds);
    }
}

#[test]
fn a_side_that_fails_while_it_is_timed_does_not_keep_the_others_running() {
    for failing_run in 1..8 {
        let machine = FakeMachine::new(1, 0.01, steady);
        let fakes = [
            Fake::new(&machine, "a", |_| 10.0),
            Fake::new(&machine, "b", |_| 15.0)
                .printing(|cue| if cue.run < failing_run { "right" } else { "wrong" }),
            Fake::new(&machine, "c", |_| 20.0),
        ];
        let questions = [["a", "b"], ["a", "c"]].map(|pair| pair.map(str::to_owned)).into();
        let board = timed_by(&Goal::Ranking { questions, crates: Vec::new() }, &machine, &fakes, 1);
        let runs = Vec::from_iter(board.cells.iter().map(|cell| cell.timed_runs()));
        assert!(runs.len() == 2 && runs.iter().all(|runs| (8..20).contains(runs)), "{failing_run}: {runs:?}");
    }
}
