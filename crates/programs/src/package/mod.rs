//! Problems from the packages of Library Checker, the ICPC and Polygon.
//!
//! One reader a layout gives a `Description`. The rest does not know which layout that was.

mod builder;
mod cache;
mod description;
pub mod expectation;
mod icpc;
mod implied_limit;
mod inputs;
mod layout;
mod library_checker;
mod polygon;
mod program;
mod test_maker;
pub mod time_limit;

pub use description::Solution;
pub use inputs::PackageInputs;
pub use program::Program;

use super::checker::OutputChecker;
use super::toolchain::{Built, Executable, Language, Layouts, Toolchain};
use anyhow::{Context, Result};
use builder::{Builder, Helper};
use constlab_measure::engine::Test;
use constlab_measure::os::console::stage;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::os::users_files::Given;
use constlab_measure::record::text::counted;
use description::{Description, Input, Protocol};
use implied_limit::Survey;
use program::Build;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

/// Its programs are built, and its tests made, when a command first needs them.
pub struct Package {
    folder: PathBuf,
    pub description: Description,
    builder: Builder,
    replaced: Replaced,
    /// By their arguments, for the tests that are judged otherwise than the last. Equal tests share one.
    other_checkers: Mutex<HashMap<Vec<String>, Arc<OutputChecker>>>,
    /// It has failed to give an answer, and the user's reference gives the rest.
    has_main_failed: AtomicBool,
    /// In the order of the description's tests.
    made: Vec<OnceLock<Test>>,
    /// The times from which the limit follows, if it does.
    survey: OnceLock<Survey>,
}

/// The parts of a package whose place the user's own programs take.
#[derive(Clone, Copy)]
pub struct Replaced {
    /// The package's is then never built.
    pub checker: bool,
    /// Its answers then stand only where the user's reference gives none.
    pub main_solution: bool,
}

impl Package {
    /// Only reads it.
    pub fn open(folder: &Path, toolchain: &Toolchain, replaced: Replaced) -> Result<Self> {
        let folder =
            constlab_measure::os::files::real(folder).with_context(|| folder.display().to_string())?;
        let description = layout::describe(&folder)?;
        Ok(Self {
            builder: Builder::new(toolchain)?,
            replaced,
            other_checkers: Mutex::default(),
            has_main_failed: false.into(),
            made: vec![OnceLock::new(); description.tests.len()],
            survey: OnceLock::new(),
            folder,
            description,
        })
    }

    /// Builds what every command needs, on all cores: the checkers, the validators and the main solution.
    pub fn build_judges(&self) -> Result<()> {
        let mut wanted: Vec<_> = self.validators().map(|(_, validator)| (validator, Layouts::One)).collect();
        if !self.replaced.checker {
            wanted.extend(self.description.checkers.iter().map(|checker| (checker, Layouts::One)));
        }
        if !self.replaced.main_solution {
            wanted.extend(self.description.main_solution().map(|main| (&main.program, Layouts::Balanced)));
        }
        let builds = on_all_cores(&wanted, |&(program, layouts)| self.builder.build_once(program, layouts));
        builds.into_iter().try_for_each(|built| built.map(drop))
    }

    fn checkers(&self) -> Result<Vec<Helper>> {
        self.description.checkers.iter().map(|checker| self.helper(checker)).collect()
    }

    /// An input from outside is validated and judged as this test is. Samples and easy groups come first.
    fn usual_test(&self) -> &description::Test {
        self.description.tests.last().expect("a package has tests")
    }

    /// For an input from outside, and for every test that has no checker of its own.
    pub fn checker(&self) -> Result<OutputChecker> {
        self.checker_of(self.usual_test())
    }

    /// None if the usual checker judges it.
    fn other_checker(&self, test: &description::Test) -> Result<Option<Arc<OutputChecker>>> {
        if test.checker_arguments == self.usual_test().checker_arguments {
            return Ok(None);
        }
        let checker = Arc::new(self.checker_of(test)?);
        let mut known = self.other_checkers.lock().expect("nothing panics while holding this lock");
        Ok(Some(known.entry(test.checker_arguments.clone()).or_insert(checker).clone()))
    }

    fn checker_of(&self, test: &description::Test) -> Result<OutputChecker> {
        let arguments = &test.checker_arguments;
        Ok(match (self.description.protocol, &self.checkers()?[..]) {
            (Protocol::Testlib, []) => OutputChecker::Words(Default::default()),
            (Protocol::Testlib, [checker, ..]) => OutputChecker::Testlib(checker.executable.clone()),
            (Protocol::Icpc, []) => OutputChecker::Words(
                icpc::default_checker::leniency(arguments)
                    .context("in the flags from problem.yaml, testdata.yaml or test_group.yaml")?,
            ),
            (Protocol::Icpc, checkers) => OutputChecker::Icpc {
                programs: checkers.iter().map(|checker| checker.executable.clone()).collect(),
                arguments: arguments.clone(),
            },
        })
    }

    /// Why the package's validators refuse an input from outside, if they do.
    pub fn objection(&self, input: &Path) -> Result<Option<String>> {
        self.objection_as(self.usual_test(), input)
    }

    /// Its folder's.
    pub fn name(&self) -> String {
        self.folder.file_name().unwrap_or_default().display().to_string()
    }

    /// None if there is no main solution, or it does not compile.
    pub fn reference(&self) -> Result<Option<Executable>> {
        Ok(self.description.main_solution().map(|main| self.build(main)).transpose()?.and_then(Result::ok))
    }

    fn build(&self, solution: &Solution) -> Result<Built> {
        Ok(self.builder.build_once(&solution.program, Layouts::Balanced)?.built)
    }

    /// For timing, and on all cores.
    pub fn build_all(&self, solutions: &[&Solution]) -> Result<Vec<Built>> {
        let bar = stage(format_args!("preparing {}", counted(solutions.len(), "solution")), solutions.len());
        let builds = on_all_cores(solutions, |solution| {
            let built = self.build(solution);
            bar.step();
            built
        });
        builds.into_iter().collect()
    }

    /// Builds a PROGRAM as the package's judge would, with the headers, grader and files that it adds.
    pub fn build_typed(&self, typed: &str, toolchain: &Toolchain, layouts: Layouts) -> Result<Built> {
        if let Some(program) = self.program_at(Path::new(typed))? {
            let built = self.builder.build(&program, toolchain, layouts)?.built;
            return Ok(built.map(|executable| executable.with_typed(Path::new(typed), &[])));
        }
        let mut built = toolchain.build(typed, layouts)?;
        if let (Ok(executable), Some(includes)) = (&mut built, &self.description.includes) {
            executable.files.extend(self.builder.working_files(&includes.for_any_language()?)?);
        }
        Ok(built)
    }

    /// Builds one of `program_at`'s programs for timing, with `text` in the place of the file at `path`.
    pub fn build_changed(
        &self,
        program: &Program,
        path: &Path,
        text: &[u8],
        toolchain: &Toolchain,
    ) -> Result<Built> {
        let (mut program, real) = (program.clone(), constlab_measure::os::files::real(path)?);
        let place =
            program.companions.iter().find(|(_, own)| **own == real).map_or(&real, |(place, _)| place);
        program.made_headers.insert(place.clone(), String::from_utf8_lossy(text).into_owned());
        Ok(self.builder.build(&program, toolchain, Layouts::Balanced)?.built)
    }

    /// None if the package has no say in how this is built.
    pub fn program_at(&self, source: &Path) -> Result<Option<Program>> {
        let Ok(path) = constlab_measure::os::files::real(source) else { return Ok(None) };
        let mut programs = self.description.solutions.iter().map(|solution| &solution.program);
        if let Some(listed) = programs.clone().find(|own| self.folder.join(&own.name) == path) {
            return Ok(Some(listed.clone()));
        }
        let build = Build::of(&path);
        let is_inside = path.starts_with(&self.folder);
        if !path.is_file() || build == Build::OtherLanguage {
            return Ok(None);
        }
        if let Some(includes) = &self.description.includes {
            return includes.submission(&path, None, None).map(Some);
        }
        let Some(model) = programs.find(|own| own.build == build) else { return Ok(None) };
        let graders = if self.description.protocol == Protocol::Testlib { &model.sources[1..] } else { &[] };
        if graders.is_empty() && !(is_inside && build == Build::Sources(Language::CXX)) {
            return Ok(None);
        }
        let Program { name, sources, companions, .. } = Program::of_file(&self.folder, &path)?;
        Ok(Some(Program { name, sources: [&sources, graders].concat(), companions, ..model.clone() }))
    }

    /// Keeps `--out` from replacing any file of the package.
    pub fn add_files_to(&self, given: &mut Given) {
        given.are_secret = true;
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
            test.answer.iter().chain(test.files.values()).for_each(|path| given.add(path));
        }
        for name in [
            library_checker::MANIFEST,
            library_checker::HASHES,
            polygon::MANIFEST,
            icpc::MANIFEST,
            icpc::SETTINGS,
        ] {
            given.add(&self.folder.join(name));
        }
    }
}
