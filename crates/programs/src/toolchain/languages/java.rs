//! Java, whose sources compile to a folder of classes.

use super::class_file;
use crate::toolchain::diagnostics::{compile_error, compiler};
use crate::toolchain::{Built, Executable};
use anyhow::{Context, Result};
use constlab_measure::os::console::warn;
use constlab_measure::os::files;
use constlab_measure::os::process::Launch;
use constlab_measure::record::text::listed;
use constlab_measure::record::units::Bytes;
use constlab_measure::record::{Failure, Verdict};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// For a source. As at a judge, one thread collects. The small young generation lets one array take
/// most of the heap.
const RUN_FLAGS: [&str; 3] = ["-XX:+UseSerialGC", "-XX:NewRatio=7", "-DONLINE_JUDGE=true"];
/// For a typed `java` too: UTF-8 and a decimal point whatever the system's locale, and no file in /tmp
/// for a killed run to leave.
const COMMON_FLAGS: [&str; 6] = [
    "-Dfile.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
    "-XX:-UsePerfData",
];
/// The virtual machine's own code, classes and compiler, which judges do not count.
const OVERHEAD: Bytes = Bytes::from_judge_megabytes(128);

/// The heap and the stack may each grow to the memory limit. Flags in the command come later, and win.
pub fn fit_to_limits(mut launch: Launch<'_>) -> Launch<'_> {
    let sizes = launch.limits.memory.into_iter().flat_map(|limit| {
        // Java refuses a smaller heap, and a larger stack.
        let heap = (limit.0 >> 20).max(4);
        [format!("-Xms{}m", heap.min(32)), format!("-Xmx{heap}m"), format!("-Xss{}m", heap.min(1024))]
    });
    launch.words.splice(1..1, sizes.chain(COMMON_FLAGS.map(str::to_owned)).map(Into::into));
    launch.limits.memory_overhead = OVERHEAD;
    launch
}

/// In a typed `java Main` or `java -cp . Main`, the class path means the user's folder.
pub fn with_users_classes(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_flag = |word: &OsString| ["-cp", "-classpath", "--class-path"].iter().any(|flag| word == flag);
    let at = 1 + arguments.iter().position(is_flag).unwrap_or_else(|| {
        arguments.splice(..0, ["-cp".into(), std::env::var_os("CLASSPATH").unwrap_or(".".into())]);
        0
    });
    if let Some(class_path) = arguments.get_mut(at) {
        let here = std::env::current_dir().unwrap_or_default();
        let absolute = std::env::join_paths(std::env::split_paths(class_path).map(|path| here.join(path)));
        *class_path = absolute.unwrap_or(class_path.clone());
    }
    arguments
}

/// Compiles copies that are named as javac wants them, and finds the class to start.
pub fn build(javac: &[String], sources: &[PathBuf], folder: &Path) -> Result<Built> {
    let copies = folder.join("java");
    let classes = folder.join("classes");
    let mut words: Vec<OsString> = javac.iter().map(Into::into).collect();
    words.extend(["-encoding".into(), "UTF-8".into(), "-d".into(), classes.clone().into()]);
    // A javac that is killed would leave this data in /tmp, whatever TMPDIR says.
    words.push("-J-XX:-UsePerfData".into());
    words.push("-J-Duser.language=en".into());
    let mut names = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        let text = files::read_decoded(source)?;
        // A judge takes `public class Main` from a file of any name, but javac does not.
        let stem = source.file_stem().unwrap_or_default().display().to_string();
        let name = crate::syntax::public_java_type(&text).unwrap_or(stem);
        let copy = copies.join(index.to_string()).join(format!("{name}.java"));
        files::write_atomically(&copy, &text[..])?;
        words.push(copy.into());
        names.push(name);
    }
    if let Some(failure) = compile_error(&compiler(&words).run()?, folder)? {
        let mut detail = failure.detail;
        for (copy, source) in words[words.len() - sources.len()..].iter().zip(sources) {
            detail = detail.replace(&*copy.to_string_lossy(), &source.to_string_lossy());
        }
        return Ok(Err(Failure::new(Verdict::CompileError, detail)));
    }
    let Some(main) = main_class(&classes, &names[0])? else {
        return Ok(Err(Failure::new(Verdict::CompileError, "no class has a main method")));
    };
    // The runtime that belongs to this compiler.
    let beside = files::real(which::which(&javac[0])?)?.with_file_name("java");
    let java = which::which(beside)
        .or_else(|_| which::which("java"))
        .context("Java sources need java, which was not found")?;
    let arguments =
        RUN_FLAGS.map(OsString::from).into_iter().chain(["-cp".into(), classes.into(), main.into()]);
    Ok(Ok(Executable::ready(
        java,
        arguments.collect(),
        format!("{}, then java {}", javac.join(" "), RUN_FLAGS.join(" ")),
    )))
}

/// Of the classes with a main method, the one that a judge would start: the file's own, or else one
/// with a name that judges ask for, or else one that is inside no other.
fn main_class(classes: &Path, files_own: &str) -> Result<Option<String>> {
    let mut found = Vec::new();
    for file in walkdir::WalkDir::new(classes).sort_by_file_name().into_iter().flatten() {
        if file.file_type().is_file() && class_file::has_main(&std::fs::read(file.path())?) {
            let path = file.path().strip_prefix(classes)?.with_extension("");
            found.push(files::with_slashes(&path).replace('/', "."));
        }
    }
    for name in [files_own, "Main", "Solution"] {
        if let Some(class) = found.iter().find(|class| class.rsplit('.').next() == Some(name)) {
            return Ok(Some(class.clone()));
        }
    }
    found.sort_by_key(|class| class.contains('$'));
    if let [first, _, ..] = &found[..] {
        warn(format_args!(
            "{} each have a main method, and {first} runs. To choose, name one Main.",
            listed(&found)
        ));
    }
    Ok(found.into_iter().next())
}
