//! Meets a list's links by bounds propagation.
//!
//! One pass forwards and one backwards leave each element the values that let its neighbours have
//! one. The elements are then chosen from first to last, each within what the earlier ones allow.

use super::language::{Known, Link, Span, saturated};

/// A link at one place: `rest` and the multiples of these elements add up to 0 or more.
struct Inequality {
    /// Each element's place, from 0 and rising, and its coefficient, which is not 0.
    terms: Vec<(usize, i128)>,
    rest: i128,
}

impl Inequality {
    /// None if it asks nothing, as when it names a place outside a list.
    fn new(link: &Link, length: usize, known: &Known) -> Option<Self> {
        let mut terms: Vec<(usize, i128)> = Vec::with_capacity(link.terms.len());
        for term in &link.terms {
            let place = usize::try_from(term.position.value(known)).ok()?.checked_sub(1)?;
            if place >= length || term.coefficient.is_outside(known) {
                return None;
            }
            let coefficient = term.coefficient.wide_value(known);
            match terms.binary_search_by_key(&place, |&(place, _)| place) {
                Ok(same) => terms[same].1 = terms[same].1.saturating_add(coefficient),
                Err(after) => terms.insert(after, (place, coefficient)),
            }
        }
        terms.retain(|&(_, coefficient)| coefficient != 0);
        let asks = !terms.is_empty() && !link.rest.is_outside(known);
        asks.then(|| Self { terms, rest: link.rest.wide_value(known) })
    }

    fn last_place(&self) -> usize {
        self.terms[self.terms.len() - 1].0
    }

    fn holds(&self, value_at: impl Fn(usize) -> i64) -> bool {
        let parts = self.terms.iter().map(|&(place, by)| by.saturating_mul(value_at(place).into()));
        parts.fold(self.rest, i128::saturating_add) >= 0
    }

    /// The part of `span` that this term's element can take, if the others lie within `span_at`.
    fn allowed(&self, term: usize, span: Span, span_at: impl Fn(usize) -> Span) -> Span {
        let (own_place, coefficient) = self.terms[term];
        let kindest = |&(place, by): &(usize, i128)| {
            by.saturating_mul(if by > 0 { span_at(place).high } else { span_at(place).low }.into())
        };
        let others = self.terms.iter().filter(|(place, _)| *place != own_place).map(kindest);
        let room = others.fold(self.rest, i128::saturating_add).div_euclid(coefficient.saturating_abs());
        match coefficient > 0 {
            true => Span { low: span.low.max(saturated(room.saturating_neg())), ..span },
            false => Span { high: span.high.min(saturated(room)), ..span },
        }
    }

    /// The distance, if it sets one element against one other.
    fn stride(&self) -> Option<usize> {
        let [(earlier, a), (later, b)] = self.terms[..] else { return None };
        (a.signum() != b.signum()).then_some(later - earlier)
    }
}

/// No list of this length meets the links.
pub struct Unmet {
    /// The length of a shorter one that may.
    pub most_length: Option<usize>,
}

/// All that the links ask of one list, in the order of the last place that each names.
pub struct Inequalities(Vec<Inequality>);

impl Inequalities {
    pub fn new(links: &[Link], length: usize, known: &mut Known) -> Self {
        let mut all = Vec::new();
        for position in 1..=length as i64 {
            known.position = position;
            all.extend(links.iter().filter_map(|link| Inequality::new(link, length, known)));
        }
        all.sort_by_key(Inequality::last_place);
        Self(all)
    }

    pub fn hold(&self, values: &[i64]) -> bool {
        self.0.iter().all(|inequality| inequality.holds(|place| values[place]))
    }

    /// Takes from each element's span the values that would leave another none.
    pub fn narrow(&self, spans: &mut [Span]) -> Result<(), Unmet> {
        for inequality in self.0.iter().chain(self.0.iter().rev()) {
            for (term, &(place, _)) in inequality.terms.iter().enumerate() {
                spans[place] = inequality.allowed(term, spans[place], |other| spans[other]);
                if spans[place].is_empty() {
                    let is_chain = inequality.terms.len() > 1;
                    return Err(Unmet { most_length: is_chain.then(|| inequality.last_place()) });
                }
            }
        }
        Ok(())
    }

    /// Sorts values from `whole` if they must rise or fall, and may do so across all of it. True if it did.
    /// Otherwise each would start from the last, and a few steps would use up the range.
    pub fn sort(&self, values: &mut [i64], whole: Span) -> bool {
        let chain = || self.0.iter().filter(|inequality| inequality.terms.len() > 1);
        let Some(stride) = chain().next().and_then(Inequality::stride) else { return false };
        if chain().any(|inequality| inequality.stride() != Some(stride)) {
            return false;
        }
        let middle = whole.low.midpoint(whole.high);
        let even_step = saturated((whole.width() / (values.len() / stride) as u64).max(1).into());
        let allows = |inequality: &Inequality, step: i64| {
            let later = middle.saturating_add(step);
            inequality.holds(|place| if place == inequality.last_place() { later } else { middle })
        };
        let must_go = |direction: i64| {
            let pushes = |inequality: &&Inequality| inequality.terms[1].1.signum() == direction.into();
            chain().filter(pushes).any(|push| !allows(push, -direction))
                && chain().filter(|one| !pushes(one)).all(|brake| allows(brake, direction * even_step))
        };
        let Some(direction) = [1, -1].into_iter().find(|&direction| must_go(direction)) else { return false };
        for first in 0..stride {
            let mut strand: Vec<i64> = values[first..].iter().copied().step_by(stride).collect();
            strand.sort_unstable_by_key(|&value| i128::from(value) * i128::from(direction));
            values[first..]
                .iter_mut()
                .step_by(stride)
                .zip(strand)
                .for_each(|(value, sorted)| *value = sorted);
        }
        true
    }

    /// From first to last, `choose` turns each value into one of the span that is left to it.
    pub fn settle(&self, values: &mut [i64], spans: &[Span], choose: impl Fn(usize, i64, Span) -> i64) {
        let mut waiting = self.0.iter().peekable();
        for (place, &own) in spans.iter().enumerate() {
            let mut left = own;
            while let Some(inequality) = waiting.next_if(|next| next.last_place() == place) {
                left = inequality.allowed(inequality.terms.len() - 1, left, |other| Span::of(values[other]));
            }
            values[place] = choose(place, values[place], if left.is_empty() { own } else { left });
        }
    }
}
