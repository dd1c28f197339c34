//! A recipe gives each field a shape. Its text, such as `path,w=high`, is a generator's name.

use super::decimal::Decimal;
use super::language::{Field, FieldId, Kind, Layout, Role};
use super::shapes::{NumberShape, Shape, families_of, named as shape_named, shapes_of};
use anyhow::{Result, bail};
use constlab_measure::record::Rng;
use constlab_measure::record::text::excerpt;

/// How many generators pair shapes of different fields.
const MIXTURES: usize = 6;

pub const OPPOSITE_ENDS: &str = "One number at one end of its range, and all other values at the other";

const LOW: Shape = Shape::Number(NumberShape::Low);
const HIGH: Shape = Shape::Number(NumberShape::High);

/// A named way to make a full-size input.
pub struct Recipe {
    pub name: String,
    pub about: String,
}

/// One large case, with random values.
pub fn plain(field: &Field) -> Shape {
    match field.role {
        Role::Cases => Shape::Number(NumberShape::Exactly(1)),
        Role::Size => HIGH,
        _ => Shape::Random,
    }
}

/// Each field's shape. Later parts of the recipe overrule earlier ones.
pub fn parse(layout: &Layout, recipe: &str) -> Result<Vec<Shape>> {
    let mut shapes: Vec<Shape> = layout.fields.iter().map(plain).collect();
    for part in recipe.split(',').map(str::trim) {
        let changes = match part.split_once('=') {
            Some((name, shape)) => for_named_field(layout, name.trim(), shape.trim())?,
            None => for_all_fields(layout, part),
        };
        if changes.is_empty() && part != "random" && divisor(part).is_none() {
            let names: Vec<_> = single_words(layout).into_iter().map(|recipe| recipe.name).collect();
            bail!(
                "there is no generator {:?}; choose from {}, or write FIELD=SHAPE",
                excerpt(part, 40),
                names.join(", ")
            );
        }
        changes.into_iter().for_each(|(id, shape)| shapes[id] = shape);
    }
    Ok(shapes)
}

/// What a part such as `divided:16` divides the large sizes by.
pub fn divisor(part: &str) -> Option<i64> {
    part.trim().strip_prefix("divided:")?.parse().ok().filter(|&divisor| divisor > 0)
}

/// The names of the shapes that a field can take.
pub fn shape_names(field: &Field) -> Vec<String> {
    shapes_of(field)
        .into_iter()
        .map(|shape| shape.name)
        .chain(families_of(field).map(|family| family.pattern()))
        .collect()
}

fn for_named_field(layout: &Layout, name: &str, shape: &str) -> Result<Vec<(FieldId, Shape)>> {
    let fields = || layout.fields.iter().enumerate().filter(|(_, field)| !field.is_derived());
    let named = || fields().filter(|(_, field)| field.name == name);
    let exactly = |field: &Field| {
        let is_number = !matches!(field.kind, Kind::Edges { .. }) && !field.is_word();
        let value = Decimal::units_of(shape, field.digits)
            .ok()
            .filter(|&value| is_number && field.span.holds(value))?;
        Some(Shape::Number(NumberShape::Exactly(value)))
    };
    let changes: Vec<_> = named()
        .filter_map(|(id, field)| Some((id, shape_named(field, shape).or_else(|| exactly(field))?)))
        .collect();
    match named().next() {
        None => {
            let names: Vec<_> = fields().map(|(_, field)| &*field.name).collect();
            bail!("there is no field {:?}; choose from {}", excerpt(name, 40), names.join(", "))
        }
        Some((_, field)) if changes.is_empty() => {
            let mut names = shape_names(field);
            if !matches!(field.kind, Kind::Edges { .. }) && !field.is_word() {
                names.push(format!(
                    "a number from {} to {}",
                    field.shown(field.span.low),
                    field.shown(field.span.high)
                ));
            }
            bail!("{name} has no shape {:?}; choose from {}", excerpt(shape, 40), names.join(", "))
        }
        Some(_) => Ok(changes),
    }
}

/// A shape's name alone leaves sizes at their largest. It leaves queries random too, unless
/// nothing else can take the shape: sorted positions would make every range a single point.
fn for_all_fields(layout: &Layout, name: &str) -> Vec<(FieldId, Shape)> {
    let fields = || layout.fields.iter().enumerate();
    let cases =
        |shape| fields().filter(|(_, field)| field.role == Role::Cases).map(|(id, _)| (id, shape)).collect();
    let ranges = layout.ranges().into_iter();
    match name {
        "many-small" => cases(HIGH),
        "some-cases" => cases(Shape::Number(NumberShape::Root)),
        "longest" => ranges.flat_map(|(start, end)| [(start, LOW), (end, HIGH)]).collect(),
        "shortest" => {
            ranges.map(|(start, end)| if start < end { (end, LOW) } else { (start, HIGH) }).collect()
        }
        _ => {
            let suited =
                fields().filter(|(_, field)| !field.role.is_size() && !matches!(field.kind, Kind::Choice));
            let suited = suited.filter_map(|(id, field)| Some((id, shape_named(field, name)?)));
            let (positions, mut others): (Vec<_>, Vec<_>) =
                suited.partition(|&(id, _)| layout.fields[id].role == Role::Position);
            if others.is_empty() || matches!(name, "low" | "high" | "random") {
                others.extend(positions);
            }
            others
        }
    }
}

/// The recipes of one word that change something in this format.
fn single_words(layout: &Layout) -> Vec<Recipe> {
    let recipe = |name: &str, about: &str| Recipe { name: name.into(), about: about.into() };
    let mut recipes = vec![recipe("random", "Random values at the largest sizes")];
    let of_structure = [
        recipe("many-small", "The most cases"),
        recipe("some-cases", "The square root of the most cases"),
        recipe("longest", "The longest ranges"),
        recipe("shortest", "The shortest ranges"),
    ];
    let of_fields = layout.fields.iter().flat_map(shapes_of).map(|shape| recipe(&shape.name, &shape.about));
    for recipe in of_structure.into_iter().chain(of_fields) {
        if recipes.iter().all(|known| known.name != recipe.name)
            && !for_all_fields(layout, &recipe.name).is_empty()
        {
            recipes.push(recipe);
        }
    }
    recipes
}

/// Every shape at least once, and the pairings most likely to hurt. `random` is first.
pub fn standard(layout: &Layout) -> Vec<Recipe> {
    let mut recipes = single_words(layout);
    let mut add = |name: String, about: String| {
        if recipes.iter().all(|known| known.name != name) {
            recipes.push(Recipe { name, about });
        }
    };
    let longest = if layout.ranges().is_empty() { "" } else { ",longest" };
    add(format!("high{longest}"), "The largest values over the longest ranges".into());
    let words = layout.fields.iter().filter(|field| field.is_word()).count();
    for (id, field) in layout.fields.iter().enumerate() {
        let name = &field.name;
        if matches!(field.kind, Kind::Choice) {
            for line in 1..=field.span.high {
                add(format!("choice={line}{longest}"), format!("Only line {line} of `one of`"));
            }
        }
        if field.role == Role::Size && layout.is_traded(id) {
            add(format!("{name}=low"), format!("The least {name}"));
            add(format!("{name}=root"), format!("{name} at the square root of its most"));
        }
        // A pattern as long as its text fits in only one place.
        if let Kind::List(list) = &field.kind
            && field.is_word()
            && words > 1
            && let Some((length, _)) = list.length.as_offset()
        {
            let length = &layout.fields[length].name;
            add(format!("last-differs,{length}=half"), format!("aaa...ab, with {name} half as long"));
        }
    }
    mixtures(layout).into_iter().for_each(|name| add(name, "A mixture of shapes".into()));
    // A budget with small costs, or the other way round, makes a table largest.
    let has_many =
        layout.fields.iter().any(|field| field.role == Role::Many && shape_named(field, "low").is_some());
    let is_single = |field: &&Field| field.role == Role::Single && matches!(field.kind, Kind::Number);
    for field in layout.fields.iter().filter(is_single).filter(|_| has_many).take(MIXTURES) {
        add(format!("low,{}=high", field.name), OPPOSITE_ENDS.into());
        add(format!("high,{}=low", field.name), OPPOSITE_ENDS.into());
    }
    recipes
}

/// An input may be largest where a size is not, as with `a[10^9 - n]`. These have one size, or all
/// of them, at the low end and in the middle, among the fewest cases and among the most.
pub fn other_sizes(layout: &Layout) -> Vec<Vec<Shape>> {
    let sizes: Vec<_> = (0..layout.fields.len()).filter(|&id| layout.fields[id].role.is_size()).collect();
    let mut all = Vec::new();
    for base in ["random", "many-small"].into_iter().flat_map(|recipe| parse(layout, recipe)) {
        for changed in sizes.chunks(1).chain([&sizes[..]]) {
            for shape in [LOW, Shape::Number(NumberShape::Half)] {
                let mut shapes = base.clone();
                changed.iter().for_each(|&id| shapes[id] = shape);
                all.push(shapes);
            }
        }
    }
    all
}

/// They are drawn with a fixed seed, so a format always has the same ones.
fn mixtures(layout: &Layout) -> Vec<String> {
    let mut fields: Vec<&Field> = Vec::new();
    for field in layout.fields.iter().filter(|field| matches!(field.role, Role::Many | Role::Position)) {
        if fields.iter().all(|known| known.name != field.name) {
            fields.push(field);
        }
    }
    let mut rng = Rng::new(0);
    let mut part = |field: &&Field| {
        let shapes = shapes_of(field);
        format!("{}={}", field.name, shapes[rng.below(shapes.len())].name)
    };
    let count = if fields.len() > 1 { MIXTURES } else { 0 };
    (0..count).map(|_| fields.iter().map(&mut part).collect::<Vec<_>>().join(",")).collect()
}

pub fn any_shape(field: &Field, rng: &mut Rng) -> Shape {
    let shapes = shapes_of(field);
    shapes[rng.below(shapes.len())].shape
}

/// Shapes for one random test. Small values make ties, and shapes make what chance never would.
pub fn varied(layout: &Layout, rng: &mut Rng) -> Vec<Shape> {
    let (all_small, all_random) = (rng.one_in(3), rng.one_in(6));
    // Fields of one shape match each other, as a pattern must match its text to test anything.
    let common: Vec<_> =
        layout.fields.iter().filter(|field| field.role == Role::Many).flat_map(shapes_of).collect();
    let common = common.get(rng.below(common.len())).filter(|_| rng.one_in(2));
    let shape = |(id, field): (FieldId, &Field)| match field.role {
        Role::Size if layout.counts_nothing(id) && rng.one_in(4) => {
            Shape::Number(NumberShape::Exactly(field.span.high >> rng.below(3)))
        }
        Role::Cases if rng.one_in(2) => plain(field),
        Role::Size if rng.one_in(2) => HIGH,
        Role::Size if rng.one_in(3) => Shape::Number(NumberShape::Half),
        Role::Cases | Role::Size => Shape::Random,
        Role::Position if !rng.one_in(4) => Shape::Random,
        _ if matches!(field.kind, Kind::Choice) && !rng.one_in(4) => Shape::Random,
        _ if all_small => {
            let small = shape_named(field, "two-letters").or_else(|| shape_named(field, "small"));
            let is_single = field.role == Role::Single;
            small.unwrap_or(if is_single { Shape::Number(NumberShape::Small) } else { Shape::Random })
        }
        _ if let Some(shape) = common.and_then(|common| shape_named(field, &common.name)) => shape,
        _ if all_random || rng.one_in(3) => Shape::Random,
        _ => any_shape(field, rng),
    };
    layout.fields.iter().enumerate().map(shape).collect()
}
