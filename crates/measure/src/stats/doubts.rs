//! Signs that a variant's time is not that of the work which its author means.

use super::Findings;
use crate::record::units::Nanos;
use crate::record::{Cell, CollectVec};

/// A first call stands out if it costs this many later ones, and more than cold code alone explains.
const FAR_MORE: f64 = 3.0;
const COLD_INSTRUCTIONS: u64 = 20_000;
const COLD_TIME: Nanos = Nanos(200e3);
/// Work has not grown if sizes this far apart take less than twice the time.
const WIDE_RANGE: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// State outlives its calls, and spares the later ones work.
    KeepsState(FirstCall),
    /// No answer was compared, and its work does not grow with n.
    MayBeOptimisedAway,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FirstCall {
    pub time: Nanos,
    /// Its cost over a later call's: in instructions where they were counted, and otherwise in time.
    pub ratio: f64,
}

impl FirstCall {
    /// None unless it stands out.
    fn of(cell: &Cell, later: Nanos) -> Option<Self> {
        let time = cell.first_call?;
        let counted = cell.counts.as_ref().and_then(|counts| Some((counts.first_call?, counts.instructions)));
        let (ratio, is_beyond_cold_code) = match counted {
            Some((first, later)) => (first as f64 / later as f64, first > later + COLD_INSTRUCTIONS),
            None => (time.0 / later.0, time.0 > later.0 + COLD_TIME.0),
        };
        (ratio > FAR_MORE && is_beyond_cold_code).then_some(Self { time, ratio })
    }
}

impl Findings<'_> {
    pub fn doubt(&self, name: &str) -> Option<Doubt> {
        let fit = self.fits.first()?;
        let cells = Some(fit.of_contender(name).collect_vec()).filter(|cells| !cells.is_empty())?;
        // Counts are the better evidence, so times decide only where nothing was counted.
        let is_counted = cells.iter().any(|one| one.cell.counts.is_some());
        let evidence = cells.iter().filter(|one| one.cell.counts.is_some() == is_counted);
        let first_calls = evidence.filter_map(|one| FirstCall::of(one.cell, one.time));
        // A bench whose answers are all `()` has compared nothing either.
        let is_unit = |cell: &Cell| cell.first_call.is_some() && cell.answer_excerpt.is_none();
        let is_unchecked = self.run.is_unchecked || cells.iter().all(|one| is_unit(one.cell));
        match first_calls.max_by(|one, other| one.ratio.total_cmp(&other.ratio)) {
            Some(first_call) => Some(Doubt::KeepsState(first_call)),
            None => (is_unchecked && self.does_not_grow(name)).then_some(Doubt::MayBeOptimisedAway),
        }
    }

    fn does_not_grow(&self, name: &str) -> bool {
        let swept =
            self.stops().filter_map(|stop| Some((stop.n, stop.fit.get(name, &stop.input.name)?.time)));
        if let [(least_n, least), .., (most_n, most)] = Vec::from_iter(swept)[..]
            && most_n >= WIDE_RANGE * least_n
            && most.0 < 2.0 * least.0
        {
            return true;
        }
        let fit = &self.fits[0];
        let most = fit
            .of_contender(name)
            .filter_map(|one| one.cell.counts.as_ref())
            .map(|one| one.instructions)
            .max();
        most.zip(fit.board.n).is_some_and(|(instructions, n)| instructions as usize * WIDE_RANGE < n)
    }
}

#[test]
fn no_work_is_doubted_where_the_answer_is_unit() {
    use crate::record::{Board, Counts, ProblemRun, Sample};

    let doubt = |answer: Option<&str>| {
        let counts = Some(Counts { instructions: 26, ..Counts::default() });
        let mut cell = Cell { contender: "idle".into(), counts, ..Cell::default() };
        let answer_excerpt = answer.map(str::to_owned);
        cell.add(
            0,
            0,
            Sample { time: Nanos(1.0), first_call: Some(Nanos(50.0)), answer_excerpt, ..Sample::default() },
        );
        let boards = vec![Board { n: Some(100_000), cells: vec![cell], ..Board::default() }];
        Findings::of(&ProblemRun { boards, ..ProblemRun::default() }).doubt("idle")
    };
    assert_eq!([doubt(None), doubt(Some("7"))], [Some(Doubt::MayBeOptimisedAway), None]);
}
