//! Sets `stress` and `hunt` on a program or a variant.

use super::built_in::Catalog;
use super::contender::ProgramContender;
use super::setup::{Setup, SetupRequest};
use super::toolchain::Layouts;
use crate::search::Subject;
use crate::search::hunt::{self, Hunted};
use crate::search::stress::{self, Stressed};
use anyhow::{Result, ensure};
use constlab_measure::engine::input_source::Selection;
use constlab_measure::engine::{Checker, Contender};

/// A hunt that is told where to start takes this many inputs from each `--gen`.
const SEEDS: u64 = 3;

/// What a hunt is after, as the user named it: one, or one and then the one that it is compared with.
pub enum Named {
    Variants(Vec<String>),
    Programs(Vec<String>),
}

/// It starts from `generators` and the setup's inputs, if there are any.
pub fn hunt(
    catalog: &dyn Catalog,
    (setup, generators): (&SetupRequest, Vec<String>),
    named: &Named,
    request: &hunt::Request,
) -> Result<Hunted> {
    let (is_steered, hunt::Plan { n, seed, .. }) =
        (!setup.inputs.is_empty() || !generators.is_empty(), request.plan);
    let mut setup = Setup::open(catalog, setup)?;
    let (mut contenders, mut judged) = (Vec::<Box<dyn Contender>>::new(), Vec::new());
    match named {
        Named::Variants(names) => {
            for name in names {
                setup.built_in()?.check_size(name, n)?;
                contenders.push(setup.built_in()?.variant(name, setup.limits.time())?.contender);
                judged.push(&**name);
            }
        }
        Named::Programs(programs) => {
            for typed in programs {
                setup.given.add_command(typed);
                contenders.push(setup.program(typed, false)?);
            }
        }
    }
    let subject = setup.subject(contenders.remove(0), &judged)?;
    let chosen =
        is_steered.then(|| setup.tests(&Selection { generators, n, seed, seeds: SEEDS })).transpose()?;
    hunt::hunt(
        subject,
        hunt::Options { spared: contenders.pop(), chosen, is_variant: !judged.is_empty() },
        request,
    )
}

pub fn stress(
    catalog: &dyn Catalog,
    setup: &SetupRequest,
    (typed, sanitizes): (&str, bool),
    request: &stress::Request,
) -> Result<Stressed> {
    let mut setup = Setup::open(catalog, setup)?;
    setup.given.add_command(typed);
    setup.source()?;
    let has_a_judge = !setup.judge(&[])?.references.is_empty() || setup.checker.is_program();
    ensure!(has_a_judge, "nothing says what is right; give --reference, or a --checker that needs no answer");
    stress::stress(setup.subject(setup.program(typed, sanitizes)?, &[])?, request)
}

impl Setup<'_> {
    fn program(&self, typed: &str, sanitizes: bool) -> Result<Box<dyn Contender>> {
        let toolchain = if sanitizes { self.toolchain.sanitized() } else { self.toolchain.clone() };
        let limits = if sanitizes { self.limits.for_sanitizers() } else { self.limits };
        let built = self.build(typed, &toolchain, Layouts::One)?;
        Ok(Box::new(ProgramContender::new(typed.to_owned(), built, limits, self.file_io.clone())))
    }

    fn subject(&self, contender: Box<dyn Contender>, judged: &[&str]) -> Result<Subject<'_>> {
        let (source, judge) = (self.source()?, self.judge(judged)?);
        Ok(Subject {
            contender,
            judge,
            source,
            admit: Box::new(|test| self.admit(test)),
            given: &self.given,
            objection: Default::default(),
        })
    }
}
