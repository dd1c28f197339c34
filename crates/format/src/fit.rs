//! Moves the values of a list to the nearest that its rules allow, and keeps their order where it can.

use super::language::{Condition, Elements, Field, FieldId, Kind, Known, List, Span, Total, Unknown};
use super::propagation::{Inequalities, Unmet};
use super::retry::Retries;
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
    /// The values are a shape's, which is scaled to fit. Given ones move as little as they can.
    pub is_shaped: bool,
    pub known: &'a mut Known,
    pub retries: &'a mut Retries,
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
        let whole = Span::around(&self.spans);
        of_places.into_iter().for_each(|condition| _ = self.pin(condition));
        let inequalities = Inequalities::new(&self.list.links, self.spans.len(), self.known);
        if let Err(Unmet { most_length }) =
            inequalities.narrow(&mut self.spans).and_then(|()| self.has_room())
        {
            most_length.into_iter().for_each(|most| self.retries.limit(&self.list.length, most));
            return false;
        }
        if !inequalities.hold(self.values()) {
            self.reshape(&inequalities, whole);
        }
        (0..PASSES).any(|_| {
            self.clamp();
            self.list.totals.iter().for_each(|&total| _ = self.fit_total(total, &of_totals));
            self.clamp();
            inequalities
                .settle(&mut self.known.lists[self.id], &self.spans, |_, value, left| left.nearest(value));
            self.fit_each(&of_each);
            self.list.add_up(self.fields, self.id, self.known);
            let values = &self.known.lists[self.id];
            values.iter().zip(&self.spans).all(|(&value, span)| span.holds(value))
                && self.list.elements.flaw(field, values).is_none()
                && of_totals.iter().all(|condition| condition.holds(self.known))
        })
    }

    /// Whether the least values that the links allow keep within the limit on their sum.
    fn has_room(&mut self) -> Result<(), Unmet> {
        let is_sum = |&&id: &&FieldId| matches!(self.fields[id].kind, Kind::Total(Total::Sum));
        let sum = self.list.totals.iter().find(is_sum).filter(|_| !self.list.links.is_empty());
        let Some(&sum) = sum else { return Ok(()) };
        let mut room = i128::from(self.fields[sum].allowed(sum, self.known).high);
        let mut lows: Vec<i64> = self.spans.iter().map(|span| span.low).collect();
        lows.sort_unstable();
        let first_too_many = lows.into_iter().position(|low| {
            room -= i128::from(low);
            room < 0 && low >= 0
        });
        first_too_many.map_or(Ok(()), |length| Err(Unmet { most_length: Some(length) }))
    }

    /// Meets the links with as much of the values' variety as they allow. `whole` held the values.
    fn reshape(&mut self, inequalities: &Inequalities, whole: Span) {
        let (values, spans) = (&mut self.known.lists[self.id], &self.spans);
        let is_sorted = self.is_shaped && inequalities.sort(values, whole);
        inequalities.settle(values, spans, |place, value, left| match (self.is_shaped, is_sorted) {
            (true, true) => left.nearest(spans[place].admit(value, whole)),
            (true, false) => left.admit(value, whole),
            (false, _) => left.nearest(value),
        });
        // Among three elements or more, each can be within its span and yet leave a later one no value.
        if !inequalities.hold(values) {
            let lows: Vec<i64> = spans.iter().map(|span| span.low).collect();
            let highs = spans.iter().map(|span| span.high).collect();
            if let Some(ends) = [lows, highs].into_iter().find(|ends| inequalities.hold(ends)) {
                *values = ends;
            }
        }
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
        Unknown { conditions, span: self.spans[at], known: self.known, put, effort: &mut self.retries.effort }
    }

    /// Fixes the value that a condition such as `a[1] == 1` is about.
    fn pin(&mut self, condition: &Condition) -> Option<()> {
        let at = condition.last_place(self.id, self.known)?;
        let wish = *self.values().get(at)?;
        let value = self.unknown(at, &[condition]).solve(wish, wish, |_| true)?;
        self.spans[at] = Span::of(value);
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
        let mut unknown =
            Unknown { conditions: &conditions, span, known, put, effort: &mut self.retries.effort };
        let target = unknown.solve(wish, wish, |_| true).filter(|&target| target != actual)?;
        if total == Total::Sum {
            self.reach_sum(target);
            return Some(());
        }
        let at = self.values().iter().position(|&value| value == actual)?;
        self.values()[at] = target;
        for (span, value) in self.spans.iter_mut().zip(&mut self.known.lists[self.id]) {
            let before = *span;
            match total {
                Total::Max => span.high = span.nearest(target),
                _ => span.low = span.nearest(target),
            }
            if self.is_shaped {
                *value = span.admit(*value, before);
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
            // What keeps its distance from another value may have room only far away.
            let Span { low, high } = self.spans[at];
            let mut unknown = self.unknown(at, conditions);
            let value = unknown
                .solve(wish, previous.unwrap_or(wish), is_free)
                .or_else(|| unknown.solve(low, high, is_free))?;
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
        let most_effort = self.retries.effort + SWAPS_A_VALUE * length;
        for at in 0..length {
            for other in (at..length).chain((0..at).rev()) {
                self.retries.effort += 1;
                self.values().swap(at, other);
                if self.retries.effort > most_effort
                    || holds_at(self.known, at) && (other >= at || holds_at(self.known, other))
                {
                    break;
                }
                self.values().swap(at, other);
            }
        }
    }
}
