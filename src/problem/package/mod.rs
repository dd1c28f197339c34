//! Problems from the packages of Library Checker, the ICPC and Polygon.
//!
//! One reader a layout gives a `Description`. The rest does not know which layout that was.

mod builder;
mod cache;
mod description;
pub mod expectation;
mod icpc;
mod implied_limit;
mod layout;
mod library_checker;
mod polygon;
mod program;
mod space;
mod test_maker;
pub mod time_limit;

pub use description::Solution;
pub use space::PackageSpace;

use super::{Checker, Ruling, Test};
use crate::model::text::counted;
use crate::model::units::Bytes;
use crate::sys::console::{stage, tell};
use crate::sys::files;
use crate::sys::machine::on_all_cores;
use crate::sys::toolchain::{Built, Executable, Language, Layouts, Toolchain};
use crate::sys::users_files::Given;
use anyhow::{Context, Result};
use builder::{Builder, Helper};
use cache::{Cache, Key};
use description::{Description, Input, Protocol};
use program::{Build, Program};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use test_maker::{TestMaker, build_helpers};
use time_limit::Margins;

/// A package whose helpers are built and whose tests are made.
pub struct Package {
    folder: PathBuf,
    description: Description,
    builder: Builder,
    maker: TestMaker,
    checkers: Vec<Helper>,
    tests: Vec<Test>,
}

impl Package {
    pub fn open(folder: &Path, toolchain: &Toolchain) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| folder.display().to_string())?;
        let description = layout::describe(&folder)?;
        let builder = Builder { cache: Cache::of_user()?, toolchain: toolchain.clone() };
        let (maker, checkers) = build_helpers(&description, &builder)?;
        let mut package = Self { folder, description, builder, maker, checkers, tests: Vec::new() };
        package.tests = package.make_tests()?;
        Ok(package)
    }

    fn make_tests(&self) -> Result<Vec<Test>> {
        let described = &self.description.tests;
        let bar = stage(format_args!("preparing {}", counted(described.len(), "test")), described.len());
        let has_failed = AtomicBool::new(false);
        let made = on_all_cores(described, |test| {
            let made = (!has_failed.load(Ordering::Relaxed)).then(|| self.make_test(test))?;
            has_failed.fetch_or(made.is_err(), Ordering::Relaxed);
            bar.inc(1);
            Some(made.with_context(|| format!("{}, test {}", self.folder.display(), test.name)))
        });
        bar.finish_and_clear();
        let tests = made.into_iter().flatten().collect::<Result<_>>()?;
        let hashes =
            described.iter().flat_map(|test| [&test.input_hash, &test.answer_hash]).flatten().count();
        if hashes > 0 {
            tell(format_args!(
                "{hashes} of {} inputs and answers are in hash.json, and match it",
                2 * described.len()
            ));
        }
        Ok(tests)
    }

    fn make_test(&self, described: &description::Test) -> Result<Test> {
        let (checker, mut test) = (self.checker_of(described)?, self.maker.make(described)?);
        if let Some(answer) = test.answer.as_ref().filter(|_| !self.checkers.is_empty()) {
            let checkers: Vec<_> = self.checkers.iter().map(|checker| &checker.key).collect();
            let ingredients =
                (checkers, &described.checker_arguments, &test.about.digest, files::version(answer.path())?);
            let ask = |_: &Path| {
                Ok(checker.check(test.input.path(), answer.path(), answer.path())? == Ruling::Right)
            };
            test.answer_passes = self.builder.cache.entry(&Key::of(&("passes", ingredients))?, ask)?;
        }
        let is_usual = described.checker_arguments == self.usual_test().checker_arguments;
        Ok(Test { checker: (!is_usual).then(|| Arc::new(checker)), ..test })
    }

    /// For when the user's own checker takes the place of the package's.
    pub fn judge_all_tests_alike(&mut self) {
        self.tests.iter_mut().for_each(|test| (test.checker, test.answer_passes) = (None, false));
    }

    /// An input from outside is validated and judged as this test is. Samples and easy groups come first.
    fn usual_test(&self) -> &description::Test {
        self.description.tests.last().expect("a package has tests")
    }

    pub fn checker(&self) -> Result<Checker> {
        self.checker_of(self.usual_test())
    }

    fn checker_of(&self, test: &description::Test) -> Result<Checker> {
        let arguments = &test.checker_arguments;
        Ok(match (self.description.protocol, &self.checkers[..]) {
            (Protocol::Testlib, []) => Checker::Words(Default::default()),
            (Protocol::Testlib, [checker, ..]) => Checker::Testlib(checker.executable.clone()),
            (Protocol::Icpc, []) => Checker::Words(
                icpc::default_checker::leniency(arguments)
                    .context("in the flags from problem.yaml, testdata.yaml or test_group.yaml")?,
            ),
            (Protocol::Icpc, checkers) => Checker::Icpc {
                programs: checkers.iter().map(|checker| checker.executable.clone()).collect(),
                arguments: arguments.clone(),
            },
        })
    }

    /// Why the package's validators refuse an input from outside, if they do.
    pub fn objection(&self, input: &Path) -> Result<Option<String>> {
        self.maker.objection(input, &self.usual_test().validator_arguments)
    }

    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    pub fn title(&self) -> String {
        self.description.title.clone().unwrap_or_else(|| self.name())
    }

    pub fn notes(&self) -> &[String] {
        &self.description.notes
    }

    pub fn memory_limit(&self) -> Option<Bytes> {
        self.description.memory_limit
    }

    pub fn output_limit(&self) -> Option<Bytes> {
        self.description.output_limit
    }

    pub fn file_io(&self) -> Option<String> {
        self.description.file_io.clone()
    }

    pub fn margins(&self) -> Margins {
        self.description.margins
    }

    /// Those that the lab can run, the main one first.
    pub fn solutions(&self) -> &[Solution] {
        &self.description.solutions
    }

    pub fn main_solution(&self) -> Option<&Solution> {
        self.description.main_solution()
    }

    /// None if there is no main solution, or it does not compile.
    pub fn reference(&self) -> Result<Option<Executable>> {
        Ok(self.main_solution().map(|main| self.build(main)).transpose()?.and_then(Result::ok))
    }

    pub fn build(&self, solution: &Solution) -> Result<Built> {
        Ok(self.builder.build(&solution.program, &self.builder.toolchain, Layouts::Balanced)?.1)
    }

    /// Builds a source of the package as the package would, with its headers. None for any other file.
    pub fn build_own(&self, source: &Path, toolchain: &Toolchain, layouts: Layouts) -> Result<Option<Built>> {
        let (Ok(path), Some(main)) = (source.canonicalize(), self.solutions().first()) else {
            return Ok(None);
        };
        let listed = self
            .solutions()
            .iter()
            .map(|solution| &solution.program)
            .find(|own| self.folder.join(&own.name) == path);
        let program = match listed {
            Some(program) => program.clone(),
            None if path.starts_with(&self.folder)
                && path.is_file()
                && Build::of(&path) == Build::Sources(Language::Cxx) =>
            {
                let own = Program::of_file(&self.folder, &path)?;
                Program {
                    name: own.name,
                    build: own.build,
                    sources: own.sources,
                    companions: own.companions,
                    ..main.program.clone()
                }
            }
            None => return Ok(None),
        };
        Ok(Some(self.builder.build(&program, toolchain, layouts)?.1))
    }

    pub fn add_files_to(&self, given: &mut Given) {
        let Description { generators, validators, checkers, solutions, tests, .. } = &self.description;
        let programs = generators
            .iter()
            .chain(validators)
            .chain(checkers)
            .chain(solutions.iter().map(|own| &own.program));
        programs
            .flat_map(|program| program.sources.iter().chain(program.companions.values()))
            .for_each(|path| given.add(path));
        for test in tests {
            if let Input::File(path) = &test.input {
                given.add(path);
            }
            test.answer.iter().for_each(|path| given.add(path));
        }
        for name in [library_checker::MANIFEST, library_checker::HASHES, polygon::MANIFEST, icpc::MANIFEST] {
            given.add(&self.folder.join(name));
        }
    }
}
