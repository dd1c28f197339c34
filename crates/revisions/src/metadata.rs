//! What `cargo metadata` says of a project.

use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Deserialize)]
pub struct Metadata {
    pub(crate) packages: Vec<Package>,
    /// Cargo lists them from 1.71 on.
    #[serde(default)]
    pub(crate) workspace_default_members: Vec<String>,
    pub workspace_root: PathBuf,
    /// Criterion and iai-callgrind keep their files there.
    pub target_directory: PathBuf,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    pub dependencies: Vec<Value>,
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
}

impl Metadata {
    pub(crate) fn package(&self, manifest: &Path) -> Option<&Package> {
        self.packages.iter().find(|package| package.manifest_path == manifest)
    }

    /// The name of the package with this manifest.
    pub fn package_name(&self, manifest: &Path) -> Option<&str> {
        self.package(manifest).map(|package| &*package.name)
    }
}

impl Target {
    /// A `[[bench]]`, and not a library or a program with `#[bench]` functions.
    pub fn is_bench(&self) -> bool {
        self.kind == ["bench"]
    }

    /// Cargo does not know whose harness a bench has.
    pub fn is_the_labs(&self) -> bool {
        self.is_bench()
            && std::fs::read_to_string(&self.src_path).is_ok_and(|text| text.contains("bench_main!"))
    }
}
