//! What timing is to find out, and which contenders must run together for that.

use crate::engine::round::SHORT_CALL;
use crate::record::units::Nanos;
use crate::record::{Board, CollectVec, ContenderInfo, sort_by};
use crate::stats::{Fit, Standing};

/// Those who take no longer than this many times the best are the leaders.
const LEADING: f64 = 4.0;
/// A shorter call is timed with the leaders, since it costs little and can share a process with them, even
/// while the machine is at half its speed.
const CHEAP_CALL: Nanos = Nanos(SHORT_CALL.0 / 2.0);

#[derive(Clone)]
pub enum Goal {
    /// Every contender's worst case, and their order.
    Ranking {
        /// Pairs whose ratio is an answer. They are compared on every input, too.
        questions: Vec<[String; 2]>,
        /// Those from outside crates. The best of them is compared as closely with the best of the rest.
        crates: Vec<String>,
    },
    /// Just these pairs of cells, by their places on the board.
    Cells(Vec<[usize; 2]>),
    /// The same, where the pairs of each list are to run in the same rounds.
    Heats(Vec<Vec<[usize; 2]>>),
}

impl Default for Goal {
    fn default() -> Self {
        Self::Ranking { questions: Vec::new(), crates: Vec::new() }
    }
}

/// How narrow an interval is worth making, if the budget allows: a share of the gap that it is to show,
/// within two bounds. All three are half-widths in logarithms, without the drift.
#[derive(Clone, Copy)]
pub struct Precision {
    pub share_of_gap: f64,
    pub finest: f64,
    pub widest: f64,
}

impl Default for Precision {
    fn default() -> Self {
        Self { share_of_gap: 0.25, finest: 0.005, widest: 0.03 }
    }
}

impl Precision {
    pub(super) fn for_gap(self, log_ratio: f64) -> f64 {
        (log_ratio.abs() * self.share_of_gap).min(self.widest).max(self.finest)
    }
}

/// Those who run in the same rounds, so that their ratios are paired.
pub(super) struct Heat {
    /// Each is a contender's cells, of which the slowest counts.
    pub rows: Vec<Vec<usize>>,
    /// Rows to compare. With none, each is compared with the next slower one.
    pub pairs: Vec<[usize; 2]>,
    pub inputs: Inputs,
    pub stake: Stake,
}

impl Heat {
    /// With only the rows that stay, and their pairs. None if none does.
    pub fn with_rows(mut self, stays: impl Fn(&[usize]) -> bool) -> Option<Self> {
        self.pairs.retain(|pair| pair.iter().all(|&row| stays(&self.rows[row])));
        for row in self.pairs.iter_mut().flatten() {
            *row = self.rows[..*row].iter().filter(|earlier| stays(earlier)).count();
        }
        self.rows.retain(|row| stays(row));
        (!self.rows.is_empty()).then_some(self)
    }
}

/// What rests on a heat.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stake {
    /// A ratio that the report answers a question with.
    Answer,
    /// The order of those who may win.
    Order,
    /// The places of those who are far behind.
    Place,
}

/// Which of a row's cells run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    /// As `Contested`, and all the others in a survey.
    EveryOne,
    /// The slowest, and the one that is likeliest to be slower still.
    Contested,
    /// Whichever reads slowest at the time.
    Slowest,
}

impl Goal {
    /// The first cell against each of the next `others`.
    pub fn first_cell_against(others: usize) -> Self {
        Self::Cells((1..=others).map(|other| [0, other]).collect_vec())
    }

    /// Each contender of another build against its counterpart, on every input. None if there is no such.
    pub fn of_counterparts(board: &Board, contenders: &[ContenderInfo]) -> Option<Self> {
        let fit = Fit::of(board);
        let mut pairs = None;
        for other in contenders {
            if let Some(counterpart) = &other.counterpart {
                let cells = fit.of_contender(&counterpart.variant).zip(fit.of_contender(&other.name));
                pairs.get_or_insert_with(Vec::new).extend(cells.map(|(own, other)| [own.index, other.index]));
            }
        }
        pairs.map(Self::Cells)
    }

    pub(super) fn heats(&self, fit: &Fit<'_>) -> Vec<Heat> {
        match self {
            Self::Cells(pairs) => {
                let pairs = pairs.iter().filter(|pair| pair.iter().all(|&cell| cell < fit.all().len()));
                linked(pairs.map(|pair| pair.map(|cell| vec![cell])), Inputs::Slowest, Stake::Order)
            }
            Self::Heats(heats) => {
                let rows = |pairs: &Vec<[usize; 2]>| {
                    pairs.iter().map(|pair| pair.map(|cell| vec![cell])).collect_vec()
                };
                let heats = heats.iter().filter(|pairs| !pairs.is_empty());
                heats.map(|pairs| heat_of(&rows(pairs), Inputs::Slowest, Stake::Order)).collect_vec()
            }
            Self::Ranking { questions, crates } => for_ranking(fit, questions, crates),
        }
    }
}

fn for_ranking(fit: &Fit<'_>, questions: &[[String; 2]], crates: &[String]) -> Vec<Heat> {
    let row = |name: &str| fit.of_contender(name).map(|one| one.index).collect_vec();
    let ranking = fit.ranking();
    let asked = questions.iter().map(|pair| pair.each_ref().map(String::as_str));
    let timed = asked.filter(|pair| pair.iter().all(|name| fit.board.has(name)));
    let answers = timed.chain(against_crates(fit, &ranking, crates));
    let mut heats = linked(answers.map(|pair| pair.map(row)), Inputs::Contested, Stake::Answer);
    for heat in &mut heats {
        if questions.iter().any(|pair| pair.iter().all(|name| heat.rows.contains(&row(name)))) {
            heat.inputs = Inputs::EveryOne;
        }
    }

    let best = ranking.first().map_or(0.0, |first| first.worst.time.0);
    let mut leaders =
        Heat { rows: Vec::new(), pairs: Vec::new(), inputs: Inputs::Contested, stake: Stake::Order };
    let mut field =
        Heat { rows: Vec::new(), pairs: Vec::new(), inputs: Inputs::Slowest, stake: Stake::Place };
    for standing in &ranking {
        let cells = row(standing.name);
        if heats.iter().all(|heat| !heat.rows.contains(&cells)) {
            let is_leading = standing.worst.time.0 <= (LEADING * best).max(CHEAP_CALL.0);
            if is_leading { &mut leaders } else { &mut field }.rows.push(cells);
        }
    }
    for mut heat in [leaders, field].into_iter().filter(|heat| !heat.rows.is_empty()) {
        // Every row is shown over the best, and so runs beside it.
        let best = row(ranking[0].name);
        if !heat.rows.contains(&best) {
            heat.rows.push(best);
        }
        heats.push(heat);
    }
    heats
}

/// The best own contender against each crate that may be the best, and the other way round.
fn against_crates<'f>(fit: &Fit<'_>, ranking: &[Standing<'f>], crates: &[String]) -> Vec<[&'f str; 2]> {
    let may_be_best = |of_a_crate: bool| {
        let is_of_a_crate = |row: &Standing<'_>| crates.iter().any(|name| name == row.name);
        let rows = ranking.iter().filter(|row| is_of_a_crate(row) == of_a_crate).collect_vec();
        let close = rows.iter().filter(|row| !fit.ratio_of_worst(row.worst, rows[0].worst).is_above_one());
        close.map(|row| row.name).collect_vec()
    };
    let (own, crates) = (may_be_best(false), may_be_best(true));
    let (Some(&best_own), Some(&best_crate)) = (own.first(), crates.first()) else { return Vec::new() };
    let pairs = crates.iter().map(|&name| [best_own, name]);
    pairs.chain(own[1..].iter().map(|&name| [name, best_crate])).collect_vec()
}

/// A heat for each set of rows that the pairs link.
fn linked(pairs: impl Iterator<Item = [Vec<usize>; 2]>, inputs: Inputs, stake: Stake) -> Vec<Heat> {
    let mut sets: Vec<Vec<[Vec<usize>; 2]>> = Vec::new();
    for pair in pairs {
        let touching = sets.extract_if(.., |set| set.iter().flatten().any(|row| pair.contains(row)));
        let mut set = touching.flatten().collect_vec();
        set.push(pair);
        sets.push(set);
    }
    sets.iter().map(|set| heat_of(set, inputs, stake)).collect_vec()
}

fn heat_of(set: &[[Vec<usize>; 2]], inputs: Inputs, stake: Stake) -> Heat {
    let mut rows = set.iter().flatten().cloned().collect_vec();
    sort_by(&mut rows, |row| row[0] as f64);
    rows.dedup();
    let pairs = set.iter().map(|pair| pair.each_ref().map(|row| rows.partition_point(|other| other < row)));
    Heat { pairs: pairs.collect_vec(), rows, inputs, stake }
}
