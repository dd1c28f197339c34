//! Makes a package's inputs and answers, and checks them with its validators and hashes.

use super::builder::{Builder, Helper, in_folder};
use super::cache::{Cache, Key};
use super::description::{self, Description, GeneratorCall, Input, Protocol};
use crate::model::text::excerpt;
use crate::problem::Test;
use crate::problem::test_folder::write_clean;
use crate::sys::files::{self, decoded, start_of};
use crate::sys::machine::on_all_cores;
use crate::sys::process::{Finished, Launch, Limits};
use crate::sys::scratch::Stored;
use crate::sys::toolchain::Layouts;
use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

const ICPC_VALID: i32 = 42;

pub struct TestMaker {
    cache: Cache,
    pub generators: Vec<Helper>,
    validators: Vec<Option<Helper>>,
    protocol: Protocol,
    main: Option<Helper>,
    file_io: Option<String>,
}

struct Made {
    file: Stored,
    sha256: String,
}

/// Builds all that the tests need, on every core. Also returns the checkers.
pub fn build_helpers(description: &Description, builder: &Builder) -> Result<(TestMaker, Vec<Helper>)> {
    let Description { generators, validators, checkers, tests, .. } = description;
    let main = description.main_solution().filter(|_| tests.iter().any(|test| test.answer.is_none()));
    let usable = validators.iter().filter(|validator| validator.build.is_possible());
    let mut wanted: Vec<_> =
        checkers.iter().chain(usable).chain(generators).map(|own| (own, Layouts::One)).collect();
    wanted.extend(main.map(|main| (&main.program, Layouts::Balanced)));
    let built = on_all_cores(&wanted, |(program, layouts)| builder.helper(program, *layouts));
    let mut built = built.into_iter().collect::<Result<Vec<Helper>>>()?.into_iter();
    let checkers = built.by_ref().take(checkers.len()).collect();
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

impl TestMaker {
    pub fn make(&self, test: &description::Test) -> Result<Test> {
        let (input, origin) = match &test.input {
            Input::File(path) => (self.copy(path, test.input_hash.as_deref())?, path.display().to_string()),
            Input::Generated(call) => (self.generate(call)?, format!("the output of {}", self.shown(call))),
        };
        let validators: Vec<_> = self.validators.iter().flatten().map(|validator| &validator.key).collect();
        if !validators.is_empty() {
            let key = Key::of(&("valid", &input.sha256, validators, &test.validator_arguments))?;
            self.cache.entry(&key, |_| {
                match self.objection(input.file.path(), &test.validator_arguments)? {
                    Some(objection) => bail!("{origin} is no valid input: {objection}"),
                    None => Ok(()),
                }
            })?;
        }
        input.check_hash(test.input_hash.as_deref(), &format!("{}.in, {origin},", test.name))?;

        let answer = match &test.answer {
            Some(path) => self.copy(path, None)?,
            None => self.solve(&input)?,
        };
        answer.check_hash(
            test.answer_hash.as_deref(),
            &format!("{}.out, the main solution's output,", test.name),
        )?;
        let description = match &test.input {
            Input::File(_) => "A file of the package".to_owned(),
            Input::Generated(call) => self.command(call),
        };
        let digest = input.sha256[..32].to_owned();
        Ok(Test {
            answer: Some(answer.file),
            is_validated: true,
            ..Test::with_digest(&test.name, description, input.file, digest)
        })
    }

    /// Why the first validator to refuse an input does so.
    pub fn objection(&self, input: &Path, arguments: &[Vec<String>]) -> Result<Option<String>> {
        for (index, validator) in self.validators.iter().enumerate() {
            let Some(validator) = validator else { continue };
            let words = validator.words(arguments.get(index).map_or(&[], Vec::as_slice));
            let finished = Launch::new(words, Limits::HELPER).reading(input).run()?;
            let how = match (self.protocol, finished.failure()) {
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

    /// Such as `random.cpp 3`.
    pub fn command(&self, call: &GeneratorCall) -> String {
        let name = self.generators[call.generator].path.file_name().unwrap_or_default().display();
        format!("{name} {}", call.arguments.join(" ")).trim_end().to_owned()
    }

    fn shown(&self, call: &GeneratorCall) -> String {
        self.generators[call.generator].path.with_file_name("").display().to_string() + &self.command(call)
    }

    fn file(&self, key: &Key, write: impl FnOnce(&Path) -> Result<()>) -> Result<Made> {
        let sha256 = self.cache.entry(key, |place| write(place).and_then(|()| sha256(place)))?;
        Ok(Made { file: Stored::owned_by(Arc::new(()), self.cache.place(key)), sha256 })
    }

    /// With a judge's line endings, unless the package's hash vouches for the file as it is.
    fn copy(&self, path: &Path, hash: Option<&str>) -> Result<Made> {
        let copy = || {
            self.file(&Key::of(&("copy", path.as_os_str(), files::version(path)?, hash))?, |place| {
                if hash.is_some() && hash == Some(&sha256(path)?) {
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
        let generator = &self.generators[call.generator];
        let run = |words| succeeded(Launch::new(words, Limits::HELPER), || self.shown(call));
        let key = Key::of(&("generated", &generator.key, &call.arguments, call.file.is_some()))?;
        let Some(name) = &call.file else {
            return self
                .file(&key, |place| keep(run(generator.words(&call.arguments))?.output().path(), place));
        };
        // One run writes the inputs of several tests.
        self.cache.entry(&key, |place| {
            std::fs::create_dir(place)?;
            run(in_folder(place, generator.words(&call.arguments))).map(drop)
        })?;
        let mut paths =
            ["", "0", "00"].into_iter().map(|zeros| self.cache.place(&key).join(format!("{zeros}{name}")));
        let path = paths.find(|path| path.is_file());
        self.copy(&path.with_context(|| format!("{} wrote no file {name}", self.shown(call)))?, None)
    }

    fn solve(&self, input: &Made) -> Result<Made> {
        let main =
            self.main.as_ref().context("it has no answer file, and there is no main solution to make one")?;
        self.file(&Key::of(&("answer", &main.key, &input.sha256, &self.file_io))?, |place| {
            let launch = Launch::new(main.words(&[]), Limits::HELPER).reading(input.file.path());
            let launch = Launch { file_io: self.file_io.as_deref(), ..launch };
            keep(
                succeeded(launch, || format!("the main solution {}", main.path.display()))?.output().path(),
                place,
            )
        })
    }
}

impl Made {
    fn check_hash(&self, stated: Option<&str>, what: &str) -> Result<()> {
        let (actual, stated) = (&self.sha256, stated.unwrap_or(&self.sha256));
        ensure!(
            actual.eq_ignore_ascii_case(stated),
            "{what} has the SHA-256 {actual}, but hash.json says {stated}. If the change is meant, update hash.json \
             or remove it"
        );
        Ok(())
    }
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
    let mut hasher = Sha256::new();
    std::io::copy(&mut files::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}
