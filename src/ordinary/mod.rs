//! The registry as ordinary benchmarks, which criterion or iai-callgrind runs in its own way.

mod command_line;
#[cfg(feature = "criterion")]
pub mod criterion;
#[cfg(feature = "criterion")]
pub mod criterion_main;
#[cfg(all(feature = "iai", unix))]
pub mod iai;
#[cfg(all(feature = "iai", unix))]
pub mod iai_main;
#[cfg(all(feature = "iai", unix))]
pub mod iai_runner;
mod ranking;

pub use ranking::{Figure, Ranked, rank};

use anyhow::{Context, Result};
use constlab_lab::problem::{AnyGenerator, AnyProblem, AnyVariant, Lab};
use constlab_measure::engine::Recipe;
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// The lab's default, so that all three benches measure the same inputs.
const SEED: u64 = 1;

/// One variant on one generator.
#[derive(Clone, Copy)]
pub struct Benchmark<'a> {
    problem: &'a AnyProblem,
    generator: &'a AnyGenerator,
    variant: &'a AnyVariant,
    /// A size that the user chose. It is part of the name, so that baselines never mix sizes.
    chosen_n: Option<usize>,
}

impl<'a> Benchmark<'a> {
    /// By problem, then by generator. What cannot take the size is left out.
    pub fn all(lab: &'a Lab, chosen_n: Option<usize>) -> Result<Vec<Self>> {
        if let Some(n) = chosen_n {
            lab.problems.iter().map(|problem| problem.check_size(n, None)).reduce(Result::or).transpose()?;
        }
        let mut all = Vec::new();
        for problem in &lab.problems {
            problem.check_registry()?;
            for generator in &problem.generators {
                all.extend(problem.variants.iter().map(|variant| Self {
                    problem,
                    generator,
                    variant,
                    chosen_n,
                }));
            }
        }
        all.retain(|one| one.problem.check_size(one.n(), Some(one.variant)).is_ok());
        Ok(all)
    }

    fn n(&self) -> usize {
        self.chosen_n.unwrap_or(self.problem.spec.quick_n)
    }

    fn recipe(&self) -> Recipe {
        self.generator.recipe(self.generator.sizes(&self.problem.spec, self.n()), SEED)
    }

    fn group(&self) -> String {
        format!("{}/{}", self.problem.spec.name, self.generator.name)
    }

    fn id(&self) -> String {
        let size = self.chosen_n.map(|n| format!("/{n}")).unwrap_or_default();
        format!("{}/{}{size}", self.group(), self.variant.name())
    }
}

/// The files of this name that a tool has written under `home` since `start`. Older ones are
/// another run's.
fn written_since(start: SystemTime, home: &Path, name: &str) -> Vec<PathBuf> {
    let is_new = |file: &DirEntry| {
        file.metadata().is_ok_and(|metadata| metadata.modified().is_ok_and(|time| time >= start))
    };
    let files = WalkDir::new(home).into_iter().flatten();
    files.filter(|file| file.file_name() == name && is_new(file)).map(DirEntry::into_path).collect()
}

fn read_json(path: &Path) -> Result<Value> {
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
