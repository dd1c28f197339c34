//! The languages, each as one row of data.
//!
//! To add one, give it a row in `LANGUAGES`, and write its `BuildFunction` in a file beside this one.

mod class_file;
mod go;
pub(super) mod java;
mod python;

use super::{Built, split};
use anyhow::{Context, Result, anyhow};
use constlab_measure::record::text::listed;
use std::path::{Path, PathBuf};

/// The fastest first: a package that names no main solution gets one in the earliest of these.
pub const LANGUAGES: &[&Language] =
    &[Language::CXX, Language::C, Language::RUST, Language::GO, Language::JAVA, Language::PYTHON];

/// All that the lab knows of a language.
pub struct Language {
    pub name: &'static str,
    /// The usual one first.
    extensions: &'static [&'static str],
    /// Its name in the ICPC's package format.
    pub icpc_code: &'static str,
    /// The compiler or interpreter: the first of these that is installed.
    tools: &'static [&'static str],
    /// The environment variable that names another tool.
    variable: &'static str,
    /// Makes the tool print its version.
    pub(super) version_argument: &'static str,
    pub compiler: Compiler,
    /// The compiler's flags, unless the user gives others.
    pub flags: &'static str,
    /// Added to those to find undefined behaviour and overflow.
    pub sanitizer_flags: &'static str,
    /// Added to those so that a profile has source lines. They must not change the code.
    pub line_flags: &'static str,
    /// What its runtime prints on a crash, if the status then is one that a checker also uses.
    pub crash_message: Option<&'static str>,
    pub is_interpreted: bool,
    /// The tool is given only the entry point, and finds a program's other files by itself.
    pub finds_own_files: bool,
    pub grammar: Option<Grammar>,
}

/// How sources become something that runs. With the first two, the lab can also shift the code's layout,
/// vary constants and tune.
#[derive(Clone, Copy)]
pub enum Compiler {
    /// It takes GCC's options. The text is the language as `-x` names it.
    Gcc(&'static str),
    Rustc,
    Other(BuildFunction),
}

/// Is given the tool's words, the sources with the entry point first, and a folder for what it makes.
type BuildFunction = fn(&[String], &[PathBuf], &Path) -> Result<Built>;

/// What `syntax` reads a language with.
pub struct Grammar {
    pub parser: fn() -> tree_sitter::Language,
    /// Its captures are named after `syntax::Kind`.
    pub query: &'static str,
}

// The rows.
impl Language {
    pub const C: &Self = &Self {
        name: "C",
        extensions: &["c"],
        icpc_code: "c",
        tools: &["gcc"],
        variable: "CC",
        compiler: Compiler::Gcc("c"),
        flags: "-O2 -DONLINE_JUDGE -lm",
        sanitizer_flags: "-g -fsanitize=address,undefined",
        line_flags: "-g",
        grammar: Some(Grammar {
            parser: || tree_sitter_c::LANGUAGE.into(),
            query: include_str!("../../syntax/c.scm"),
        }),
        ..Self::USUAL
    };

    pub const CXX: &Self = &Self {
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        icpc_code: "cpp",
        tools: &["g++"],
        variable: "CXX",
        compiler: Compiler::Gcc("c++"),
        flags: "-O2 -std=gnu++20 -DONLINE_JUDGE",
        sanitizer_flags: "-g -fsanitize=address,undefined -D_GLIBCXX_ASSERTIONS",
        line_flags: "-g",
        grammar: Some(Grammar {
            parser: || tree_sitter_cpp::LANGUAGE.into(),
            query: concat!(include_str!("../../syntax/c.scm"), include_str!("../../syntax/cpp.scm")),
        }),
        ..Self::USUAL
    };

    pub const RUST: &Self = &Self {
        name: "Rust",
        extensions: &["rs"],
        icpc_code: "rust",
        tools: &["rustc"],
        variable: "RUSTC",
        compiler: Compiler::Rustc,
        flags: "-O --edition 2021 --cfg ONLINE_JUDGE",
        sanitizer_flags: "-C debug-assertions -C overflow-checks",
        line_flags: "-C debuginfo=1",
        finds_own_files: true,
        grammar: Some(Grammar {
            parser: || tree_sitter_rust::LANGUAGE.into(),
            query: include_str!("../../syntax/rust.scm"),
        }),
        ..Self::USUAL
    };

    pub const GO: &Self = &Self {
        name: "Go",
        extensions: &["go"],
        icpc_code: "go",
        tools: &["go"],
        variable: "GO",
        version_argument: "version",
        compiler: Compiler::Other(go::build),
        crash_message: Some("\ngoroutine "),
        ..Self::USUAL
    };

    pub const JAVA: &Self = &Self {
        name: "Java",
        extensions: &["java"],
        icpc_code: "java",
        tools: &["javac"],
        variable: "JAVAC",
        compiler: Compiler::Other(java::build),
        crash_message: Some("Exception in thread"),
        grammar: Some(Grammar {
            parser: || tree_sitter_java::LANGUAGE.into(),
            query: include_str!("../../syntax/java.scm"),
        }),
        ..Self::USUAL
    };

    pub const PYTHON: &Self = &Self {
        name: "Python",
        extensions: &["py", "py3"],
        icpc_code: "python3",
        tools: constlab_measure::os::system::TRAITS.pythons,
        variable: "PYTHON",
        compiler: Compiler::Other(python::build),
        crash_message: Some("Traceback (most recent call last)"),
        is_interpreted: true,
        finds_own_files: true,
        ..Self::USUAL
    };

    /// What a row may leave unsaid. Every row has its own of the first six.
    const USUAL: Self = Self {
        name: "",
        extensions: &[],
        icpc_code: "",
        tools: &[],
        variable: "",
        compiler: Compiler::Gcc(""),
        version_argument: "--version",
        flags: "",
        sanitizer_flags: "",
        line_flags: "",
        crash_message: None,
        is_interpreted: false,
        finds_own_files: false,
        grammar: None,
    };
}

impl Language {
    /// By the file's extension. Its letter case counts only to tell `.C` from `.c`.
    pub fn of(source: &Path) -> Option<&'static Self> {
        let extension = source.extension()?.to_str()?;
        let having =
            |extension: &str| LANGUAGES.iter().copied().find(|row| row.extensions.contains(&extension));
        having(extension).or_else(|| having(&extension.to_lowercase()))
    }

    /// Each with its usual extension, for a message.
    pub fn all_listed() -> String {
        listed(&Vec::from_iter(LANGUAGES.iter().map(|row| format!("{} (.{})", row.name, row.extensions[0]))))
    }

    /// Its place in `LANGUAGES`.
    pub fn index(&self) -> usize {
        LANGUAGES.iter().position(|&row| row == self).expect("every language has a row")
    }

    /// Whether its sources go through C's preprocessor, and so have headers and macros.
    pub fn has_preprocessor(&self) -> bool {
        matches!(self.compiler, Compiler::Gcc(_))
    }

    /// Whether the lab can vary its constants and flags.
    pub fn is_tunable(&self) -> bool {
        !matches!(self.compiler, Compiler::Other(_))
    }

    /// The words that start the compiler or interpreter. It is an error if that is not installed.
    pub fn tool(&self) -> Result<Vec<String>> {
        let Self { name: language, variable, tools, .. } = self;
        let tool = tools.iter().find(|tool| which::which(tool).is_ok()).unwrap_or(&tools[0]);
        let named = std::env::var(variable).ok().filter(|value| !value.trim().is_empty());
        let words = split(named.as_deref().unwrap_or(tool))?;
        let name = words.first().with_context(|| format!("{variable} names no program"))?;
        which::which(name).map_err(|_| {
            anyhow!("{language} sources need {name}, which was not found; install it, or name another in {variable}")
        })?;
        Ok(words)
    }
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Compiler {
    /// The arguments that go before the sources, and say what they are.
    pub(super) fn source_arguments(self) -> Vec<&'static str> {
        match self {
            Self::Gcc(language) => vec!["-x", language],
            Self::Rustc => vec!["--crate-name", "main"],
            Self::Other(_) => Vec::new(),
        }
    }
}
