//! Compiler options, written into a source so that they hold under a judge's own flags.

use crate::sys::toolchain::Language;
use crate::tools::sweep::tokens::{Token, next_outer, text_at};
use crate::tools::sweep::{Edit, Source};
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
const RUST_LOOPS: [&str; 6] = ["for", "while", "loop", "iter", "iter_mut", "into_iter"];

pub fn optimize(options: &str) -> String {
    format!("#pragma GCC optimize(\"{options}\")")
}

pub fn target(language: Language, features: &str) -> String {
    match language {
        Language::Rust => format!("#[target_feature(enable = \"{}\")]", features.replace("bmi,", "bmi1,")),
        _ => format!("#pragma GCC target(\"{features}\")"),
    }
}

/// Both lists are separated by commas, and may be empty.
pub fn edits(source: &Source, options: &str, features: &str) -> Vec<Edit> {
    let target = (!features.is_empty()).then(|| target(source.language, features));
    if source.language == Language::Rust {
        return target.map_or(Vec::new(), |attribute| wrap_loops(source, &attribute));
    }
    let mut lines = Vec::from_iter((!options.is_empty()).then(|| optimize(options)));
    lines.extend((target.is_some() && source.language == Language::Cxx).then(|| BEFORE_A_TARGET.to_owned()));
    lines.extend(target);
    // Macros at the top may configure the headers, so they stay in front of ours.
    let tokens = &source.tokens;
    let is_preamble = |token: &&Token| {
        token
            .directive
            .is_some_and(|start| ["define", "undef", "pragma"].contains(&text_at(tokens, start + 1)))
    };
    let at = tokens.iter().find(|token| !is_preamble(token)).map_or(0, |token| token.bytes.start);
    lines.into_iter().map(|line| Edit::insert(at, line + "\n")).collect()
}

/// Rust has no pragma for a whole file, and the attribute would change how a function may be
/// called. So the body of each function that loops is inlined into one that has the attribute.
fn wrap_loops(source: &Source, attribute: &str) -> Vec<Edit> {
    let tokens = &source.tokens;
    let body = |start: usize| {
        let is_const = tokens[start.saturating_sub(2)..start].iter().any(|token| token.text == "const");
        let is_item = tokens[start].text == "fn" && text_at(tokens, start + 1) != "(" && !is_const;
        let open =
            is_item.then(|| next_outer(tokens, start, &["{", ";"]))?.filter(|&at| tokens[at].text == "{")?;
        let close = next_outer(tokens, open, &["}"])?;
        let loops = tokens[open..close].iter().any(|token| RUST_LOOPS.contains(&&*token.text));
        (loops || text_at(tokens, start + 1) == "main").then_some((open, close))
    };
    let wrap = |(open, close): (usize, usize)| {
        let start = " crate::with_cpu_features(#[inline(always)] move || {";
        [
            Edit::insert(tokens[open].bytes.end, start.into()),
            Edit::insert(tokens[close].bytes.start, "}) ".into()),
        ]
    };
    let wrapper = Edit::insert(source.text.len(), RUST_WRAPPER.replace("ATTRIBUTE", attribute));
    (0..tokens.len()).filter_map(body).flat_map(wrap).chain([wrapper]).collect()
}

/// The CPU features that a source asks for, whoever wrote them there.
pub fn features_of(source: &Source) -> Vec<String> {
    let lists = source.tokens.windows(3).filter_map(|three| match [&*three[0].text, &*three[1].text] {
        ["target", "("] | ["enable", "="] => three[2].text.strip_prefix('"')?.strip_suffix('"'),
        _ => None,
    });
    let features = lists.flat_map(|list| list.split(',')).map(str::trim);
    let is_needed =
        |name: &&str| *name != "default" && !name.starts_with("tune=") && !name.starts_with("no-");
    features.filter(is_needed).unique().map(str::to_owned).collect()
}
