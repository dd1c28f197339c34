//! How much of its solver's time each core takes.

use constlab_measure::record::ContenderInfo;
use constlab_measure::record::units::{grouped, percent};
use constlab_measure::stats::{Findings, Fit};
use constlab_report::{Block, Entry, Table};

/// Nothing if no core was measured on an input of its solver.
pub fn section(cores: &Findings<'_>, all: &[Findings<'_>]) -> Vec<Block> {
    let mut table =
        Table::new().texts(["Core", "Solver", "Input"]).figures(["n", "Alone", "Whole solver", "Share"]);
    cores.run.sound().filter_map(|core| row(core, cores, all)).for_each(|row| table.push(row));
    if table.rows.is_empty() {
        return Vec::new();
    }
    vec![
        table.into_block(),
        Block::text(
            "Each is on the solver's slowest input at the largest size that both were timed at. They were timed \
             apart, and a core alone has the cache to itself but must read its calls, so a share is rough.",
        ),
    ]
}

fn row(core: &ContenderInfo, cores: &Findings<'_>, all: &[Findings<'_>]) -> Option<[Entry; 7]> {
    let whole = core.part_of.as_ref()?;
    let solvers = all.iter().find(|findings| findings.run.name == whole.problem)?;
    let timed = fits(solvers).flat_map(|fit| fit.of_contender(&whole.variant).map(|one| (fit.board.n, one)));
    let both = timed.filter_map(|(n, solver)| {
        let alone = fits(cores)
            .filter(|fit| fit.board.n == n)
            .find_map(|fit| fit.get(&core.name, &solver.cell.input));
        Some((n?, solver, alone?))
    });
    let (n, solver, alone) = both.max_by_key(|(n, solver, _)| (*n, solver.time.duration()))?;
    let share = alone.time.0 / solver.time.0;
    Some([
        (*core.name).into(),
        (*whole.variant).into(),
        (*solver.cell.input).into(),
        Entry::figure(grouped(n as u64), n as f64),
        alone.time.into(),
        solver.time.into(),
        Entry::figure(percent(share), share),
    ])
}

fn fits<'f, 'a>(findings: &'f Findings<'a>) -> impl Iterator<Item = &'f Fit<'a>> {
    findings.fits.iter().chain(&findings.sweep)
}

#[cfg(test)]
mod tests {
    use super::*;
    use constlab_measure::engine::fake::race;
    use constlab_measure::engine::fake::{Fake, FakeMachine};
    use constlab_measure::record::Whole;

    #[test]
    fn a_share_is_on_the_solvers_slowest_input_at_a_size_that_both_have() {
        let machine = FakeMachine::new(1, 0.0, |_| 1.0);
        let mut runs = [[3.0, 2.0], [4.0, 8.0]].map(|millis| {
            race(
                &machine,
                &[Fake::new(&machine, "a", move |cue| millis[usize::from(cue.input == "1")])],
                2,
                1,
            )
        });
        runs[0].contenders[0].part_of = Some(Whole { problem: "game".into(), variant: "a".into() });
        (runs[1].name, runs[1].boards[0].n) = ("game".into(), Some(5));
        for (n, share) in [(5, Some(0.25)), (6, None)] {
            runs[0].boards[0].n = Some(n);
            let all = runs.each_ref().map(Findings::of);
            assert_eq!(row(&runs[0].contenders[0], &all[0], &all).and_then(|row| row[6].value), share);
        }
    }
}
