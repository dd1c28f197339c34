//! A variant as one file that a judge can build, made from its real source.

mod source;
#[cfg(test)]
mod tests;
mod text;
mod usage;

use anyhow::{Context, Result};
use constlab_lab::problem::{AnyProblem, AnyVariant};
use source::Module;

/// Clippy holds `variants/` to these versions: see the `msrv` attributes on its modules.
const PLAIN_RUST: &str = "1.82";
/// The first with stable AVX-512.
const VECTOR_RUST: &str = "1.89";
/// With the header, a file must stay within the 64 KB that judges take.
const MOST_CODE_BYTES: usize = 63_000;

pub fn export(problem: &AnyProblem, variant: &AnyVariant) -> Result<String> {
    let source = variant.source.context("only the built-in variants can be exported")?;
    let game = problem.spec.name;
    let solver = source.replace("constlab_variants::", "");
    let types = solver.split(['<', '>', ',', ' ']).filter(|path| path.contains("::"));
    let roots = Vec::from_iter(types.chain(["common::judge::answer_all"]));
    let sources = constlab_variants::sources();
    let is_wanted = |path: &str| {
        matches!(path.split('/').next(), Some(top) if top == "common" || top == game)
            && !path.ends_with("/tests.rs")
    };
    let files = sources.iter().filter(|(path, _)| is_wanted(path)).map(|(path, text)| (path.as_str(), *text));
    let mut code = code_for(&Vec::from_iter(files), &roots)?;
    if code.len() > MOST_CODE_BYTES {
        code = code.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
    }
    let rust = if code.contains("mod x86 {") { VECTOR_RUST } else { PLAIN_RUST };
    let about = variant.about;
    // Methods are matched by name, without types, so a few that are never called may remain.
    Ok(format!(
        "// {title}.\n// Variant `{name}` of constlab's `{game}`: {idea}.\n// {complexity}, for n up to {max_n}.\n//\n\
         // Needs Rust {rust} or later. Build with `rustc -O --edition 2021`, or 2024.\n// Licence: MIT OR Apache-2.0.\n\n\
         #![allow(dead_code, unused_imports)]\n\n\
         fn main() -> std::io::Result<()> {{\n\t\
         common::judge::answer_all::<{solver}>(std::io::stdin().lock(), std::io::stdout().lock())\n}}\n\n{code}",
        title = problem.spec.title,
        name = about.name,
        idea = about.idea,
        complexity = about.complexity.text,
        max_n = constlab_measure::record::units::grouped(problem.max_n(variant) as u64),
    ))
}

/// The items that `roots` need, in their modules. `files` are paths under `variants/`, with their text.
fn code_for(files: &[(&str, &str)], roots: &[&str]) -> Result<String> {
    let mut modules = Vec::new();
    for (file, text) in files {
        modules.push(Module::parse(file, text).with_context(|| format!("cannot export variants/{file}"))?);
    }
    let used = usage::used_pieces(&modules, roots)?;
    Ok(text::render(&modules, &used))
}
