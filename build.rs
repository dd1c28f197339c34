//! Records the commit that the command is built from, and says how to link it.

use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo:rustc-env=CONSTLAB_COMMIT={}", commit().unwrap_or_default());
    // A program's peak memory is at least that of the fork that it starts from, and relocating a
    // position-independent executable of this size adds over a megabyte to that.
    if variable("TARGET").ends_with("linux-gnu")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo:rustc-link-arg-bins=-no-pie");
    }
    // Windows gives the main thread 1 MB of stack, and the limits on nesting count on the 8 of the others.
    match &*variable("TARGET") {
        target if target.ends_with("windows-msvc") => println!("cargo:rustc-link-arg=/STACK:8388608"),
        target if target.contains("windows-gnu") => println!("cargo:rustc-link-arg=-Wl,--stack,8388608"),
        _ => {}
    }
    for sources in ["src", "crates", "variants"].into_iter().filter(|folder| Path::new(folder).exists()) {
        println!("cargo:rerun-if-changed={sources}");
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn commit() -> Option<String> {
    if Path::new(".git").exists() {
        return first_line("git", &["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]);
    }
    let packaged = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    let sha = packaged.split('"').skip_while(|&piece| piece != "sha1").nth(2)?;
    sha.get(..12).map(str::to_owned)
}

fn first_line(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    String::from_utf8(output.stdout).ok()?.lines().next().map(str::to_owned)
}
