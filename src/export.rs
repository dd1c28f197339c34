//! A variant as one file that a judge can build, made from its real source.

use crate::problem::{AnyProblem, AnyVariant};
use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use std::fmt::Write;

static SOURCES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/variants");

/// Clippy holds `variants/` to these versions: see the `msrv` attributes on its modules.
const PLAIN_RUST: &str = "1.82";
/// The first with stable AVX-512.
const VECTOR_RUST: &str = "1.89";

pub fn export(problem: &AnyProblem, variant: &AnyVariant) -> Result<String> {
    let source = variant.source.context("only the built-in variants can be exported")?;
    let modules = needed_modules(problem.spec.name, &[source.module, "judge"])?;
    let rust = if modules.iter().any(|(name, _)| name == "x86") { VECTOR_RUST } else { PLAIN_RUST };
    let about = variant.about;
    let mut text = format!(
        "// {title}.\n// Variant `{name}` of constlab's `{problem}`: {idea}.\n// {complexity}, for n up to {max_n}.\n//\n\
         // Needs Rust {rust} or later. Build with `rustc -O --edition 2021`, or 2024.\n// Licence: MIT OR Apache-2.0.\n\n\
         #![allow(dead_code, unused_imports)]\n\n\
         fn main() -> std::io::Result<()> {{\n    \
         judge::answer_all::<{module}::{solver}>(std::io::stdin().lock(), std::io::stdout().lock())\n}}\n",
        title = problem.spec.title,
        name = about.name,
        problem = problem.spec.name,
        idea = about.idea,
        complexity = about.complexity.text,
        max_n = crate::units::grouped(problem.max_n(variant) as u64),
        module = source.module,
        solver = source.solver,
    );
    for (name, code) in modules {
        write!(text, "\nmod {name} {{\n{code}}} // mod {name}\n")?;
    }
    Ok(text)
}

/// The file without what only the lab reads, and indented with tabs: judges cap a file at 64 KB.
fn for_a_judge(source: &str) -> String {
    let mut kept: Vec<String> = Vec::new();
    let mut lines = source.lines().take_while(|line| *line != "#[cfg(test)]");
    while let Some(line) = lines.next() {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        if code.starts_with("use super::about::") || code.starts_with("const ABOUT:") {
            while kept.pop_if(|line| line.trim_start().starts_with("///")).is_some() {}
            std::iter::once(line).chain(&mut lines).find(|line| line.ends_with(';'));
        } else {
            kept.push(format!("{}{code}\n", indent.replace("    ", "\t")));
        }
    }
    kept.concat()
}

/// The roots and every file that they name as `super::FILE`, each with its code.
fn needed_modules(problem: &str, roots: &[&str]) -> Result<Vec<(String, String)>> {
    let mut names: Vec<_> = roots.iter().map(|&root| root.to_owned()).collect();
    let mut modules = Vec::new();
    while let Some(name) = names.get(modules.len()).cloned() {
        let file = SOURCES
            .get_file(format!("{problem}/{name}.rs"))
            .or_else(|| SOURCES.get_file(format!("{name}.rs")));
        let code = file
            .and_then(|file| file.contents_utf8())
            .with_context(|| format!("variants/ has no file {name}.rs"))?;
        let code = for_a_judge(code);
        for after in code.split("super::").skip(1) {
            // `super::{a, b::C}` names several.
            let paths = after.strip_prefix('{').map_or(vec![after], |group| {
                group.split('}').take(1).flat_map(|group| group.split(',')).collect()
            });
            for named in paths
                .iter()
                .filter_map(|path| path.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next())
            {
                if !named.is_empty() && !names.iter().any(|name| name == named) {
                    names.push(named.to_owned());
                }
            }
        }
        modules.push((name, code));
    }
    Ok(modules)
}
