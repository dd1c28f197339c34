//! The two built-in problems: rules, oracles and generators. Their solvers are in `variants/`.

mod array;
mod family;
#[cfg(test)]
mod readme_tests;
mod split;
mod split_generators;
#[cfg(test)]
mod tests;
mod token;
mod token_generators;

pub use split::Split;
pub use token::Token;

use super::problem::{Lab, Problem, Spec, Variant};
use constlab_variants::common::registry::Visitor;
use constlab_variants::common::solver::Solver;
use std::borrow::Borrow;

impl Lab {
    /// The lab of the two games, `split` and `token`.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let answers = constlab::Lab::built_in().solve("token", "1\n3\n0 0 0\n");
    /// assert_eq!(answers.unwrap(), "1\n");
    /// ```
    pub fn built_in() -> Self {
        Self::new().with::<Split>().with::<Token>()
    }
}

impl Spec {
    /// Names the variant that follows the published solution.
    fn published(self, variant: &'static str) -> Self {
        Self { published: Some(variant), ..self }
    }
}

impl<P: Problem> Variant<P> {
    /// For a solver under `variants/`, which can be exported.
    fn built_in<S: Solver<Answer = P::Answer>>() -> Self
    where
        P::Case: Borrow<S::Case>,
    {
        let mut variant = Self::of::<S>();
        variant.0.source = Some(std::any::type_name::<S>());
        variant
    }
}

/// Collects a game's variants.
struct Registry<P>(Vec<Variant<P>>);

impl<P: Problem<Case = Vec<u32>>> Visitor<P::Answer> for Registry<P> {
    fn visit<S: Solver<Case = [u32], Answer = P::Answer>>(&mut self) {
        self.0.push(Variant::built_in::<S>());
    }
}
