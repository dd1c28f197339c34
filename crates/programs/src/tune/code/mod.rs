//! A C or C++ program as the compiler sees it: its macros expanded, its names resolved, and what it
//! does to each variable. Whatever is not understood counts as a possible change.

mod access;
mod expansion;
mod left_out;
mod names;
mod reach;
mod types;

pub use access::{Access, Step, Trail};
pub use expansion::{Expansion, Preprocess};
pub use reach::{CALLED_UNSEEN, Region};
pub use types::Type;

use crate::parameters::Source;
use crate::syntax;
use crate::toolchain::Language;
use anyhow::Result;
use constlab_measure::record::text::excerpt;
use left_out::LeftOut;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// With these, a variable can change where no code names it.
const OPAQUE: &str = "asm __asm __asm__ const_cast reinterpret_cast reference_wrapper span thread jthread async \
    pthread_create signal sigaction setjmp co_await co_yield co_return";
const WORDS: &str = "identifier type_identifier field_identifier namespace_identifier";
const DEEPEST: usize = 400;

/// Whether a word is one of a list that spaces separate.
pub fn among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// Why something cannot be shown.
#[derive(Clone)]
pub struct Doubt {
    /// Of the source.
    pub line: u32,
    /// A clause, such as "`a` may change".
    pub reason: String,
}

/// The syntax tree of an expansion.
pub struct Code {
    /// What was parsed.
    pub expansion: Expansion,
    /// Parents come before their children.
    entries: Vec<Entry>,
    /// The mentions of each name.
    words: HashMap<String, Vec<usize>>,
    left_out: Vec<LeftOut>,
    /// The bytes of the source that a parameter may change.
    varied: Vec<Range<usize>>,
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    bytes: Range<usize>,
    line: u32,
    parent: usize,
    /// The index after its last descendant.
    end: usize,
}

/// A piece of `Code`. Kinds and fields have the names that tree-sitter's grammars give them.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    code: &'a Code,
    index: usize,
}

impl Code {
    /// The inner error says why it cannot be read.
    pub fn of(
        source: &Source,
        preprocess: Preprocess<'_>,
        varied: &[Range<usize>],
    ) -> Result<Result<Self, String>> {
        Ok(Expansion::of(&source.text, &source.program, preprocess)?.and_then(|mut expansion| {
            // To the grammar, the brackets in these two names are one token.
            for (apart, joined) in
                [("operator  (  )", "operator  ()  "), ("operator  [  ]", "operator  []  ")]
            {
                expansion.text = expansion.text.replace(apart, joined);
            }
            let left_out = left_out::find(source, &expansion);
            let mut code = Self {
                expansion,
                entries: Vec::new(),
                words: HashMap::new(),
                left_out,
                varied: varied.to_vec(),
            };
            let mut text = code.expansion.text.clone().into_bytes();
            code.parse(source.language, &text)?;
            // The grammar takes `vector<int> a(n)` for a function, and `(n) * 2` for a cast, but not with `+n`.
            let types = code.all("type_identifier qualified_identifier").filter(|one| one.role() == "type");
            for written in types.filter(|written| written.token_before().text() == "(") {
                let word = written.last_name();
                if word.declarations().next().is_some() && !word.declarations().any(Node::names_a_type) {
                    text[written.bytes().start - 1] = b'+';
                }
            }
            code.parse(source.language, &text)?;
            let opaque = code.root().tokens().find(|token| among(token.text(), OPAQUE) && token.is_library());
            if let Some(word) = opaque {
                return Err(format!(
                    "what `{}` does on line {} cannot be followed",
                    word.text(),
                    word.line()
                ));
            }
            let error = code.all("ERROR").next().map(Node::line);
            error.map_or(Ok(code), |line| Err(format!("the parser does not understand line {line}")))
        }))
    }

    fn parse(&mut self, language: &Language, text: &[u8]) -> Result<(), String> {
        let tree = syntax::tree(language, text).ok_or("there is no parser for it")?;
        (self.entries, self.words) = Default::default();
        self.add(&mut tree.walk(), 0, None, 0)
    }

    fn add(
        &mut self,
        cursor: &mut tree_sitter::TreeCursor<'_>,
        parent: usize,
        field: Option<&'static str>,
        depth: usize,
    ) -> Result<(), String> {
        let (node, index) = (cursor.node(), self.entries.len());
        let (text, line) = (&self.expansion.text, node.start_position().row as u32 + 1);
        let field = field.or(cursor.field_name()).unwrap_or_default();
        let is_hint = depth > 0 && text[node.start_byte()..].starts_with(' ');
        if depth > DEEPEST {
            return Err(format!("line {line} is nested too deeply"));
        } else if is_hint && node.kind() == "unary_expression" {
            cursor.goto_last_child();
            self.add(cursor, parent, Some(field), depth + 1)?;
            cursor.goto_parent();
            return Ok(());
        } else if among(node.kind(), WORDS) {
            self.words.entry(text[node.byte_range()].to_owned()).or_default().push(index);
        }
        let kind = if node.is_missing() { "ERROR" } else { node.kind() };
        let bytes = node.start_byte() + usize::from(is_hint && !node.is_missing())..node.end_byte();
        self.entries.push(Entry { kind, field, is_named: node.is_named(), bytes, line, parent, end: 0 });
        if !kind.ends_with("string_literal") && kind != "char_literal" && cursor.goto_first_child() {
            self.add(cursor, index, None, depth + 1)?;
            while cursor.goto_next_sibling() {
                self.add(cursor, index, None, depth + 1)?;
            }
            cursor.goto_parent();
        }
        self.entries[index].end = self.entries.len();
        Ok(())
    }

    /// The whole program.
    pub fn root(&self) -> Node<'_> {
        Node { code: self, index: 0 }
    }

    /// The nodes of any of these kinds.
    pub fn all<'a>(&'a self, kinds: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.root().descendants().filter(move |node| node.is(kinds))
    }

    /// The mentions of any of these names.
    pub fn mentions<'a>(&'a self, names: &'a str) -> impl Iterator<Item = Node<'a>> {
        names
            .split(' ')
            .flat_map(|name| self.words.get(name))
            .flatten()
            .map(|&index| Node { code: self, index })
    }

    /// The body of `main`.
    pub fn main(&self) -> Option<Node<'_>> {
        let mut names = self.mentions("main").filter(|name| name.scope() == self.root());
        names.find_map(|name| name.function()?.field("body"))
    }

    /// Whether a parameter may give a token another value.
    pub fn is_varied(&self, token: Node<'_>) -> bool {
        let origin = self.expansion.spellings.get(&token.bytes().end);
        self.varied.iter().any(|bytes| origin.is_none_or(|at| (bytes.start..=bytes.end).contains(at)))
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.code.entries[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Such as `call_expression`, or a token's own text.
    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// Whether it is of any of these kinds.
    pub fn is(self, kinds: &str) -> bool {
        among(self.kind(), kinds)
    }

    /// What it is to its parent, such as `left`.
    pub fn role(self) -> &'static str {
        self.entry().field
    }

    /// In the expansion.
    pub fn bytes(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    /// With spaces between its tokens.
    pub fn text(self) -> &'a str {
        &self.code.expansion.text[self.bytes()]
    }

    /// Of the source. What a macro makes is on the line that uses it.
    pub fn line(self) -> u32 {
        self.entry().line
    }

    /// From its first line to its last.
    pub fn lines(self) -> RangeInclusive<u32> {
        self.line()..=self.at(self.entry().end - 1).line()
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.at(self.entry().parent)
    }

    /// The nearest ancestor of any of these kinds.
    pub fn inside(self, kinds: &str) -> Option<Self> {
        let up = |node: &Self| (node.index > 0).then(|| node.parent());
        std::iter::successors(up(&self), up).find(|node| node.is(kinds))
    }

    /// A node contains itself.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.entry().end).contains(&other.index)
    }

    /// Itself and all that is in it, in order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> {
        (self.index..self.entry().end).map(move |index| self.at(index))
    }

    /// Its leaves.
    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Self> {
        self.descendants().filter(|node| node.entry().end == node.index + 1)
    }

    /// The leaf before it.
    pub fn token_before(self) -> Self {
        let mut before = (0..self.index).rev().map(|index| self.at(index));
        before.find(|node| node.entry().end == node.index + 1).unwrap_or(self)
    }

    /// With the punctuation.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let within = move |index| (index < self.entry().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |part| within(part.entry().end))
    }

    /// Without the punctuation.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.parts().filter(|part| part.entry().is_named)
    }

    /// The first part in that role.
    pub fn field(self, role: &str) -> Option<Self> {
        self.parts().find(|part| part.role() == role)
    }

    /// Empty if it has none.
    pub fn operator(self) -> &'a str {
        self.field("operator").map_or("", Self::text)
    }

    /// Whether it is all that one macro without arguments made.
    pub fn is_a_macro(self) -> bool {
        let calls = &self.code.expansion.calls;
        calls.contains_key(&self.bytes().start) && calls.contains_key(&self.bytes().end)
    }

    /// A doubt on its line, in which `{}` stands for its text.
    pub fn doubt(self, reason: &str) -> Doubt {
        let text: String = self.tokens().map(Self::text).collect();
        Doubt { line: self.line(), reason: reason.replace("{}", &format!("`{}`", excerpt(&text, 40))) }
    }
}
