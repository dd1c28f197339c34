//! Timing, judging and ranking, on fake contenders with scripted drift, bursts, hangs and faults.

use super::Judge;
use super::fake::{Cue, Fake, FakeMachine, race, race_before, steady};
use crate::record::average::{geometric_mean, mean, median};
use crate::record::{Board, ProblemRun, Verdict};
use crate::stats::Fit;

/// A slow swell of 30%, and every seven seconds a burst that nearly doubles every time.
fn stormy(seconds: f64) -> f64 {
    (1.0 + 0.3 * (seconds / 5.0).sin()) * if seconds % 7.0 > 5.5 { 1.8 } else { 1.0 }
}

fn ranks(board: &Board, names: &[&str]) -> Vec<usize> {
    let fit = Fit::of(board);
    let ranking = fit.ranking();
    names.iter().map(|name| ranking.iter().find(|standing| standing.name == *name).unwrap().rank).collect()
}

fn verdicts(run: &ProblemRun) -> Vec<Option<Verdict>> {
    run.contenders.iter().map(|info| info.failure.as_ref().map(|failure| failure.verdict)).collect()
}

#[test]
fn in_a_storm_equals_share_a_rank_and_two_percent_is_found() {
    for seed in 0..6 {
        let machine = FakeMachine::new(seed, 0.012, stormy);
        let fakes = [("a", 25.0), ("b", 25.0), ("more", 25.5)]
            .map(|(name, millis)| Fake::new(&machine, name, move |_| millis));
        assert_eq!(ranks(&race(&machine, &fakes, 1, 30).boards[0], &["a", "b", "more"]), [1, 1, 3], "{seed}");
    }
}

/// How many of 120 intervals miss the true ratio of the worst cases, and their median width. `shape` is
/// each side's time on an input, as a share of its worst.
fn misses(inputs: usize, seconds: u64, shape: [fn(usize) -> f64; 2], is_interrupted: bool) -> (usize, f64) {
    let mut misses = 0;
    let mut widths = Vec::new();
    for seed in 0..120 {
        let mut machine = FakeMachine::new(seed, 0.05, stormy);
        machine.is_interrupted = is_interrupted;
        let truth = [1.05, 1.3, 3.0][seed as usize % 3];
        let fakes = [("a", 40.0f64, shape[0]), ("b", 40.0 * truth, shape[1])].map(|(name, worst, shape)| {
            Fake::new(&machine, name, move |cue| worst * shape(cue.input.parse().unwrap()))
        });
        let run = race(&machine, &fakes, inputs, seconds);
        let fit = Fit::of(&run.boards[0]);
        let (low, high) =
            fit.ratio_of_worst(fit.worst("b").unwrap(), fit.worst("a").unwrap()).interval.unwrap();
        misses += usize::from(truth < low || high < truth);
        widths.push(high / low);
    }
    (misses, median(widths).unwrap())
}

#[test]
fn intervals_hold_the_truth_on_one_input() {
    let (calm, width) = misses(1, 5, [|_| 1.0; 2], false);
    assert!(calm <= 3 && width < 1.2, "{calm} misses in 120, {width} wide");
    // No run is left out, so interruptions widen an interval. It must still hold.
    assert!(misses(1, 5, [|_| 1.0; 2], true).0 <= 3);
}

#[test]
#[ignore = "slow; CI runs it"]
fn intervals_hold_the_truth_on_several_inputs() {
    let flat: fn(usize) -> f64 = |_| 1.0;
    let peak = |input: usize| if input == 3 { 1.0 } else { 0.5 };
    let rising = |input: usize| 0.9 + 0.02 * input as f64;
    let falling = |input: usize| 1.0 - 0.02 * input as f64;
    for shapes in [[flat, peak], [rising, falling as fn(usize) -> f64]] {
        let (misses, width) = misses(6, 20, shapes, false);
        assert!(misses <= 3 && width < 1.2, "{misses} misses in 120, {width} wide");
    }
}

#[test]
fn a_time_is_the_mean_over_layouts_whichever_is_the_slow_one() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let slow_in = |slow: usize| move |cue: &Cue<'_>| if cue.layout == slow { 40.0 } else { 20.0 };
    let fakes = [
        Fake::new(&machine, "a", slow_in(0)),
        Fake::new(&machine, "b", slow_in(3)),
        Fake::new(&machine, "even", |_| 22.0),
    ];
    let run = race(&machine, &fakes, 1, 30);
    assert_eq!(ranks(&run.boards[0], &["even", "a", "b"]), [1, 2, 2]);
    let fit = Fit::of(&run.boards[0]);
    let a = fit.worst("a").unwrap();
    let (least, most) = a.layout_range.unwrap();
    for (measured, millis) in [(a.time, 20.0 * 2f64.powf(0.25)), (least, 20.0), (most, 40.0)] {
        assert!((measured.0 / 1e6 / millis - 1.0).abs() < 0.015, "{measured} for {millis}");
    }
    assert!(fit.worst("even").unwrap().layout_range.is_none());
    let uses = |layout| a.cell.layouts[a.cell.pilot_runs..].iter().filter(|&&used| used == layout).count();
    assert!((1..4).all(|layout| uses(layout).abs_diff(uses(0)) <= 1));
}

#[test]
#[ignore = "slow; CI runs it"]
fn the_worst_of_many_equal_inputs_is_hardly_inflated() {
    let excess = (0..10).map(|seed| {
        let machine = FakeMachine::new(seed, 0.03, steady);
        let fakes = [
            Fake::new(&machine, "flat", |_| 25.0),
            Fake::new(&machine, "peak", |cue| if cue.input == "7" { 25.0 } else { 5.0 }),
        ];
        let run = race(&machine, &fakes, 40, 30);
        let fit = Fit::of(&run.boards[0]);
        assert_eq!(fit.worst("peak").unwrap().cell.input, "7");
        fit.worst("flat").unwrap().time.0 / fit.worst("peak").unwrap().time.0
    });
    // The largest of the first runs would be about 1.07.
    let excess = mean(excess).unwrap();
    assert!((0.97..1.035).contains(&excess), "{excess}");
}

#[test]
fn a_ratio_is_the_geometric_mean_of_the_rounds_ratios() {
    let machine = FakeMachine::new(3, 0.03, steady);
    let rising = |cue: &Cue<'_>| 4.0 * 1.3f64.powi(cue.input.parse().unwrap());
    let mut fakes = ["a", "b"].map(|name| Fake::new(&machine, name, rising));
    fakes.iter_mut().for_each(|fake| fake.info.layouts = 1);
    let run = race(&machine, &fakes, 10, 20);
    let fit = Fit::of(&run.boards[0]);
    let pairs = fit.of_contender("a").flat_map(|a| fit.of_contender("b").map(move |b| [a, b]));
    let paired = Vec::from_iter(pairs.filter(|[a, b]| a.cell.timed_rounds() == b.cell.timed_rounds()));
    assert!(paired.iter().any(|[a, _]| a.cell.timed_runs() > 3));
    for [a, b] in paired {
        let ratios =
            (a.cell.pilot_runs..a.cell.times.len()).map(|run| b.cell.times[run].0 / a.cell.times[run].0);
        assert!((fit.ratio(b, a).estimate / geometric_mean(ratios).unwrap() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn equals_share_a_rank_whichever_of_their_close_inputs_is_the_worst() {
    let outcomes = (0..8).map(|seed| {
        let machine = FakeMachine::new(seed, 0.06, steady);
        let rising = |cue: &Cue<'_>| 50.0 + 0.5 * cue.input.parse::<f64>().unwrap();
        let run =
            race(&machine, &[Fake::new(&machine, "a", rising), Fake::new(&machine, "b", rising)], 12, 15);
        assert_eq!(ranks(&run.boards[0], &["a", "b"]), [1, 1]);
        let fit = Fit::of(&run.boards[0]);
        fit.worst("a").unwrap().cell.input != fit.worst("b").unwrap().cell.input
    });
    assert!(outcomes.filter(|&were_different| were_different).count() > 2);
}

#[test]
fn a_delayed_first_run_is_timed_again_and_decides_no_rank() {
    for (inputs, delayed) in [(150, 77), (1, 0), (3, 2)] {
        let machine = FakeMachine::new(1, 0.0, steady);
        let fakes = [
            Fake::new(&machine, "steady", |_| 40.0),
            Fake::new(&machine, "unlucky", move |cue| if cue.run == delayed { 1000.0 } else { 40.0 }),
            Fake::new(&machine, "slow", |cue| if cue.input == "0" { 400.0 } else { 40.0 }),
        ];
        let run = race(&machine, &fakes, inputs, 10);
        assert_eq!(ranks(&run.boards[0], &["steady", "unlucky", "slow"]), [1, 1, 3], "{inputs} inputs");
    }
}

#[test]
fn rounds_go_to_close_contenders_on_their_worst_inputs() {
    let machine = FakeMachine::new(1, 0.03, steady);
    let on_one = |worst: f64| move |cue: &Cue<'_>| if cue.input == "1" { worst } else { worst / 4.0 };
    let fakes = [("a", 20.0), ("b", 20.1), ("far", 200.0)]
        .map(|(name, worst)| Fake::new(&machine, name, on_one(worst)));
    let run = race(&machine, &fakes, 3, 30);
    let fit = Fit::of(&run.boards[0]);
    let runs = |name, input| fit.get(name, input).unwrap().cell.times.len();
    assert!(runs("a", "1") > 200 && runs("far", "1") < 30 && runs("a", "0") == 1 && runs("far", "0") == 1);
}

#[test]
fn the_budget_bounds_a_race_and_a_clear_order_ends_it() {
    let timing = |millis: [f64; 2], inputs| {
        let machine = FakeMachine::new(1, 0.03, steady);
        let fakes =
            [Fake::new(&machine, "a", move |_| millis[0]), Fake::new(&machine, "b", move |_| millis[1])];
        let run = race(&machine, &fakes, inputs, 30);
        let checking: f64 = run.boards[0].cells.iter().map(|cell| cell.times[0].0 / 1e9 + 0.002).sum();
        (machine.elapsed().as_secs_f64() - checking, ranks(&run.boards[0], &["a", "b"]))
    };
    let (slow, clear) = (timing([900.0, 900.0], 27), timing([25.0, 60.0], 1));
    assert!((25.0..31.0).contains(&slow.0) && slow.1 == [1, 1], "{slow:?}");
    assert!(clear.0 < 3.0 && clear.1 == [1, 2], "{clear:?}");
}

#[test]
fn the_worst_case_ranks_and_ties_do_not_chain() {
    let machine = FakeMachine::new(1, 0.0, steady);
    let step = 75.0 * crate::stats::Ratio::drift(1.0);
    let mut fakes = Vec::from(
        [("a", 100.0), ("b", 100.0 + step), ("c", 100.0 + 2.0 * step)]
            .map(|(name, millis)| Fake::new(&machine, name, move |_| millis)),
    );
    fakes.push(Fake::new(&machine, "spiky", |cue| if cue.input == "0" { 1.0 } else { 150.0 }));
    assert_eq!(ranks(&race(&machine, &fakes, 2, 30).boards[0], &["a", "b", "c", "spiky"]), [1, 1, 3, 4]);
}

#[test]
fn hangs_and_faults_are_rows_and_the_rest_are_ranked() {
    let machine = FakeMachine::new(1, 0.01, steady);
    let fakes = [
        Fake::new(&machine, "a", |_| 10.0),
        Fake::new(&machine, "b", |_| 20.0),
        Fake::new(&machine, "hangs", |cue| if cue.input == "1" { 1e9 } else { 1.0 }),
        Fake::new(&machine, "hangs later", |cue| if cue.run > 4 { 1e9 } else { 1.0 }),
        Fake::new(&machine, "wrong", |_| 1.0)
            .printing(|cue| if cue.input == "1" { "wrong" } else { "right" }),
        Fake::new(&machine, "wrong once", |_| 1.0)
            .printing(|cue| if cue.run == 1 { "wrong" } else { "right" }),
        Fake::new(&machine, "wrong later", |_| 1.0)
            .printing(|cue| if cue.run > 4 { "wrong" } else { "right" }),
    ];
    let run = race(&machine, &fakes, 2, 30);
    let (time, wrong) = (Some(Verdict::TimeLimit), Some(Verdict::WrongAnswer));
    assert_eq!(verdicts(&run), [None, None, time, time, wrong, wrong, wrong]);
    let is_passing = run.failed().map(|(_, failure)| failure.detail.contains("not fail every time"));
    assert_eq!(is_passing.collect::<Vec<_>>(), [false, true, false, true, true]);
    assert_eq!((run.boards[0].cells.len(), ranks(&run.boards[0], &["a", "b"])), (4, vec![1, 2]));
    assert_eq!(fakes[2].runs(), 2);
}

#[test]
fn auto_has_no_vote_and_a_reference_outweighs_any_majority() {
    let machine = FakeMachine::new(1, 0.0, steady);
    let saying =
        |name: &str, output: &'static str| Fake::new(&machine, name, |_| 1.0).printing(move |_| output);
    let mut fakes = [saying("right", "right"), saying("wrong", "wrong"), saying("auto", "wrong")];
    let wrong = Some(Verdict::WrongAnswer);
    assert_eq!(verdicts(&race(&machine, &fakes, 1, 0)), [wrong, None, None]);

    let mut judge = Judge::new(&crate::engine::Cases);
    judge.references.push(Box::new(saying("reference", "right")));
    assert_eq!(verdicts(&race_before(judge, &machine, &fakes, 1, 0)), [None, wrong, wrong]);

    fakes[2].info.is_auto = true;
    assert_eq!(verdicts(&race(&machine, &fakes, 1, 0)), [wrong; 3]);
    let mut judge = Judge::new(&crate::engine::Cases);
    judge.witnesses =
        vec![Box::new(Fake::new(&machine, "hangs", |_| 1e9)), Box::new(saying("witness", "right"))];
    assert_eq!(verdicts(&race_before(judge, &machine, &fakes, 1, 0)), [None, wrong, wrong]);
}
