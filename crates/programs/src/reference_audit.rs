//! Runs the user's `--reference` with the sanitizers, before a program is blamed for differing from it.

use super::contender::ProgramContender;
use super::setup::Setup;
use super::toolchain::{Language, Layouts, command_words};
use constlab_measure::engine::judge::TypedReference;
use constlab_measure::engine::{Contender, Outcome, Placement, Test};
use constlab_measure::os::console::tell;
use constlab_measure::record::Verdict;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::Path;

/// How the checks of a sanitized build word their findings. It may also fail for reasons of its own, such
/// as a lack of address space.
const FINDINGS: [&str; 3] = ["a sanitizer reported", "with overflow", "Assertion '"];

/// The reference that the user typed.
pub struct ReferenceAudit<'a> {
    setup: &'a Setup<'a>,
    typed: &'a str,
    /// It is built at the first difference. None if it cannot be.
    sanitized: OnceCell<Option<ProgramContender>>,
    /// By the digest of the input.
    findings: RefCell<HashMap<String, Option<String>>>,
}

impl<'a> ReferenceAudit<'a> {
    pub fn new(setup: &'a Setup<'a>, typed: &'a str) -> Self {
        Self { setup, typed, sanitized: OnceCell::new(), findings: RefCell::default() }
    }

    fn build(&self) -> Option<ProgramContender> {
        let Self { setup, typed, .. } = *self;
        let (source, _) = command_words(typed).ok()?;
        Language::of(Path::new(&source)).filter(|language| !language.sanitizer_flags.is_empty())?;
        tell(format_args!("an output differs from the reference's; checking {typed} for overflow"));
        let built = setup.build(typed, &setup.toolchain.sanitized(), Layouts::One).ok()?;
        let limits = setup.reference_limits().for_sanitizers();
        Some(ProgramContender::new(typed.to_owned(), built, limits, setup.file_io.clone()))
    }

    /// If the audit itself fails, the reference is trusted, and no finding against a program is lost.
    fn run(&self, test: &Test) -> Option<String> {
        let sanitized = self.sanitized.get_or_init(|| self.build()).as_ref()?;
        let Outcome::Failed(failure) = sanitized.answer(test, Placement::default()).ok()?.outcome else {
            return None;
        };
        let is_finding = FINDINGS.iter().any(|words| failure.detail.contains(words));
        (failure.verdict == Verdict::RuntimeError && is_finding).then_some(failure.detail)
    }
}

impl TypedReference for ReferenceAudit<'_> {
    fn name(&self) -> &str {
        self.typed
    }

    fn undefined_behaviour(&self, test: &Test) -> Option<String> {
        self.findings.borrow_mut().entry(test.about.digest.clone()).or_insert_with(|| self.run(test)).clone()
    }
}
