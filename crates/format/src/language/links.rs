//! Linear inequalities on the elements of a list, such as `a > a[index-1]` or `b >= 2 * a[index]`.
//!
//! A later list asks things of an earlier one: `b > a[index]` has a solution only if `a` stays below
//! the most that `b` can be. Fourier-Motzkin elimination finds these, from the last field to the first.

use super::expr::Operator;
use super::needs::{MOST_PARTS, Need};
use super::{Elements, Expr, Field, FieldId, Kind, Span};

/// Each `abs` doubles the inequalities, and each elimination squares them. The rest are left to trial.
const MOST_LINKS: usize = 16;

/// At every place, `rest` and the terms add up to 0 or more.
#[derive(Clone)]
pub struct Link {
    pub terms: Vec<Term>,
    pub rest: Expr,
}

/// A multiple of one element. Neither expression names the list itself.
#[derive(Clone)]
pub struct Term {
    pub position: Expr,
    pub coefficient: Expr,
}

impl Link {
    /// `slack >= 0`, if that is linear in the field. A number counts as a list's element at this place.
    fn of(slack: &Expr, id: FieldId) -> Option<Self> {
        let is_free = |expr: &Expr| !expr.fields().contains(&id);
        let element =
            |position| Self { terms: vec![Term { position, coefficient: 1.into() }], rest: 0.into() };
        match slack {
            _ if is_free(slack) => Some(Self { terms: Vec::new(), rest: slack.clone() }),
            Expr::Field(_) => Some(element(Expr::Position)),
            Expr::Element(_, position) if is_free(position) => Some(element((**position).clone())),
            Expr::Binary(operator, sides) => match (operator, &**sides) {
                (Operator::Add, [a, b]) => Some(Self::of(a, id)?.plus(Self::of(b, id)?)),
                (Operator::Subtract, [a, b]) => {
                    Some(Self::of(a, id)?.plus(Self::of(b, id)?.times(&(-1).into())))
                }
                (Operator::Multiply, [factor, other] | [other, factor]) if is_free(factor) => {
                    Some(Self::of(other, id)?.times(factor))
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn plus(mut self, other: Self) -> Self {
        self.terms.extend(other.terms);
        Self { terms: self.terms, rest: self.rest + other.rest }
    }

    fn times(self, factor: &Expr) -> Self {
        let scaled = |term: Term| Term { coefficient: term.coefficient * factor.clone(), ..term };
        Self { terms: self.terms.into_iter().map(scaled).collect(), rest: self.rest * factor.clone() }
    }

    /// The coefficient, if the one term is the element at this place.
    fn own_coefficient(&self) -> Option<&Expr> {
        match &self.terms[..] {
            [Term { position: Expr::Position, coefficient }] => Some(coefficient),
            _ => None,
        }
    }
}

/// Gives each list its links, and each number the bounds that elements put on it.
pub fn derive(fields: &mut [Field]) {
    let spans: Vec<Span> = fields.iter().map(|field| field.span).collect();
    for id in (0..fields.len()).rev() {
        let slacks = slacks(&fields[id]);
        let mut links: Vec<Link> = slacks.iter().flat_map(|slack| links_of(slack, id)).collect();
        let of_others: Vec<Expr> = slacks.iter().filter(|one| !one.fields().contains(&id)).cloned().collect();
        let field = &mut fields[id];
        match &mut field.kind {
            Kind::List(list) if !matches!(list.elements, Elements::Permutation) => {
                links.append(&mut list.links);
                list.links.clone_from(&links);
                if list.elements.is_sorted() && !links.is_empty() {
                    list.links.extend(Link::of(&rise(id, list.elements.is_distinct()), id));
                }
            }
            Kind::Number => {
                let is_bound = |slack: &Expr| last_list(slack).is_some() && Link::of(slack, id).is_some();
                field.needs.extend(slacks.into_iter().filter(is_bound).map(Need::not_negative));
            }
            _ => continue,
        }
        links.extend(bounds(field, id));
        for slack in eliminated(&links, &spans).into_iter().chain(of_others) {
            pass_back(slack, fields, &spans);
        }
    }
}

/// What the field's conditions say is never negative. For a list, only what holds at every place.
fn slacks(field: &Field) -> Vec<Expr> {
    let mut slacks = Vec::new();
    for condition in &field.conditions {
        let [comparisons] = &condition.alternatives[..] else { continue };
        if matches!(&field.kind, Kind::List(list) if !list.is_of_each(condition)) {
            continue;
        }
        for (small, large) in comparisons.iter().flat_map(|comparison| comparison.inequalities()) {
            slacks.push(at_each_place(field, large.clone() - small.clone()));
        }
    }
    slacks
}

fn at_each_place(field: &Field, expr: Expr) -> Expr {
    match &field.kind {
        Kind::List(list) if let Some(index) = list.index => expr.with(index, &Expr::Position),
        _ => expr,
    }
}

fn bounds(field: &Field, id: FieldId) -> Vec<Link> {
    let (value, bounds) = (Expr::Field(id), field.bounds.clone());
    let slacks = [value.clone() - bounds.low, bounds.high - value];
    slacks.into_iter().filter_map(|slack| Link::of(&at_each_place(field, slack), id)).collect()
}

/// The slack of a sorted list.
fn rise(id: FieldId, is_strict: bool) -> Expr {
    let element = |offset| Expr::Element(id, Box::new(Expr::Position.plus(offset)));
    (element(0) - element(-1)).plus(-i64::from(is_strict))
}

fn links_of(slack: &Expr, id: FieldId) -> impl Iterator<Item = Link> + use<> {
    let links = pieces(slack, Operator::Min).into_iter().filter_map(move |piece| Link::of(&piece, id));
    links.filter(|link| !link.terms.is_empty())
}

/// Expressions of which `expr` is the least, or the most. So `9 - abs(x)` gives `9 - x` and `9 + x`.
fn pieces(expr: &Expr, extreme: Operator) -> Vec<Expr> {
    let Expr::Binary(operator, sides) = expr else { return vec![expr.clone()] };
    let opposite = if extreme == Operator::Min { Operator::Max } else { Operator::Min };
    let pairs = |of_right| {
        let (lefts, rights) = (pieces(&sides[0], extreme), pieces(&sides[1], of_right));
        let with_each = |left| rights.iter().map(move |right| operator.of(Expr::clone(left), right.clone()));
        lefts.iter().flat_map(with_each).take(MOST_LINKS).collect()
    };
    match operator {
        Operator::Add => pairs(extreme),
        Operator::Subtract => pairs(opposite),
        _ if *operator == extreme => sides.iter().flat_map(|side| pieces(side, extreme)).collect(),
        _ => vec![expr.clone()],
    }
}

/// Each lower bound on an element must not pass each upper bound.
fn eliminated(links: &[Link], spans: &[Span]) -> Vec<Expr> {
    let (mut lower, mut upper) = (Vec::new(), Vec::new());
    for link in links {
        match link.own_coefficient().map(|coefficient| (coefficient, coefficient.extremes(spans))) {
            Some((coefficient, (1.., _))) => lower.push((coefficient.clone(), &link.rest)),
            Some((coefficient, (_, ..0))) => upper.push((Expr::from(0) - coefficient.clone(), &link.rest)),
            _ => {}
        }
    }
    let mut slacks = Vec::new();
    for (up, low_rest) in &lower {
        for (down, high_rest) in &upper {
            slacks.push(Expr::clone(low_rest) * down.clone() + Expr::clone(high_rest) * up.clone());
        }
    }
    slacks
}

fn last_list(slack: &Expr) -> Option<FieldId> {
    let list = |node: &Expr| if let Expr::Element(id, _) = node { Some(*id) } else { None };
    slack.nodes().into_iter().filter_map(list).max()
}

/// Gives `slack >= 0` to the last list that it names. Numbers after that list take their kindest value.
fn pass_back(mut slack: Expr, fields: &mut [Field], spans: &[Span]) {
    while let (Some(id), Some(last)) = (last_list(&slack), slack.fields().into_iter().max())
        && slack.nodes().len() <= MOST_PARTS
        && slack.extremes(spans).0 < 0
    {
        let is_of_each = slack.nodes().contains(&&Expr::Position);
        let Field { kind, usable, .. } = &mut fields[last];
        let value = match (kind, slack.trend(last, spans)) {
            (Kind::List(list), _) if is_of_each => {
                list.links.extend(links_of(&slack, id).take(MOST_LINKS.saturating_sub(list.links.len())));
                return;
            }
            (Kind::Index, _) if !is_of_each => &Expr::Position,
            (Kind::List(_) | Kind::Index, _) | (_, None) => return,
            (_, Some(1)) => &usable.high,
            _ => &usable.low,
        };
        slack = slack.with(last, value);
    }
}
