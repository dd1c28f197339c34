//! What programs are asked to do: the inputs, the judge and the limits, wherever they came from.

use super::checker::OutputChecker;
use super::contender::ProgramContender;
use super::distinct::DistinctTests;
use super::generators::Generators;
use super::package::{Package, PackageInputs, Replaced};
use super::reference_audit::ReferenceAudit;
use super::test_folder::TestReader;
use super::toolchain::{Built, Executable, Layouts, Toolchain, copies_of};
use super::words::Leniency;
use crate::built_in::{BuiltIn, Catalog};
use anyhow::{Context, Result, anyhow, bail, ensure};
use constlab_format::{Described, Format, Generated};
use constlab_measure::engine::input_source::{InputSource, Refused, Selection};
use constlab_measure::engine::{Judge, Test};
use constlab_measure::os::console::{tell, warn};
use constlab_measure::os::files;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::os::process::{GivenFile, Limits};
use constlab_measure::os::users_files::Given;
use constlab_measure::record::Verdict;
use constlab_measure::record::text::{UniqueNames, excerpt, listed_briefly};
use constlab_measure::record::units::Bytes;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY_LIMIT: Bytes = Bytes::from_judge_megabytes(1024);
const LEAST_REFERENCE_TIME: Duration = Duration::from_secs(10);
const OUTPUT_LIMIT: Bytes = Bytes::from_judge_megabytes(128);

/// As the user gave it. Programs are as they were typed.
#[derive(Default)]
pub struct SetupRequest {
    pub problem: Option<String>,
    pub format: Option<PathBuf>,
    pub inputs: Vec<PathBuf>,
    /// What programs find in their folder.
    pub files: Vec<PathBuf>,
    pub generators: Vec<String>,
    pub reference: Option<String>,
    pub checker: Option<String>,
    pub validator: Option<String>,
    pub leniency: Leniency,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Bytes>,
    pub file_io: Option<String>,
    pub toolchain: Toolchain,
}

impl SetupRequest {
    fn has_own_judge(&self) -> bool {
        self.checker.is_some() || self.leniency != Leniency::default()
    }
}

/// A problem with the user's options applied, ready for any command on programs.
pub struct Setup<'a> {
    pub(crate) name: String,
    pub(crate) title: String,
    pub(crate) limits: Limits,
    pub(crate) file_io: Option<String>,
    pub(crate) checker: OutputChecker,
    /// The program whose answers are right.
    reference: Option<Executable>,
    /// A problem that is written in Rust brings an oracle, variants and a reader.
    built_in: Option<&'a dyn BuiltIn>,
    pub(crate) package: Option<Rc<Package>>,
    pub(crate) toolchain: Toolchain,
    pub(crate) given: Given,
    /// What the user should know of the inputs, such as files that were left out.
    pub(crate) notes: Vec<String>,
    format: Option<Rc<Format>>,
    validator: Option<Executable>,
    problem_inputs: Option<Box<dyn InputSource + 'a>>,
    command_inputs: Option<Box<dyn InputSource + 'a>>,
    own_tests: Vec<Test>,
    files: Vec<GivenFile>,
    /// As the user typed it. None if there is no reference, or it is a package's.
    typed_reference: Option<String>,
}

impl<'a> Setup<'a> {
    /// Builds the generators, checker and reference, and takes in the user's inputs.
    pub fn open(catalog: &'a dyn Catalog, request: &SetupRequest) -> Result<Self> {
        let toolchain = &request.toolchain;
        let mut setup = Self {
            name: "race".to_owned(),
            title: "Your programs, on your inputs".to_owned(),
            limits: Limits {
                memory: Some(DEFAULT_MEMORY_LIMIT),
                output: Some(OUTPUT_LIMIT),
                ..Limits::HELPER
            }
            .with_time(DEFAULT_TIME_LIMIT),
            file_io: None,
            checker: OutputChecker::Words(Leniency::default()),
            reference: None,
            built_in: None,
            package: None,
            toolchain: toolchain.clone(),
            given: Given::default(),
            notes: Vec::new(),
            format: None,
            validator: request
                .validator
                .as_ref()
                .map(|typed| toolchain.build_helper(typed, "validator"))
                .transpose()?,
            problem_inputs: None,
            command_inputs: None,
            own_tests: Vec::new(),
            files: copies_of(&request.files)?,
            typed_reference: request.reference.clone(),
        };
        if let Some(problem) = &request.problem {
            setup.take_problem(catalog, problem, request)?;
        }

        // What the user gave wins over what the problem brings.
        setup.limits = setup.limits.with_time(request.time_limit.unwrap_or(setup.limits.time()));
        setup.limits.memory = request.memory_limit.or(setup.limits.memory);
        setup.file_io = request.file_io.clone().or(setup.file_io);
        if let Some(typed) = &request.checker {
            setup.checker = OutputChecker::Testlib(toolchain.build_helper(typed, "checker")?);
        } else if request.has_own_judge() {
            setup.checker = OutputChecker::Words(request.leniency);
        }
        if let Some(typed) = &request.reference {
            let built = setup.build(typed, toolchain, Layouts::One)?;
            setup.reference =
                Some(built.map_err(|failure| anyhow!("the reference {typed} failed: {failure}"))?);
        }
        if !request.generators.is_empty() {
            setup.command_inputs = Some(Box::new(Generators::build(&request.generators, toolchain)?));
        }
        request.format.iter().try_for_each(|path| setup.take_format(path))?;
        if let Some(format) = &setup.format {
            let described = |source| Box::new(Described::new(source, format.clone())) as Box<dyn InputSource>;
            setup.command_inputs = setup.command_inputs.take().map(described);
            setup.problem_inputs = Some(match setup.problem_inputs.take() {
                Some(source) => described(source),
                None => Box::new(Generated(format.clone())),
            });
        }
        let commands = request
            .generators
            .iter()
            .chain(&request.reference)
            .chain(&request.checker)
            .chain(&request.validator);
        commands.for_each(|typed| setup.given.add_command(typed));
        setup.files.iter().for_each(|file| setup.given.add(&file.original));
        request.inputs.iter().try_for_each(|path| setup.add_inputs_at(path))?;
        Ok(setup)
    }

    /// The one place that knows what a PROBLEM can be. A built-in name wins over a folder of that name.
    fn take_problem(
        &mut self,
        catalog: &'a dyn Catalog,
        problem: &str,
        request: &SetupRequest,
    ) -> Result<()> {
        match catalog.built_in(problem) {
            Ok(built_in) => self.take_built_in(built_in),
            Err(_) if Format::is_named_by(problem) => self.take_format(Path::new(problem))?,
            Err(_) if Path::new(problem).is_dir() => self.take_package(Path::new(problem), request)?,
            Err(_) if Path::new(problem).exists() => {
                bail!("{problem} is a file, but no .format; for a package, unpack it and give its folder")
            }
            Err(error) => bail!("{error}, or give the folder of a package, or a .format file"),
        }
        Ok(())
    }

    fn take_built_in(&mut self, problem: &'a dyn BuiltIn) {
        self.name = problem.name().to_owned();
        self.title = problem.title().to_owned();
        if let Some(judge) = problem.limits() {
            self.limits =
                Limits { memory: Some(judge.memory), ..self.limits }.with_time(judge.time.duration());
        }
        self.built_in = Some(problem);
        self.problem_inputs = Some(problem.inputs());
    }

    fn take_format(&mut self, path: &Path) -> Result<()> {
        ensure!(
            self.built_in.is_none() && self.format.is_none(),
            "the problem has a format already; leave out --format"
        );
        self.format = Some(Rc::new(Format::open(path)?));
        self.given.add(path);
        if self.package.is_none() {
            self.name = path.file_stem().unwrap_or_default().display().to_string();
            self.title = "Your programs, on inputs of this format".to_owned();
        }
        Ok(())
    }

    fn take_package(&mut self, folder: &Path, request: &SetupRequest) -> Result<()> {
        let replaced =
            Replaced { checker: request.has_own_judge(), main_solution: request.reference.is_some() };
        let package = Package::open(folder, &self.toolchain, replaced)?;
        package.build_judges()?;
        let described = &package.description;
        self.name = package.name();
        self.title = described.title.clone().unwrap_or(package.name());
        self.notes.extend_from_slice(&described.notes);
        if request.time_limit.is_none() {
            self.limits =
                self.limits.with_time(package.time_limit(&mut self.notes)?.unwrap_or(DEFAULT_TIME_LIMIT));
        }
        self.limits.memory = described.memory_limit.or(self.limits.memory);
        self.limits.output = described.output_limit.or(self.limits.output);
        self.limits.counts_messages = described.counts_messages;
        self.file_io.clone_from(&described.file_io);
        if !request.has_own_judge() {
            self.checker = package.checker()?;
        }
        if request.reference.is_none() {
            self.reference = package.reference()?;
        }
        package.add_files_to(&mut self.given);
        let package = self.package.insert(Rc::new(package));
        self.problem_inputs = Some(Box::new(PackageInputs::new(package.clone())));
        Ok(())
    }

    /// It is an error if the problem is not one.
    pub(crate) fn built_in(&self) -> Result<&'a dyn BuiltIn> {
        self.built_in.context("only a built-in problem has variants")
    }

    /// The user's reference, or else the problem's oracle or variants. With neither, the programs vote.
    pub(crate) fn judge(&self, judged_variants: &[&str]) -> Result<Judge<'_>> {
        let mut judge = Judge::new(&self.checker);
        if let Some(reference) = self.reference.clone() {
            let name = if self.typed_reference.is_some() { "the reference" } else { "the main solution" };
            let limits = self.reference_limits();
            let reference =
                ProgramContender::new(name.to_owned(), Ok(reference), limits, self.file_io.clone());
            judge.references.push(Box::new(reference));
            if let Some(typed) = &self.typed_reference {
                judge.typed_reference = Some(Box::new(ReferenceAudit::new(self, typed)));
            }
        } else if let Some(problem) = self.built_in {
            judge.references = problem.references(judged_variants)?;
        }
        Ok(judge)
    }

    /// It is not in the race, and may be slow.
    pub(crate) fn reference_limits(&self) -> Limits {
        Limits::HELPER.with_time(self.limits.time().max(LEAST_REFERENCE_TIME))
    }

    /// Builds a PROGRAM. With a package, it gets what the package gives its solutions.
    pub(crate) fn build(&self, typed: &str, toolchain: &Toolchain, layouts: Layouts) -> Result<Built> {
        build(self.package.as_deref(), typed, toolchain, layouts)
    }

    /// Builds PROGRAMs for timing, on all cores.
    pub(crate) fn build_all(&self, programs: &[&str]) -> Result<Vec<Built>> {
        let package = self.package.as_deref();
        let toolchain = &self.toolchain;
        let builds = on_all_cores(programs, |typed| {
            tell(format_args!("preparing {typed}"));
            build(package, typed, toolchain, Layouts::Balanced)
        });
        builds.into_iter().collect()
    }

    /// Where `stress` and `hunt` look: among the user's generators, or else the problem's.
    pub fn source(&self) -> Result<&dyn InputSource> {
        let source = self.command_inputs.as_deref().or(self.problem_inputs.as_deref());
        source.context("there is nothing to run on; give a problem, or --gen")
    }

    /// The user's own inputs, and the problem's if there are none or its generators are named. Of equal
    /// tests, only the first is there.
    pub fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        Ok(self.distinct_tests(selection)?.tests)
    }

    /// As `tests`, with the names of the repeats too.
    pub(crate) fn distinct_tests(&self, selection: &Selection) -> Result<DistinctTests> {
        let has_own = !self.own_tests.is_empty() || self.command_inputs.is_some();
        let problems = self.problem_inputs.as_ref().filter(|_| !has_own || !selection.generators.is_empty());
        ensure!(
            has_own || problems.is_some(),
            "there is nothing to run on; give --problem, --input or --gen"
        );
        let mut tests = problems.map_or(Ok(Vec::new()), |source| source.tests(selection))?;
        if self.package.is_none() {
            tests = self.valid_ones(tests, !selection.generators.is_empty())?;
        }
        for test in &mut tests {
            test.files.extend_from_slice(&self.files);
        }
        tests.extend(self.own_tests.iter().cloned());
        for test in self.command_inputs.as_ref().map_or(Ok(Vec::new()), |source| source.tests(selection))? {
            tests.push(self.admit(test)?);
        }
        let mut names = UniqueNames::default();
        tests.iter_mut().for_each(|test| test.about.name = names.take(&test.about.name));
        DistinctTests::of(tests)
    }

    /// Why the user's validator or a package's refuses an input, if one does.
    fn objection(&self, test: &Test) -> Result<Option<String>> {
        if let Some(validator) = &self.validator {
            let finished = validator.launch_helper().reading(test.input.path()).run()?;
            if let Some(failure) = finished.failure() {
                ensure!(
                    failure.verdict == Verdict::RuntimeError,
                    "the validator itself failed: {}",
                    failure.detail
                );
                let printed = excerpt(files::start_of(finished.output().path(), 1 << 12).trim(), 300);
                return Ok(Some(
                    format!("the validator refuses it: {} {printed}", failure.detail).trim().to_owned(),
                ));
            }
        }
        let package = self.package.as_ref().filter(|_| test.is_own || !test.is_validated);
        package.map_or(Ok(None), |package| package.objection(test.input.path()))
    }

    /// Of the lab's own inputs. One that the user named must be valid.
    fn valid_ones(&self, tests: Vec<Test>, are_named: bool) -> Result<Vec<Test>> {
        let mut valid = Vec::new();
        let mut refused = Vec::new();
        for test in tests {
            match self.objection(&test)? {
                None => valid.push(test),
                Some(objection) if test.is_timed => refused.push((test.about.name, objection)),
                Some(_) => {}
            }
        }
        if let Some((name, objection)) = refused.first() {
            let is_any_left = valid.iter().any(|test| test.is_timed);
            ensure!(is_any_left && !are_named, "{name} is no valid input: {objection}");
            let names: Vec<_> = refused.iter().map(|(name, _)| name.clone()).collect();
            warn(format_args!("left out {}; on {name}, {objection}", listed_briefly(&names)));
        }
        Ok(valid)
    }

    /// Refuses an input that the problem does not allow. For one of the lab's own, the error is `Refused`.
    pub(crate) fn admit(&self, mut test: Test) -> Result<Test> {
        test.files.extend_from_slice(&self.files);
        if let Some(objection) = self.objection(&test)? {
            ensure!(!test.is_own, Refused(objection));
            bail!("{} is no valid input: {objection}", test.about.name);
        }
        if let Some(format) = self.format.as_ref().filter(|_| !test.is_validated && self.package.is_none()) {
            format
                .read(files::open(test.input.path())?)
                .with_context(|| format!("{} breaks the format", test.about.name))?;
        }
        let Some(problem) = self.built_in.filter(|_| test.largest_n.is_none()) else { return Ok(test) };
        let name = &test.about.name;
        let read = problem.read(name, &mut files::open(test.input.path())?).with_context(|| name.clone())?;
        Ok(Test { input: read.input, largest_n: read.largest_n, ..test })
    }

    fn add_inputs_at(&mut self, path: &Path) -> Result<()> {
        let mut reader =
            TestReader { checker: &self.checker, given: &mut self.given, notes: &mut self.notes };
        for test in reader.tests_at(path)? {
            self.own_tests.push(self.admit(test)?);
        }
        Ok(())
    }
}

fn build(package: Option<&Package>, typed: &str, toolchain: &Toolchain, layouts: Layouts) -> Result<Built> {
    match package {
        Some(package) => package.build_typed(typed, toolchain, layouts),
        None => toolchain.build(typed, layouts),
    }
}
