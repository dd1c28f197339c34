//! The one pass over a format. Reading, building, writing and cutting an input each follow it.

use super::language::{Expr, Field, FieldId, Graph, Item, Kind, Layout, List, Repeat, Span, Statement};
use anyhow::{Error, Result, anyhow};

/// Of all the repeats and graphs of one input.
pub const MOST_ROUNDS: usize = 200_000_000;

/// Where a walk is.
#[derive(Clone)]
pub struct Scope {
    /// The latest value of each number.
    pub values: Vec<i64>,
    /// Of the innermost repeat or graph.
    pub round: Round,
    rounds_left: usize,
}

#[derive(Clone, Copy)]
pub struct Round {
    pub index: usize,
    pub count: usize,
}

/// Is told each part of an input in order, and supplies the numbers on which the rest depends.
pub trait Visitor {
    /// A number or a free length. It may try values in its own slot of `scope`.
    fn number(&mut self, id: FieldId, field: &Field, scope: &mut Scope) -> Result<i64>;

    /// Which of `lines` comes next, from 1.
    fn choice(&mut self, id: FieldId, field: &Field, _lines: &[Vec<Item>], scope: &mut Scope) -> Result<i64> {
        self.number(id, field, scope)
    }

    fn list(&mut self, id: FieldId, field: &Field, list: &List, length: usize, span: Span) -> Result<()>;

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

    fn begin_round(&mut self, _repeat: &Repeat, _round: Round) {}

    fn end_rounds(&mut self) {}

    /// How much of a sum's `room` this round may use, if each of `later` rounds needs `least`.
    fn share(&self, room: i64, _later: i64, _least: i64) -> i64 {
        room
    }

    /// The error for an input that breaks the format here.
    fn refuse(&self, cause: String) -> Error {
        anyhow!(cause)
    }
}

pub fn walk(layout: &Layout, visitor: &mut impl Visitor) -> Result<()> {
    let scope = Scope {
        values: vec![0; layout.fields.len()],
        round: Round { index: 0, count: 1 },
        rounds_left: MOST_ROUNDS,
    };
    Walk { fields: &layout.fields, visitor, scope }.block(&layout.statements)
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
                Item::Word(word) => self.visitor.word(word)?,
                Item::Field(id) => self.field(*id)?,
            }
        }
        self.visitor.end_line()
    }

    fn field(&mut self, id: FieldId) -> Result<()> {
        let field = &self.fields[id];
        if let Kind::List(list) = &field.kind {
            let length = self.count(&list.length, "length")?;
            return self.visitor.list(id, field, list, length, field.bounds.value(&self.scope.values));
        }
        self.scope.values[id] = self.visitor.number(id, field, &mut self.scope)?;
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

    fn count(&self, count: &Expr, what: &str) -> Result<usize> {
        let count = count.value(&self.scope.values);
        usize::try_from(count).map_err(|_| self.visitor.refuse(format!("the next {what} would be {count}")))
    }

    fn edges(&mut self, id: FieldId, graph: &Graph, rest: &[Item]) -> Result<()> {
        let vertices = self.count(&graph.vertices, "number of vertices")?;
        let count = self.count(&graph.edges, "number of edges")?;
        self.visitor.begin_edges(id, graph, vertices, count)?;
        self.rounds(count, |walk| {
            walk.visitor.edge(id, graph, &walk.scope)?;
            walk.line(rest)
        })?;
        self.visitor.end_edges(id, graph, &self.scope)
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<()> {
        for &sum in &repeat.sums {
            self.scope.values[sum] = self.fields[sum].bounds.high.value(&self.scope.values);
        }
        let mut held_back = vec![0; repeat.shares.len()];
        self.rounds(self.count(&repeat.count, "number of repeats")?, |walk| {
            let round = walk.scope.round;
            for (&(sum, least), held) in repeat.shares.iter().zip(&mut held_back) {
                let room = walk.scope.values[sum];
                let later = (round.count - round.index - 1) as i64;
                walk.scope.values[sum] = walk.visitor.share(room, later, least).max(0).min(room);
                *held = room - walk.scope.values[sum];
            }
            walk.visitor.begin_round(repeat, round);
            walk.block(&repeat.body)?;
            for (&(sum, _), held) in repeat.shares.iter().zip(&held_back) {
                walk.scope.values[sum] += held;
            }
            Ok(())
        })
    }

    fn rounds(&mut self, count: usize, mut round: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.scope.round;
        let walked = self.visitor.begin_rounds(count);
        // A round may read or print nothing, so no limit on the text would end this.
        let too_many =
            || self.visitor.refuse(format!("the repeats pass the lab's limit of {MOST_ROUNDS:.0e} rounds"));
        self.scope.rounds_left = self.scope.rounds_left.checked_sub(walked).ok_or_else(too_many)?;
        for index in 0..walked {
            self.scope.round = Round { index, count };
            round(self)?;
        }
        self.visitor.end_rounds();
        self.scope.round = outer;
        Ok(())
    }
}
