//! What Callgrind counts of a ranking. It runs code some forty times slower, and three times that again
//! with its simulations, so it gets first what the report explains, and then whatever is cheapest.

use super::Ranking;
use super::inputs::generated;
use anyhow::Result;
use constlab_measure::engine::{Contender, Experiment, Tally, count_all};
use constlab_measure::os::callgrind::Events;
use constlab_measure::os::console::{Progress, stage, tell};
use constlab_measure::record::CollectVec;
use constlab_measure::stats::{Estimate, Fit};

use std::time::Duration;

/// How much of Callgrind's time a problem gets, beyond its questions and its two leaders.
#[derive(Clone, Copy)]
struct Allowance {
    total: Duration,
    /// A variant whose inputs take no longer than this together is counted on them all.
    every_input: Duration,
}

const USUAL: Allowance = Allowance { total: Duration::from_secs(8), every_input: Duration::from_millis(3) };
/// A comparison's verdict rests on its counts.
const FOR_A_COMPARISON: Allowance =
    Allowance { total: Duration::from_secs(600), every_input: Duration::from_millis(100) };

/// What simulating the sides of all questions may take at their main sizes.
const FOR_QUESTIONS: Duration = Duration::from_secs(80);

pub(super) fn count(rankings: &mut [Ranking<'_>]) -> Result<()> {
    let problems = rankings.len() as u32;
    let mut tallies = Vec::new();
    for ranking in rankings.iter_mut() {
        let for_questions = ranking.check_a_size_for_questions(FOR_QUESTIONS / problems)?;
        tallies.push(ranking.tallies(problems, for_questions));
    }
    let countings = rankings
        .iter()
        .zip(&tallies)
        .map(|(ranking, tallies)| ranking.engine.countings(&ranking.experiments, tallies))
        .collect_vec();
    let steps = countings.iter().map(Vec::len).sum();
    if steps == 0 {
        return Ok(());
    }
    let mut results = count_all(&countings, &stage("counting instructions", steps))?.into_iter();
    for (ranking, tallies) in rankings.iter_mut().zip(&tallies) {
        for (tally, counts) in tallies.iter().zip(&mut results) {
            ranking.engine.keep_counts(&mut ranking.experiments, tally, counts);
        }
    }
    Ok(())
}

fn total_time(cells: &[&Estimate<'_>]) -> Duration {
    cells.iter().map(|one| one.time.duration()).sum()
}

impl Ranking<'_> {
    fn is_compared(&self) -> bool {
        self.settings.has_baseline || !self.settings.sides.is_empty()
    }

    /// Whether some variant may get no count at the main size.
    pub(super) fn is_too_slow_to_count(&self) -> bool {
        let fit = Fit::of(&self.experiments[0].board);
        let worst = fit.ranking().iter().map(|row| row.worst).collect_vec();
        !self.is_a_glance() && total_time(&worst) * Events::WithMisses.slowdown() > 2 * USUAL.total
    }

    /// The time that simulating the questions' sides would take, on the input that is hardest for them.
    fn cost_of_questions<'b>(&self, fit: &Fit<'b>) -> Option<(&'b str, Duration)> {
        let questions = self.questions();
        let mut sides = self.contenders.iter().map(Contender::name).collect_vec();
        sides.retain(|name| questions.iter().flatten().any(|side| side == name));
        let input = fit.hardest_input(&sides)?;
        let cells = sides.iter().filter_map(|side| fit.get(side, input)).collect_vec();
        Some((input, total_time(&cells) * Events::WithMisses.slowdown()))
    }

    /// Half the main size, if that is too dear. Its data is still as far from the core, as at a small size it is not.
    /// Gives the place of the experiment that it adds, which has only the questions' sides.
    fn check_a_size_for_questions(&mut self, allowed: Duration) -> Result<Option<usize>> {
        let (request, main) = (self.request, &self.experiments[0].board);
        let Some((input, cost)) = self.cost_of_questions(&Fit::of(main)) else { return Ok(None) };
        let generator = request.generators.iter().find(|generator| generator.name == input);
        let n = main.n.map(|n| n / 2).filter(|&n| n > request.problem.spec.quick_n);
        let (Some(&generator), Some(n)) = (generator, n) else { return Ok(None) };
        if cost <= allowed || self.is_compared() || self.is_a_glance() {
            return Ok(None);
        }
        let questions = self.questions();
        let mut sides = self.engine.sound();
        sides.retain(|one| questions.iter().flatten().any(|side| side == one.name()));
        let mut experiment = Experiment::at(Some(n));
        let tests = generated(request, &[generator], n, self.settings.seed)?;
        self.engine.check(&mut experiment, tests, &sides, &Progress::hidden())?;
        self.experiments.insert(1, experiment);
        Ok(Some(1))
    }

    fn tallies(&self, problems: u32, for_questions: Option<usize>) -> Vec<Tally> {
        if self.is_a_glance() && !self.is_compared() {
            tell(self.titled("instructions are counted from --seconds 1 up"));
            return Vec::new();
        }
        let fits = self.experiments.iter().map(|experiment| Fit::of(&experiment.board)).collect_vec();
        let allowance = if self.is_compared() { FOR_A_COMPARISON } else { USUAL };
        let mut tallies = self.at_the_main_size(&fits[0], allowance.every_input, allowance.total / problems);
        if let Some(size) = for_questions {
            for one in fits[size].all() {
                let contender = one.cell.contender.clone();
                tallies.retain(|tally| tally.contender != contender);
                tallies.push(Tally { contender, cells: vec![(size, one.index)], events: Events::WithMisses });
            }
        }
        for (size, fit) in fits.iter().enumerate().skip(1 + for_questions.unwrap_or(0)) {
            let names = fit.ranking().iter().map(|row| row.name).collect_vec();
            let input = fit.hardest_input(&names);
            let is_counted = |one: &&Estimate<'_>| self.is_compared() || Some(&*one.cell.input) == input;
            for one in fit.all().iter().filter(is_counted) {
                let place = tallies
                    .iter()
                    .position(|tally| tally.contender == one.cell.contender)
                    .unwrap_or_else(|| {
                        let contender = one.cell.contender.clone();
                        tallies.push(Tally { contender, cells: Vec::new(), events: Events::Instructions });
                        tallies.len() - 1
                    });
                tallies[place].cells.push((size, one.index));
            }
        }
        tallies
    }

    fn at_the_main_size(&self, fit: &Fit<'_>, every_input: Duration, mut spare: Duration) -> Vec<Tally> {
        let ranking = fit.ranking();
        let questions = self.questions();
        let sides = questions.iter().flatten().map(String::as_str).collect_vec();
        let leaders = ranking.iter().take(2).map(|row| row.name).collect_vec();

        let mut tallies = Vec::new();
        for row in &ranking {
            // Those whom the report sets against each other are counted on one input.
            let group = [&sides, &leaders].into_iter().find(|group| group.contains(&row.name));
            let shared = group.and_then(|group| fit.get(row.name, fit.hardest_input(group)?));
            let mut cells = fit.of_contender(row.name).collect_vec();
            if total_time(&cells) > every_input {
                cells = vec![shared.unwrap_or(row.worst)];
            }
            let time = total_time(&cells);
            if group.is_none() {
                let cost = time * Events::Instructions.slowdown();
                // Without another size, a variant that is left out here would have no count at all.
                if cost > spare && self.experiments.len() > 1 {
                    continue;
                }
                spare = spare.saturating_sub(cost);
            }
            let events = if sides.contains(&row.name) { Events::WithMisses } else { Events::Instructions };
            let cells = cells.iter().map(|one| (0, one.index)).collect_vec();
            tallies.push((Tally { contender: row.name.to_owned(), cells, events }, time));
        }
        for (tally, time) in tallies.iter_mut().filter(|(tally, _)| tally.events == Events::Instructions) {
            if let Some(left) =
                spare.checked_sub(*time * (Events::WithMisses.slowdown() - Events::Instructions.slowdown()))
            {
                spare = left;
                tally.events = Events::WithMisses;
            }
        }
        tallies.into_iter().map(|(tally, _)| tally).collect_vec()
    }
}
