//! How the default variant holds up from tiny cases to very large ones.

use super::effort::HANG_LIMIT;
use super::sweep;
use crate::problem::{AnyGenerator, AnyProblem, AnyVariant};
use crate::process::{self, Limits};
use crate::stats::median;
use crate::units::{Bytes, Nanos};
use crate::verify;
use crate::worker::{self, Pairs, Probe, Side, Source};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::time::Duration;

const DUEL: Duration = Duration::from_millis(400);
/// Only the nearest rivals, and only those within this factor, are duelled.
const RIVALS: usize = 2;
const NEAR: f64 = 1.6;
/// A variant that is this slow, and well behind, is not tried at larger sizes.
const HOPELESS: Duration = Duration::from_millis(10);

pub struct Scale<'a> {
    problem: &'a AnyProblem,
    champion: &'a AnyVariant,
    generator: &'a AnyGenerator,
    rivals: Vec<&'a AnyVariant>,
}

pub struct Growth {
    pub time: Nanos,
    /// Over the time at a tenth of the size.
    pub ratio: f64,
    /// Of a whole `solve` process.
    pub resident: Bytes,
}

pub fn sizes(problem: &AnyProblem) -> Vec<usize> {
    sweep::sizes().filter(|n| problem.spec.accepted_n.contains(n) && *n != 300_000).collect()
}

impl<'a> Scale<'a> {
    pub fn new(problem: &'a AnyProblem, generator: &'a AnyGenerator) -> Result<Self> {
        let champion = problem.variant_or_default(None)?;
        let rivals = problem.variants.iter().filter(|variant| variant.name() != champion.name()).collect();
        Ok(Self { problem, champion, generator, rivals })
    }

    fn source(&self, n: usize) -> Source {
        let sizes = if self.generator.many_small {
            self.generator.sizes(&self.problem.spec, n)
        } else {
            sweep::batch(n)
        };
        Source::Generated { generator: self.generator.name.to_owned(), sizes, seed: 1 }
    }

    /// The champion's time over that of the best other variant, and that variant's name. Call it
    /// with rising sizes. Answers that differ are an error of type `Failure`.
    pub fn against_best(&mut self, n: usize) -> Result<Option<(f64, &'static str)>> {
        let source = self.source(n);
        let largest = self.problem.largest_size(&source.cases(self.problem)?);
        let probe = |variant: &AnyVariant| {
            anyhow::Ok(worker::ask(
                self.problem,
                &Probe { variant: variant.name().to_owned(), source: source.clone() },
                HANG_LIMIT,
            )??)
        };
        let own = probe(self.champion)?;
        let mut times = Vec::new();
        for &rival in self.rivals.iter().filter(|rival| largest <= rival.about.max_n) {
            let probed = probe(rival)?;
            verify::difference(&own.answers, &probed.answers, rival.name()).map_or(Ok(()), Err)?;
            times.push((probed.time, rival));
        }
        times.sort_by(|one, other| one.0.0.total_cmp(&other.0.0));
        let Some(&(best, _)) = times.first() else { return Ok(None) };
        let hopeful = |time: Nanos| time.duration() < HOPELESS || time.0 < 2.5 * best.0;
        self.rivals = times.iter().filter(|(time, _)| hopeful(*time)).map(|&(_, rival)| rival).collect();

        let mut worst: Option<(f64, &str)> = None;
        for &(time, rival) in times.iter().take(RIVALS).filter(|(time, _)| time.0 < NEAR * best.0) {
            let (ratio, _) =
                self.duel([(self.champion, &source), (rival, &source)], time, DUEL.max(time.duration()))?;
            worst = worst.filter(|worst| worst.0 > ratio).or(Some((ratio, rival.name())));
        }
        Ok(worst)
    }

    pub fn growth(&self, n: usize) -> Result<Growth> {
        let (large, small) = (self.source(n), self.source(n / 10));
        let scratch = process::scratch_folder()?;
        let input = scratch.path().join("input");
        std::fs::write(&input, self.problem.file_text(&large.cases(self.problem)?))?;
        let words = [process::own_executable()?, OsString::from("solve"), self.problem.spec.name.into()];
        let solved = process::run(&words, &[], Some(&input), Limits::wall_only(HANG_LIMIT))?;
        solved.failure().map_or(Ok(()), Err)?;
        let wall = solved.usage.wall;
        let (ratio, time) = self.duel(
            [(self.champion, &large), (self.champion, &small)],
            wall,
            DUEL.max(wall.duration() * 2 / 3),
        )?;
        Ok(Growth { time, ratio, resident: solved.usage.peak })
    }

    /// The median ratio of the first side to the second, and the first side's median time.
    fn duel(
        &self,
        sides: [(&AnyVariant, &Source); 2],
        slowest_call: Nanos,
        budget: Duration,
    ) -> Result<(f64, Nanos)> {
        let sides = sides.map(|(variant, source)| Side {
            variant: variant.name().to_owned(),
            sources: vec![source.clone()],
            calls: 1,
        });
        let series = worker::ask(self.problem, &Pairs { sides, budget, seed: 1, slowest_call }, HANG_LIMIT)??;
        let [first, second] = &series[0];
        median(first.iter().zip(second).map(|(first, second)| first.0 / second.0))
            .zip(Nanos::median(first))
            .context("the duel had no rounds")
    }
}
