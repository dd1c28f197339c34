//! From what the user typed to a command. No name ever passes through a shell.

use super::HELPER_LIMITS;
use crate::console::{excerpt, tell};
use crate::problem::{AnyProblem, AnyVariant};
use crate::process::{self, Finished};
use crate::record::{Failure, Verdict};
use anyhow::{Context, Result, anyhow, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Prints the interpreter's own path, so that no version manager's shim is timed.
const PYTHON_CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
print(sys.executable)";

#[derive(clap::Args)]
pub struct Toolchain {
    /// Flags for C sources. The compiler is $CC, or gcc
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, default_value = "-O2 -DONLINE_JUDGE -lm")]
    cflags: String,
    /// Flags for C++ sources. The compiler is $CXX, or g++
    #[arg(
        long,
        value_name = "FLAGS",
        allow_hyphen_values = true,
        default_value = "-O2 -std=gnu++20 -DONLINE_JUDGE"
    )]
    cxxflags: String,
    /// Flags for Rust sources. The compiler is $RUSTC, or rustc
    #[arg(
        long,
        value_name = "FLAGS",
        allow_hyphen_values = true,
        default_value = "-O --edition 2021 --cfg ONLINE_JUDGE"
    )]
    rustflags: String,
}

pub struct Program {
    pub words: Vec<OsString>,
    /// How it was built, for the record.
    pub description: String,
    _build: Option<TempDir>,
}

struct Tool {
    variable: &'static str,
    default: &'static str,
    language: &'static str,
}

impl Tool {
    fn command(&self) -> Result<Vec<String>> {
        let Self { variable, default, language } = self;
        let words = split(
            &std::env::var(variable)
                .ok()
                .filter(|value| !value.trim().is_empty())
                .unwrap_or(default.to_string()),
        )?;
        let name = words.first().with_context(|| format!("{variable} names no program"))?;
        which::which(name).map_err(|_| anyhow!("{language} sources need {name}, which was not found; install it, or name another in {variable}"))?;
        Ok(words)
    }
}

impl Program {
    pub fn of_variant(problem: &AnyProblem, variant: &AnyVariant) -> Result<Self> {
        let arguments = ["solve", problem.spec.name, "--variant", variant.name()];
        let words =
            std::iter::once(process::own_executable()?).chain(arguments.map(OsString::from)).collect();
        Ok(Self { words, description: format!("constlab {}", arguments.join(" ")), _build: None })
    }
}

impl Toolchain {
    /// `typed` is a file, or a command whose first word is a file or is on the `PATH`.
    /// The inner error is a compile error.
    pub fn build(&self, typed: &str) -> Result<Result<Program, Failure>> {
        let words = if Path::new(typed).is_file() { vec![typed.to_owned()] } else { split(typed)? };
        let (first, arguments) = words.split_first().context("a program's name is empty")?;
        let compiler = |variable, default, language| Tool { variable, default, language };
        let source = || {
            // An absolute path cannot be taken for a flag.
            let path = std::path::absolute(first).ok().filter(|path| path.is_file());
            path.with_context(|| format!("there is no file {first:?}"))
        };
        let extension =
            Path::new(first).extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        let built = match &*if extension == "C" { "cpp".to_owned() } else { extension.to_lowercase() } {
            "c" => compile(&source()?, &compiler("CC", "gcc", "C"), &["-x", "c"], &self.cflags)?,
            "cpp" | "cc" | "cxx" | "c++" => {
                compile(&source()?, &compiler("CXX", "g++", "C++"), &["-x", "c++"], &self.cxxflags)?
            }
            "rs" => compile(
                &source()?,
                &compiler("RUSTC", "rustc", "Rust"),
                &["--crate-name", "main"],
                &self.rustflags,
            )?,
            "py" => interpret(&source()?, &compiler("PYTHON", "python3", "Python"))?,
            _ => Ok(Program {
                words: vec![executable(first, typed)?.into()],
                description: "Run as typed".to_owned(),
                _build: None,
            }),
        };
        Ok(built.map(|mut program| {
            program.words.extend(arguments.iter().map(OsString::from));
            program
        }))
    }

    /// For a program without which the command cannot go on.
    pub fn build_helper(&self, typed: &str, role: &str) -> Result<Program> {
        self.build(typed)?.map_err(|failure| anyhow!("the {role} {typed} failed: {failure}"))
    }
}

fn split(command: &str) -> Result<Vec<String>> {
    shlex::split(command)
        .with_context(|| format!("{command:?} is no file, and as a command it has an unclosed quote"))
}

fn executable(name: &str, typed: &str) -> Result<PathBuf> {
    // A bare name means the file here if there is one, as it does for a source.
    let here = which::which(Path::new(".").join(name));
    match here.or_else(|_| which::which(name)) {
        Ok(path) => Ok(std::path::absolute(path)?),
        Err(_) if Path::new(name).is_file() => {
            bail!("{name:?} is not executable, and is no .c, .cpp, .rs or .py source")
        }
        Err(_) => bail!("there is no file or command {typed:?}"),
    }
}

fn compile(source: &Path, tool: &Tool, fixed: &[&str], flags: &str) -> Result<Result<Program, Failure>> {
    let (command, folder) = (tool.command()?, process::scratch_folder()?);
    let binary = folder.path().join("program");
    let mut words: Vec<OsString> =
        command.iter().map(OsString::from).chain(fixed.iter().map(OsString::from)).collect();
    words.extend([source.into(), "-o".into(), binary.clone().into()]);
    // Libraries must follow the source.
    words.extend(split(flags)?.into_iter().map(OsString::from));
    Ok(run_tool(&words)?.map(|_| Program {
        words: vec![binary.into()],
        description: format!("{} {flags}", command.join(" ")),
        _build: Some(folder),
    }))
}

fn interpret(source: &Path, tool: &Tool) -> Result<Result<Program, Failure>> {
    let command = tool.command()?;
    let words: Vec<OsString> =
        command.iter().map(OsString::from).chain(["-c".into(), PYTHON_CHECK.into(), source.into()]).collect();
    let checked = match run_tool(&words)? {
        Ok(checked) => checked,
        Err(failure) => return Ok(Err(failure)),
    };
    let words = vec![checked.output()?.trim().into(), source.into()];
    Ok(Ok(Program { words, description: command.join(" "), _build: None }))
}

fn run_tool(words: &[OsString]) -> Result<Result<Finished, Failure>> {
    let finished = process::run(words, &[], None, HELPER_LIMITS)?;
    let Some(failure) = finished.failure() else { return Ok(Ok(finished)) };
    let messages = finished.messages();
    messages.lines().take(20).for_each(|line| tell(crate::console::printable(line)));
    let first_error = messages.lines().find(|line| line.to_lowercase().contains("error"));
    Ok(Err(Failure::new(
        Verdict::CompileError,
        first_error.map_or(failure.detail, |line| excerpt(line, 300)),
    )))
}
