//! The one pass over a format. Reading, building, writing and cutting an input each follow it.

use super::language::{
    Ending, Expr, Field, FieldId, Graph, Item, Kind, Known, Layout, List, Place, Repeat, Span, Statement,
};
use std::collections::HashSet;

/// Of all the repeats and graphs of one input.
pub const MOST_ROUNDS: usize = 200_000_000;

/// Why a walk cannot go on. The builder meets many and tries again, so they take no backtrace.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    pub cause: String,
    /// What in the format cannot be met, if that is known.
    pub place: Option<Place>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<String> for Error {
    fn from(cause: String) -> Self {
        Self { cause, place: None }
    }
}

/// Where a walk is.
#[derive(Default)]
pub struct Scope {
    pub values: Known,
    /// Of the innermost repeat or graph.
    pub round: Round,
    rounds_left: usize,
    /// All that is written so far, if some rounds must be distinct.
    trail: Option<Vec<i64>>,
}

/// A point of a walk to come back to.
pub struct Mark {
    numbers: Vec<i64>,
    round: Round,
    trail: usize,
}

impl Scope {
    pub fn mark(&self) -> Mark {
        Mark { numbers: self.values.numbers.clone(), round: self.round, trail: self.trail_length() }
    }

    pub fn take_back(&mut self, mark: &Mark) {
        self.values.numbers.clone_from(&mark.numbers);
        self.round = mark.round;
        self.trail.iter_mut().for_each(|trail| trail.truncate(mark.trail));
    }

    fn trail_length(&self) -> usize {
        self.trail.as_ref().map_or(0, Vec::len)
    }

    #[inline]
    fn note(&mut self, written: impl IntoIterator<Item = i64>) {
        if let Some(trail) = &mut self.trail {
            trail.extend(written);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Round {
    pub index: usize,
    pub count: usize,
}

/// Is told each part of an input in order, and supplies the numbers on which the rest depends.
pub trait Visitor: Sized {
    /// Whether the walk must check conditions. A valid input needs none of that.
    const CHECKS: bool = false;

    /// A number or a free length. It may try values in its own slot of `scope`.
    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64>;

    /// Which of `lines` comes next, from 1.
    fn choice(&mut self, id: FieldId, field: &Field, _lines: &[Vec<Item>], scope: &mut Scope) -> Result<i64> {
        self.number(id, field, scope)
    }

    /// The values of a list. `span` holds the bounds of them all.
    fn list(
        &mut self,
        id: FieldId,
        field: &Field,
        list: &List,
        length: usize,
        span: Span,
        scope: &mut Scope,
    ) -> Result<&[i64]>;

    /// The sum, the most or the least of the last list.
    fn total(&self, id: FieldId, _field: &Field, scope: &mut Scope) -> i64 {
        scope.values[id]
    }

    /// Walks the whole input, or one round. `distinct` is its repeat, if no two rounds may be equal.
    fn attempt(
        walk: &mut Walk<'_, Self>,
        _distinct: Option<&Repeat>,
        mut part: impl FnMut(&mut Walk<'_, Self>) -> Result<()>,
    ) -> Result<()> {
        part(walk)
    }

    fn word(&mut self, _word: &str) -> Result<()> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        Ok(())
    }

    fn begin_edges(&mut self, id: FieldId, graph: &Graph, vertices: usize, edges: usize) -> Result<()>;

    /// Starts the line of an edge.
    fn edge(&mut self, _id: FieldId, _graph: &Graph, _scope: &Scope) -> Result<()> {
        Ok(())
    }

    fn end_edges(&mut self, _id: FieldId, _graph: &Graph, _scope: &Scope) -> Result<()> {
        Ok(())
    }

    /// How many of the rounds of a repeat or graph to walk.
    fn begin_rounds(&mut self, count: usize) -> usize {
        count
    }

    /// Whether a repeat with a free count stops short of it, after `done` rounds. Only a reader's does,
    /// since it learns the count last.
    fn is_at_ending(&mut self, _ending: &Ending, _done: usize, _scope: &Scope) -> Result<bool> {
        Ok(false)
    }

    fn begin_round(&mut self, _repeat: &Repeat, _round: Round) {}

    fn end_rounds(&mut self) {}

    /// How much of a sum's limit all rounds together may use.
    fn room(&self, limit: i64) -> i64 {
        limit
    }

    /// How much of a sum's `room` this round may use, if each of `later` rounds needs `least`.
    fn share(&self, room: i64, _later: i64, _least: i64) -> i64 {
        room
    }

    /// The error for an input that breaks the format here.
    fn refuse(&self, cause: String) -> Error {
        cause.into()
    }

    /// The same, where it has just broken the condition at this place of the format.
    fn breach(&self, place: Place, cause: String) -> Error {
        Error { cause, place: Some(place) }
    }
}

pub fn walk<V: Visitor>(layout: &Layout, visitor: &mut V) -> Result<()> {
    let fields = &layout.fields;
    let scope = Scope {
        values: Known::new(fields.len()),
        round: Round { index: 0, count: 1 },
        rounds_left: MOST_ROUNDS,
        trail: (V::CHECKS && layout.has_distinct_rounds).then(Vec::new),
    };
    V::attempt(&mut Walk { fields, visitor, scope }, None, |walk| walk.block(&layout.statements))
}

pub struct Walk<'a, V> {
    pub fields: &'a [Field],
    pub visitor: &'a mut V,
    pub scope: Scope,
}

impl<V: Visitor> Walk<'_, V> {
    fn block(&mut self, statements: &[Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Line(items) => self.line(items),
            Statement::Edges { field, graph, rest } => self.edges(*field, graph, rest),
            Statement::Repeat(repeat) => self.repeat(repeat),
            Statement::OneOf { choice, lines } => {
                let line = self.visitor.choice(*choice, &self.fields[*choice], lines, &mut self.scope)?;
                self.line(&lines[line as usize - 1])
            }
        })
    }

    pub fn line(&mut self, items: &[Item]) -> Result<()> {
        for item in items {
            match item {
                Item::Word(word) => {
                    self.scope.note(word.bytes().map(i64::from));
                    self.visitor.word(word)?;
                }
                Item::Field(id) => self.field(*id)?,
            }
        }
        self.visitor.end_line()
    }

    fn field(&mut self, id: FieldId) -> Result<()> {
        let field = &self.fields[id];
        match &field.kind {
            Kind::List(list) => return self.list(id, list),
            Kind::Total(_) => self.scope.values[id] = self.visitor.total(id, field, &mut self.scope),
            _ => {
                self.scope.values[id] = self.visitor.number(id, field, &mut self.scope)?;
                self.scope.note([self.scope.values[id]]);
            }
        }
        let mut conditions = field.conditions.iter();
        if let Some(broken) = conditions.find(|condition| V::CHECKS && !condition.holds(&self.scope.values)) {
            let cause = format!(
                "{} is {}, which breaks `{}`",
                field.name,
                field.shown(self.scope.values[id]),
                broken.text
            );
            return Err(self.visitor.breach(broken.place, cause));
        }
        for (sum, term) in &field.terms {
            let values = &mut self.scope.values;
            values[*sum] = values[*sum].saturating_sub(term.value(values));
            if values[*sum] < 0 {
                let sum = &self.fields[*sum];
                let limit = sum.bounds.high.value(values);
                return Err(self.visitor.refuse(format!("{} passes its limit of {limit}", sum.name)));
            }
        }
        Ok(())
    }

    fn list(&mut self, id: FieldId, list: &List) -> Result<()> {
        let (field, length) = (&self.fields[id], self.count(&list.length, "length")?);
        let span = if list.is_uneven(field) { field.span } else { field.bounds.value(&self.scope.values) };
        let values = self.visitor.list(id, field, list, length, span, &mut self.scope)?;
        self.scope.note(values.iter().copied());
        let known = &mut self.scope.values;
        if list.is_named {
            values.clone_into(&mut known.lists[id]);
            list.add_up(self.fields, id, known);
        }
        for condition in field.conditions.iter().filter(|_| V::CHECKS) {
            let broken = match list.is_of_each(condition) {
                true => (0..length)
                    .find(|&at| {
                        list.point_at(at, known);
                        !condition.holds(known)
                    })
                    .map(|at| format!("value {} of {}", at + 1, field.name)),
                false => (!condition.holds(known)).then(|| field.name.clone()),
            };
            if let Some(what) = broken {
                return Err(self
                    .visitor
                    .breach(condition.place, format!("{what} breaks `{}`", condition.text)));
            }
        }
        Ok(())
    }

    fn count(&self, count: &Expr, what: &str) -> Result<usize> {
        let count = count.value(&self.scope.values);
        usize::try_from(count).map_err(|_| self.visitor.refuse(format!("the next {what} would be {count}")))
    }

    fn edges(&mut self, id: FieldId, graph: &Graph, rest: &[Item]) -> Result<()> {
        let vertices = self.count(&graph.vertices, "number of vertices")?;
        let count = self.count(&graph.edges, "number of edges")?;
        self.visitor.begin_edges(id, graph, vertices, count)?;
        self.rounds(count, graph.index, None, |walk| {
            walk.visitor.edge(id, graph, &walk.scope)?;
            walk.line(rest)
        })?;
        self.visitor.end_edges(id, graph, &self.scope)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<()> {
        if let Some(ending) = &repeat.ending {
            self.field(ending.count)?;
        }
        for &sum in &repeat.sums {
            self.scope.values[sum] =
                self.visitor.room(self.fields[sum].bounds.high.value(&self.scope.values));
        }
        let mut held_back = vec![0; repeat.shares.len()];
        let (count, mut seen) = (self.count(&repeat.count, "number of repeats")?, HashSet::new());
        self.rounds(count, repeat.index, Some(repeat), |walk| {
            let (round, start) = (walk.scope.round, walk.scope.trail_length());
            for (&(sum, least), held) in repeat.shares.iter().zip(&mut held_back) {
                let room = walk.scope.values[sum];
                let later = (round.count - round.index - 1) as i64;
                walk.scope.values[sum] = walk.visitor.share(room, later, least).max(0).min(room);
                *held = room - walk.scope.values[sum];
            }
            walk.visitor.begin_round(repeat, round);
            walk.block(&repeat.body)?;
            if let Some(trail) = walk.scope.trail.as_ref().filter(|_| repeat.distinct)
                && !seen.insert(trail[start..].to_vec())
            {
                let cause =
                    format!("round {} equals an earlier one, but they must be distinct", round.index + 1);
                return Err(walk.visitor.breach(repeat.place, cause));
            }
            for (&(sum, _), held) in repeat.shares.iter().zip(&held_back) {
                walk.scope.values[sum] += held;
            }
            Ok(())
        })
    }

    fn rounds(
        &mut self,
        count: usize,
        counter: Option<FieldId>,
        repeat: Option<&Repeat>,
        mut round: impl FnMut(&mut Walk<'_, V>) -> Result<()>,
    ) -> Result<()> {
        let outer = self.scope.round;
        let walked = self.visitor.begin_rounds(count);
        // A round may read or print nothing, so no limit on the text would end this.
        let too_many =
            || self.visitor.refuse(format!("the repeats pass the lab's limit of {MOST_ROUNDS:.0e} rounds"));
        self.scope.rounds_left = self.scope.rounds_left.checked_sub(walked).ok_or_else(too_many)?;
        let ending = repeat.and_then(|repeat| repeat.ending.as_ref());
        for index in 0..walked {
            if let Some(ending) = ending
                && self.visitor.is_at_ending(ending, index, &self.scope)?
            {
                self.scope.rounds_left += walked - index;
                break;
            }
            self.scope.round = Round { index, count };
            // A walk that leaves rounds out takes those in the middle.
            counter.iter().for_each(|&id| self.scope.values[id] = (1 + index + (count - walked) / 2) as i64);
            V::attempt(self, repeat.filter(|repeat| repeat.distinct), &mut round)?;
        }
        self.visitor.end_rounds();
        self.scope.round = outer;
        Ok(())
    }
}
