//! Smaller inputs, boldest first.
//!
//! Trying one costs a run of two programs, so the order matters more than the speed of this code.
//! No input comes twice, and after a success the edits go on from the one that worked.

use super::build::{Scale, Wish, build};
use super::cut::Cut;
use super::language::{Elements, Field, FieldId, Kind, Layout, Role};
use super::values::Values;
use constlab_measure::record::Rng;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

/// Cuts of a half, a quarter and an eighth come before any value is lowered.
const COARSE_LEVELS: u32 = 3;
const MOST_CASES_APART: i64 = 20;

enum Edit {
    Cut(Cut),
    /// And raises the values that stay to their most, so that an overflow can do with fewer.
    CutAndRaise(Cut),
    /// Every value of a field.
    Field(FieldId, Lowering),
    /// One value, by its index in its column.
    One(FieldId, usize, Lowering),
    /// That value wherever it is, since a failure may need its copies to stay equal.
    Copies(FieldId, usize, Lowering),
}

#[derive(Clone, Copy)]
enum Lowering {
    ToZero,
    ToOne,
    /// To its place among the field's values, which keeps their order.
    ToRank,
    Halve,
    /// Nearer to 0 by `2^bit`. From the top bit down, these make a binary search.
    By {
        bit: u32,
    },
}

impl Lowering {
    fn apply(self, value: i64, ranked: &[i64]) -> i64 {
        match self {
            Self::ToZero => 0,
            Self::ToOne => value.signum(),
            Self::ToRank => ranked.partition_point(|&lower| lower < value) as i64,
            Self::Halve => value - value / 2,
            Self::By { bit } if value.unsigned_abs() >> bit > 0 => value - (value.signum() << bit),
            Self::By { .. } => value,
        }
    }

    /// As many for every value, so that an edit keeps its number while values fall.
    fn of_one_value() -> impl Iterator<Item = Self> {
        [Self::ToZero, Self::ToOne].into_iter().chain((0..63).rev().map(|bit| Self::By { bit }))
    }
}

pub fn smaller(layout: &Layout, draft: Values) -> impl Iterator<Item = Values> {
    let mut seen = HashSet::new();
    let numbered = || edits(layout, &draft).enumerate();
    let edits = numbered().skip(draft.next_edit).chain(numbered().take(draft.next_edit));
    edits.filter_map(move |(number, (edit, is_coarse))| {
        let candidate = built(layout, &edit.wishes(layout, &draft)?)?;
        let is_worth_a_run = is_smaller(&candidate, &draft) && seen.insert(fingerprint(&candidate));
        is_worth_a_run.then_some(Values { next_edit: if is_coarse { 0 } else { number }, ..candidate })
    })
}

/// Each round of the repeat that `cases` counts, as an input of its own. Empty unless there are a few.
pub fn each_case(layout: &Layout, draft: &Values, cases: FieldId) -> Vec<Values> {
    let [count @ 2..=MOST_CASES_APART] = draft.columns[cases].values[..] else { return Vec::new() };
    let without = |draft: Values, positions: Range<usize>| match positions.is_empty() {
        true => Some(draft),
        false => built(
            layout,
            &Cut { size: cases, occurrence: 0, positions, keeps_sums: false }.wishes(layout, &draft),
        ),
    };
    let count = count as usize;
    let alone = (0..count).map(|case| without(without(draft.clone(), case + 1..count)?, 0..case));
    alone.collect::<Option<_>>().unwrap_or_default()
}

fn built(layout: &Layout, wishes: &[Wish<'_>]) -> Option<Values> {
    // Every value is given, so random numbers only help one that breaks a condition.
    build(layout, wishes, Scale::FULL, &mut Rng::new(0)).ok()
}

/// Fewer values, then lower ones. Nothing can fall in this order for ever.
fn is_smaller(candidate: &Values, draft: &Values) -> bool {
    let magnitudes = |draft| Values::all(draft).map(i64::unsigned_abs);
    let weight = |draft: &'_ Values| {
        (draft.count(), draft.all().map(|value| u128::from(value.unsigned_abs())).sum::<u128>())
    };
    weight(candidate).cmp(&weight(draft)).then_with(|| magnitudes(candidate).cmp(magnitudes(draft))).is_lt()
}

fn fingerprint(draft: &Values) -> u64 {
    let mut hasher = DefaultHasher::new();
    draft.columns.iter().for_each(|column| column.values.hash(&mut hasher));
    hasher.finish()
}

/// Each with whether it is a coarse cut, after which the boldest edits deserve another try.
fn edits<'a>(layout: &'a Layout, draft: &Values) -> impl Iterator<Item = (Edit, bool)> + use<'a> {
    let (mut sizes, mut lengths) = (Vec::new(), Vec::new());
    for (id, (field, column)) in layout.fields.iter().zip(&draft.columns).enumerate() {
        lengths.push(column.values.len());
        if field.role.is_size() {
            sizes.extend(column.values.iter().enumerate().map(|(occurrence, &value)| Size {
                id,
                occurrence,
                count: value.max(0) as usize,
                least: field.span.low.max(0) as usize,
            }));
        }
    }
    let cuts = |levels: Range<u32>| {
        let sizes = sizes.clone();
        levels.flat_map(move |level| sizes.clone().into_iter().flat_map(move |size| size.cuts(level)))
    };
    // A size that counts nothing can be 10^18. It has no more parts to cut than there are values.
    let levels = 2 + draft.count().max(1).ilog2();
    let joins = cuts(0..levels)
        .filter(|cut| cut.positions.len() == 1 && cut.positions.start > 0)
        .map(|cut| Cut { keeps_sums: true, ..cut });

    let raises = cuts(0..levels).filter(|cut| cut.positions.len() == 1).map(Edit::CutAndRaise);

    let long_fields = (0..lengths.len()).filter(|&id| !layout.fields[id].role.is_size() && lengths[id] > 1);
    let lowerings = [Lowering::ToZero, Lowering::ToOne, Lowering::ToRank, Lowering::Halve].into_iter();
    let fields: Vec<_> =
        lowerings.flat_map(|how| long_fields.clone().map(move |id| Edit::Field(id, how))).collect();
    let places =
        lengths.into_iter().enumerate().flat_map(|(id, length)| (0..length).map(move |index| (id, index)));
    let values = places.flat_map(|(id, index)| {
        Lowering::of_one_value()
            .flat_map(move |how| [Edit::Copies(id, index, how), Edit::One(id, index, how)])
    });

    let fine = fields
        .into_iter()
        .chain(cuts(COARSE_LEVELS..levels).chain(joins).map(Edit::Cut))
        .chain(raises)
        .chain(values);
    cuts(0..COARSE_LEVELS).map(|cut| (Edit::Cut(cut), true)).chain(fine.map(|edit| (edit, false)))
}

/// One value of a size.
#[derive(Clone, Copy)]
struct Size {
    id: FieldId,
    occurrence: usize,
    count: usize,
    least: usize,
}

impl Size {
    /// Halves at level 0, quarters at level 1, and so on. Later parts go first, as what follows a
    /// failure is rarely needed for it.
    fn cuts(self, level: u32) -> impl Iterator<Item = Cut> {
        let Self { id, occurrence, count, least } = self;
        let width_at = |level: u32| count.div_ceil(2 << level).min(count.saturating_sub(least));
        let width = width_at(level);
        let is_new = width > 0 && (level == 0 || width < width_at(level - 1));
        (0..if is_new { count.div_ceil(width) } else { 0 }).map(move |part| {
            let start = count.saturating_sub((part + 1) * width);
            Cut { size: id, occurrence, positions: start..start + width, keeps_sums: false }
        })
    }
}

/// As opposed to the sizes, trees and choices that give an input its structure.
fn holds_data(field: &Field) -> bool {
    let is_list = matches!(field.elements(), Some(Elements::Numbers { .. } | Elements::Letters(_)));
    is_list || matches!(field.kind, Kind::Number) && !field.role.is_size()
}

impl Edit {
    /// None if it would change nothing.
    fn wishes<'a>(&self, layout: &Layout, draft: &'a Values) -> Option<Vec<Wish<'a>>> {
        let lowered = |id: FieldId, value: i64, lowering: Lowering| {
            Some(draft.columns[id].span.nearest(lowering.apply(value, &[]))).filter(|&lower| lower != value)
        };
        let changed: Vec<(FieldId, Vec<i64>)> = match *self {
            Self::Cut(ref cut) => return Some(cut.wishes(layout, draft)),
            Self::CutAndRaise(ref cut) => {
                let mut wishes = cut.wishes(layout, draft);
                for (wish, field) in wishes.iter_mut().zip(&layout.fields) {
                    if holds_data(field) && field.role != Role::Position && !field.is_word() {
                        *wish = Wish::Given(vec![i64::MAX].into());
                    }
                }
                return Some(wishes);
            }
            Self::Field(id, lowering) => {
                let column = &draft.columns[id];
                let (mut ranked, mut first_rank) = (Vec::new(), 0);
                if matches!(lowering, Lowering::ToRank) {
                    (ranked, first_rank) = (column.values.clone(), column.span.nearest(0));
                    ranked.sort_unstable();
                    ranked.dedup();
                }
                vec![(
                    id,
                    column
                        .values
                        .iter()
                        .map(|&value| lowering.apply(value, &ranked).saturating_add(first_rank))
                        .collect(),
                )]
            }
            Self::One(id, index, lowering) => {
                let lower = lowered(id, draft.columns[id].values[index], lowering)?;
                let mut values = draft.columns[id].values.clone();
                values[index] = lower;
                vec![(id, values)]
            }
            Self::Copies(id, index, lowering) => {
                let value = draft.columns[id].values[index];
                lowered(id, value, lowering)?;
                let can_hold =
                    |&id: &FieldId| holds_data(&layout.fields[id]) && draft.columns[id].span.holds(value);
                let replaced = (0..layout.fields.len()).filter(can_hold).filter_map(|id| {
                    let (lower, values) = (lowered(id, value, lowering)?, &draft.columns[id].values);
                    Some((id, values.iter().map(|&old| if old == value { lower } else { old }).collect()))
                });
                replaced.collect()
            }
        };
        (!changed.is_empty()).then(|| {
            let mut wishes = draft.wishes();
            changed.into_iter().for_each(|(id, values)| wishes[id] = Wish::Given(values.into()));
            wishes
        })
    }
}
