//! The search among recipes. Most are tried only at a small size, where a run is cheap and quadratic
//! work already shows. The costliest move up a size, and are tuned again there.

use constlab_measure::engine::input_source::Recipes;
use constlab_measure::record::Rng;
use std::collections::HashMap;

/// What each rung divides the sizes by. The last is the full size.
pub const DIVISORS: [u32; 3] = [16, 4, 1];
pub const TOP: usize = DIVISORS.len() - 1;
/// A changed recipe may have been tried already.
const ATTEMPTS: usize = 10;

pub struct Ladder<'a> {
    pub recipes: &'a dyn Recipes,
    openings: Vec<String>,
    rungs: [Rung; DIVISORS.len()],
}

#[derive(Default)]
struct Rung {
    costs: HashMap<String, f64>,
    /// Each recipe with what it is expected to cost a size up, the costliest first.
    ranked: Vec<(f64, String)>,
    /// How many of the openings it has had.
    opened: usize,
}

impl<'a> Ladder<'a> {
    pub fn new(recipes: &'a dyn Recipes, openings: Vec<String>) -> Self {
        Self { recipes, openings, rungs: Default::default() }
    }

    /// Whether the smallest size has yet to see some opening.
    pub fn is_opening(&self) -> bool {
        self.rungs[0].opened < self.openings.len()
    }

    /// A recipe that is new to this rung.
    pub fn propose(&mut self, level: usize, rng: &mut Rng) -> Option<String> {
        (0..ATTEMPTS).find_map(|_| {
            let is_new = |name: &&String| !self.rungs[level].costs.contains_key(*name);
            let name = match (level, rng.below(5)) {
                (1.., 0 | 1) => {
                    self.rungs[level - 1].ranked.iter().map(|(_, name)| name).find(is_new).cloned()
                }
                // A table's size, and so the stride that hurts it, differs from one rung to the next.
                (0, _) | (1, 2) if self.rungs[level].opened < self.openings.len() => {
                    self.rungs[level].opened += 1;
                    Some(self.openings[self.rungs[level].opened - 1].clone())
                }
                _ => {
                    // The best is changed most often, but any can be.
                    let ranked = &self.rungs[level].ranked;
                    let rank = if rng.one_in(2) { 1 } else { rng.log_uniform(ranked.len() as u32) };
                    self.recipes.varied(&ranked.get(rank as usize - 1)?.1, rng)
                }
            };
            name.filter(|name| !self.rungs[level].costs.contains_key(name))
        })
    }

    pub fn note(&mut self, level: usize, name: String, cost: f64) {
        // What has grown fastest will go on doing so. Noise is kept from making it more than quadratic.
        let step = f64::from(DIVISORS[0] / DIVISORS[1]);
        let below = level.checked_sub(1).and_then(|below| self.rungs[below].costs.get(&name));
        let growth = below.map_or(step, |below| (cost / below).clamp(step, step * step));
        let (rung, expected) = (&mut self.rungs[level], if level == TOP { cost } else { cost * growth });
        rung.ranked
            .insert(rung.ranked.partition_point(|&(other, _)| other >= expected), (expected, name.clone()));
        rung.costs.insert(name, cost);
    }
}
