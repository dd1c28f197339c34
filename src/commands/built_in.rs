//! A lab's problems, as outside programs see them.

use crate::problems::inputs::ProblemInputs;
use anyhow::Result;
use constlab_lab::contender::{VariantContender, WorkerConfig};
use constlab_lab::problem::{AnyProblem, Lab};
use constlab_lab::{judges, profiles};
use constlab_measure::engine::input_source::InputSource;
use constlab_measure::engine::{Contender, Test};
use constlab_measure::record::JudgeLimits;
use constlab_profile::Subject;
use constlab_programs::built_in::{BuiltIn, Catalog};
use std::io::Read;
use std::time::Duration;

/// For an oracle or a variant that gives a program's right answer.
const REFERENCE_LIMIT: Duration = Duration::from_secs(60);

pub struct Problems<'a> {
    lab: &'a Lab,
    each: Vec<OneProblem<'a>>,
}

struct OneProblem<'a>(&'a AnyProblem);

impl<'a> Problems<'a> {
    pub fn of(lab: &'a Lab) -> Self {
        Self { lab, each: lab.problems.iter().map(OneProblem).collect() }
    }
}

impl Catalog for Problems<'_> {
    fn built_in(&self, name: &str) -> Result<&dyn BuiltIn> {
        let name = self.lab.problem(name)?.spec.name;
        Ok(self.each.iter().find(|one| one.name() == name).expect("each of the lab's problems is here"))
    }
}

impl BuiltIn for OneProblem<'_> {
    fn name(&self) -> &str {
        self.0.spec.name
    }

    fn title(&self) -> &str {
        self.0.spec.title
    }

    fn limits(&self) -> Option<JudgeLimits> {
        self.0.spec.judge_limits
    }

    fn inputs(&self) -> Box<dyn InputSource + '_> {
        Box::new(ProblemInputs::new(self.0))
    }

    fn read(&self, name: &str, text: &mut dyn Read) -> Result<Test> {
        self.0.test_of_text(name, text)
    }

    fn references(&self, judged: &[&str]) -> Result<Vec<Box<dyn Contender>>> {
        let workers = WorkerConfig::plain(REFERENCE_LIMIT)?;
        let mut first = vec![VariantContender::oracle(self.0, self.0.spec.oracle_max_n, &workers)];
        if judged.is_empty() {
            first.push(
                VariantContender::new(self.0, self.0.variant_or_default(None)?, &workers).into_witness(),
            );
        }
        let first = first.into_iter().map(|contender| Box::new(contender) as _);
        Ok(first.chain(judges::second_opinions(self.0, judged, &workers)).collect())
    }

    fn variant(&self, name: &str, call_limit: Duration) -> Result<Subject> {
        Ok(profiles::subject(self.0, self.0.variant(name)?, &WorkerConfig::plain(call_limit)?))
    }

    fn check_size(&self, variant: &str, n: Option<usize>) -> Result<()> {
        self.0.check_size(n.unwrap_or(self.0.spec.usual_n), Some(self.0.variant(variant)?))
    }

    fn work(&self, calls: u64) -> Result<()> {
        let cases = self.0.generators[0].cases(&[self.0.spec.quick_n], 1);
        self.0.variant_or_default(None)?.prepare(&cases).time(calls);
        Ok(())
    }
}
