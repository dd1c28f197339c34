//! What follows `where`, and the search for a value that meets it.

use super::expr::Operator;
use super::{Expr, FieldId, Known, Place, Span};

/// How many values on each side of a guess are tried.
const NEAR: i64 = 4;
const FAR: i64 = 1000;

/// It holds if all the comparisons of one of its alternatives do.
pub struct Condition {
    /// As it was written.
    pub text: String,
    pub place: Place,
    pub alternatives: Vec<Vec<Comparison>>,
}

pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// The parser writes `<`, `>` and `>=` with `AtMost`.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    AtMost,
    Equal,
    Unequal,
}

impl Comparison {
    /// Nothing is asked of a place outside an array, so `a[index] != a[index-1]` spares the first.
    fn holds(&self, known: &Known) -> bool {
        let order = self.left.wide_value(known).cmp(&self.right.wide_value(known));
        let holds = match self.relation {
            Relation::AtMost => order.is_le(),
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
        };
        holds || self.left.is_outside(known) || self.right.is_outside(known)
    }

    /// Each `small <= large` that follows from it.
    pub fn inequalities(&self) -> Vec<(&Expr, &Expr)> {
        match self.relation {
            Relation::AtMost => vec![(&self.left, &self.right)],
            Relation::Equal => vec![(&self.left, &self.right), (&self.right, &self.left)],
            Relation::Unequal => Vec::new(),
        }
    }

    /// The `m` of `x % m == r`.
    fn modulus(&self) -> Option<&Expr> {
        match (&self.left, self.relation) {
            (Expr::Binary(Operator::Remainder, sides), Relation::Equal) => Some(&sides[1]),
            _ => None,
        }
    }
}

impl Condition {
    pub fn holds(&self, known: &Known) -> bool {
        self.alternatives.iter().any(|all| all.iter().all(|comparison| comparison.holds(known)))
    }

    fn sides(&self) -> impl Iterator<Item = &Expr> {
        self.alternatives.iter().flatten().flat_map(|comparison| [&comparison.left, &comparison.right])
    }

    pub fn fields(&self) -> Vec<FieldId> {
        self.sides().flat_map(Expr::fields).collect()
    }

    /// The last element of `list` that it names, from 0.
    pub fn last_place(&self, list: FieldId, known: &Known) -> Option<usize> {
        let nodes = self.sides().flat_map(Expr::nodes);
        let places = nodes.filter_map(|node| match node {
            Expr::Element(of, at) if *of == list => Some(at.value(known).saturating_sub(1)),
            _ => None,
        });
        places.max()?.try_into().ok()
    }
}

/// One value to be chosen so that some conditions hold.
pub struct Unknown<'a, Put> {
    pub conditions: &'a [&'a Condition],
    pub span: Span,
    pub known: &'a mut Known,
    /// Puts a value where the conditions see it.
    pub put: Put,
    /// Counts the values tried.
    pub effort: &'a mut usize,
}

impl<Put: Fn(&mut Known, i64)> Unknown<'_, Put> {
    /// A value near `wish`, or failing that near `spare`, that `is_free` too. Inequalities and
    /// remainders are solved, since trying values in turn would never reach a distant one.
    pub fn solve(&mut self, wish: i64, spare: i64, is_free: impl Fn(i64) -> bool) -> Option<i64> {
        if let Some(value) = self.scan(wish, 1, NEAR, &is_free) {
            return Some(value);
        }
        let alternatives = self.conditions.iter().map(|condition| condition.alternatives.len()).max();
        (0..alternatives.unwrap_or(1)).find_map(|alternative| {
            let (guess, step) = self.guess(wish, alternative);
            [(guess, NEAR), (spare, 4 * NEAR), (guess, FAR)]
                .into_iter()
                .find_map(|(start, reach)| self.scan(start, step, reach, &is_free))
        })
    }

    /// Lower values go first, as they cannot break a limit on a sum.
    fn scan(&mut self, start: i64, step: i64, reach: i64, is_free: impl Fn(i64) -> bool) -> Option<i64> {
        let span = self.span;
        let reach = reach.min((span.width() / step as u64).min(FAR as u64) as i64 + 1);
        let offsets = std::iter::once(0).chain((1..=reach).flat_map(|steps| [-steps, steps]));
        offsets.filter_map(|steps| start.checked_add(steps.checked_mul(step)?)).find(|&value| {
            *self.effort += 1;
            span.holds(value) && is_free(value) && {
                (self.put)(self.known, value);
                self.conditions.iter().all(|condition| condition.holds(self.known))
            }
        })
    }

    /// Where to look, and the step between values that have the right remainders.
    fn guess(&mut self, wish: i64, alternative: usize) -> (i64, i64) {
        let conditions = self.conditions.iter();
        let comparisons = conditions.flat_map(|one| &one.alternatives[alternative % one.alternatives.len()]);
        let (mut span, mut step) = (self.span, 1i64);
        let plain = comparisons.clone().filter(|comparison| comparison.modulus().is_none());
        for (small, large) in plain.flat_map(Comparison::inequalities) {
            span = span.narrowed(|value| {
                (self.put)(self.known, value);
                small.wide_value(self.known) <= large.wide_value(self.known)
            });
        }
        let mut guess = span.nearest(wish);
        for (comparison, modulus) in comparisons.filter_map(|one| Some((one, one.modulus()?))) {
            (self.put)(self.known, guess);
            step = modulus.value(self.known).max(1);
            let gap = comparison.right.value(self.known).saturating_sub(comparison.left.value(self.known));
            // The value may be added to what is divided, or taken from it.
            let moved = [guess.saturating_add(gap), guess.saturating_sub(gap)].into_iter().find(|&value| {
                (self.put)(self.known, value);
                comparison.holds(self.known)
            });
            guess = moved.unwrap_or(guess);
        }
        (guess, step)
    }
}
