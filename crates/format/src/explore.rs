//! Recipes beyond the standard ones: the extremes that a stress test runs, and those that a hunt tries.

use super::language::{Field, Kind, Layout, Role, Statement, fields_of};
use super::recipe::{self, Recipe};
use super::shapes::{self, LISTINGS, families, families_of, shapes_of};
use constlab_measure::record::Rng;

/// With more fields than this, each pair of them gets every mix of ends, but not each triple.
const MOST_FULLY_MIXED: usize = 4;
/// For each kind of edge.
const WEIGHTS: [&str; 6] =
    ["random", "low+random", "low+reversed+random", "low+sorted+random", "low+high", "random+low"];

/// The fields that take a shape, one of each name.
fn shaped(layout: &Layout) -> Vec<&Field> {
    let mut fields: Vec<&Field> = Vec::new();
    for field in layout.fields.iter().filter(|field| !field.is_derived()) {
        if fields.iter().all(|known| known.name != field.name) {
            fields.push(field);
        }
    }
    fields
}

fn has_ends(field: &Field) -> bool {
    shapes::named(field, "low").is_some() && !matches!(field.kind, Kind::Choice)
}

/// Those that give different shapes.
fn different(layout: &Layout, recipes: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = Vec::new();
    let is_new = |name: &String| {
        let shapes = recipe::parse(layout, name).ok().filter(|shapes| !seen.contains(shapes));
        shapes.map(|shapes| seen.push(shapes)).is_some()
    };
    recipes.into_iter().filter(is_new).collect()
}

/// The fields' ends in every mix, and each standard shape with the other values high, random and low.
pub fn extremes(layout: &Layout, standard: &[Recipe]) -> Vec<String> {
    let (sizes, values): (Vec<&Field>, Vec<_>) =
        shaped(layout).into_iter().filter(|field| has_ends(field)).partition(|field| field.role.is_size());
    let ends = |fields: &[&Field], is_low: &dyn Fn(usize) -> bool| {
        let part = |(at, field): (usize, &&Field)| {
            format!("{}={}", field.name, if is_low(at) { "low" } else { "high" })
        };
        fields.iter().enumerate().map(part).collect::<Vec<_>>().join(",")
    };
    let mixes: Vec<_> = match values.len() {
        count @ ..=MOST_FULLY_MIXED => {
            (0..1 << count).map(|mix| ends(&values, &|at| mix >> at & 1 == 1)).collect()
        }
        count => (0..2 * (count.ilog2() + 2))
            .map(|mix| ends(&values, &|at| (at >> (mix / 2)) & 1 != mix as usize & 1))
            .collect(),
    };
    // Queries stay random, or they would all be the same.
    let data: Vec<_> = values.iter().copied().filter(|field| field.role != Role::Position).collect();
    let [high, low] = [false, true].map(|is_low| ends(&data, &|_| is_low));
    let with =
        |ends: &str, name: &str| if ends.is_empty() { name.to_owned() } else { format!("{ends},{name}") };
    let shapes = |ends: &str| standard[1..].iter().map(|recipe| with(ends, &recipe.name)).collect::<Vec<_>>();
    let least_sizes =
        sizes.iter().flat_map(|size| [&high, &low].map(|ends| with(ends, &format!("{}=low", size.name))));
    let first = [standard[0].name.clone()];
    let all = first.into_iter().chain(mixes).chain(shapes(&high)).chain(shapes("")).chain(shapes(&low));
    different(layout, all.chain(least_sizes))
}

/// The extremes, and every family at its starting numbers. A graph's shapes come with weights for
/// each kind of edge. The families take turns, so that a short search sees some of each.
pub fn openings(layout: &Layout, standard: &[Recipe], rng: &mut Rng) -> Vec<String> {
    let (mut weights, mut groups) = (Vec::new(), vec![extremes(layout, standard)]);
    layout.each_statement(|statement| {
        if let Statement::Edges { rest, .. } = statement {
            weights.extend(fields_of(rest).map(|id| &layout.fields[id]).filter(|field| has_ends(field)));
        }
    });
    let is_weight = |field: &Field| weights.iter().any(|weight| weight.name == field.name);
    for field in shaped(layout).into_iter().filter(|field| !is_weight(field)) {
        let is_single = !matches!(field.role, Role::Many | Role::Position);
        let with_weights = |start: String| match (&field.kind, weights.first()) {
            (Kind::Edges { .. }, Some(weight)) => {
                WEIGHTS.map(|kinds| format!("{start},{}={kinds}", weight.name)).into()
            }
            _ if is_single => vec![format!("{}={start}", field.name)],
            _ => vec![start],
        };
        groups.extend(
            families_of(field).map(|family| family.starts().into_iter().flat_map(with_weights).collect()),
        );
    }
    groups.iter_mut().for_each(|group| rng.shuffle(group));
    let mut turns: Vec<(u32, String)> = groups.into_iter().flat_map(|group| (0..).zip(group)).collect();
    turns.sort_by_key(|&(turn, _)| turn);
    different(layout, turns.into_iter().map(|(_, recipe)| recipe))
}

/// A recipe with one change: a number tuned, a shape replaced or added, or a part left out.
pub fn varied(layout: &Layout, recipe: &str, rng: &mut Rng) -> Option<String> {
    let (fields, before) = (shaped(layout), recipe::parse(layout, recipe).ok()?);
    (0..20).find_map(|_| {
        let mut parts: Vec<_> =
            recipe.split(',').filter(|&part| part != "random").map(str::to_owned).collect();
        let (field, at) = (*fields.get(rng.below(fields.len()))?, rng.below(parts.len()));
        let own = format!("{}=", field.name);
        match rng.below(8) {
            0 if parts.len() > 1 => _ = parts.remove(at),
            0..=5 => {
                let part = parts.get_mut(at)?;
                let (prefix, shape) = part.split_at(if part.starts_with(&own) { own.len() } else { 0 });
                shapes::named(field, shape)?;
                *part = prefix.to_owned() + &changed(field, shape, rng);
            }
            _ => {
                parts.retain(|part| !part.starts_with(&own));
                parts.push(own + &any_shape(field, rng));
            }
        }
        let name = parts.join(",");
        (recipe::parse(layout, &name).ok()? != before).then_some(name)
    })
}

/// Of a shape such as `grid:4+turned` or `low+saw:30`.
fn changed(field: &Field, shape: &str, rng: &mut Rng) -> String {
    let mut terms: Vec<_> = shape.split('+').map(str::to_owned).collect();
    let at = rng.below(terms.len());
    let is_listing = |at: usize| at > 0 && matches!(field.kind, Kind::Edges { .. });
    let any = |at: usize, rng: &mut Rng| match is_listing(at) {
        true => LISTINGS[rng.below(LISTINGS.len())].to_owned(),
        false => any_shape(field, rng),
    };
    match (families::nudged(field, &terms[at], rng), rng.below(6)) {
        (Some(nudged), 0..=3) => terms[at] = nudged,
        (_, 0) if terms.len() > 1 => _ = terms.remove(at),
        (_, 0..=2 | 4) => terms.push(any(terms.len(), rng)),
        _ => terms[at] = any(at, rng),
    }
    terms.join("+")
}

fn any_shape(field: &Field, rng: &mut Rng) -> String {
    let (mut plain, families) = (shapes_of(field), Vec::from_iter(families_of(field)));
    match families.get(rng.below(families.len())) {
        Some(family) if rng.one_in(2) => family.any(rng),
        _ => plain.swap_remove(rng.below(plain.len())).name,
    }
}
