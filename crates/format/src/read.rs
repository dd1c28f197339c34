//! Reads an input, and says where it breaks the format.

use super::decimal::{Decimal, Unreadable};
use super::graph;
use super::language::{Elements, Ending, Field, FieldId, Graph, Item, Kind, Layout, List, Place, Span};
use super::limits::MOST_VALUES;
use super::values::Values;
use super::walk::{Error, Result, Scope, Visitor, Walk, walk};
use super::words::Words;
use constlab_measure::record::text::excerpt;
use std::fmt::Display;

pub fn read(layout: &Layout, text: &str) -> Result<Values> {
    let mut reader = Reader::new(&layout.fields, Words::new(text));
    walk(layout, &mut reader)?;
    match reader.words.word() {
        Some(word) => Err(reader.refuse(format!("{} comes after the end of the format", quoted(word)))),
        None => {
            let sizes =
                layout.fields.iter().zip(&reader.draft.columns).filter(|(field, _)| field.role.is_size());
            let most_size = sizes.flat_map(|(_, column)| column.values.iter().copied()).max().unwrap_or(0);
            Ok(Values { most_size, ..reader.draft })
        }
    }
}

struct Reader<'a> {
    fields: &'a [Field],
    words: Words<'a>,
    draft: Values,
    /// The latest field on this line.
    latest: Option<FieldId>,
    /// Of each edge of the graph being read.
    edge_lines: Vec<usize>,
}

fn quoted(word: &str) -> String {
    format!("{:?}", excerpt(word, 40))
}

impl<'a> Reader<'a> {
    fn new(fields: &'a [Field], words: Words<'a>) -> Self {
        Self { fields, words, draft: Values::empty(fields.len()), latest: None, edge_lines: Vec::new() }
    }

    #[cold]
    fn missing(&self, what: impl Display) -> Error {
        self.refuse(format!(
            "the {} ends before {what}",
            if self.words.is_at_end() { "input" } else { "line" }
        ))
    }

    #[inline]
    fn value(&mut self, span: Span, digits: u32, what: impl Fn() -> String) -> Result<i64> {
        let word = self.words.word().ok_or_else(|| self.missing(what()))?;
        match Decimal::units_of(word, digits) {
            Ok(value) if span.holds(value) => Ok(value),
            _ => Err(self.out_of(span, digits, word, &what())),
        }
    }

    #[cold]
    fn out_of(&self, span: Span, digits: u32, word: &str, what: &str) -> Error {
        let too_large = match Decimal::units_of(word, digits) {
            Ok(value) => value > span.high,
            Err(Unreadable::TooLong) => !word.starts_with('-'),
            Err(Unreadable::NoNumber) => {
                let kind = match digits {
                    0 => "a whole number".to_owned(),
                    _ => format!("a number with at most {digits} digits after the point"),
                };
                return self.refuse(format!("{what} is {}, which is not {kind}", quoted(word)));
            }
        };
        let (end, units) = if too_large { ("most", span.high) } else { ("least", span.low) };
        self.refuse(format!(
            "{what} is {}, but the {end} is {}",
            excerpt(word, 40),
            Decimal { units, digits }
        ))
    }

    /// Looks ahead at the word, or at all the numbers left on the line.
    fn free_length(&mut self, list: &Field, span: Span) -> Result<i64> {
        if span.holds(0) {
            self.words.stay_on_line();
        }
        let mut ahead = self.words;
        let length = match list.is_word() {
            true => ahead.word().map_or(0, |word| word.chars().count()),
            false => std::iter::from_fn(|| ahead.word()).count(),
        } as i64;
        if span.holds(length) {
            return Ok(length);
        }
        self.words = ahead;
        Err(match length {
            0 => self.missing(&list.name),
            _ => self.out_of(span, 0, &length.to_string(), &format!("the length of {}", list.name)),
        })
    }

    fn letters(&mut self, name: &str, alphabet: &[u8], length: usize, values: &mut Vec<i64>) -> Result<()> {
        let word = self.words.word().ok_or_else(|| self.missing(name))?;
        const NONE: u8 = u8::MAX;
        let mut indices = [NONE; 256];
        alphabet.iter().zip(0..).for_each(|(&letter, index)| indices[usize::from(letter)] = index);
        if let Some(at) = word.bytes().position(|letter| indices[usize::from(letter)] == NONE) {
            let letter = quoted(&word[at..word.ceil_char_boundary(at + 1)]);
            let alphabet = String::from_utf8_lossy(alphabet);
            return Err(self
                .refuse(format!("letter {} of {name} is {letter}, which is not among {alphabet}", at + 1)));
        }
        if word.len() != length {
            return Err(self.refuse(format!("the length of {name} is {}, but must be {length}", word.len())));
        }
        values.extend(word.bytes().map(|letter| i64::from(indices[usize::from(letter)])));
        Ok(())
    }
}

impl Visitor for Reader<'_> {
    const CHECKS: bool = true;

    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64> {
        let span = field.bounds.value(&scope.values);
        let value = match field.kind {
            // One more than there can be, so that `is_at_ending` has the last word.
            Kind::Count => return Ok(span.high.clamp(0, self.words.most_left() as i64) + 1),
            Kind::Length => {
                let list = self.fields[id..].iter().find(|field| field.elements().is_some());
                self.free_length(list.expect("a length comes before its list"), span)?
            }
            _ => self.value(span, field.digits, || field.name.clone())?,
        };
        self.draft.columns[id].within(span).push(value);
        self.latest = Some(id);
        Ok(value)
    }

    /// The first word mostly decides. If not, the first line that fits does.
    fn choice(&mut self, id: FieldId, field: &Field, lines: &[Vec<Item>], scope: &mut Scope) -> Result<i64> {
        let mut ahead = self.words;
        let first = ahead.word();
        let mut possible = (1..).zip(lines).filter(|(_, items)| match &items[0] {
            Item::Word(word) => first == Some(word),
            Item::Field(_) => true,
        });
        let Some((mut chosen, _)) = possible.clone().next() else {
            self.words = ahead;
            let words = lines
                .iter()
                .filter_map(|items| if let Item::Word(word) = &items[0] { Some(quoted(word)) } else { None });
            let words = words.collect::<Vec<_>>().join(" or ");
            return Err(match first {
                Some(first) => self
                    .refuse(format!("the line starts with {}, but must start with {words}", quoted(first))),
                None => self.missing(format_args!("a line that starts with {words}")),
            });
        };
        if possible.clone().count() > 1 {
            // If none fits, the one that gets furthest has the most telling error.
            let mut furthest = 0;
            for (line, items) in &mut possible {
                let mut trial = Reader::new(self.fields, self.words);
                let mark = scope.mark();
                let mut walk =
                    Walk { fields: self.fields, visitor: &mut trial, scope: std::mem::take(scope) };
                let fits = walk.line(items).is_ok();
                *scope = walk.scope;
                scope.take_back(&mark);
                let reach = if fits { usize::MAX } else { trial.words.offset() };
                if reach > furthest {
                    (chosen, furthest) = (line, reach);
                }
            }
        }
        self.draft.columns[id].within(field.span).push(chosen);
        Ok(chosen)
    }

    fn list(
        &mut self,
        id: FieldId,
        field: &Field,
        list: &List,
        length: usize,
        span: Span,
        scope: &mut Scope,
    ) -> Result<&[i64]> {
        if length == 0 {
            return Ok(&[]);
        }
        let mut values = std::mem::take(self.draft.columns[id].within(span));
        let (name, start) = (&field.name, values.len());
        if let Elements::Letters(alphabet) = &list.elements {
            self.letters(name, alphabet, length, &mut values)?;
        } else {
            for at in 0..length {
                let span = list.span_at(field, at, span, &mut scope.values);
                values.push(self.value(span, field.digits, || format!("value {} of {name}", at + 1))?);
            }
            list.elements.flaw(field, &values[start..]).map_or(Ok(()), |flaw| Err(self.refuse(flaw)))?;
        }
        (self.draft.columns[id].values, self.latest) = (values, Some(id));
        Ok(&self.draft.columns[id].values[start..])
    }

    fn is_at_ending(&mut self, ending: &Ending, done: usize, scope: &Scope) -> Result<bool> {
        let (mut ahead, span) = (self.words, self.fields[ending.count].bounds.value(&scope.values));
        let is_closed = ending.words.iter().all(|word| ahead.word() == Some(word)) && ahead.word().is_none();
        // The closing line itself says that it is missing.
        let is_over = is_closed || { self.words }.word().is_none();
        let done = done as i64;
        if is_over && span.holds(done) {
            self.draft.columns[ending.count].within(span).push(done);
        } else if is_over || done >= span.high {
            self.words.word();
            return Err(self.refuse(match is_over {
                true => format!("the rounds end after {done}, but the least is {}", span.low),
                false => format!("round {} begins, but the most is {}", done + 1, span.high),
            }));
        }
        Ok(is_over)
    }

    fn word(&mut self, word: &str) -> Result<()> {
        self.latest = None;
        match self.words.word() {
            Some(found) if found == word => Ok(()),
            Some(found) => {
                Err(self.refuse(format!("expected {}, but found {}", quoted(word), quoted(found))))
            }
            None => Err(self.missing(quoted(word))),
        }
    }

    fn end_line(&mut self) -> Result<()> {
        self.words.end_line().map_err(|word| {
            let after = match self.latest.map(|id| &self.fields[id]) {
                Some(Field { kind: Kind::Edges { .. }, .. }) => " after the edge".to_owned(),
                Some(field) => format!(" after {}", field.name),
                None => String::new(),
            };
            self.refuse(format!("the line must end{after}, but goes on with {}", quoted(word)))
        })
    }

    fn begin_edges(&mut self, _: FieldId, graph: &Graph, vertices: usize, edges: usize) -> Result<()> {
        self.edge_lines.clear();
        if vertices > MOST_VALUES {
            return Err(
                self.refuse(format!("the graph has {vertices} vertices, but the most is {MOST_VALUES}"))
            );
        }
        if graph.rules.connected && edges + 1 < vertices {
            let least = vertices - 1;
            return Err(self.refuse(format!(
                "a connected graph of {vertices} vertices needs {least} edges, not {edges}"
            )));
        }
        Ok(())
    }

    fn edge(&mut self, id: FieldId, graph: &Graph, scope: &Scope) -> Result<()> {
        let (span, first) = (self.fields[id].bounds.value(&scope.values), graph.first_vertex);
        for end in ["first", "second"] {
            let what = || format!("the {end} vertex of edge {}", scope.round.index + 1);
            let vertex = self.value(Span { low: first, high: span.high + first }, 0, what)?;
            self.draft.columns[id].within(span).push(vertex - first);
        }
        self.edge_lines.push(self.words.line);
        self.latest = Some(id);
        Ok(())
    }

    fn end_edges(&mut self, id: FieldId, graph: &Graph, scope: &Scope) -> Result<()> {
        let ends = &self.draft.columns[id].values;
        let edges = ends[ends.len() - 2 * self.edge_lines.len()..].as_chunks().0;
        let vertices = graph.vertices.value(&scope.values) as usize;
        let Some((index, flaw)) = graph::first_flaw(graph.rules, vertices, edges) else {
            let Some(vertex) = graph::unreached(graph.rules, vertices, edges) else { return Ok(()) };
            let (vertex, first) = (vertex as i64 + graph.first_vertex, graph.first_vertex);
            return Err(self.breach(
                self.fields[id].place,
                format!("vertex {vertex} cannot be reached from vertex {first}"),
            ));
        };
        let ([u, v], name) = (edges[index].map(|vertex| vertex + graph.first_vertex), &self.fields[id].name);
        Err(format!("line {}: the edge {u} {v} of the {name} {flaw}", self.edge_lines[index]).into())
    }

    fn refuse(&self, cause: String) -> Error {
        format!("line {}: {cause}", self.words.line).into()
    }

    fn breach(&self, _: Place, cause: String) -> Error {
        format!("line {}: {cause}", self.words.word_line).into()
    }
}
