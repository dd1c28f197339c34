//! Moves the values of a list to the nearest that its rules allow, and keeps their order where it can.

use super::language::{Condition, Elements, Field, FieldId, Kind, Known, List, Span, Total, Unknown};
use std::collections::HashSet;

/// Meeting one rule can break another, so they take turns.
const PASSES: usize = 3;
/// A permutation's value is swapped with this many others at most, in all, for each of its values.
const SWAPS_A_VALUE: usize = 50;

/// Makes a list sorted, distinct or a tree. A valid one stays as it is.
pub fn arrange(elements: &Elements, span: Span, values: &mut [i64]) {
    if elements.is_sorted() {
        values.sort_unstable();
    }
    // A permutation has as many values as its span holds, so being distinct is enough.
    if elements.is_distinct() {
        let mut least = span.low;
        for (above, index) in (0..values.len() as i64).rev().zip(rising(values)) {
            values[index] = values[index].max(least).min(span.high - above);
            least = values[index].saturating_add(1);
        }
    }
    if matches!(elements, Elements::Parents) {
        values.iter_mut().zip(span.low..).for_each(|(parent, most)| *parent = most.min(*parent));
    }
}

/// The places of the values, from the least to the greatest.
fn rising(values: &[i64]) -> Vec<usize> {
    let mut order: Vec<(i64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by_key(|&(value, index)| i128::from(value) << 64 | index as i128);
    order.into_iter().map(|(_, index)| index).collect()
}

/// A list that has conditions, totals or bounds that differ from place to place. Its values are
/// in `known`, where the conditions see them.
pub struct Fitter<'a> {
    pub id: FieldId,
    pub fields: &'a [Field],
    pub list: &'a List,
    /// The bounds of each value.
    pub spans: Vec<Span>,
    pub known: &'a mut Known,
    /// Counts the values tried.
    pub effort: &'a mut usize,
}

impl<'a> Fitter<'a> {
    /// True if the values are then within their bounds, and in order. The walk checks the conditions.
    pub fn fit(mut self) -> bool {
        let field = &self.fields[self.id];
        let (of_each, others): (Vec<_>, Vec<_>) =
            field.conditions.iter().partition(|condition| self.list.is_of_each(condition));
        let (of_totals, of_places): (Vec<_>, Vec<_>) = others
            .into_iter()
            .partition(|condition| condition.fields().iter().any(|id| self.list.totals.contains(id)));
        if matches!(self.list.elements, Elements::Permutation) {
            self.swap_into_place(&of_each, &of_places);
            return true;
        }
        of_places.into_iter().for_each(|condition| _ = self.pin(condition));
        (0..PASSES).any(|_| {
            self.clamp();
            self.list.totals.iter().for_each(|&total| _ = self.fit_total(total, &of_totals));
            self.clamp();
            self.fit_each(&of_each);
            self.list.add_up(self.fields, self.id, self.known);
            let values = &self.known.lists[self.id];
            values.iter().zip(&self.spans).all(|(&value, span)| span.holds(value))
                && self.list.elements.flaw(field, values).is_none()
                && of_totals.iter().all(|condition| condition.holds(self.known))
        })
    }

    fn values(&mut self) -> &mut [i64] {
        &mut self.known.lists[self.id]
    }

    fn unknown<'b>(
        &'b mut self,
        at: usize,
        conditions: &'b [&'b Condition],
    ) -> Unknown<'b, impl Fn(&mut Known, i64) + use<>> {
        self.list.point_at(at, self.known);
        let id = self.id;
        let put = move |known: &mut Known, value| known.lists[id][at] = value;
        Unknown { conditions, span: self.spans[at], known: self.known, put, effort: self.effort }
    }

    /// Fixes the value that a condition such as `a[1] == 1` is about.
    fn pin(&mut self, condition: &Condition) -> Option<()> {
        let at = condition.last_place(self.id, self.known)?;
        let wish = *self.values().get(at)?;
        let value = self.unknown(at, &[condition]).solve(wish, wish, |_| true)?;
        self.spans[at] = Span { low: value, high: value };
        Some(())
    }

    fn clamp(&mut self) {
        if self.list.elements.is_sorted() {
            let gap = self.list.elements.is_distinct().into();
            for at in 1..self.spans.len() {
                let (back, spans) = (self.spans.len() - 1 - at, &mut self.spans);
                spans[at].low = spans[at].low.max(spans[at - 1].low.saturating_add(gap));
                spans[back].high = spans[back].high.min(spans[back + 1].high.saturating_sub(gap));
            }
        }
        let values = self.known.lists[self.id].iter_mut();
        values.zip(&self.spans).for_each(|(value, span)| *value = span.nearest(*value));
    }

    fn fit_total(&mut self, id: FieldId, conditions: &[&Condition]) -> Option<()> {
        let (field, known) = (&self.fields[id], &mut *self.known);
        let Kind::Total(total) = field.kind else { return None };
        self.list.add_up(self.fields, self.id, known);
        let (actual, span) = (known[id], field.allowed(id, known));
        let conditions: Vec<_> =
            conditions.iter().copied().filter(|one| one.fields().contains(&id)).collect();
        let (wish, put) = (span.nearest(actual), |known: &mut Known, value| known[id] = value);
        let mut unknown = Unknown { conditions: &conditions, span, known, put, effort: self.effort };
        let target = unknown.solve(wish, wish, |_| true).filter(|&target| target != actual)?;
        if total == Total::Sum {
            self.reach_sum(target);
            return Some(());
        }
        let at = self.values().iter().position(|&value| value == actual)?;
        self.values()[at] = target;
        for span in &mut self.spans {
            match total {
                Total::Max => span.high = span.nearest(target),
                _ => span.low = span.nearest(target),
            }
        }
        let (elements, span) = (&self.list.elements, Span::around(&self.spans));
        if !elements.is_distinct() || self.spans.len() as u64 - 1 <= span.width() {
            arrange(elements, span, self.values());
        }
        Some(())
    }

    /// Moves every value the same share of the way to its bound, which keeps the list's shape.
    fn reach_sum(&mut self, target: i64) {
        let values = &mut self.known.lists[self.id];
        let excess = values.iter().map(|&value| i128::from(value)).sum::<i128>() - i128::from(target);
        let (sign, mut order, all) = (excess.signum(), rising(values), Span::around(&self.spans));
        if sign < 0 {
            order.reverse();
        }
        let gap = i128::from(self.list.elements.is_distinct());
        let room = |(rank, &at): (usize, &usize)| {
            let [own, common] = [self.spans[at], all].map(|span| if sign > 0 { span.low } else { span.high });
            let way = |end: i64| sign * (i128::from(values[at]) - i128::from(end));
            way(own).min(way(common) - gap * rank as i128).max(0)
        };
        let rooms: Vec<i128> = order.iter().enumerate().map(room).collect();
        let all_room: i128 = rooms.iter().sum();
        let kept = (all_room - excess.abs()).max(0);
        // Shifted so that the products fit. Sums that large are then met in a later pass.
        let shift = (128 - all_room.leading_zeros()).saturating_sub(62);
        let stays = |room: i128| room * (kept >> shift) / (all_room >> shift).max(1);
        let mut left_over = kept - rooms.iter().map(|&room| stays(room)).sum::<i128>();
        for (&at, &room) in order.iter().zip(&rooms).rev() {
            let extra = i128::from(left_over > 0 && stays(room) < room);
            left_over -= extra;
            values[at] = (i128::from(values[at]) - sign * (room - stays(room) - extra)) as i64;
        }
    }

    /// From first to last, each takes the nearest value that is allowed and still free.
    fn fit_each(&mut self, conditions: &[&Condition]) -> Option<()> {
        let (elements, mut taken) = (&self.list.elements, HashSet::new());
        let mut previous = None;
        for at in 0..self.spans.len() {
            let least = previous.filter(|_| elements.is_sorted()).unwrap_or(i64::MIN);
            let wish = self.values()[at].max(least);
            let is_free = |value| value >= least && !taken.contains(&value);
            let value = self.unknown(at, conditions).solve(wish, previous.unwrap_or(wish), is_free)?;
            previous = Some(value);
            taken.extend(previous.filter(|_| elements.is_distinct()));
        }
        Some(())
    }

    fn swap_into_place(&mut self, of_each: &[&Condition], of_places: &[&Condition]) {
        let (id, list, length) = (self.id, self.list, self.spans.len());
        let places: Vec<_> = of_places.iter().map(|condition| condition.last_place(id, self.known)).collect();
        let holds_at = |known: &mut Known, at: usize| {
            list.point_at(at, known);
            let here = of_places.iter().zip(&places).filter(|(_, place)| **place == Some(at));
            of_each.iter().chain(here.map(|(condition, _)| condition)).all(|condition| condition.holds(known))
        };
        let most_effort = *self.effort + SWAPS_A_VALUE * length;
        for at in 0..length {
            for other in (at..length).chain((0..at).rev()) {
                *self.effort += 1;
                self.values().swap(at, other);
                if *self.effort > most_effort
                    || holds_at(self.known, at) && (other >= at || holds_at(self.known, other))
                {
                    break;
                }
                self.values().swap(at, other);
            }
        }
    }
}
