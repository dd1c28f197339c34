//! What each factor of a grid does to the worst case, and where one factor changes what another does.
//!
//! Two levels are only ever compared with all else equal. So a combination that was not measured
//! takes out the others of its *setting*: those that differ from it in that factor alone.

use super::fit::Term;
use super::{Estimate, Findings, Fit, Ratio};
use crate::record::{CollectVec, Level};

/// The combinations that were ranked at the main size.
pub struct Grid<'a> {
    fit: &'a Fit<'a>,
    /// Each with its worst case.
    pub members: Vec<(&'a [Level], &'a Estimate<'a>)>,
}

pub struct Factor<'a> {
    pub name: &'a str,
    /// Each level's time over the best level's: a geometric mean over the settings.
    pub levels: Vec<(&'a str, Ratio)>,
}

/// The ratio between two levels of one factor differs between two levels of another.
pub struct Interaction<'a> {
    pub factors: [&'a str; 2],
    /// Of each factor.
    pub levels: [[&'a str; 2]; 2],
    /// The first factor's second level over its first, at each level of the second factor.
    pub effects: [Ratio; 2],
    /// The second of those over the first.
    pub ratio: Ratio,
    /// Each of the first factor's two levels is the best of all at one level of the second.
    pub changes_the_best: bool,
}

impl Findings<'_> {
    pub fn grid(&self) -> Option<Grid<'_>> {
        let fit = self.fits.first()?;
        let members = self.run.sound().filter(|one| !one.levels.is_empty());
        Some(Grid {
            fit,
            members: members.filter_map(|one| Some((&*one.levels, fit.worst(&one.name)?))).collect_vec(),
        })
    }
}

/// A factor, and one of its levels.
type Choice<'a> = (&'a str, &'a str);

fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    items.into_iter().for_each(|item| {
        if !seen.contains(&item) {
            seen.push(item)
        }
    });
    seen
}

fn pairs<T: Copy>(items: &[T]) -> Vec<[T; 2]> {
    (0..items.len())
        .flat_map(|second| (0..second).map(move |first| [items[first], items[second]]))
        .collect_vec()
}

/// The geometric mean over the settings of one corner's time over another's, to a power.
fn mean<'e>(settings: &[Vec<&'e Estimate<'e>>], over: usize, under: usize, power: f64) -> Vec<Term<'e>> {
    settings
        .iter()
        .map(|corners| (corners[over], corners[under], power / settings.len() as f64))
        .collect_vec()
}

impl<'a> Grid<'a> {
    fn choices(&self) -> impl Iterator<Item = Choice<'a>> {
        self.members.iter().flat_map(|member| member.0).map(|level| (&*level.factor, &*level.name))
    }

    fn levels(&self, factor: &str) -> Vec<&'a str> {
        distinct(self.choices().filter(|choice| choice.0 == factor).map(|choice| choice.1))
    }

    /// For each setting of all the other factors in which every corner was measured, their worst cases.
    /// The corners choose among the same factors.
    fn settings(&self, corners: &[Vec<Choice<'_>>]) -> Vec<Vec<&'a Estimate<'a>>> {
        let setting = |levels: &'a [Level]| {
            levels
                .iter()
                .filter(|level| corners[0].iter().all(|choice| choice.0 != level.factor))
                .collect_vec()
        };
        let find = |wanted: &Vec<&Level>, corner: &[Choice<'_>]| {
            let is_at = |levels: &[Level]| {
                corner
                    .iter()
                    .all(|choice| levels.iter().any(|level| (&*level.factor, &*level.name) == *choice))
            };
            Some(self.members.iter().find(|member| is_at(member.0) && setting(member.0) == *wanted)?.1)
        };
        let all = distinct(self.members.iter().map(|member| setting(member.0)));
        all.iter().filter_map(|wanted| corners.iter().map(|corner| find(wanted, corner)).collect()).collect()
    }

    /// With the factors in `fixed` held at those levels. None if there is nothing to compare.
    fn factor(&self, name: &'a str, fixed: &[Choice<'_>]) -> Option<Factor<'a>> {
        let levels = self.levels(name);
        let settings =
            self.settings(&levels.iter().map(|&level| [&[(name, level)], fixed].concat()).collect_vec());
        let log_time = |level: usize| settings.iter().map(|corners| corners[level].time.0.ln()).sum::<f64>();
        let best = (0..levels.len()).min_by(|&one, &other| log_time(one).total_cmp(&log_time(other)))?;
        let effect = |level| match level == best {
            true => Ratio::ONE,
            false => self.fit.product_among(levels.len() - 1, &mean(&settings, level, best, 1.0)),
        };
        (levels.len() > 1 && !settings.is_empty()).then(|| Factor {
            name,
            levels: (0..levels.len()).map(|level| (levels[level], effect(level))).collect_vec(),
        })
    }

    pub fn factors(&self) -> Vec<Factor<'a>> {
        let names = distinct(self.choices().map(|choice| choice.0));
        names.into_iter().filter_map(|name| self.factor(name, &[])).collect_vec()
    }

    /// For each two factors that are shown to interact, the levels at which that matters most.
    pub fn interactions(&self) -> Vec<Interaction<'a>> {
        let names = distinct(self.choices().map(|choice| choice.0));
        let squares = |[one, other]: [&str; 2]| {
            let (ones, others) = (pairs(&self.levels(one)), pairs(&self.levels(other)));
            ones.iter().flat_map(|&one| others.iter().map(move |&other| [one, other])).collect_vec()
        };
        let tests = pairs(&names).into_iter().map(|factors| squares(factors).len()).sum();
        let widest = |[one, other]: [&'a str; 2]| {
            let both_ways = [[one, other], [other, one]].into_iter().flat_map(|factors| {
                squares(factors)
                    .into_iter()
                    .filter_map(move |levels| self.interaction(tests, factors, levels))
            });
            let weight = |found: &Interaction<'_>| {
                (found.changes_the_best, (found.ratio.estimate.ln().abs() * 1e6) as u64)
            };
            both_ways.min_by_key(|found| std::cmp::Reverse(weight(found)))
        };
        pairs(&names).into_iter().filter_map(widest).collect_vec()
    }

    fn interaction(
        &self,
        tests: usize,
        factors: [&'a str; 2],
        levels: [[&'a str; 2]; 2],
    ) -> Option<Interaction<'a>> {
        let corners = levels[1].map(|at| levels[0].map(|level| vec![(factors[0], level), (factors[1], at)]));
        let settings = Some(self.settings(corners.as_flattened())).filter(|settings| !settings.is_empty())?;
        let ratio = self
            .fit
            .product_among(tests, &[mean(&settings, 3, 2, 1.0), mean(&settings, 1, 0, -1.0)].concat());
        let effects = [0, 2].map(|first| self.fit.product_among(1, &mean(&settings, first + 1, first, 1.0)));
        let wins_at = |side: usize| {
            let winner = levels[0][effects[side].winner()?];
            let all = self.factor(factors[0], &[(factors[1], levels[1][side])])?;
            all.levels.contains(&(winner, Ratio::ONE)).then_some(winner)
        };
        let changes_the_best = wins_at(0).zip(wins_at(1)).is_some_and(|(one, other)| one != other);
        // Four times that have no interval can be far apart by chance.
        (ratio.interval.is_some() && ratio.winner().is_some()).then_some(Interaction {
            factors,
            levels,
            effects,
            ratio,
            changes_the_best,
        })
    }
}
