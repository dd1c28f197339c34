//! From what the user typed to a command. No name ever passes through a shell.

mod command;
mod compile;
mod dependencies;
pub mod diagnostics;
mod headers;
mod languages;

pub use command::copies_of;
pub use languages::{Compiler, LANGUAGES, Language};

use anyhow::{Context, Result, anyhow, bail};
use constlab_measure::os::console::warn;
use constlab_measure::os::machine::first_line;
use constlab_measure::os::process::{Finished, GivenFile, Launch, Limits};
use constlab_measure::os::scratch;
use constlab_measure::record::Failure;
use languages::java;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use tempfile::TempDir;

/// Builds programs. It holds the compiler's flags for each of `LANGUAGES`.
#[derive(Clone)]
pub struct Toolchain {
    flags: Vec<String>,
}

/// How many ways the code of a build is placed in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Layouts {
    /// Just as a judge would build it.
    One,
    /// For timing: one link for each layout, where the linker allows that.
    Balanced,
}

/// Something that can be run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Executable {
    /// The file to start, for each layout. There is at least one.
    pub layouts: Vec<PathBuf>,
    pub arguments: Vec<OsString>,
    /// How it was built, for the record.
    pub description: String,
    /// The same for all builds of one program, which share its faults. None unless the user typed it.
    #[serde(skip)]
    pub source: Option<String>,
    /// What `launch` puts in its folder.
    #[serde(skip)]
    pub files: Vec<GivenFile>,
    #[serde(skip)]
    _build: Option<Arc<TempDir>>,
}

/// The error is a compile error.
pub type Built = Result<Executable, Failure>;

impl Executable {
    /// A file that is ready to run.
    pub fn ready(file: PathBuf, arguments: Vec<OsString>, description: String) -> Self {
        Self { layouts: vec![file], arguments, description, source: None, files: Vec::new(), _build: None }
    }

    /// A generator or checker that the user typed finds its own files, in the user's folder. A package's
    /// brings its files along.
    pub fn launch_helper<'a>(&self) -> Launch<'a> {
        let launch = self.launch(0, Limits::HELPER);
        Launch { private_files: launch.private_files.filter(|_| self.source.is_none()), ..launch }
    }

    fn is_java(&self) -> bool {
        self.layouts[0].with_extension("").ends_with("java")
    }

    /// A run as a judge would make it, in a private folder.
    pub fn launch<'a>(&self, layout: usize, limits: Limits) -> Launch<'a> {
        let words =
            std::iter::once(self.layouts[layout].clone().into()).chain(self.arguments.iter().cloned());
        let launch = Launch::new(words, limits).given(&self.files);
        // Contest programs leave it to the system to free their memory.
        let launch = launch.with_variable("LSAN_OPTIONS", "detect_leaks=0");
        // A judge's locale has a decimal point and UTF-8, whatever the user's has.
        let launch = launch.with_variable("LC_ALL", "C.UTF-8").with_variable("PYTHONUTF8", "1");
        if self.is_java() { java::fit_to_limits(launch) } else { launch }
    }
}

impl Default for Toolchain {
    fn default() -> Self {
        Self { flags: LANGUAGES.iter().map(|language| language.flags.to_owned()).collect() }
    }
}

impl Toolchain {
    /// With these in place of one language's flags.
    pub fn with_flags(mut self, language: &Language, flags: String) -> Self {
        self.flags[language.index()] = flags;
        self
    }

    /// With more flags after each language's own.
    pub fn adding<'a>(&self, more: impl Fn(&Language) -> &'a str) -> Self {
        let extended = |&language: &&Language| format!("{} {}", self.flags(language), more(language));
        Self { flags: LANGUAGES.iter().map(extended).collect() }
    }

    /// With the checks for undefined behaviour and overflow that each language has.
    pub fn sanitized(&self) -> Self {
        self.adding(|language| language.sanitizer_flags)
    }

    /// `typed` is a file, or a command whose first word is a file or is on the `PATH`.
    pub fn build(&self, typed: &str, layouts: Layouts) -> Result<Built> {
        let (first, arguments) = command_words(typed)?;
        let language = Language::of(Path::new(&first));
        warn_of_slips(typed, language, &arguments);
        let built = match language {
            Some(language) => self.build_source(Path::new(&first), language, layouts)?,
            None => Ok(Executable::ready(executable(&first, typed)?, Vec::new(), "Run as typed".to_owned())),
        };
        Ok(built.map(|executable| executable.with_typed(Path::new(&first), &arguments)))
    }

    /// For a program without which the command cannot go on.
    pub fn build_helper(&self, typed: &str, role: &str) -> Result<Executable> {
        self.build(typed, Layouts::One)?.map_err(|failure| anyhow!("the {role} {typed} failed: {failure}"))
    }

    /// In a temporary folder, which lasts as long as the executable does.
    pub fn build_source(&self, source: &Path, language: &Language, layouts: Layouts) -> Result<Built> {
        // An absolute path cannot be taken for a flag.
        let absolute = std::path::absolute(source).ok().filter(|path| path.is_file());
        let absolute = absolute.with_context(|| format!("there is no file {source:?}"))?;
        let folder = scratch::folder()?;
        let built = self
            .build_in(folder.path(), std::slice::from_ref(&absolute), &[], language, layouts)
            .with_context(|| format!("cannot build {}", source.display()))?;
        Ok(built.map(|executable| Executable { _build: Some(Arc::new(folder)), ..executable }))
    }

    /// Leaves what it makes in `folder`. All paths are absolute, and the first source is the entry point.
    /// `options` go to a compiler, and unlike its flags stay out of the record.
    pub fn build_in(
        &self,
        folder: &Path,
        sources: &[PathBuf],
        options: &[OsString],
        language: &Language,
        layouts: Layouts,
    ) -> Result<Built> {
        let tool = language.tool()?;
        if let Compiler::Other(build) = language.compiler {
            return build(&tool, sources, folder);
        }
        let compiler = language.compiler;
        let flags = self.flags(language);
        let description = format!("{} {flags}", tool.join(" "));
        let sources = self.source_words(language, options, sources)?;
        let compiled = compile::Job { compiler, tool, sources, flags: split(flags)?, folder }.run(layouts)?;
        Ok(compiled.map(|layouts| Executable {
            layouts,
            ..Executable::ready(PathBuf::new(), Vec::new(), description)
        }))
    }

    /// Runs the compiler on one source with its usual flags and these options, for what it has to say.
    pub fn examine(&self, source: &Path, language: &Language, options: &[&str]) -> Result<Finished> {
        let options: Vec<_> = options.iter().map(OsString::from).collect();
        let mut words: Vec<_> = language.tool()?.into_iter().map(OsString::from).collect();
        words.extend(self.source_words(language, &options, &[std::path::absolute(source)?])?);
        words.extend(split(self.flags(language))?.into_iter().map(OsString::from));
        diagnostics::compiler(words).run()
    }

    /// As the user would type them.
    pub fn flags(&self, language: &Language) -> &str {
        &self.flags[language.index()]
    }

    /// The tool, its version and its flags: all that a build depends on, apart from the sources.
    pub fn identity(&self, language: &Language) -> Result<String> {
        static VERSIONS: [OnceLock<Option<String>>; LANGUAGES.len()] =
            [const { OnceLock::new() }; LANGUAGES.len()];
        let tool = language.tool()?;
        let version = VERSIONS[language.index()].get_or_init(|| {
            let arguments: Vec<_> =
                tool[1..].iter().map(String::as_str).chain([language.version_argument]).collect();
            first_line(&tool[0], &arguments)
        });
        Ok(format!("{:?} {tool:?} {version:?} {}", which::which(&tool[0])?, self.flags(language)))
    }

    /// What a compiler is told of the sources.
    fn source_words(
        &self,
        language: &Language,
        options: &[OsString],
        sources: &[PathBuf],
    ) -> Result<Vec<OsString>> {
        let mut words = Vec::from_iter(language.compiler.source_arguments().into_iter().map(OsString::from));
        if language == Language::CXX && self.is_clang(language) {
            words.extend(["-idirafter".into(), headers::folder()?.into()]);
        }
        Ok(words.into_iter().chain(options.iter().cloned()).chain(sources.iter().map(Into::into)).collect())
    }

    /// On a Mac, `g++` is.
    pub fn is_clang(&self, language: &Language) -> bool {
        self.identity(language).is_ok_and(|compiler| compiler.contains("clang version"))
    }
}

/// The program and its arguments.
pub fn command_words(typed: &str) -> Result<(String, Vec<String>)> {
    let mut words =
        if Path::new(typed).is_file() { vec![typed.to_owned()] } else { split(typed)? }.into_iter();
    Ok((words.next().context("a program's name is empty")?, words.collect()))
}

fn split(command: &str) -> Result<Vec<String>> {
    constlab_measure::os::words::split(command)
        .with_context(|| format!("{command:?} is no file, and as a command it has an unclosed quote"))
}

/// Arguments that were surely meant for a compiler or a shell.
fn warn_of_slips(typed: &str, language: Option<&Language>, arguments: &[String]) {
    let starting =
        |starts: &[&str]| arguments.iter().find(|word| starts.iter().any(|start| word.starts_with(start)));
    let is_compiled = language.is_some_and(|language| !language.is_interpreted);
    if let Some(flag) =
        starting(&["-D", "-O", "-std=", "-march=", "-mavx", "-funroll", "-fsanitize"]).filter(|_| is_compiled)
    {
        warn(format_args!(
            "in {typed:?}, {flag} goes to the program, not to the compiler. To race values of a constant, give \
             --param NAME=V,V; for compiler flags, give --flags."
        ));
    }
    if let Some(word) = starting(&["<", ">", "2>", "|", "&&"]) {
        warn(format_args!(
            "in {typed:?}, {word} is a plain argument, and no redirection or pipe: nothing passes through a shell. \
             For one, write sh -c '…'."
        ));
    }
}

fn executable(name: &str, typed: &str) -> Result<PathBuf> {
    // A bare name means the file here if there is one, as it does for a source.
    let here = which::which(Path::new(".").join(name));
    match here.or_else(|_| which::which(name)) {
        Ok(path) => Ok(std::path::absolute(path)?),
        Err(_) if Path::new(name).is_file() => {
            bail!(
                "{name:?} is not executable, and is no source: the languages are {}",
                Language::all_listed()
            )
        }
        Err(_) => bail!("there is no file or command {typed:?}"),
    }
}
