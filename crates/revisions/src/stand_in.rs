//! The lab as Cargo's compiler wrapper, and as its runner.
//!
//! Neither is a part of Cargo's fingerprints, so a command builds with them just what it builds without.
//! The wrapper notes how each bench is compiled and has it linked in each layout. The runner starts
//! nothing, and says where and with what environment Cargo would have.

use anyhow::{Context, Result};
use constlab_measure::record::{CollectVec, parse_json};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

pub(crate) const RUNNER_FLAG: &str = "--constlab-runner";
/// Cargo gives a wrapper no arguments of its own, so this variable has them, in JSON.
pub(crate) const ORDERS: &str = "CONSTLAB_WRAPPER";
/// The extensions of two files beside an executable: its options, and itself while Cargo is to miss it.
pub(crate) const OPTIONS: &str = "options";
pub(crate) const ASIDE: &str = "aside";
/// The compiler's `-C` options that leave the machine code as it is.
const IDLE_OPTIONS: [&str; 7] =
    ["metadata", "extra-filename", "incremental", "debuginfo", "split-debuginfo", "strip", "embed-bitcode"];

/// None unless Cargo has started this process in one of those roles.
pub fn main(arguments: &[OsString]) -> Option<Result<ExitCode>> {
    match arguments {
        [flag, executable, ..] if flag == RUNNER_FLAG => Some(report_surroundings(executable.as_ref())),
        _ => std::env::var(ORDERS).ok().map(|orders| compile(&parse_json(orders.as_bytes())?, arguments)),
    }
}

/// One more line among Cargo's own messages.
fn report_surroundings(executable: &Path) -> Result<ExitCode> {
    let folder = std::env::current_dir()?;
    let environment = std::env::vars_os().collect_vec();
    let report = (folder.join(executable), folder, environment);
    println!("{}", json!({ "surroundings": serde_json::to_value(report)? }));
    Ok(ExitCode::SUCCESS)
}

/// `arguments` are the compiler and its own.
fn compile(orders: &Value, arguments: &[OsString]) -> Result<ExitCode> {
    let mut line = orders["wrapper"].as_str().map(OsString::from).into_iter().collect_vec();
    line.extend_from_slice(arguments);
    line.extend(orders["options"].as_array().into_iter().flatten().filter_map(Value::as_str).map(Into::into));
    let mut compiler = Command::new(line.first().context("the compiler is not named")?);
    compiler.args(&line[1..]);

    let words = line.iter().map(|word| word.to_string_lossy().into_owned()).collect_vec();
    let Some(bench) = bench_executable(&words) else { return status_of(&mut compiler) };
    let status = if let Some(link_each) = orders["linker"].as_str() {
        let linker =
            words.iter().rev().find_map(|word| word.trim_start_matches("-C").strip_prefix("linker="));
        compiler.env("CONSTLAB_LINKER", linker.unwrap_or("cc")).env("CONSTLAB_EXECUTABLE", &bench);
        status_of(compiler.arg(format!("-Clinker={link_each}")))?
    } else if orders["is_up_to_date"] == true
        && std::fs::hard_link(bench.with_added_extension(ASIDE), &bench).is_ok()
    {
        // Only its options are wanted.
        ExitCode::SUCCESS
    } else {
        status_of(&mut compiler)?
    };
    if status == ExitCode::SUCCESS {
        std::fs::write(bench.with_added_extension(OPTIONS), code_options(&words).join(" "))?;
    }
    Ok(status)
}

fn status_of(compiler: &mut Command) -> Result<ExitCode> {
    let status = compiler.status().context("cannot start the compiler")?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What a compiler's command line writes, if that is a bench.
fn bench_executable(words: &[String]) -> Option<PathBuf> {
    let after = |flag: &str| words.windows(2).find(|pair| pair[0] == flag).map(|pair| &pair[1]);
    let is_bench = words.windows(2).any(|pair| pair[1] == "--test" || pair == ["--cfg", "test"]);
    let hash = words.iter().find_map(|word| word.strip_prefix("extra-filename=")).filter(|_| is_bench)?;
    let name = format!("{}{hash}{}", after("--crate-name")?, std::env::consts::EXE_SUFFIX);
    Some(Path::new(after("--out-dir")?).join(name))
}

/// Of a compiler's command line, what decides the machine code.
fn code_options(words: &[String]) -> Vec<String> {
    let decides = |pair: &&[String]| match &*pair[0] {
        "-C" => !IDLE_OPTIONS.contains(&pair[1].split('=').next().unwrap_or_default()),
        "--cfg" => pair[1] != "test" && pair[1] != "feature=\"default\"",
        _ => false,
    };
    words.windows(2).filter(decides).map(|pair| pair[1].clone()).collect_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bench_and_its_options_are_read_from_the_compilers_command() {
        let words = |cfg: &str| {
            let line = format!(
                r#"rustc --crate-name b -C opt-level=3 -C debuginfo=2 {cfg} --cfg 'feature="a"' -C extra-filename=-1f --out-dir deps"#
            );
            shlex::split(&line).unwrap()
        };
        assert_eq!(code_options(&words("--cfg test")), ["opt-level=3", r#"feature="a""#]);
        for cfg in ["--cfg test", "--test"] {
            assert_eq!(bench_executable(&words(cfg)).unwrap().with_extension(""), Path::new("deps/b-1f"));
        }
        assert_eq!(bench_executable(&words("")), None);
    }
}
