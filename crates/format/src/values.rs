//! An input as values, and its text.

use super::language::{Elements, Field, FieldId, Graph, Kind, Layout, List, Span};
use super::walk::{Result, Scope, Visitor, walk};

/// A valid input. It has a column for each field, with all its values in the order written, so
/// that the ends of all queries are as easy to reshape as an array. Walking the format puts them
/// back in their places.
#[derive(Clone, Debug)]
pub struct Values {
    pub(super) columns: Vec<Column>,
    /// Mutation keeps sizes within this.
    pub(super) most_size: i64,
    /// Shrinking goes on from this edit, since those before it have just failed.
    pub(super) next_edit: usize,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub values: Vec<i64>,
    /// Holds the bounds of every value.
    pub span: Span,
}

impl Column {
    /// The values, to which one with these bounds is about to be added.
    pub fn within(&mut self, span: Span) -> &mut Vec<i64> {
        self.span = self.span.union(span);
        &mut self.values
    }
}

impl Values {
    pub(super) fn empty(fields: usize) -> Self {
        let column = Column { values: Vec::new(), span: Span::EMPTY };
        Self { columns: vec![column; fields], most_size: i64::MAX, next_edit: 0 }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = i64> {
        self.columns.iter().flat_map(|column| column.values.iter().copied())
    }

    pub(super) fn count(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).sum()
    }

    pub(super) fn replay(&self) -> Replay<'_> {
        Replay(self.columns.iter().map(|column| &column.values[..]).collect())
    }

    pub(super) fn text(&self, layout: &Layout) -> Vec<u8> {
        let mut writer = Writer { replay: self.replay(), text: Vec::new() };
        walk(layout, &mut writer).expect("a draft fits its format");
        writer.text
    }
}

/// The values of a draft that a walk has yet to pass.
pub struct Replay<'a>(Vec<&'a [i64]>);

impl<'a> Replay<'a> {
    pub fn take(&mut self, id: FieldId, count: usize) -> &'a [i64] {
        self.0[id].split_off(..count).expect("a draft fits its format")
    }
}

/// Ends every word with a space, and takes back the last of a line.
struct Writer<'a> {
    replay: Replay<'a>,
    text: Vec<u8>,
}

impl Writer<'_> {
    #[inline]
    fn written(&mut self, field: &Field, value: i64) {
        match field.digits {
            0 => self.integer(value),
            _ => self.text.extend(format!("{} ", field.shown(value)).bytes()),
        }
    }

    #[inline]
    fn integer(&mut self, value: i64) {
        match value {
            0..=9 => self.text.push(b'0' + value as u8),
            _ => self.text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        }
        self.text.push(b' ');
    }
}

impl Visitor for Writer<'_> {
    fn number(&mut self, id: FieldId, field: &Field, _: &mut Scope) -> Result<i64> {
        let value = self.replay.take(id, 1)[0];
        if matches!(field.kind, Kind::Number) {
            self.written(field, value);
        }
        Ok(value)
    }

    fn list(
        &mut self,
        id: FieldId,
        field: &Field,
        list: &List,
        length: usize,
        _: Span,
        _: &mut Scope,
    ) -> Result<&[i64]> {
        let values = self.replay.take(id, length);
        match &list.elements {
            Elements::Letters(alphabet) if length > 0 => {
                self.text.extend(values.iter().map(|&letter| alphabet[letter as usize]));
                self.text.push(b' ');
            }
            _ => values.iter().for_each(|&value| self.written(field, value)),
        }
        Ok(values)
    }

    fn word(&mut self, word: &str) -> Result<()> {
        self.text.extend_from_slice(word.as_bytes());
        self.text.push(b' ');
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        self.text.pop_if(|last| *last == b' ');
        self.text.push(b'\n');
        Ok(())
    }

    fn begin_edges(&mut self, _: FieldId, _: &Graph, _: usize, _: usize) -> Result<()> {
        Ok(())
    }

    fn edge(&mut self, id: FieldId, graph: &Graph, _: &Scope) -> Result<()> {
        self.replay.take(id, 2).iter().for_each(|vertex| self.integer(vertex + graph.first_vertex));
        Ok(())
    }
}
