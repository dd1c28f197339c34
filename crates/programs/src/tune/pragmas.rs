//! Compiler options, written into a source so that they hold under a judge's own flags.

use crate::parameters::{Edit, Source};
use crate::syntax::{Kind, Node};
use crate::toolchain::Language;
use itertools::Itertools;

/// From GCC 13 on, the standard headers fail to compile unless this one comes before a target.
const BEFORE_A_TARGET: &str = "#include <bits/allocator.h>";
const RUST_WRAPPER: &str = "
#[inline(always)]
fn with_cpu_features<R>(body: impl FnOnce() -> R) -> R {
    ATTRIBUTE
    unsafe fn run<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    // Sound on any CPU that has these features.
    unsafe { run(body) }
}
";

pub fn optimize(options: &str) -> String {
    format!("#pragma GCC optimize(\"{options}\")")
}

pub fn target(language: &Language, features: &str) -> String {
    match language.has_preprocessor() {
        false => format!("#[target_feature(enable = \"{}\")]", features.replace("bmi,", "bmi1,")),
        true => format!("#pragma GCC target(\"{features}\")"),
    }
}

/// Both lists are separated by commas, and may be empty.
pub fn edits(source: &Source, options: &str, features: &str) -> Vec<Edit> {
    let target = (!features.is_empty()).then(|| target(source.language, features));
    if !source.language.has_preprocessor() {
        return target.map_or(Vec::new(), |attribute| wrap_loops(source, &attribute));
    }
    let mut lines = Vec::from_iter((!options.is_empty()).then(|| optimize(options)));
    lines.extend((target.is_some() && source.language == Language::CXX).then(|| BEFORE_A_TARGET.to_owned()));
    lines.extend(target);
    lines.into_iter().map(|line| Edit::insert(place(source), line + "\n")).collect()
}

/// Where our own lines go. Settings at the top may configure the headers, so they stay in front.
pub fn place(source: &Source) -> usize {
    let syntax = &source.syntax;
    let pass =
        |at, setting: &Node| if setting.bytes.start <= at { syntax.next_code(setting.bytes.end) } else { at };
    syntax.all(Kind::Setting).fold(syntax.next_code(0), pass)
}

/// Rust has no pragma for a whole file, and the attribute would change how a function may be
/// called. So the body of each function that loops is inlined into one that has the attribute.
fn wrap_loops(source: &Source, attribute: &str) -> Vec<Edit> {
    let syntax = &source.syntax;
    let is_wanted = |body: &&Node| {
        (syntax.inside(Kind::Loop, body).next().is_some() || syntax.name(body) == "main")
            && !syntax.inside(Kind::RestrictedBody, body).any(|restricted| restricted.bytes == body.bytes)
    };
    let wrap = |body: &Node| {
        let start = " crate::with_cpu_features(#[inline(always)] move || {";
        [Edit::insert(body.bytes.start + 1, start.into()), Edit::insert(body.bytes.end - 1, "}) ".into())]
    };
    let wrapper = Edit::insert(source.text.len(), RUST_WRAPPER.replace("ATTRIBUTE", attribute));
    syntax.all(Kind::Body).filter(is_wanted).flat_map(wrap).chain([wrapper]).collect()
}

/// The CPU features that a source asks for, whoever wrote them there.
pub fn features_of(source: &Source) -> Vec<String> {
    let syntax = &source.syntax;
    let lists = syntax.all(Kind::CpuFeatures).flat_map(|request| syntax.inside(Kind::String, request));
    let features =
        lists.flat_map(|list| syntax.text(&list.bytes).trim_matches('"').split(',')).map(str::trim);
    let is_needed =
        |name: &&str| *name != "default" && !name.starts_with("tune=") && !name.starts_with("no-");
    features.filter(is_needed).unique().map(str::to_owned).collect()
}

/// `names` are GCC's, separated by commas. One that is not listed here counts as missing.
pub fn has_cpu_features(names: &str) -> bool {
    #[cfg(target_arch = "x86_64")]
    let known = [
        ("avx2", is_x86_feature_detected!("avx2")),
        ("bmi", is_x86_feature_detected!("bmi1")),
        ("bmi2", is_x86_feature_detected!("bmi2")),
        ("fma", is_x86_feature_detected!("fma")),
        ("lzcnt", is_x86_feature_detected!("lzcnt")),
        ("popcnt", is_x86_feature_detected!("popcnt")),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let known: [(&str, bool); 0] = [];
    names.split(',').all(|name| known.contains(&(name, true)))
}
