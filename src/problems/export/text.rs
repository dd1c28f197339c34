//! Writes the used pieces as their authors wrote them, comments included.

use super::source::{Kind, Module};
use super::usage::Id;
use std::collections::HashSet;
use std::ops::Range;
use syn::UseTree;
use syn::spanned::Spanned;

/// Each module that has a used piece, nested as its file is. The game comes before `common`, and a
/// variant before its parts.
pub fn render(modules: &[Module<'_>], used: &HashSet<Id>) -> String {
    let mut order: Vec<_> = (0..modules.len()).filter(|&at| used.iter().any(|id| id.0 == at)).collect();
    order.sort_by_key(|&at| -> Vec<_> {
        modules[at].path.iter().map(|name| (name == "common" || name == "parts", name)).collect()
    });
    let mut text = String::new();
    let mut open = Vec::new();
    for at in order {
        enter(&modules[at].path, &mut open, &mut text);
        text += &without_unused(&modules[at], |piece| used.contains(&(at, piece)));
    }
    enter(&[], &mut open, &mut text);
    tidy(&text.replace("crate::variants::", "crate::"))
}

/// Closes and opens modules until those of `path` are open.
fn enter<'a>(path: &'a [String], open: &mut Vec<&'a String>, text: &mut String) {
    let shared = open.iter().zip(path).take_while(|(open, wanted)| **open == *wanted).count();
    for name in open.drain(shared..).rev() {
        *text += &format!("}} // mod {name}\n");
    }
    for name in &path[shared..] {
        *text += &format!("\npub mod {name} {{\n");
        open.push(name);
    }
}

fn without_unused(module: &Module<'_>, is_used: impl Fn(usize) -> bool) -> String {
    let text = module.text;
    let mut edits = Vec::new();
    for (index, piece) in module.pieces.iter().enumerate() {
        if !is_used(index) && !matches!(piece.kind, Kind::Imported(_)) {
            edits.push((with_its_lines(text, &piece.bytes), String::new()));
        }
    }
    for import in &module.imports {
        edits.push(match pruned(text, &import.tree, &mut import.pieces.clone().map(&is_used)) {
            Some(tree) => (import.tree.span().byte_range(), tree),
            None => (with_its_lines(text, &import.bytes), String::new()),
        });
    }
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut kept, mut done) = (String::new(), 0);
    for (bytes, replacement) in edits {
        kept += &text[done..bytes.start.max(done)];
        kept += &replacement;
        done = done.max(bytes.end);
    }
    kept + &text[done..]
}

/// Widens an item to the plain comments right above it, its indent and its line break.
fn with_its_lines(text: &str, item: &Range<usize>) -> Range<usize> {
    let before = text[..item.start].trim_end_matches(' ');
    let is_comment = |line: &&str| line.trim_start().starts_with("// ");
    let comments: usize = before.split_inclusive('\n').rev().take_while(is_comment).map(str::len).sum();
    before.len() - comments..item.end + usize::from(text[item.end..].starts_with('\n'))
}

/// A `use` tree with only its used names. `used` has an entry for each name, in order.
fn pruned(text: &str, tree: &UseTree, used: &mut impl Iterator<Item = bool>) -> Option<String> {
    match tree {
        UseTree::Path(step) => pruned(text, &step.tree, used).map(|rest| match rest.as_str() {
            "self" => step.ident.to_string(),
            _ => format!("{}::{rest}", step.ident),
        }),
        UseTree::Group(group) => {
            let mut kept: Vec<_> = group.items.iter().filter_map(|tree| pruned(text, tree, used)).collect();
            if kept.len() > 1 { Some(format!("{{{}}}", kept.join(", "))) } else { kept.pop() }
        }
        _ => used.next()?.then(|| text[tree.span().byte_range()].to_owned()),
    }
}

/// Closes the gaps that were left, and indents with tabs: judges cap a file at 64 KB.
fn tidy(text: &str) -> String {
    let (mut tidy, mut gap) = (String::new(), false);
    for line in text.lines() {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        if !code.is_empty() {
            if gap && !tidy.is_empty() && !tidy.ends_with("{\n") && !code.starts_with('}') {
                tidy.push('\n');
            }
            tidy += &format!("{}{code}\n", indent.replace("    ", "\t"));
        }
        gap = code.is_empty();
    }
    tidy
}
