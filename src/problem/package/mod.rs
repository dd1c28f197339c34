//! Problems from the packages of Library Checker, the ICPC and Polygon.
//!
//! One reader a layout gives a `Description`. The rest does not know which layout that was.

mod builder;
mod cache;
mod description;
pub mod expectation;
mod icpc;
mod implied_limit;
mod library_checker;
mod polygon;
mod program;
mod space;
mod test_maker;
pub mod time_limit;

pub use description::Solution;
pub use space::PackageSpace;

use super::{Checker, Test};
use crate::model::text::{counted, listed};
use crate::model::units::Bytes;
use crate::sys::console::{stage, tell};
use crate::sys::machine::on_all_cores;
use crate::sys::toolchain::{Built, Executable, Language, Layouts, Toolchain};
use crate::sys::users_files::Given;
use anyhow::{Context, Result, bail, ensure};
use builder::{Builder, Helper};
use cache::Cache;
use description::{Description, Input, Protocol};
use program::{Build, Program};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use test_maker::TestMaker;
use time_limit::Margins;

/// A package whose helpers are built and whose tests are made.
pub struct Package {
    folder: PathBuf,
    description: Description,
    builder: Builder,
    maker: TestMaker,
    checkers: Vec<Executable>,
    tests: Vec<Test>,
}

impl Package {
    pub fn open(folder: &Path, toolchain: &Toolchain) -> Result<Self> {
        let folder = folder.canonicalize().with_context(|| folder.display().to_string())?;
        let mut description = describe(&folder)?;
        skip_other_languages(&mut description);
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

    fn make_test(&self, test: &description::Test) -> Result<Test> {
        let is_usual = test.checker_arguments == self.usual_test().checker_arguments;
        let checker = Arc::new(self.checker_of(test)?);
        Ok(Test { checker: (!is_usual).then_some(checker), ..self.maker.make(test)? })
    }

    /// For when the user's own checker takes the place of the package's.
    pub fn judge_all_tests_alike(&mut self) {
        self.tests.iter_mut().for_each(|test| test.checker = None);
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
            (Protocol::Testlib, [checker, ..]) => Checker::Testlib(checker.clone()),
            (Protocol::Icpc, []) => Checker::Words(icpc::default_checker::leniency(arguments)?),
            (Protocol::Icpc, checkers) => {
                Checker::Icpc { programs: checkers.to_vec(), arguments: arguments.clone() }
            }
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
        main_solution(&self.description)
    }

    pub fn reference(&self) -> Result<Option<Executable>> {
        let main = self.main_solution().map(|main| self.builder.helper(&main.program, Layouts::Balanced));
        Ok(main.transpose()?.map(|main| main.executable))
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
                let Program { made_headers, include_folders, cxx_flags, constants, .. } =
                    main.program.clone();
                Program {
                    made_headers,
                    include_folders,
                    cxx_flags,
                    constants,
                    ..Program::of_file(&self.folder, &path)?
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

fn describe(folder: &Path) -> Result<Description> {
    let has = |name: &str| folder.join(name).exists();
    let description = if has(library_checker::MANIFEST) {
        library_checker::read(folder)?
    } else if has(polygon::MANIFEST) {
        polygon::read(folder)?
    } else if has(icpc::MANIFEST) || has("data") && has("submissions") {
        icpc::read(folder)?
    } else {
        bail!(
            "{} is no package: it has no info.toml, problem.xml or problem.yaml, and no data beside submissions. \
             For a plain folder of tests, use --input",
            folder.display()
        )
    };
    ensure!(!description.tests.is_empty(), "{} has no tests", folder.display());
    Ok(description)
}

fn unsupported(kind: &str) -> String {
    format!(
        "{kind} problems are not supported: the lab runs a program once on each input, and passes or fails its output"
    )
}

fn main_solution(description: &Description) -> Option<&Solution> {
    description.solutions.first().filter(|solution| solution.expectation.is_to_pass())
}

fn skip_other_languages(description: &mut Description) {
    let mut skipped: Vec<_> = description
        .validators
        .iter()
        .filter(|own| !own.build.is_possible())
        .map(|own| own.name.clone())
        .collect();
    let solutions = description.solutions.extract_if(.., |solution| !solution.program.build.is_possible());
    skipped.extend(solutions.map(|solution| solution.program.name));
    if !skipped.is_empty() {
        let names = listed(&skipped);
        description
            .notes
            .push(format!("Skipped, as the language is not supported or not installed: {names}."));
    }
}

fn build_helpers(description: &Description, builder: &Builder) -> Result<(TestMaker, Vec<Executable>)> {
    let Description { generators, validators, checkers, tests, .. } = description;
    let main = main_solution(description).filter(|_| tests.iter().any(|test| test.answer.is_none()));
    let usable = validators.iter().filter(|validator| validator.build.is_possible());
    let mut wanted: Vec<_> =
        checkers.iter().chain(usable).chain(generators).map(|own| (own, Layouts::One)).collect();
    wanted.extend(main.map(|main| (&main.program, Layouts::Balanced)));
    let built = on_all_cores(&wanted, |(program, layouts)| builder.helper(program, *layouts));
    let mut built = built.into_iter().collect::<Result<Vec<Helper>>>()?.into_iter();
    let checkers = built.by_ref().take(checkers.len()).map(|checker| checker.executable).collect();
    let maker = TestMaker {
        validators: validators
            .iter()
            .map(|own| own.build.is_possible().then(|| built.next()).flatten())
            .collect(),
        generators: built.by_ref().take(generators.len()).collect(),
        main: built.next(),
        cache: builder.cache.clone(),
        protocol: description.protocol,
        file_io: description.file_io.clone(),
    };
    Ok((maker, checkers))
}
