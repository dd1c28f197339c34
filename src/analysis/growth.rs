//! What the size sweep shows.

use super::Referee;
use crate::record::ProblemRun;
use crate::stats::Exponent;

/// `(n, nanoseconds a case)`.
pub fn sweep_points(run: &ProblemRun, name: &str) -> Vec<(f64, f64)> {
    let points = run.sweep.iter().filter_map(|board| {
        let cases = board.inputs.first()?.cases?;
        Some((board.n? as f64, board.cells_of(name).next()?.time().0 / cases as f64))
    });
    points.collect()
}

pub fn exponent(run: &ProblemRun, name: &str) -> Option<Exponent> {
    Exponent::fit(&sweep_points(run, name))
}

/// Who leads on a board. The incumbent keeps the lead until it is shown to be slower.
pub fn leader<'n>(
    referee: &mut Referee<'_>,
    names: &[&'n str],
    incumbent: Option<&'n str>,
) -> Option<&'n str> {
    let cells = names.iter().filter_map(|&name| Some((name, referee.worst(name)?)));
    let (fastest, cell) = cells.min_by(|one, other| one.1.time().0.total_cmp(&other.1.time().0))?;
    let holder = incumbent.filter(|&name| name != fastest).and_then(|name| referee.worst(name));
    if holder.is_some_and(|holder| !referee.rule(holder, cell).is_slower()) {
        incumbent
    } else {
        Some(fastest)
    }
}

/// Each leader, with the first size at which it leads.
pub fn lead_changes(run: &ProblemRun) -> Vec<(usize, &str)> {
    let rivals: Vec<_> =
        run.sound().filter(|contender| !contender.is_auto).map(|contender| &*contender.name).collect();
    let mut changes: Vec<(usize, &str)> = Vec::new();
    for board in &run.sweep {
        let incumbent = changes.last().map(|change| change.1);
        let new =
            leader(&mut Referee::new(board), &rivals, incumbent).filter(|&name| Some(name) != incumbent);
        changes.extend(board.n.zip(new));
    }
    changes
}
