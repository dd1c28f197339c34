//! What each field is for, which decides the shapes that suit it.

use super::{Expr, Field, FieldId, Item, Kind, Layout, Repeat, Statement, each_statement, fields_of};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Counts only the rounds of a repeat with a sum: the more cases, the smaller each.
    Cases,
    /// A length, a count, or the bound of many values.
    Size,
    /// One number a case.
    Single,
    /// A list, edges, or a number on a repeated line.
    Many,
    /// A number on a repeated line that is bounded by a size, as a query's position is.
    Position,
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Cases | Self::Size)
    }
}

pub fn assign(layout: &mut Layout) {
    let fields = &mut layout.fields;
    let mut depths = vec![0; fields.len()];
    mark_many(&layout.statements, fields, &mut depths, 0, false);

    let (mut cases, mut sizes) = (Vec::new(), Vec::new());
    each_statement(&layout.statements, &mut |statement| match statement {
        Statement::Repeat(repeat) if !repeat.sums.is_empty() => cases.extend(repeat.count.fields()),
        Statement::Repeat(repeat) => sizes.extend(repeat.count.fields()),
        Statement::Edges { graph, .. } => {
            sizes.extend([graph.vertices.fields(), graph.edges.fields()].concat())
        }
        _ => {}
    });
    for (id, field) in fields.iter_mut().enumerate().rev() {
        if matches!(field.kind, Kind::Index | Kind::Total(_)) {
            field.role = Role::Single;
            continue;
        } else if let Kind::List(list) = &field.kind {
            field.role = Role::Many;
            sizes.extend(list.length.fields());
            depths[id] += 1;
        } else if sizes.contains(&id) {
            field.role = Role::Size;
        } else if cases.contains(&id) {
            field.role = Role::Cases;
        }
        let limits = field.bounds.high.fields().into_iter();
        sizes.extend(limits.filter(|&limit| field.role.is_size() || depths[limit] < depths[id]));
    }
    for id in 0..fields.len() {
        let is_bounded = |high: &Expr| {
            high.fields().iter().any(|&limit| matches!(fields[limit].role, Role::Size | Role::Position))
        };
        let field = &fields[id];
        if matches!((field.role, &field.kind), (Role::Many, Kind::Number)) && is_bounded(&field.bounds.high) {
            fields[id].role = Role::Position;
        }
    }
}

/// An outermost repeat of several statements is a list of cases, whose own numbers stay single.
fn mark_many(statements: &[Statement], fields: &mut [Field], depths: &mut [usize], depth: usize, many: bool) {
    let ids = |items: &[Item]| fields_of(items).collect::<Vec<FieldId>>();
    for statement in statements {
        let (ids, depth, many) = match statement {
            Statement::Line(items) => (ids(items), depth, many),
            Statement::Edges { field, rest, .. } => ([vec![*field], ids(rest)].concat(), depth + 1, true),
            Statement::OneOf { choice, lines } => {
                (lines.iter().flat_map(|items| ids(items)).chain([*choice]).collect(), depth, many)
            }
            Statement::Repeat(repeat) => {
                mark_many(&repeat.body, fields, depths, depth + 1, depth > 0 || repeat.body.len() == 1);
                continue;
            }
        };
        for id in ids {
            (fields[id].role, depths[id]) = (if many { Role::Many } else { Role::Single }, depth);
        }
    }
}

impl Layout {
    /// The `t` of a format that is a number `t` and then `repeat t` over cases, or its free count of them.
    pub fn case_count(&self) -> Option<FieldId> {
        match &self.statements[..] {
            [Statement::Line(_), Statement::Repeat(Repeat { count: Expr::Field(id), body, .. })] => {
                (body.len() > 1 || self.fields[*id].role == Role::Cases).then_some(*id)
            }
            [Statement::Repeat(Repeat { ending: Some(ending), .. }), ..] => Some(ending.count),
            _ => None,
        }
    }

    /// Whether this size only bounds values, so that raising it makes the input no longer.
    pub fn counts_nothing(&self, size: FieldId) -> bool {
        !self.counts().iter().any(|count| count.fields().contains(&size))
    }

    /// The length of every list, and every count of rounds, vertices and edges.
    pub fn counts(&self) -> Vec<&Expr> {
        let lists = self.fields.iter().filter_map(|field| match &field.kind {
            Kind::List(list) => Some(&list.length),
            _ => None,
        });
        let mut counts: Vec<&Expr> = lists.collect();
        each_statement(&self.statements, &mut |statement| match statement {
            Statement::Repeat(repeat) => counts.push(&repeat.count),
            Statement::Edges { graph, .. } => counts.extend([&graph.vertices, &graph.edges]),
            _ => {}
        });
        counts
    }

    /// The two ends of each range, such as `l: 1..n, r: l..n` or `r: 1..n, l: 1..r`.
    pub fn ranges(&self) -> Vec<(FieldId, FieldId)> {
        let is_end =
            |id: FieldId| matches!(self.fields[id].kind, Kind::Number) && !self.fields[id].role.is_size();
        let other_end = |bound: &Expr| bound.fields().into_iter().max().filter(|&id| is_end(id));
        let ranges = (0..self.fields.len()).filter(|&id| is_end(id)).filter_map(|id| {
            let bounds = &self.fields[id].bounds;
            other_end(&bounds.low).map(|start| (start, id)).or(other_end(&bounds.high).map(|end| (id, end)))
        });
        ranges.collect()
    }

    /// Whether a smaller value of this size changes what other sizes can be, as in a grid of
    /// limited area, a graph that can be dense, or rounds that share a sum.
    pub fn is_traded(&self, size: FieldId) -> bool {
        let mut shares_a_sum = false;
        each_statement(&self.statements, &mut |statement| {
            shares_a_sum |= matches!(statement, Statement::Repeat(repeat)
                if !repeat.shares.is_empty() && repeat.count.fields().contains(&size));
        });
        let limits = |other: &Field| {
            let high = &other.usable.high;
            other.role.is_size()
                && (high.as_offset().is_none() && high.fields().contains(&size)
                    || other.needs.iter().any(|need| need.fields().contains(&size)))
        };
        shares_a_sum || self.fields[size + 1..].iter().any(limits)
    }
}
