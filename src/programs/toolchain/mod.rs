//! From what the user typed to a command. No name ever passes through a shell.

mod command;
mod compile;
mod dependencies;
mod java;

use crate::os::console::{tell, warn};
use crate::os::files::start_of;
use crate::os::machine::first_line;
use crate::os::process::{Finished, GivenFile, Launch, Limits};
use crate::os::scratch;
use crate::record::text::excerpt;
use crate::record::{Failure, Verdict};
use anyhow::{Context, Result, anyhow, bail};
use compile::Build;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use tempfile::TempDir;

pub const C_FLAGS: &str = "-O2 -DONLINE_JUDGE -lm";
pub const CXX_FLAGS: &str = "-O2 -std=gnu++20 -DONLINE_JUDGE";
pub const RUST_FLAGS: &str = "-O --edition 2021 --cfg ONLINE_JUDGE";
const SANITIZERS: &str = "-g -fsanitize=address,undefined";

/// Prints the interpreter's own path, so that no version manager's shim is timed.
const PYTHON_CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
print(sys.executable)";

#[derive(Clone)]
pub struct Toolchain {
    pub cflags: String,
    pub cxxflags: String,
    pub rustflags: String,
}

#[derive(Clone, Copy, PartialEq)]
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

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Rust,
    Java,
    Python,
}

impl Language {
    pub fn of(source: &Path) -> Option<Self> {
        let extension = source.extension()?.to_str()?;
        match &*extension.to_lowercase() {
            "c" if extension == "c" => Some(Self::C),
            "c" | "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cxx),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn is_installed(self) -> bool {
        self.tool().is_ok()
    }

    /// The compiler or interpreter, which a variable may name, arguments and all.
    pub(super) fn tool(self) -> Result<Vec<String>> {
        let (variable, default, language) = match self {
            Self::C => ("CC", "gcc", "C"),
            Self::Cxx => ("CXX", "g++", "C++"),
            Self::Rust => ("RUSTC", "rustc", "Rust"),
            Self::Java => ("JAVAC", "javac", "Java"),
            Self::Python => ("PYTHON", "python3", "Python"),
        };
        let named = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
        let words = split(named.as_deref().unwrap_or(default))?;
        let name = words.first().with_context(|| format!("{variable} names no program"))?;
        which::which(name).map_err(|_| {
            anyhow!("{language} sources need {name}, which was not found; install it, or name another in {variable}")
        })?;
        Ok(words)
    }
}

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

    pub(super) fn is_java(&self) -> bool {
        self.layouts[0].ends_with("java")
    }

    /// A run as a judge would make it, in a private folder.
    pub fn launch<'a>(&self, layout: usize, limits: Limits) -> Launch<'a> {
        let words =
            std::iter::once(self.layouts[layout].clone().into()).chain(self.arguments.iter().cloned());
        let launch = Launch::new(words, limits).given(&self.files);
        // Contest programs leave it to the system to free their memory.
        let launch = launch.with_variable("LSAN_OPTIONS", "detect_leaks=0");
        if self.is_java() { java::fit_to_limits(launch) } else { launch }
    }
}

impl Default for Toolchain {
    fn default() -> Self {
        Self { cflags: C_FLAGS.to_owned(), cxxflags: CXX_FLAGS.to_owned(), rustflags: RUST_FLAGS.to_owned() }
    }
}

impl Toolchain {
    /// With the checks for undefined behaviour and overflow that each language has.
    pub fn sanitized(&self) -> Self {
        Self {
            cflags: format!("{} {SANITIZERS}", self.cflags),
            cxxflags: format!("{} {SANITIZERS} -D_GLIBCXX_ASSERTIONS", self.cxxflags),
            rustflags: format!("{} -C debug-assertions -C overflow-checks", self.rustflags),
        }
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

    pub fn build_source(&self, source: &Path, language: Language, layouts: Layouts) -> Result<Built> {
        // An absolute path cannot be taken for a flag.
        let absolute = std::path::absolute(source).ok().filter(|path| path.is_file());
        let source = absolute.with_context(|| format!("there is no file {source:?}"))?;
        let folder = scratch::folder()?;
        let built = self.build_in(folder.path(), &[source], &[], language, layouts)?;
        Ok(built.map(|executable| Executable { _build: Some(Arc::new(folder)), ..executable }))
    }

    /// Leaves what it makes in `folder`. All paths are absolute, and the first source is the entry point.
    /// `options` go to a compiler, and unlike its flags stay out of the record.
    pub fn build_in(
        &self,
        folder: &Path,
        sources: &[PathBuf],
        options: &[OsString],
        language: Language,
        layouts: Layouts,
    ) -> Result<Built> {
        let (tool, flags) = (language.tool()?, self.flags(language));
        let fixed = match language {
            Language::C => ["-x", "c"],
            Language::Cxx => ["-x", "c++"],
            Language::Rust => ["--crate-name", "main"],
            Language::Java => return java::build(&tool, sources, folder),
            Language::Python => return interpret(&tool, &sources[0]),
        };
        let source = fixed
            .map(OsString::from)
            .into_iter()
            .chain(options.iter().cloned())
            .chain(sources.iter().map(Into::into))
            .collect();
        let build = Build { tool, source, flags: split(flags)?, folder };
        let balanced = if layouts == Layouts::Balanced { build.link_layouts(language)? } else { None };
        let layouts = match balanced {
            Some(layouts) => layouts,
            None => match compile_error(&build.run(&build.source, "program")?) {
                Some(failure) => return Ok(Err(failure)),
                None => vec![folder.join("program")],
            },
        };
        let description = format!("{} {flags}", build.tool.join(" "));
        Ok(Ok(Executable { layouts, ..Executable::ready(PathBuf::new(), Vec::new(), description) }))
    }

    pub(super) fn flags(&self, language: Language) -> &str {
        match language {
            Language::C => &self.cflags,
            Language::Cxx => &self.cxxflags,
            Language::Rust => &self.rustflags,
            Language::Java | Language::Python => "",
        }
    }

    /// The tool, its version and its flags: all that a build depends on, apart from the sources.
    pub fn identity(&self, language: Language) -> Result<String> {
        static VERSIONS: [OnceLock<Option<String>>; 5] = [const { OnceLock::new() }; 5];
        let tool = language.tool()?;
        let version = VERSIONS[language as usize].get_or_init(|| {
            let arguments: Vec<_> = tool[1..].iter().map(String::as_str).chain(["--version"]).collect();
            first_line(&tool[0], &arguments)
        });
        Ok(format!("{:?} {tool:?} {version:?} {}", which::which(&tool[0])?, self.flags(language)))
    }
}

/// The program and its arguments.
pub fn command_words(typed: &str) -> Result<(String, Vec<String>)> {
    let mut words =
        if Path::new(typed).is_file() { vec![typed.to_owned()] } else { split(typed)? }.into_iter();
    Ok((words.next().context("a program's name is empty")?, words.collect()))
}

pub(super) fn split(command: &str) -> Result<Vec<String>> {
    shlex::split(command)
        .with_context(|| format!("{command:?} is no file, and as a command it has an unclosed quote"))
}

/// Arguments that were surely meant for a compiler or a shell.
fn warn_of_slips(typed: &str, language: Option<Language>, arguments: &[String]) {
    let starting =
        |starts: &[&str]| arguments.iter().find(|word| starts.iter().any(|start| word.starts_with(start)));
    let is_compiled = language.is_some_and(|language| language != Language::Python);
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
            bail!("{name:?} is not executable, and is no .c, .cpp, .rs or .py source, nor a .java one")
        }
        Err(_) => bail!("there is no file or command {typed:?}"),
    }
}

fn interpret(tool: &[String], source: &Path) -> Result<Built> {
    let words = tool.iter().map(OsString::from).chain(["-c".into(), PYTHON_CHECK.into(), source.into()]);
    let checked = Launch::new(words, Limits::COMPILER).run()?;
    if let Some(failure) = compile_error(&checked) {
        return Ok(Err(failure));
    }
    // The arguments of a launcher, such as `env` or `uv`, mean nothing to the interpreter.
    let is_interpreter =
        tool.len() == 1 || tool[0].rsplit('/').next().is_some_and(|name| name.starts_with("py"));
    let file = if is_interpreter {
        start_of(checked.output().path(), 1 << 12).trim().into()
    } else {
        which::which(&tool[0])?
    };
    let arguments = tool[1..].iter().map(OsString::from).chain([source.into()]).collect();
    Ok(Ok(Executable::ready(file, arguments, tool.join(" "))))
}

pub(super) fn compile_error(finished: &Finished) -> Option<Failure> {
    let (failure, messages) = (finished.failure()?, finished.messages());
    messages.lines().take(20).for_each(tell);
    let first_error = messages.lines().find(|line| line.to_lowercase().contains("error"));
    Some(Failure::new(Verdict::CompileError, first_error.map_or(failure.detail, |line| excerpt(line, 300))))
}
