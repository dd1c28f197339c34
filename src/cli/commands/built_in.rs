//! A lab's problems, as outside programs see them.

use crate::engine::input_source::InputSource;
use crate::engine::{Contender, Test};
use crate::lab::commands::inputs::ProblemInputs;
use crate::lab::contender::{VariantContender, WorkerConfig};
use crate::lab::problem::{AnyProblem, Lab};
use crate::lab::{judges, profiles};
use crate::profile::Subject;
use crate::programs::built_in::{BuiltIn, Catalog};
use crate::record::JudgeLimits;
use anyhow::Result;
use std::io::Read;
use std::time::Duration;

/// For an oracle or a variant that gives a program's right answer.
const REFERENCE_LIMIT: Duration = Duration::from_secs(60);

impl Catalog for Lab {
    fn built_in(&self, name: &str) -> Result<&dyn BuiltIn> {
        Ok(self.problem(name)?)
    }
}

impl BuiltIn for AnyProblem {
    fn name(&self) -> &str {
        self.spec.name
    }

    fn title(&self) -> &str {
        self.spec.title
    }

    fn limits(&self) -> Option<JudgeLimits> {
        self.spec.judge_limits
    }

    fn inputs(&self) -> Box<dyn InputSource + '_> {
        Box::new(ProblemInputs::new(self))
    }

    fn read(&self, name: &str, text: &mut dyn Read) -> Result<Test> {
        self.test_of_text(name, text)
    }

    fn references(&self, judged: &[&str]) -> Result<Vec<Box<dyn Contender>>> {
        let workers = WorkerConfig::plain(REFERENCE_LIMIT)?;
        let mut first = vec![VariantContender::oracle(self, self.spec.oracle_max_n, &workers)];
        if judged.is_empty() {
            first.push(VariantContender::new(self, self.variant_or_default(None)?, &workers).into_witness());
        }
        let first = first.into_iter().map(|contender| Box::new(contender) as _);
        Ok(first.chain(judges::second_opinions(self, judged, &workers)).collect())
    }

    fn variant(&self, name: &str, call_limit: Duration) -> Result<Subject> {
        Ok(profiles::subject(self, self.variant(name)?, &WorkerConfig::plain(call_limit)?))
    }

    fn check_size(&self, variant: &str, n: Option<usize>) -> Result<()> {
        self.check_size(n.unwrap_or(self.spec.usual_n), Some(self.variant(variant)?))
    }

    fn work(&self, calls: u64) -> Result<()> {
        let cases = self.generators[0].cases(&[self.spec.quick_n], 1);
        self.variant_or_default(None)?.prepare(&cases).time(calls);
        Ok(())
    }
}
