//! Rankings and effects on made-up boards.

use super::effects::Effect;
use super::{Referee, leader, ranking};
use crate::record::{Board, Bout, Cell, Duel, ProblemRun, Purpose};
use crate::units::Nanos;

const INPUTS: [&str; 2] = ["x", "y"];

/// Each contender's times on `INPUTS`, as taken apart.
fn board(times: &[(&str, [f64; 2])]) -> Board {
    let cell = |name: &str, input: &str, time| Cell {
        contender: name.into(),
        input: input.into(),
        times: vec![Nanos(time)],
        ..Cell::default()
    };
    let cells = times
        .iter()
        .flat_map(|&(name, times)| [0, 1].map(|index| cell(name, INPUTS[index], times[index])))
        .collect();
    Board { cells, ..Board::default() }
}

/// The second side's times wobble by 2% either way.
fn duel(purpose: Purpose, (first, firsts): (&str, [f64; 2]), (second, seconds): (&str, [f64; 2])) -> Duel {
    let bout = |index: usize| Bout {
        input: INPUTS[index].into(),
        first: vec![Nanos(firsts[index]); 9],
        second: (-4..=4).map(|step| Nanos(seconds[index] * (1.0 + f64::from(step) / 200.0))).collect(),
    };
    Duel { purpose, first: first.into(), second: second.into(), bouts: vec![bout(0), bout(1)] }
}

fn ranks(board: &Board) -> Vec<(usize, &str)> {
    ranking(&mut Referee::new(board), &["a", "b", "c"])
        .iter()
        .map(|standing| (standing.rank, standing.name))
        .collect()
}

#[test]
fn the_worst_case_ranks_and_not_the_mean() {
    assert_eq!(ranks(&board(&[("a", [1.0, 300.0]), ("b", [100.0, 100.0])])), [(1, "b"), (2, "a")]);
}

#[test]
fn close_times_tie_until_pairs_decide() {
    let mut board = board(&[("a", [100.0, 50.0]), ("b", [50.0, 120.0]), ("c", [900.0, 900.0])]);
    assert_eq!(ranks(&board), [(1, "a"), (1, "b"), (3, "c")]);
    board.duels.push(duel(Purpose::Order, ("a", [110.0, 50.0]), ("b", [50.0, 100.0])));
    assert_eq!(ranks(&board), [(1, "b"), (2, "a"), (3, "c")]);
}

#[test]
fn ties_do_not_chain() {
    let [a, b, c] = [("a", [100.0; 2]), ("b", [102.5; 2]), ("c", [105.0; 2])];
    let mut board = board(&[a, b, c]);
    board.duels = [(a, b), (b, c), (a, c)].map(|(first, second)| duel(Purpose::Order, first, second)).into();
    assert_eq!(ranks(&board), [(1, "a"), (1, "b"), (3, "c")]);
}

#[test]
fn the_lead_changes_hands_only_on_evidence() {
    let [a, b] = [("a", [110.0; 2]), ("b", [100.0; 2])];
    let mut board = board(&[a, b]);
    assert_eq!(leader(&mut Referee::new(&board), &["a", "b"], Some("a")), Some("a"));
    board.duels.push(duel(Purpose::Order, a, b));
    assert_eq!(leader(&mut Referee::new(&board), &["a", "b"], Some("a")), Some("b"));
}

#[test]
fn an_effect_names_the_inputs_on_which_it_flips() {
    let [a, b, c, d] = [("a", [100.0; 2]), ("b", [20.0, 125.0]), ("c", [10.0; 2]), ("d", [5.0; 2])];
    let mut board = board(&[a, b, c, d]);
    board.duels = vec![duel(Purpose::Effect, b, a), duel(Purpose::Effect, c, d)];
    let run = ProblemRun { boards: vec![board], ..ProblemRun::default() };
    let effect = Effect::between(&run, "a", "b").unwrap();
    assert!((effect.time().unwrap().estimate - 0.5).abs() < 1e-9);
    assert_eq!(effect.flips().iter().map(|flip| flip.0).collect::<Vec<_>>(), ["y"]);
    assert!(effect.interaction(&Effect::between(&run, "c", "d").unwrap()).unwrap().is_tie());
    assert!(effect.interaction(&Effect::between(&run, "b", "a").unwrap()).unwrap().is_below_one());
}
