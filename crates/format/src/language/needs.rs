//! What later lines ask of earlier numbers.
//!
//! `r: l+1..n` has a value only if `l + 1 <= n`, so a generator must know that when it picks `l`.
//! Putting the kindest `l` into that need gives `2 <= n`, which it must know when it picks `n`.
//! A need that fails once no name is left in it shows that no input can exist.

use super::condition::Relation;
use super::expr::Operator;
use super::{
    Elements, Expr, Field, FieldId, Graph, Item, Kind, Known, Layout, Mistake, Place, Span, Statement,
    each_statement, fields_of,
};

/// Needs can double in size at each step. Longer ones are left to trial and error.
pub const MOST_PARTS: usize = 200;

/// `small <= large`.
pub struct Need {
    small: Expr,
    large: Expr,
}

impl Need {
    pub fn not_negative(slack: Expr) -> Self {
        Self { small: 0.into(), large: slack }
    }

    pub fn holds(&self, values: &Known) -> bool {
        self.small.wide_value(values) <= self.large.wide_value(values) || self.large.is_outside(values)
    }

    fn can_hold(&self, spans: &[Span]) -> bool {
        self.small.extremes(spans).0 <= self.large.extremes(spans).1
    }

    pub fn fields(&self) -> Vec<FieldId> {
        [self.small.fields(), self.large.fields()].concat()
    }
}

struct Deriver<'a> {
    fields: &'a mut [Field],
    spans: Vec<Span>,
}

pub fn derive(layout: &mut Layout) -> Result<(), Mistake> {
    let spans = layout.fields.iter().map(|field| field.span).collect();
    let mut deriver = Deriver { fields: &mut layout.fields, spans };
    (0..deriver.fields.len()).try_for_each(|id| deriver.field(id))?;
    (0..deriver.fields.len()).try_for_each(|id| deriver.conditions(id))?;
    let mut statements = Vec::new();
    each_statement(&layout.statements, &mut |statement| statements.push(statement));
    for statement in statements {
        match statement {
            Statement::Edges { field, graph, .. } => deriver.graph(graph, deriver.fields[*field].place)?,
            Statement::Repeat(repeat) => {
                deriver.require(0.into(), repeat.count.clone(), repeat.place, "the count is negative")?;
            }
            _ => {}
        }
    }
    let usable = deriver.usable_spans();
    for sum in 0..deriver.fields.len() {
        if matches!(deriver.fields[sum].kind, Kind::Room) {
            deriver.share(sum, &mut layout.statements, &usable)?;
        }
    }
    Ok(())
}

impl Deriver<'_> {
    fn require(&mut self, small: Expr, large: Expr, place: Place, otherwise: &str) -> Result<(), Mistake> {
        let mut need = Need { small, large };
        loop {
            if !need.can_hold(&self.spans) {
                return Err(place.mistake(format!("these bounds cannot be met: {otherwise}")));
            }
            let slack = need.large.clone() - need.small.clone();
            let in_doubt =
                need.small != need.large && !slack.is_erratic() && slack.extremes(&self.spans).0 < 0;
            let Some(last) = need.fields().into_iter().max().filter(|_| in_doubt) else { return Ok(()) };
            // An index is not chosen but takes every value, so its worst one counts.
            let (usable, is_index) =
                (&self.fields[last].usable, matches!(self.fields[last].kind, Kind::Index));
            let kindest = slack
                .trend(last, &self.spans)
                .map(|up| if (up > 0) != is_index { &usable.high } else { &usable.low });
            let earlier = kindest
                .map(|end| Need { small: need.small.with(last, end), large: need.large.with(last, end) })
                .filter(|need| need.small.parts() + need.large.parts() <= MOST_PARTS);
            if !is_index {
                self.attach(last, need);
            }
            let Some(earlier) = earlier else { return Ok(()) };
            need = earlier;
        }
    }

    /// A need with the field alone on one side is a plain bound, which is quicker to use.
    fn attach(&mut self, id: FieldId, need: Need) {
        let field = &mut self.fields[id];
        let named_once = need.fields().iter().filter(|&&named| named == id).count() == 1;
        let alone = |side: &Expr| side.as_offset().filter(|&(named, _)| named == id && named_once);
        let (end, operator, other, offset) = match (alone(&need.small), alone(&need.large)) {
            (Some((_, offset)), _) => (&mut field.usable.high, Operator::Min, &need.large, offset),
            (_, Some((_, offset))) => (&mut field.usable.low, Operator::Max, &need.small, offset),
            _ => return field.needs.push(need),
        };
        if end.parts() > MOST_PARTS {
            return field.needs.push(need);
        }
        *end = operator.of(end.clone(), other.clone().plus(offset.saturating_neg()));
    }

    fn field(&mut self, id: FieldId) -> Result<(), Mistake> {
        let field = &self.fields[id];
        let (name, place) = (&field.name, field.place);
        let (low, high) = (field.bounds.low.clone(), field.bounds.high.clone());
        let mut needs = Vec::new();
        if let Kind::List(list) = &field.kind {
            needs.push((0.into(), list.length.clone(), format!("the length of {name} is negative")));
            if !list.is_uneven(field) && matches!(list.elements, Elements::Numbers { distinct: true, .. }) {
                let values = (high.clone() - low.clone()).plus(1);
                needs.push((
                    list.length.clone(),
                    values,
                    format!("{name} has too few values to be distinct"),
                ));
            }
        }
        let follows = matches!(field.kind, Kind::Index | Kind::Total(_));
        if !follows && !matches!(field.elements(), Some(Elements::Permutation | Elements::Parents)) {
            needs.push((low, high, format!("the range of {name} is empty")));
        }
        needs
            .into_iter()
            .try_for_each(|(small, large, otherwise)| self.require(small, large, place, &otherwise))
    }

    /// Those that are inequalities become needs. The builder sees to the rest.
    fn conditions(&mut self, id: FieldId) -> Result<(), Mistake> {
        let (bounds, mut needs) = (&self.fields[id].bounds, Vec::new());
        for condition in &self.fields[id].conditions {
            let [comparisons] = &condition.alternatives[..] else { continue };
            let mut add = |small, large| {
                needs.push((small, large, condition.place, format!("`{}` never holds", condition.text)))
            };
            for comparison in comparisons {
                for (small, large) in comparison.inequalities() {
                    let slack = large.clone() - small.clone();
                    if slack.fields().into_iter().all(|field| slack.trend(field, &self.spans).is_some()) {
                        add(small.clone(), large.clone());
                    }
                }
                // To differ from a number in its own range, it needs two values.
                if let (Expr::Field(one), Relation::Unequal, Expr::Field(other)) =
                    (&comparison.left, comparison.relation, &comparison.right)
                    && let other = *one.min(other)
                    && [&comparison.left, &comparison.right].contains(&&Expr::Field(id))
                    && (self.fields[other].bounds == *bounds
                        || [&bounds.low, &bounds.high].contains(&&Expr::Field(other)))
                {
                    add(bounds.low.clone().plus(1), bounds.high.clone());
                }
            }
        }
        needs
            .into_iter()
            .try_for_each(|(small, large, place, otherwise)| self.require(small, large, place, &otherwise))
    }

    fn graph(&mut self, graph: &Graph, place: Place) -> Result<(), Mistake> {
        let (n, m, rules) = (|| graph.vertices.clone(), || graph.edges.clone(), graph.rules);
        self.require(0.into(), m(), place, "the number of edges is negative")?;
        if rules.connected {
            self.require(n().plus(-1), m(), place, "there are too few edges to connect the vertices")?;
        }
        let ordered_pairs = n() * n().plus(-1);
        let most = match (rules.simple, rules.acyclic) {
            _ if rules.is_forest() => n().plus(-1),
            (true, false) if rules.directed => ordered_pairs,
            (true, _) => ordered_pairs / 2.into(),
            // Any number of edges, once there are two vertices.
            (false, acyclic) if acyclic || rules.loopless => n().plus(-1) * i64::MAX.into(),
            (false, _) => return Ok(()),
        };
        self.require(m(), most, place, "there are too many edges for the vertices")
    }

    /// Each field's span, less what its needs rule out.
    fn usable_spans(&self) -> Vec<Span> {
        let mut spans = self.spans.clone();
        for (id, field) in self.fields.iter().enumerate() {
            spans[id] = field.needs.iter().fold(field.usable.span(&spans), |span, need| {
                span.narrowed(|value| {
                    spans[id] = Span::of(value);
                    need.can_hold(&spans)
                })
            });
        }
        spans
    }

    /// The least that these statements add to `sum`, or None if they have no part in it. Tells
    /// each repeat what a round takes, so that early rounds leave enough for later ones.
    fn share(
        &mut self,
        sum: FieldId,
        statements: &mut [Statement],
        spans: &[Span],
    ) -> Result<Option<i64>, Mistake> {
        let least = |expr: &Expr| expr.extremes(spans).0.clamp(0, i64::MAX.into()) as i64;
        let mut parts = Vec::new();
        for statement in statements {
            parts.extend(match statement {
                Statement::Line(items) => self.terms(sum, items, least)?,
                Statement::Edges { graph, rest, .. } => match self.terms(sum, rest, least)? {
                    Some(each) => Some(self.rounds(sum, &graph.edges, each, least)?),
                    None => None,
                },
                Statement::OneOf { lines, .. } => {
                    lines.iter().try_fold(None, |most, items| Ok(most.max(self.terms(sum, items, least)?)))?
                }
                Statement::Repeat(repeat) => match self.share(sum, &mut repeat.body, spans)? {
                    Some(each) => {
                        repeat.shares.push((sum, each));
                        Some(self.rounds(sum, &repeat.count, each, least)?)
                    }
                    None => None,
                },
            });
        }
        Ok(parts.into_iter().reduce(i64::saturating_add))
    }

    fn terms(
        &mut self,
        sum: FieldId,
        items: &[Item],
        least: impl Fn(&Expr) -> i64,
    ) -> Result<Option<i64>, Mistake> {
        let terms = fields_of(items).flat_map(|id| &self.fields[id].terms);
        let Some((_, term)) = terms.into_iter().find(|(of, _)| *of == sum).cloned() else { return Ok(None) };
        let least = least(&term);
        self.require_room(sum, term)?;
        Ok(Some(least))
    }

    fn rounds(
        &mut self,
        sum: FieldId,
        count: &Expr,
        each: i64,
        least: impl Fn(&Expr) -> i64,
    ) -> Result<i64, Mistake> {
        self.require_room(sum, count.clone() * each.into())?;
        Ok(least(count).saturating_mul(each))
    }

    fn require_room(&mut self, sum: FieldId, amount: Expr) -> Result<(), Mistake> {
        let (place, otherwise) =
            (self.fields[sum].place, format!("{} is above its limit", self.fields[sum].name));
        self.require(amount, Expr::Field(sum), place, &otherwise)
    }
}
