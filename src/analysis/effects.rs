//! What one change bought: a contender against another, on the same inputs.

use super::Referee;
use crate::record::{Board, Cell, Counts, Duel, ProblemRun, Purpose, Question};
use crate::stats::{Ratio, geometric_mean};

/// Every ratio is `second` over `first`, as a geometric mean over the board's inputs.
pub struct Effect<'a> {
    pub board: &'a Board,
    pub first: &'a str,
    pub second: &'a str,
    duel: Option<Duel>,
}

impl<'a> Effect<'a> {
    fn on(board: &'a Board, first: &'a str, second: &'a str) -> Option<Self> {
        let duel = Referee::new(board).duel(Purpose::Effect, first, second);
        (board.has(first) && board.has(second)).then_some(Self { board, first, second, duel })
    }

    /// On the largest board where all the pairs were timed in alternation, or else at all.
    fn of_all(run: &'a ProblemRun, pairs: &[(&'a str, &'a str)]) -> Option<Vec<Self>> {
        let on = |board| {
            pairs.iter().map(|&(first, second)| Self::on(board, first, second)).collect::<Option<Vec<_>>>()
        };
        let paired = run
            .boards
            .iter()
            .filter_map(on)
            .find(|effects| effects.iter().all(|effect| effect.time().is_some()));
        paired.or_else(|| run.boards.iter().find_map(on))
    }

    pub fn between(run: &'a ProblemRun, first: &'a str, second: &'a str) -> Option<Self> {
        Self::of_all(run, &[(first, second)])?.pop()
    }

    /// One for each contrast.
    pub fn of_question(run: &'a ProblemRun, question: &'a Question) -> Option<Vec<Self>> {
        let pairs: Vec<_> =
            question.contrasts.iter().map(|contrast| (&*contrast.first, &*contrast.second)).collect();
        Self::of_all(run, &pairs)
    }

    fn round_ratios(&self) -> impl Iterator<Item = f64> {
        let bouts = self.duel.as_ref().map_or(&[][..], |duel| &duel.bouts);
        let rounds = 0..bouts.first().map_or(0, |bout| bout.first.len());
        rounds.filter_map(move |round| {
            geometric_mean(bouts.iter().map(|bout| bout.second[round].0 / bout.first[round].0))
        })
    }

    pub fn time(&self) -> Option<Ratio> {
        Ratio::of(self.round_ratios())
    }

    /// From times taken apart, for a pair that was too slow to alternate.
    pub fn unpaired_time(&self) -> Option<f64> {
        self.ratio(|cell| Some(cell.time().0))
    }

    /// How this effect compares with the same change made in another setting.
    pub fn interaction(&self, other: &Self) -> Option<Ratio> {
        Ratio::of(self.round_ratios().zip(other.round_ratios()).map(|(here, there)| here / there))
    }

    /// The inputs on which the paired times go against the overall result. When that is a tie,
    /// these are all the inputs on which either side is shown to win.
    pub fn flips(&self) -> Vec<(&str, Ratio)> {
        let Some(overall) = self.time() else { return Vec::new() };
        let bouts = self.duel.iter().flat_map(|duel| &duel.bouts);
        let ratios =
            bouts.filter_map(|bout| Some((&*bout.input, Ratio::of_pairs(&bout.second, &bout.first)?)));
        let flips = |ratio: Ratio| {
            ratio.is_above_one() && !overall.is_above_one() || ratio.is_below_one() && !overall.is_below_one()
        };
        ratios.filter(|&(_, ratio)| flips(ratio)).collect()
    }

    pub fn counted(&self, figure: fn(&Counts) -> u64) -> Option<f64> {
        self.ratio(|cell| Some(figure(cell.counts.as_ref()?).max(1) as f64))
    }

    pub fn memory(&self) -> Option<f64> {
        self.ratio(|cell| Some(cell.peak?.0.max(1) as f64))
    }

    pub fn mixes_paths(&self) -> bool {
        [self.first, self.second]
            .iter()
            .flat_map(|name| self.board.cells_of(name))
            .any(is_counted_on_another_path)
    }

    fn ratio(&self, figure: impl Fn(&Cell) -> Option<f64>) -> Option<f64> {
        let on_input =
            |cell: &Cell| Some(figure(self.board.cell(self.second, &cell.input)?)? / figure(cell)?);
        geometric_mean(self.board.cells_of(self.first).map(on_input).collect::<Option<Vec<_>>>()?)
    }
}

pub fn is_counted_on_another_path(cell: &Cell) -> bool {
    cell.counts.as_ref().is_some_and(|counts| counts.vector_path != cell.vector_path)
}
