//! Makes a package's inputs and answers, and checks them with its validators and hashes.

use super::Package;
use super::builder::Helper;
use super::cache::{self, Key};
use super::description::{self, GeneratorCall, Input, Protocol};
use super::program::{Program, name_within};
use crate::test_folder::write_clean;
use crate::toolchain::Layouts;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::engine::judge::Review;
use constlab_measure::engine::{Checker, Ruling, Test};
use constlab_measure::os::console::{stage, tell, warn};
use constlab_measure::os::files::{self, decoded, start_of};
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::os::process::interrupt::Interrupted;
use constlab_measure::os::process::{Finished, Launch};
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::text::{counted, excerpt};
use std::fs::File;
use std::io::{BufRead, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

const ICPC_VALID: i32 = 42;

struct Made {
    file: Stored,
    sha256: String,
}

struct Answer {
    made: Made,
    /// The file or the program that gave it.
    from: String,
    /// How it fares against the user's reference, if there is one.
    review: Review,
}

impl Package {
    /// Makes those that are not made yet.
    pub(super) fn all_tests(&self) -> Result<Vec<Test>> {
        self.tests(&Vec::from_iter(0..self.made.len()))
    }

    /// Makes the tests at these places in the description, and builds only what they need.
    pub(super) fn tests(&self, wanted: &[usize]) -> Result<Vec<Test>> {
        let missing = wanted.iter().filter(|&&index| self.made[index].get().is_none());
        let missing: Vec<_> =
            missing.map(|&index| (&self.description.tests[index], &self.made[index])).collect();
        if !missing.is_empty() {
            let described: Vec<_> = missing.iter().map(|(test, _)| *test).collect();
            self.build_helpers(&described)?;
            for ((_, place), test) in missing.iter().zip(self.make_all(&described)?) {
                place.get_or_init(|| test);
            }
        }
        Ok(wanted.iter().filter_map(|&index| self.made[index].get().cloned()).collect())
    }

    /// On every core, where the first test would build them one by one.
    fn build_helpers(&self, tests: &[&description::Test]) -> Result<()> {
        let is_called = |index: usize| {
            tests.iter().any(|test| matches!(&test.input, Input::Generated(call) if call.generator == index))
        };
        let generators =
            self.description.generators.iter().enumerate().filter(|(index, _)| is_called(*index));
        let generators: Vec<_> = generators.map(|(_, program)| program).collect();
        on_all_cores(&generators, |program| self.helper(program).map(drop))
            .into_iter()
            .collect::<Result<()>>()?;
        // A broken program is the package's fault, and not that of the first test to need it.
        for (_, validator) in self.validators() {
            self.helper(validator)?;
        }
        if tests.iter().any(|test| test.answer.is_none()) {
            self.unless_replaced(self.main_helper())?;
        }
        Ok(())
    }

    /// Passes on what came of the main solution. Its failure is no error if the user's reference can stand in.
    fn unless_replaced<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if self.replaced.main_solution && !error.is::<Interrupted>() => {
                if !self.has_main_failed.swap(true, Ordering::Relaxed) {
                    warn(format_args!("the reference alone gives the missing answers: {error:#}"));
                }
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn make_all(&self, described: &[&description::Test]) -> Result<Vec<Test>> {
        let bar = stage(format_args!("preparing {}", counted(described.len(), "test")), described.len());
        let has_failed = AtomicBool::new(false);
        let made = on_all_cores(described, |test| {
            if has_failed.load(Ordering::Relaxed) {
                return None;
            }
            let made = self.make(test);
            has_failed.fetch_or(made.is_err(), Ordering::Relaxed);
            bar.step();
            Some(made.with_context(|| format!("{}, test {}", self.folder.display(), test.name)))
        });
        let tests = made.into_iter().flatten().collect::<Result<_>>()?;
        let hashes =
            described.iter().flat_map(|test| [&test.input_hash, &test.answer_hash]).flatten().count();
        if hashes > 0 && !self.has_main_failed.load(Ordering::Relaxed) {
            tell(format_args!(
                "{hashes} of {} inputs and answers are in hash.json, and match it",
                2 * described.len()
            ));
        }
        Ok(tests)
    }

    /// A built generator, validator or checker.
    pub(super) fn helper(&self, program: &Program) -> Result<Helper> {
        self.builder.helper(program, Layouts::One)
    }

    fn main_helper(&self) -> Result<Helper> {
        let main = self.description.main_solution().with_context(|| {
            format!(
                "a test of {} has no answer file, and there is no main solution to make one",
                self.folder.display()
            )
        })?;
        self.builder.helper(&main.program, Layouts::Balanced)
    }

    /// Those that can be run here, each with its place among all.
    pub(super) fn validators(&self) -> impl Iterator<Item = (usize, &Program)> {
        self.description.validators.iter().enumerate().filter(|(_, program)| program.build.is_possible())
    }

    fn make(&self, described: &description::Test) -> Result<Test> {
        let (input, origin, description) = match &described.input {
            Input::File(path) => {
                let input = self.copy(path, described.input_hash.as_deref())?;
                (input, path.display().to_string(), "A file of the package".to_owned())
            }
            Input::Generated(call) => (
                self.generate(call)?,
                format!("the output of {}", self.shown(call)),
                self.description.command(call),
            ),
        };
        let mut test =
            Test::with_digest(&described.name, description, input.file.clone(), digest(described, &input)?);
        test.files = described.given_files();
        test.arguments.clone_from(&described.arguments);
        test.is_validated = true;
        self.validate(&test, described, &origin)?;
        input.check_hash(described.input_hash.as_deref(), &format!("{}.in, {origin},", described.name))?;

        if !self.replaced.checker {
            test.checker = self.other_checker(described)?.map(|checker| checker as _);
        }
        let answer = match &described.answer {
            Some(path) => Some(self.answer_file(described, path)?),
            None if self.has_main_failed.load(Ordering::Relaxed) => None,
            None => self.unless_replaced(self.main_answer(described, &test))?,
        };
        if let Some(Answer { made, from, review }) = answer {
            let passes = !self.replaced.checker && self.passes(&test, described, &made)?;
            test.set_answer(made.file, from);
            test.answer_passes = passes;
            test.review = self.replaced.main_solution.then_some(review);
        }
        Ok(test)
    }

    fn answer_file(&self, described: &description::Test, path: &Path) -> Result<Answer> {
        let made = self.copy(path, None)?;
        let from = name_within(&self.folder, path);
        made.check_hash(described.answer_hash.as_deref(), &from)?;
        Ok(Answer { made, from, review: Review::AnswerStands })
    }

    fn main_answer(&self, described: &description::Test, test: &Test) -> Result<Answer> {
        let main = self.main_helper()?;
        let file_io = self.description.file_io.as_deref();
        let made = self.file(&Key::of(&("answer", &main.key, &test.about.digest, file_io))?, |place| {
            let launch = Launch { file_io, ..test.fed_to(main.launch(&[])) };
            let finished = succeeded(launch, || format!("the main solution {}", main.path.display()))?;
            keep(finished.output().path(), place)
        })?;
        let what = format!("{}.out, the main solution's output,", described.name);
        made.check_hash(described.answer_hash.as_deref(), &what)?;
        let from = format!("the main solution {}", name_within(&self.folder, &main.path));
        Ok(Answer { made, from, review: Review::ReferenceWins })
    }

    fn validate(&self, test: &Test, described: &description::Test, origin: &str) -> Result<()> {
        let keys = self.validators().map(|(_, own)| Ok(self.helper(own)?.key)).collect::<Result<Vec<_>>>()?;
        if keys.is_empty() {
            return Ok(());
        }
        let key = Key::of(&("valid", &test.about.digest, keys, &described.validator_arguments))?;
        self.builder.cache.entry(&key, |_| match self.objection_as(described, test.input.path())? {
            Some(objection) => bail!("{origin} is no valid input: {objection}"),
            None => Ok(()),
        })
    }

    /// Whether the package's checker programs take the answer for a right output.
    fn passes(&self, test: &Test, described: &description::Test, answer: &Made) -> Result<bool> {
        let keys: Vec<_> = self.checkers()?.into_iter().map(|checker| checker.key).collect();
        if keys.is_empty() {
            return Ok(false);
        }
        let key =
            Key::of(&("passes", keys, &described.checker_arguments, &test.about.digest, &answer.sha256))?;
        let input = test.input.path();
        let answer = answer.file.path();
        self.builder
            .cache
            .entry(&key, |_| Ok(self.checker_of(described)?.check(input, answer, answer)? == Ruling::Right))
    }

    /// Why the first validator to refuse `input`, in the place of this test's, does so.
    pub(super) fn objection_as(&self, test: &description::Test, input: &Path) -> Result<Option<String>> {
        let files = test.given_files();
        for (index, program) in self.validators() {
            let validator = self.helper(program)?;
            let arguments =
                [test.validator_arguments.get(index).map_or(&[][..], Vec::as_slice), &test.arguments];
            let finished = validator.launch(&arguments.concat()).given(&files).reading(input).run()?;
            let how = match (self.description.protocol, finished.failure()) {
                (Protocol::Testlib, None) => continue,
                (Protocol::Icpc, _) if finished.exit_code() == Some(ICPC_VALID) => continue,
                (Protocol::Icpc, None) => {
                    format!("it ended with status 0, and only {ICPC_VALID} passes an input")
                }
                (_, Some(failure)) => failure.detail,
            };
            let printed = excerpt(&start_of(finished.output().path(), 1 << 12), 300);
            let printed = if printed.is_empty() { printed } else { format!("; it printed: {printed}") };
            return Ok(Some(format!("{} refuses it: {how}{printed}", validator.path.display())));
        }
        Ok(None)
    }

    fn shown(&self, call: &GeneratorCall) -> String {
        let path = self.folder.join(&self.description.generators[call.generator].name);
        format!("{} {}", path.display(), call.arguments.join(" "))
    }

    fn file(&self, key: &Key, write: impl FnOnce(&Path) -> Result<()>) -> Result<Made> {
        let sha256 = self.builder.cache.entry(key, |place| {
            write(place)?;
            // A copy that is saved as a failing input gets these too.
            files::set_mode(place, 0o600)?;
            sha256(place)
        })?;
        Ok(Made { file: Stored::owned_by(Arc::new(()), self.builder.cache.place(key)), sha256 })
    }

    /// With a judge's line endings, unless the package's hash vouches for the file as it is.
    fn copy(&self, path: &Path, hash: Option<&str>) -> Result<Made> {
        let copy = || {
            // All the links to one file share a copy.
            let original = files::real(path)?;
            self.file(&Key::of(&("test", original.as_os_str(), cache::version(path)?, hash))?, |place| {
                if is_as_on_a_judge(path)? || hash.is_some() && hash == Some(&sha256(path)?) {
                    return keep(path, place);
                }
                let mut clean = BufWriter::new(File::create(place)?);
                write_clean(decoded(File::open(path)?), &mut clean)?;
                Ok(clean.flush()?)
            })
        };
        copy().with_context(|| path.display().to_string())
    }

    fn generate(&self, call: &GeneratorCall) -> Result<Made> {
        let generator = self.helper(&self.description.generators[call.generator])?;
        let key = Key::of(&("generated", &generator.key, &call.arguments, call.file.is_some()))?;
        let Some(name) = &call.file else {
            let run = || succeeded(generator.launch(&call.arguments), || self.shown(call));
            return self.file(&key, |place| keep(run()?.output().path(), place));
        };
        // One run writes the inputs of several tests.
        self.builder.cache.entry(&key, |place| {
            std::fs::create_dir(place)?;
            let launch = Launch { folder: Some(place), ..generator.launch(&call.arguments) };
            succeeded(launch, || self.shown(call))?;
            let mut inputs =
                place.read_dir()?.flatten().map(|entry| entry.path()).filter(|path| path.is_file());
            Ok(inputs.try_for_each(|input| constlab_measure::os::system::mend_line_ends(&input))?)
        })?;
        let mut paths = ["", "0", "00"]
            .into_iter()
            .map(|zeros| self.builder.cache.place(&key).join(format!("{zeros}{name}")));
        let path = paths.find(|path| path.is_file());
        self.copy(&path.with_context(|| format!("{} wrote no file {name}", self.shown(call)))?, None)
    }
}

impl Made {
    fn check_hash(&self, stated: Option<&str>, what: &str) -> Result<()> {
        let actual = &self.sha256;
        let stated = stated.unwrap_or(actual);
        ensure!(
            actual.eq_ignore_ascii_case(stated),
            "{what} has the SHA-256 {actual}, but hash.json says {stated}. If the change is meant, update hash.json \
             or remove it"
        );
        Ok(())
    }
}

/// Of all that a solution is given.
fn digest(test: &description::Test, input: &Made) -> Result<String> {
    if test.files.is_empty() && test.arguments.is_empty() {
        return Ok(input.sha256[..32].to_owned());
    }
    let files =
        test.files.iter().map(|(name, path)| Ok((name, sha256(path)?))).collect::<Result<Vec<_>>>()?;
    files::digest(&serde_json::to_vec(&(&input.sha256, &test.arguments, files))?[..])
}

/// With Unix lines and no byte-order mark, a file goes to a solution byte for byte, whatever it holds.
fn is_as_on_a_judge(path: &Path) -> Result<bool> {
    let mut file = files::open(path)?;
    let mut last = b'\n';
    if matches!(file.fill_buf()?, [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Ok(false);
    }
    while let chunk @ [.., end] = file.fill_buf()? {
        if chunk.contains(&b'\r') {
            return Ok(false);
        }
        let read = chunk.len();
        last = *end;
        file.consume(read);
    }
    Ok(last == b'\n')
}

fn succeeded(launch: Launch<'_>, name: impl Fn() -> String) -> Result<Finished> {
    let finished = launch.run()?;
    match finished.failure() {
        Some(failure) => bail!("{} failed: {}", name(), failure.detail),
        None => Ok(finished),
    }
}

fn keep(file: &Path, place: &Path) -> Result<()> {
    std::fs::copy(file, place).map(drop).with_context(|| format!("cannot write {}", place.display()))
}

fn sha256(path: &Path) -> Result<String> {
    files::sha256(files::open(path)?)
}
