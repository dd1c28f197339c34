//! Puts today's bench target into a revision that lacks it, with today's dev-dependencies.

use crate::{Built, Checkout, Metadata};
use anyhow::{Context, Result};
use constlab_measure::os::files;
use serde_json::{Value, json};
use std::path::Path;

impl Checkout {
    /// Whether the revision has a bench target of that name, with the lab's harness if today's shows it.
    pub fn has_bench(&self, today: &Built) -> Result<bool> {
        let (project, manifest) = (self.invocation.metadata()?, self.there(&today.manifest));
        let package = manifest.and_then(|manifest| project.package(&manifest));
        Ok(package.context("it has no such package")?.targets.iter().any(|old| {
            old.is_bench()
                && old.name == today.target.name
                && (old.is_the_labs() || !today.target.is_the_labs())
        }))
    }

    /// The package's other benches go, since they may need the dev-dependencies that this replaces.
    pub fn take_bench(&self, project: &Metadata, today: &Built) -> Result<()> {
        let there = |path: &Path| self.there(path).context("the bench is outside the repository");
        // The tree is no longer that of the revision alone.
        _ = std::fs::remove_file(&self.stamp);
        let (source, folder) = (&today.target.src_path, files::folder_of(&today.target.src_path));
        // Its modules are beside it, unless that would take the library along.
        let package = project.package(&today.manifest).context("Cargo lists no such package")?;
        let is_shared = package.targets.iter().any(|one| !one.is_bench() && one.src_path.starts_with(folder));
        let sources = walkdir::WalkDir::new(if is_shared { source } else { folder });
        for file in sources.into_iter().flatten().filter(|one| one.file_type().is_file()) {
            files::write_atomically(&there(file.path())?, files::open(file.path())?)?;
        }

        let manifest = there(&today.manifest)?;
        let mut text = without_benches(&std::fs::read_to_string(&manifest)?);
        let path = json!(files::with_slashes(&there(source)?));
        text +=
            &format!("\n[[bench]]\nname = {}\npath = {path}\nharness = false\n", json!(today.target.name));
        for dependency in package.dependencies.iter().filter(|one| one["kind"] == "dev") {
            let old_path = dependency["path"].as_str().and_then(|path| self.there(path.as_ref()));
            text += &table(dependency, old_path.filter(|path| path.exists()).as_deref());
        }
        Ok(std::fs::write(manifest, text)?)
    }
}

/// A manifest without its `[[bench]]` tables and its dev-dependencies.
fn without_benches(manifest: &str) -> String {
    let mut is_kept = true;
    let kept = manifest.split_inclusive('\n').filter(|line| {
        let header = line.split('#').next().unwrap_or_default().replace([' ', '\t', '\r', '\n'], "");
        if header.starts_with('[') && header.ends_with(']') {
            is_kept = header != "[[bench]]" && !header.replace('_', "-").contains("dev-dependencies");
        }
        is_kept
    });
    kept.collect()
}

/// A dependency of `cargo metadata`'s as a manifest's table. JSON's strings and lists are also TOML's.
fn table(dependency: &Value, path: Option<&Path>) -> String {
    let name = if dependency["rename"].is_null() { &dependency["name"] } else { &dependency["rename"] };
    let platform = dependency["target"].as_str().map(|platform| format!("target.{}.", json!(platform)));
    let mut keys = vec![
        ("package", dependency["name"].clone()),
        ("features", dependency["features"].clone()),
        ("default-features", dependency["uses_default_features"].clone()),
    ];
    if let Some(path) = path.or(dependency["path"].as_str().map(Path::new)) {
        keys.push(("path", json!(files::with_slashes(path))));
    } else if let Some(source) = dependency["source"].as_str().and_then(|source| source.strip_prefix("git+"))
    {
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        keys.push(("git", json!(address)));
        keys.extend(query.split_once('=').map(|(key, value)| (key, json!(value.replace("%2F", "/")))));
    } else {
        keys.push(("version", dependency["req"].clone()));
        keys.extend(dependency["registry"].as_str().map(|index| ("registry-index", json!(index))));
    }
    let lines = String::from_iter(keys.iter().map(|(key, value)| format!("{key} = {value}\n")));
    format!("\n[{}dev-dependencies.{name}]\n{lines}", platform.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn benches_and_dev_dependencies_make_way() {
        let old = "[package]\na = 1\n[dev-dependencies] # b\nb = [\n 1,\n]\n[[bench]]\nc = 1\n[features]\nd = []\n\
            [target.'cfg(unix)'.dev-dependencies.e]\nf = 1\n";
        assert_eq!(without_benches(old), "[package]\na = 1\n[features]\nd = []\n");
    }

    #[test]
    fn a_dependency_keeps_its_name_platform_and_source() {
        let dependency = json!({
            "name": "a", "rename": "b", "target": "cfg(unix)", "features": ["c"], "uses_default_features": false,
            "source": "git+https://example.com/a?branch=d",
        });
        let expected = "\n[target.\"cfg(unix)\".dev-dependencies.\"b\"]\npackage = \"a\"\nfeatures = [\"c\"]\n\
            default-features = false\ngit = \"https://example.com/a\"\nbranch = \"d\"\n";
        assert_eq!(table(&dependency, None), expected);
    }
}
