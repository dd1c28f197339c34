//! The fits of one problem's boards, made once for all who need them.

use super::{Fit, HeadToHead};
use crate::record::{Contrast, ProblemRun, Question};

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
            fits: run.boards.iter().map(Fit::of).collect(),
            sweep: run.sweep.iter().map(Fit::of).collect(),
        }
    }

    /// On the largest board that has both.
    pub fn head_to_head(&self, first: &str, second: &str) -> Option<HeadToHead<'_>> {
        HeadToHead::on(&self.fits, first, second)
    }

    /// The contrasts of which both sides were measured.
    pub fn answers<'q>(&self, question: &'q Question) -> Vec<(&'q Contrast, HeadToHead<'_>)> {
        let contrasts = question.contrasts.iter();
        contrasts
            .filter_map(|contrast| Some((contrast, self.head_to_head(&contrast.first, &contrast.second)?)))
            .collect()
    }
}
