//! Python, whose sources are only checked for their syntax.

use crate::toolchain::diagnostics::{compile_error, compiler};
use crate::toolchain::{Built, Executable};
use anyhow::Result;
use constlab_measure::os::files::start_of;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Prints the interpreter's own path, so that no version manager's shim is timed.
const CHECK: &str = "import sys
sys.tracebacklimit = 0
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
print(sys.executable)";

/// The entry point runs where it is, among the modules that it imports.
pub fn build(tool: &[String], sources: &[PathBuf], folder: &Path) -> Result<Built> {
    let source = &sources[0];
    let words = tool.iter().map(OsString::from).chain(["-c".into(), CHECK.into(), source.into()]);
    let checked = compiler(words).with_variable("PYTHONUTF8", "1").run()?;
    if let Some(failure) = compile_error(&checked, folder)? {
        return Ok(Err(failure));
    }
    // The arguments of a launcher, such as `env` or `uv`, mean nothing to the interpreter.
    let is_interpreter = tool.len() == 1
        || tool[0].rsplit(std::path::is_separator).next().is_some_and(|name| name.starts_with("py"));
    let file = if is_interpreter {
        start_of(checked.output().path(), 1 << 12).trim().into()
    } else {
        which::which(&tool[0])?
    };
    let arguments = tool[1..].iter().map(OsString::from).chain([source.into()]).collect();
    Ok(Ok(Executable::ready(file, arguments, tool.join(" "))))
}
