//! The fits of one problem's boards, made once for all who need them.

use super::{Estimate, Fit, HeadToHead};
use crate::record::{CollectVec, Contrast, ProblemRun, Question};

pub struct Findings<'a> {
    pub run: &'a ProblemRun,
    /// The main board, then smaller ones.
    pub fits: Vec<Fit<'a>>,
    pub sweep: Vec<Fit<'a>>,
}

impl<'a> Findings<'a> {
    pub fn of(run: &'a ProblemRun) -> Self {
        Self {
            run,
            fits: run.boards.iter().map(Fit::of).collect_vec(),
            sweep: run.sweep.iter().map(Fit::of).collect_vec(),
        }
    }

    /// On the largest board that has both.
    pub fn head_to_head(&self, first: &str, second: &str) -> Option<HeadToHead<'_>> {
        HeadToHead::on(&self.fits, first, second)
    }

    /// The counted cell that is most like this one: itself, or else its contender's slowest on the largest board
    /// that has one. With that board's size, if it is another.
    pub fn counted(&self, worst: &Estimate<'_>) -> Option<(Option<usize>, &Estimate<'a>)> {
        let is_own =
            |fit: &Fit<'_>| fit.all().get(worst.index).is_some_and(|one| std::ptr::eq(one.cell, worst.cell));
        self.fits.iter().skip_while(|fit| !is_own(fit)).find_map(|fit| {
            let counted = fit.of_contender(&worst.cell.contender).filter(|one| one.cell.counts.is_some());
            let slowest = counted.max_by(|one, other| one.time.0.total_cmp(&other.time.0))?;
            Some((fit.board.n.filter(|_| !is_own(fit)), slowest))
        })
    }

    /// The contrasts of which both sides were measured.
    pub fn answers<'q>(&self, question: &'q Question) -> Vec<(&'q Contrast, HeadToHead<'_>)> {
        let contrasts = question.contrasts.iter();
        contrasts
            .filter_map(|contrast| Some((contrast, self.head_to_head(&contrast.first, &contrast.second)?)))
            .collect_vec()
    }
}
