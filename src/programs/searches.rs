//! Sets `stress` and `hunt` on a program or a variant.

use super::built_in::Catalog;
use super::contender::ProgramContender;
use super::setup::{Setup, SetupRequest};
use super::toolchain::Layouts;
use crate::engine::{Checker, Contender};
use crate::search::Subject;
use crate::search::hunt::{self, Hunted};
use crate::search::stress::{self, Stressed};
use anyhow::{Result, ensure};

/// What a hunt is after, as the user named it.
pub enum Named {
    Variant(String),
    Program(String),
}

pub fn hunt(
    catalog: &dyn Catalog,
    setup: &SetupRequest,
    named: &Named,
    request: &hunt::Request,
) -> Result<Hunted> {
    let mut setup = Setup::open(catalog, setup)?;
    let subject = match named {
        Named::Variant(name) => {
            setup.built_in()?.check_size(name, request.plan.n)?;
            setup.subject(setup.built_in()?.variant(name, setup.limits.time())?.contender, &[name])?
        }
        Named::Program(typed) => {
            setup.given.add_command(typed);
            setup.subject(setup.program(typed, false)?, &[])?
        }
    };
    hunt::hunt(subject, request, matches!(named, Named::Variant(_)))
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
        Ok(Subject { contender, judge, source, admit: Box::new(|test| self.admit(test)), given: &self.given })
    }
}
