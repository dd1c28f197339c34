//! What these tests share: the desk, the project's files and the installed tools.

pub use crate::desk::*;
use serde_json::Value;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
impl Desk {
    pub fn script(&self, name: &str, content: &str) {
        use std::os::unix::fs::PermissionsExt;
        self.write(name, content);
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Has `tests/programs/NAME.cpp`, built, as `NAME`. None if the test must be skipped.
    pub fn with_program(name: &str) -> Option<Self> {
        let desk = has("g++").then(Self::new)?;
        std::os::unix::fs::symlink(built_once(name), desk.path(name)).unwrap();
        Some(desk)
    }
}

/// All the tests share one build of each program.
#[cfg(target_os = "linux")]
fn built_once(name: &str) -> PathBuf {
    static BUILT: std::sync::Mutex<Vec<PathBuf>> = std::sync::Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap();
    let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !built.contains(&program) {
        // Another process of tests may be running the last build.
        let fresh = program.with_extension(std::process::id().to_string());
        let source = in_project(&format!("tests/programs/{name}.cpp"));
        Ran::of(std::process::Command::new("g++").args(["-O1", "-std=c++17", "-o"]).arg(&fresh).arg(source))
            .expect(0);
        std::fs::rename(fresh, &program).unwrap();
        built.push(program.clone());
    }
    program
}

pub fn in_project(path: &str) -> PathBuf {
    std::path::absolute(env!("CARGO_MANIFEST_DIR")).unwrap().join(path)
}

/// A test may skip for want of a tool, but never in CI.
pub fn has(tool: &str) -> bool {
    let found = which::which(tool).is_ok();
    if !found {
        assert!(std::env::var_os("CI").is_none() || !cfg!(target_os = "linux"), "CI must have {tool}");
        eprintln!("skipped: {tool} is not installed");
    }
    found
}

/// `(problem, variant)` for the whole registry.
pub fn all_variants() -> Vec<(String, String)> {
    let list = Desk::new().run("list --json").expect(0).json();
    let name = |entry: &Value| entry["name"].as_str().unwrap().to_owned();
    let problems = list["problems"].as_array().unwrap().iter();
    problems
        .flat_map(|problem| {
            problem["variants"].as_array().unwrap().iter().map(move |variant| (name(problem), name(variant)))
        })
        .collect()
}

/// A small record that the first release wrote. It must keep opening, unchanged.
pub fn fixture() -> Value {
    serde_json::from_str(include_str!("../fixtures/format-1.json")).unwrap()
}
