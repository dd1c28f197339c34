//! Shapes with numbers to tune, such as `grid:4`. A hunt searches those numbers.

use super::super::language::{Elements, Field, Kind, Role};
use super::GraphShape::{self, *};
use super::NumberShape::{self, *};
use super::attacks::MODULI;
use super::{Listing, Shape};
use constlab_measure::record::Rng;

const MOST: u32 = 1 << 30;

pub struct Family {
    name: &'static str,
    suits: Suits,
    knobs: &'static [Knob],
    shape: fn(&[u32]) -> Shape,
}

#[derive(Clone, Copy)]
enum Suits {
    Sizes,
    /// Numbers, letters or a permutation.
    Series,
    /// Numbers from a range that is wide enough for a hash table to fold it.
    Keys,
    Trees,
    Graphs,
}

struct Knob {
    name: &'static str,
    least: u32,
    most: u32,
    /// Where a search begins.
    starts: &'static [u32],
}

const fn knob(name: &'static str, least: u32, most: u32, starts: &'static [u32]) -> Knob {
    Knob { name, least, most, starts }
}

const fn family(
    name: &'static str,
    suits: Suits,
    knobs: &'static [Knob],
    shape: fn(&[u32]) -> Shape,
) -> Family {
    Family { name, suits, knobs, shape }
}

fn numbers(shape: NumberShape) -> Shape {
    Shape::Number(shape)
}

fn graph(shape: GraphShape) -> Shape {
    Shape::Graph { shape, listing: Listing::default() }
}

const COUNT: &[Knob] = &[knob("COUNT", 1, MOST, &[2, 30, 1000])];
const WIDTH: &[Knob] = &[knob("WIDTH", 1, MOST, &[2, 8, 60])];
const PERCENT: &[Knob] = &[knob("PERCENT", 1, 99, &[30, 60])];

/// `docs/formats.md` says what each is.
static FAMILIES: &[Family] = &[
    family("share", Suits::Sizes, PERCENT, |knobs| numbers(Share(knobs[0]))),
    family("lowest", Suits::Series, COUNT, |knobs| numbers(Lowest(knobs[0]))),
    family("highest", Suits::Series, COUNT, |knobs| numbers(Highest(knobs[0]))),
    family("cycle", Suits::Series, COUNT, |knobs| numbers(Cycle(knobs[0]))),
    family("runs", Suits::Series, COUNT, |knobs| numbers(Runs(knobs[0]))),
    family("spikes", Suits::Series, COUNT, |knobs| numbers(Spikes(knobs[0]))),
    family("saw", Suits::Series, COUNT, |knobs| numbers(Saw { teeth: knobs[0], rises: true })),
    family("falling-saw", Suits::Series, COUNT, |knobs| numbers(Saw { teeth: knobs[0], rises: false })),
    family(
        "anti-quicksort",
        Suits::Series,
        &[knob("PIVOT", 0, 3, &[0, 1, 2, 3]), knob("MEDIAN", 0, 1, &[0, 1]), knob("PARK", 0, 2, &[0, 1, 2])],
        |knobs| numbers(AntiQuicksort { pivot: knobs[0], of_three: knobs[1] == 1, park: knobs[2] }),
    ),
    family(
        "multiples",
        Suits::Keys,
        &[knob("STRIDE", 1, MOST, MODULI), knob("LOAD", 1, 1000, &[100])],
        |knobs| numbers(Multiples { stride: knobs[0], load_percent: knobs[1] }),
    ),
    family(
        "probes",
        Suits::Keys,
        &[knob("RUN", 1, 32, &[1, 10]), knob("HALVINGS", 0, 6, &[0, 1, 2])],
        |knobs| numbers(Probes { run: knobs[0], halvings: knobs[1] }),
    ),
    family("wide", Suits::Trees, WIDTH, |knobs| graph(Wide(knobs[0]))),
    family("deep", Suits::Trees, WIDTH, |knobs| graph(Deep(knobs[0]))),
    family("spider", Suits::Trees, WIDTH, |knobs| graph(Spider(knobs[0]))),
    family("caterpillar", Suits::Trees, WIDTH, |knobs| graph(Caterpillar(knobs[0]))),
    family("broom", Suits::Trees, PERCENT, |knobs| graph(Broom(knobs[0]))),
    family("binomial", Suits::Trees, &[knob("BASE", 2, MOST, &[2])], |knobs| graph(Binomial(knobs[0]))),
    family("grid", Suits::Graphs, WIDTH, |knobs| graph(Strip(knobs[0]))),
    family("layers", Suits::Graphs, WIDTH, |knobs| graph(Layers(knobs[0]))),
    family("near-path", Suits::Graphs, WIDTH, |knobs| graph(Skips(knobs[0]))),
    family("hub", Suits::Graphs, PERCENT, |knobs| graph(Hub(knobs[0]))),
];

/// Those that suit the field.
pub fn families_of(field: &Field) -> impl Iterator<Item = &'static Family> {
    let is_tree =
        matches!(field.kind, Kind::Edges { .. }) || matches!(field.elements(), Some(Elements::Parents));
    let is_series = matches!(field.role, Role::Many | Role::Position) && !is_tree;
    FAMILIES.iter().filter(move |family| match family.suits {
        _ if field.is_derived() => false,
        Suits::Sizes => !is_series && !is_tree,
        Suits::Series => is_series,
        Suits::Keys => {
            is_series
                && field.span.width() > 10_000
                && !matches!(field.elements(), Some(Elements::Permutation))
        }
        Suits::Trees => is_tree,
        Suits::Graphs => matches!(field.kind, Kind::Edges { tree: false }),
    })
}

/// The family and the numbers of a text such as `grid:4`.
fn parse(field: &Field, text: &str) -> Option<(&'static Family, Vec<u32>)> {
    let (name, numbers) = text.split_once(':')?;
    let family = families_of(field).find(|family| family.name == name)?;
    let numbers: Vec<u32> = numbers.split(':').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let in_range = |(knob, number): (&Knob, &u32)| (knob.least..=knob.most).contains(number);
    let fits = numbers.len() == family.knobs.len() && family.knobs.iter().zip(&numbers).all(in_range);
    fits.then_some((family, numbers))
}

pub fn shape(field: &Field, text: &str) -> Option<Shape> {
    parse(field, text).map(|(family, numbers)| (family.shape)(&numbers))
}

/// The same family, with one number changed. None if the text names no family.
pub fn nudged(field: &Field, text: &str, rng: &mut Rng) -> Option<String> {
    let (family, mut numbers) = parse(field, text)?;
    // The first number matters most.
    let which = rng.below(numbers.len()).min(rng.below(numbers.len()));
    let (knob, old) = (&family.knobs[which], numbers[which]);
    let new = match rng.below(4) {
        // A stride is right or wrong, and a table that grows about doubles it.
        _ if knob.starts == MODULI => {
            let wanted = old.saturating_mul([1, 4, 4, 8][rng.below(4)]) / 2;
            MODULI.iter().copied().min_by_key(|modulus| modulus.abs_diff(wanted))?
        }
        0 => old.saturating_mul(2).max(1),
        1 => old / 2,
        2 => old + 1 + rng.range(0..=old / 2),
        _ => old.saturating_sub(1 + rng.range(0..=old / 3)),
    };
    numbers[which] = new.clamp(knob.least, knob.most);
    Some(family.text(numbers))
}

impl Family {
    fn text(&self, numbers: impl IntoIterator<Item = impl ToString>) -> String {
        numbers.into_iter().fold(self.name.to_owned(), |text, number| text + ":" + &number.to_string())
    }

    /// Such as `grid:WIDTH`.
    pub fn pattern(&self) -> String {
        self.text(self.knobs.iter().map(|knob| knob.name))
    }

    /// Every choice of its starting numbers.
    pub fn starts(&self) -> Vec<String> {
        self.knobs.iter().fold(vec![self.name.to_owned()], |texts, knob| {
            texts
                .iter()
                .flat_map(|text| knob.starts.iter().map(move |start| format!("{text}:{start}")))
                .collect()
        })
    }

    pub fn any(&self, rng: &mut Rng) -> String {
        self.text(self.knobs.iter().map(|knob| match knob.starts == MODULI || rng.one_in(2) {
            true => knob.starts[rng.below(knob.starts.len())],
            false => rng.log_uniform(knob.most.min(1 << 14)).max(knob.least),
        }))
    }
}
