//! A changed copy of an input, for a hunt.

use super::build::{Scale, Wish, build};
use super::cut::Cut;
use super::language::{Field, FieldId, Kind, Layout, Role};
use super::shapes::{NumberShape, Shape};
use super::values::Values;
use super::{mutations, recipe};
use constlab_measure::record::Rng;

/// A change can come to nothing, or leave a later field no value.
const ATTEMPTS: usize = 20;

pub fn mutate(layout: &Layout, draft: &Values, donor: &Values, rng: &mut Rng) -> Option<Values> {
    (0..ATTEMPTS).find_map(|_| {
        let wishes =
            if rng.one_in(6) { resized(layout, draft, rng)? } else { revalued(layout, draft, donor, rng)? };
        build(layout, &wishes, Scale::at_most(draft.most_size), rng)
            .ok()
            .filter(|mutant| mutant.all().ne(draft.all()))
    })
}

fn pick(layout: &Layout, rng: &mut Rng, suits: impl Fn(FieldId, &Field) -> bool) -> Option<FieldId> {
    let ids: Vec<_> = (0..layout.fields.len()).filter(|&id| suits(id, &layout.fields[id])).collect();
    ids.get(rng.below(ids.len())).copied()
}

fn resized<'a>(layout: &Layout, draft: &'a Values, rng: &mut Rng) -> Option<Vec<Wish<'a>>> {
    let size = pick(layout, rng, |_, field| field.role.is_size())?;
    let column = &draft.columns[size].values;
    let occurrence = rng.below(column.len());
    let count = usize::try_from(*column.get(occurrence)?).ok()?;
    if count > 1 && rng.one_in(2) {
        let width = 1 + (rng.below(count - 1) >> rng.below(4));
        let start = rng.below(count - width + 1);
        let cut = Cut { size, occurrence, positions: start..start + width, keeps_sums: false };
        return Some(cut.wishes(layout, draft));
    }
    // Later sizes take up whatever room this one leaves.
    let mut wishes = draft.wishes();
    for id in (size..wishes.len()).filter(|&id| layout.fields[id].role.is_size()) {
        wishes[id] = Wish::Shape(Shape::Number(NumberShape::High));
    }
    wishes[size] = Wish::Shape(recipe::any_shape(&layout.fields[size], rng));
    Some(wishes)
}

fn revalued<'a>(
    layout: &Layout,
    draft: &'a Values,
    donor: &'a Values,
    rng: &mut Rng,
) -> Option<Vec<Wish<'a>>> {
    let mut wishes = draft.wishes();
    loop {
        let id =
            pick(layout, rng, |id, field| !field.role.is_size() && !draft.columns[id].values.is_empty())?;
        let (field, column) = (&layout.fields[id], &draft.columns[id]);
        let is_edges = matches!(field.kind, Kind::Edges { .. });
        // A pattern is best taken from its text, and a query's value from the array.
        let is_alike = |other: FieldId, like: &Field| other == id || !is_edges && like.span == field.span;
        let lender = &[draft, donor, donor][rng.below(3)].columns[pick(layout, rng, is_alike)?].values;
        let lender = if lender.is_empty() { &column.values } else { lender };
        wishes[id] = match rng.below(8) {
            0 => Wish::Given(lender.into()),
            1 | 2 if field.role != Role::Single => Wish::Shape(recipe::any_shape(field, rng)),
            3 | 4 if is_edges => Wish::Shape(recipe::any_shape(field, rng)),
            _ if is_edges => {
                let side = rng.below(2);
                let one_end = |ends: &[i64]| ends.iter().copied().skip(side).step_by(2).collect::<Vec<_>>();
                let moved = mutations::mutate(&one_end(&column.values), &one_end(lender), column.span, rng);
                let mut ends = column.values.clone();
                ends.iter_mut().skip(side).step_by(2).zip(moved).for_each(|(end, vertex)| *end = vertex);
                Wish::Given(ends.into())
            }
            _ => Wish::Given(mutations::mutate(&column.values, lender, column.span, rng).into()),
        };
        if !rng.one_in(3) {
            return Some(wishes);
        }
    }
}
