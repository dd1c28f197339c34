//! The large inputs of a stress test: every shape with extreme values, as large as the reference allows.

use constlab_measure::engine::input_source::{Draft, Recipes};
use std::time::Duration;

/// Sizes double from here, so that a slow reference shows before it meets an input far beyond it.
const FIRST_SIZE: usize = 12;

pub struct FullSize<'a> {
    recipes: &'a dyn Recipes,
    /// The next is last. The first of all is run at each size on the way up.
    waiting: Vec<String>,
    size: usize,
    is_growing: bool,
    pub spent: Duration,
}

impl<'a> FullSize<'a> {
    pub fn new(recipes: &'a dyn Recipes) -> Self {
        let waiting = recipes.extremes().into_iter().rev().collect();
        Self { recipes, waiting, size: FIRST_SIZE / 2, is_growing: true, spent: Duration::ZERO }
    }

    pub fn left(&self) -> usize {
        self.waiting.len()
    }

    /// None if the next recipe does not suit the format's conditions, or if none is left.
    pub fn next(&mut self, seed: u64) -> Option<Draft> {
        let largest = self.recipes.largest_size();
        if self.is_growing {
            self.size = largest.min(2 * self.size);
            self.is_growing = self.size < largest;
        }
        let name = if self.is_growing { self.waiting.last()?.clone() } else { self.waiting.pop()? };
        let n = Some(self.size).filter(|&size| size < largest);
        let mut draft = self.recipes.make(&name, n, seed).ok()?;
        draft.origin.extend(n.map(|n| format!(" with --n {n}")));
        Some(draft)
    }

    /// For when the reference was slow on the last input.
    pub fn halve(&mut self) {
        (self.size, self.is_growing) = (self.size.div_ceil(2), false);
    }
}
