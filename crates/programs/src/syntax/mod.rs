//! Reads a user's source with tree-sitter, so that no comment or string is taken for code.
//!
//! A language's row in `toolchain` gives a parser, and a query whose captures are named after `Kind`.

#[cfg(test)]
mod tests;

use super::toolchain::{LANGUAGES, Language};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;
use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator, Tree};

/// What a query can find. Beside one of these, a pattern may capture a `@name` and a `@value`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Comment,
    String,
    /// Code that the grammar leaves as text, such as a macro's body. It is parsed on its own.
    Fragment,
    /// Any identifier.
    Mention,
    /// An identifier where something is given that name.
    Declared,
    /// An identifier after `name::`.
    Qualified,
    /// With its name and value.
    Constant,
    /// A variable is given a value. With its name and that value.
    Assignment,
    /// An identifier whose variable may change in any other way.
    Changed,
    /// One without parameters, with its name and any value.
    Macro,
    /// The body of a function, a type or a module, with its name; or any block.
    Scope,
    /// An `#if`, with all its branches.
    Conditional,
    /// Code that cares only whether a macro is defined.
    PresenceTest,
    /// It brings in another of the user's files.
    Include,
    /// Declarations of code in another language.
    Foreign,
    /// A directive that may configure the headers after it, or an attribute of the whole file.
    Setting,
    /// Its strings list CPU features that the code needs.
    CpuFeatures,
    /// A function's, with its name.
    Body,
    /// A body that cannot move into a closure.
    RestrictedBody,
    Loop,
    /// The name of a public type that is inside no other.
    PublicType,
}

/// What holds of a fragment wherever it is expanded.
const KINDS_IN_FRAGMENTS: [Kind; 6] =
    [Kind::Comment, Kind::String, Kind::Fragment, Kind::Mention, Kind::Qualified, Kind::CpuFeatures];

/// A piece of a source. All ranges are of its bytes.
pub struct Node {
    kind: Kind,
    /// The index of the nearest node of its kind that holds it.
    parent: Option<usize>,
    pub bytes: Range<usize>,
    pub name: Option<Range<usize>>,
    pub value: Option<Range<usize>>,
}

impl Node {
    pub fn contains(&self, bytes: &Range<usize>) -> bool {
        self.bytes.start <= bytes.start && bytes.end <= self.bytes.end
    }
}

/// What a language's query finds in a source. Code that does not parse hides only itself.
pub struct Syntax {
    /// The source with blanks for its comments. Every token is where it was.
    code: Vec<u8>,
    /// By kind, then by start, with outer ones first.
    nodes: Vec<Node>,
}

impl Syntax {
    /// It takes bytes, since a compiler takes comments in any encoding. A language with no grammar has no nodes.
    pub fn of(language: &Language, text: &[u8]) -> Self {
        // To a compiler, a carriage return alone ends a line too.
        let is_lone_return = |at: usize| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
        let mut code: Vec<_> =
            (0..text.len()).map(|at| if is_lone_return(at) { b'\n' } else { text[at] }).collect();
        // C's grammar misreads a directive that holds a comment or ends in a blank, so it gets neither.
        for comment in parse(language, &code).into_iter().filter(|node| node.kind == Kind::Comment) {
            code[comment.bytes].fill(b' ');
        }
        for line in code.split_inclusive_mut(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
            let end = line.trim_ascii_end().len();
            line[end..].fill(b' ');
            line[end] = b'\n';
        }
        Self { nodes: parse(language, &code), code }
    }

    /// In the order of their starts.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Node> {
        self.nodes[self.index_at(kind, 0)..self.index_at(kind, usize::MAX)].iter()
    }

    /// The nodes of a kind that hold these bytes, innermost first.
    pub fn around(&self, kind: Kind, bytes: &Range<usize>) -> impl Iterator<Item = &Node> {
        let last_begun = self.index_at(kind, bytes.start + 1).checked_sub(1);
        let nodes = outwards(&self.nodes, last_begun).map(|index| &self.nodes[index]);
        nodes.filter(move |node| node.kind == kind && node.contains(bytes))
    }

    /// The nodes of a kind that lie within another.
    pub fn inside(&self, kind: Kind, outer: &Node) -> impl Iterator<Item = &Node> {
        let begun = &self.nodes[self.index_at(kind, outer.bytes.start)..self.index_at(kind, outer.bytes.end)];
        begun.iter().filter(|node| outer.contains(&node.bytes))
    }

    /// Where the nodes of a kind that start at `start` or later begin.
    fn index_at(&self, kind: Kind, start: usize) -> usize {
        self.nodes.partition_point(|node| (node.kind, node.bytes.start) < (kind, start))
    }

    /// Empty if the bytes are not UTF-8.
    pub fn text(&self, bytes: &Range<usize>) -> &str {
        str::from_utf8(&self.code[bytes.clone()]).unwrap_or_default()
    }

    /// Empty for a node with none.
    pub fn name(&self, node: &Node) -> &str {
        node.name.as_ref().map_or("", |name| self.text(name))
    }

    /// Where the first code is, from `start` on.
    pub fn next_code(&self, start: usize) -> usize {
        self.code.len() - self.code[start..].trim_ascii_start().len()
    }
}

/// The name that javac demands of this source's file.
pub fn public_java_type(text: &[u8]) -> Option<String> {
    let syntax = Syntax::of(Language::JAVA, text);
    syntax.all(Kind::PublicType).next().map(|name| syntax.text(&name.bytes).to_owned())
}

/// None for a language with no grammar.
pub fn tree(language: &Language, text: &[u8]) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(language.grammar.as_ref()?.parser)()).expect("the grammar suits this tree-sitter");
    parser.parse(text, None)
}

fn parse(language: &Language, text: &[u8]) -> Vec<Node> {
    static QUERIES: [OnceLock<Query>; LANGUAGES.len()] = [const { OnceLock::new() }; LANGUAGES.len()];
    let Some(grammar) = &language.grammar else { return Vec::new() };
    let query = QUERIES[language.index()]
        .get_or_init(|| Query::new(&(grammar.parser)(), grammar.query).expect("it is valid"));
    let kind_named = |name: &&str| Kind::deserialize(StrDeserializer::<Error>::new(name)).ok();
    let kinds: Vec<_> = query.capture_names().iter().map(kind_named).collect();
    let mut cursor = QueryCursor::new();

    let (mut nodes, mut pieces) = (Vec::new(), vec![(0, text)]);
    while let Some((start, piece)) = pieces.pop() {
        let is_whole = piece.len() == text.len();
        let tree = tree(language, piece).expect("it has a grammar");
        let place = |node: tree_sitter::Node<'_>| start + node.start_byte()..start + node.end_byte();
        let mut matches = cursor.matches(query, tree.root_node(), piece);
        while let Some(found) = matches.next() {
            let part = |name| found.nodes_for_capture_index(query.capture_index_for_name(name)?).next();
            for capture in found.captures {
                let Some(kind) = kinds[capture.index as usize] else { continue };
                let bytes = place(capture.node);
                if kind == Kind::Fragment && bytes.len() < piece.len() {
                    pieces.push((bytes.start, &text[bytes]));
                } else if is_whole || KINDS_IN_FRAGMENTS.contains(&kind) {
                    nodes.push(Node {
                        kind,
                        parent: None,
                        bytes,
                        name: part("name").map(place),
                        value: part("value").map(place),
                    });
                }
            }
        }
    }
    nested(nodes)
}

/// Sorts them, and gives each its parent.
fn nested(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.sort_by_key(|node| (node.kind, node.bytes.start, Reverse(node.bytes.end)));
    for index in 1..nodes.len() {
        let node = &nodes[index];
        let holds_it = |&outer: &usize| nodes[outer].kind == node.kind && nodes[outer].contains(&node.bytes);
        let parent = outwards(&nodes, Some(index - 1)).find(holds_it);
        nodes[index].parent = parent;
    }
    nodes
}

/// The index of a node, then its parent's, and so on.
fn outwards(nodes: &[Node], first: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(first, |&index| nodes[index].parent)
}
