//! Records how this build was made, for the run record, and links the command to start quickly.

use std::path::Path;
use std::process::Command;

fn main() {
    let compiler = first_line(&variable("RUSTC"), &["--version"]).unwrap_or_default();
    let rustflags = variable("CARGO_ENCODED_RUSTFLAGS").replace('\x1f', " ");
    let flags = format!("--target {} -C opt-level={} {rustflags}", variable("TARGET"), variable("OPT_LEVEL"));
    println!("cargo:rustc-env=CONSTLAB_COMPILER={compiler}");
    println!("cargo:rustc-env=CONSTLAB_FLAGS={}", flags.trim());
    println!("cargo:rustc-env=CONSTLAB_COMMIT={}", commit().unwrap_or_default());
    // Relocating a position-independent executable of this size dirties some fifty pages at every
    // start, which is a large part of a fast `solve`.
    if variable("TARGET").ends_with("linux-gnu")
        && !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        println!("cargo:rustc-link-arg-bins=-no-pie");
        for argument in static_link_arguments().into_iter().flatten() {
            println!("cargo:rustc-link-arg-bins={argument}");
        }
    }
    // `variants` is also embedded whole, for `export`.
    println!("cargo:rerun-if-changed=variants");
    println!("cargo:rerun-if-changed=src");
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// Loading three shared libraries is a third of the command's start. `crt-static` would spare that,
/// but a package cannot ask for it. So each library that `std` names gets a stand-in, which the
/// linker finds first and which leads to the static archives.
///
/// `None` if a trial program does not link and unwind that way, as where the archives are not
/// installed. Debug builds stay dynamic, since memcheck sees only a shared `malloc`.
fn static_link_arguments() -> Option<[String; 2]> {
    const TRIAL: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";
    if variable("PROFILE") != "release" || variable("TARGET") != variable("HOST") {
        return None;
    }
    let folder = Path::new(&variable("OUT_DIR")).join("static");
    std::fs::create_dir_all(&folder).ok()?;
    let archives = ["c", "m", "dl", "pthread", "rt", "util", "gcc", "gcc_eh"];
    let script = format!("GROUP({})\n", archives.map(|name| format!("-l:lib{name}.a")).join(" "));
    for name in ["c", "m", "dl", "pthread", "rt", "util", "gcc_s"] {
        std::fs::write(folder.join(format!("lib{name}.so")), &script).ok()?;
    }
    let arguments = ["-static".to_owned(), format!("-L{}", folder.to_str()?)];

    std::fs::write(folder.join("trial.rs"), TRIAL).ok()?;
    let mut compile = Command::new(variable("RUSTC"));
    compile.current_dir(&folder).args(["trial.rs", "-Clink-arg=-no-pie"]);
    compile.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    compile.args(std::env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    compile.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    (succeeds(&mut compile) && succeeds(Command::new(folder.join("trial")).current_dir(&folder)))
        .then_some(arguments)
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
