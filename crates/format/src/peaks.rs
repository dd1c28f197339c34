//! Recipes for the inputs that are largest where no size is at its most.
//!
//! With `k: 1..n`, the array `a[n-k+1]` is longest at the least `k`, and work of `k * (n-k+1)` is
//! greatest halfway. A pattern search finds how far through its range each size must be, for every
//! length and every product of two that the other generators leave short.

use super::language::{Expr, Field, Kind, Layout, Role};
use super::limits::Extent;
use super::recipe::{self, Recipe};
use super::shapes::{NumberShape, Shape};
use constlab_measure::record::Rng;
use std::collections::HashMap;

pub const ABOUT: &str = "The sizes at which a length, or a product of two, is largest";

/// In percent of a range.
const STEPS: [u32; 7] = [100, 50, 25, 12, 6, 3, 1];
/// A gain of less than the finest step is not worth a generator.
const LEAST_GAIN: f64 = 1.01;
/// Keeps a format with dozens of entangled sizes quick to open.
const MOST_WALKS: usize = 3000;

/// How many percent through its range each of the search's `knobs` is.
type Setting = Vec<u32>;

struct Search<'a> {
    layout: &'a Layout,
    /// The sizes and single numbers, one of each name.
    knobs: Vec<&'a Field>,
    /// What should be large: every length and count, and those numbers themselves.
    amounts: Vec<Expr>,
    /// None where no input has that setting.
    walked: HashMap<Setting, Option<Vec<f64>>>,
}

fn is_knob(field: &Field) -> bool {
    matches!(field.role, Role::Size | Role::Single)
        && matches!(field.kind, Kind::Number | Kind::Length | Kind::Count)
}

/// A goal is the product of one or two amounts, given by their indices.
fn product(goal: &[usize], amounts: &[f64]) -> f64 {
    goal.iter().map(|&amount| amounts[amount]).product()
}

/// Those that `known` lacks.
pub fn recipes(layout: &Layout, known: &[Recipe]) -> Vec<Recipe> {
    let mut search = Search::new(layout);
    // What a random size reaches with one seed, it misses with the next.
    let is_certain = |shapes: &Vec<Shape>| {
        layout.fields.iter().zip(shapes).all(|(field, shape)| !is_knob(field) || *shape != Shape::Random)
    };
    let certain = known.iter().flat_map(|recipe| recipe::parse(layout, &recipe.name)).filter(is_certain);
    let mut reached: Vec<Vec<f64>> = certain.filter_map(|shapes| search.amounts_of(shapes)).collect();
    let best_of = |goal: &[usize], reached: &[Vec<f64>]| {
        reached.iter().map(|amounts| product(goal, amounts)).fold(0.0, f64::max)
    };

    let count = search.amounts.len();
    let most: Vec<f64> = (0..count).map(|one| search.most(one, best_of(&[one], &reached))).collect();
    let pairs = (0..count).flat_map(|one| (one + 1..count).map(move |other| vec![one, other]));
    let mut recipes = Vec::new();
    // A pair's peak is often that of one of its amounts too.
    for goal in pairs.chain((0..count).map(|one| vec![one])) {
        let worthwhile = LEAST_GAIN * best_of(&goal, &reached);
        if product(&goal, &most) > worthwhile
            && let (setting, height) = search.peak(&goal)
            && height > worthwhile
        {
            reached.extend(search.walked.get(&setting).cloned().flatten());
            recipes.push(Recipe { name: search.name(&setting), about: ABOUT.into() });
        }
    }
    recipes
}

impl<'a> Search<'a> {
    fn new(layout: &'a Layout) -> Self {
        let (mut knobs, mut amounts) = (Vec::<&Field>::new(), Vec::new());
        let mut candidates: Vec<Expr> = layout.counts().into_iter().cloned().collect();
        for (id, field) in layout.fields.iter().enumerate().filter(|(_, field)| is_knob(field)) {
            candidates.push(Expr::Field(id));
            if knobs.iter().all(|known| known.name != field.name) {
                knobs.push(field);
            }
        }
        for amount in candidates {
            let varies = amount.fields().iter().any(|&id| is_knob(&layout.fields[id]));
            if varies && !amounts.contains(&amount) {
                amounts.push(amount);
            }
        }
        Self { layout, knobs, amounts, walked: HashMap::new() }
    }

    /// Each is at least 1, so that a product still tells of its other factor.
    fn amounts_of(&self, shapes: Vec<Shape>) -> Option<Vec<f64>> {
        let extent = Extent::of(self.layout, &super::wishes(shapes), &mut Rng::new(0)).ok()?;
        Some(self.amounts.iter().map(|amount| amount.value(&extent.numbers).max(1) as f64).collect())
    }

    fn height(&mut self, goal: &[usize], setting: &Setting) -> f64 {
        if !self.walked.contains_key(setting) && self.walked.len() < MOST_WALKS {
            let shape = |field: &Field| match self.knobs.iter().position(|knob| knob.name == field.name) {
                Some(knob) if is_knob(field) => Shape::Number(match setting[knob] {
                    0 => NumberShape::Low,
                    100 => NumberShape::High,
                    percent => NumberShape::Share(percent),
                }),
                _ => recipe::plain(field),
            };
            let amounts = self.amounts_of(self.layout.fields.iter().map(shape).collect());
            self.walked.insert(setting.clone(), amounts);
        }
        self.walked.get(setting).and_then(Option::as_ref).map_or(0.0, |amounts| product(goal, amounts))
    }

    /// The most that an amount can be, given that some generator makes it `reached`.
    fn most(&mut self, amount: usize, reached: f64) -> f64 {
        let spans: Vec<_> = self.layout.fields.iter().map(|field| field.span).collect();
        let bound = self.amounts[amount].extremes(&spans).1 as f64;
        if reached >= bound { reached } else { self.peak(&[amount]).1.max(reached) }
    }

    /// It climbs from all sizes at their most, and from only the goal's own, which others may crowd out.
    fn peak(&mut self, goal: &[usize]) -> (Setting, f64) {
        if self.walked.len() >= MOST_WALKS {
            return (Setting::new(), 0.0);
        }
        let named: Vec<_> = goal.iter().flat_map(|&amount| self.amounts[amount].fields()).collect();
        let is_own = |knob: &Field| named.iter().any(|&id| self.layout.fields[id].name == knob.name);
        let only_own = self.knobs.iter().map(|knob| if is_own(knob) { 100 } else { 0 }).collect();
        let [first, second] = [vec![100; self.knobs.len()], only_own].map(|start| self.climb(goal, start));
        if second.1 > first.1 { second } else { first }
    }

    fn climb(&mut self, goal: &[usize], mut setting: Setting) -> (Setting, f64) {
        let mut height = self.height(goal, &setting);
        for step in STEPS {
            let mut has_moved = true;
            while std::mem::take(&mut has_moved) {
                for knob in 0..setting.len() {
                    for percent in [setting[knob].saturating_sub(step), (setting[knob] + step).min(100)] {
                        let mut next = setting.clone();
                        next[knob] = percent;
                        let next_height = self.height(goal, &next);
                        if next_height > height {
                            (setting, height, has_moved) = (next, next_height, true);
                        }
                    }
                }
            }
        }
        // What does not matter to the goal is best left large.
        for knob in 0..setting.len() {
            let mut raised = setting.clone();
            raised[knob] = 100;
            if self.height(goal, &raised) >= height {
                setting = raised;
            }
        }
        (setting, height)
    }

    fn name(&self, setting: &Setting) -> String {
        let part = |(knob, &percent): (&&Field, &u32)| match percent {
            100 if knob.role == Role::Size => None,
            100 => Some(format!("{}=high", knob.name)),
            0 => Some(format!("{}=low", knob.name)),
            _ => Some(format!("{}=share:{percent}", knob.name)),
        };
        self.knobs.iter().zip(setting).filter_map(part).collect::<Vec<_>>().join(",")
    }
}
