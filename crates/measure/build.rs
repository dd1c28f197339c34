//! Records the compiler and its flags, for the run record.

use std::process::Command;

fn main() {
    let version = Command::new(variable("RUSTC")).arg("--version").output().map(|output| output.stdout);
    let compiler = String::from_utf8(version.unwrap_or_default()).unwrap_or_default();
    let rustflags = variable("CARGO_ENCODED_RUSTFLAGS");
    let flags = format!(
        "--target {} -C opt-level={} {}",
        variable("TARGET"),
        variable("OPT_LEVEL"),
        rustflags.replace('\x1f', " ")
    );
    println!("cargo:rustc-env=CONSTLAB_COMPILER={}", compiler.trim());
    println!("cargo:rustc-env=CONSTLAB_FLAGS={}", flags.trim());
    println!("cargo:rustc-env=CONSTLAB_TARGET={}", variable("TARGET"));
    println!("cargo:rerun-if-changed=build.rs");
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}
