//! Go, whose sources compile to one executable.

use crate::toolchain::diagnostics::{compile_error, compiler};
use crate::toolchain::{Built, Executable};
use anyhow::Result;
use constlab_measure::os::files;
use std::path::{Path, PathBuf};

/// Compiles copies, since Go leaves out a file with a name such as `_a.go` or `a_test.go`.
pub fn build(go: &[String], sources: &[PathBuf], folder: &Path) -> Result<Built> {
    let program = folder.join("program").with_extension(std::env::consts::EXE_EXTENSION);
    let mut launch = compiler(go);
    launch.words.extend(["build".into(), "-buildmode=exe".into(), "-o".into(), program.clone().into()]);
    for (index, source) in sources.iter().enumerate() {
        // Errors, panics and profiles then name the real file, not the copy.
        let text = [format!("//line {}:1\n", source.display()).into_bytes(), files::read_decoded(source)?];
        let copy = folder.join(format!("go/{index}.go"));
        files::write_atomically(&copy, &text.concat()[..])?;
        launch.words.push(copy.into());
    }
    let executable = Executable::ready(program, Vec::new(), format!("{} build", go.join(" ")));
    Ok(compile_error(&launch.run()?, folder)?.map_or(Ok(executable), Err))
}
