//! The two built-in problems: rules, oracles and generators. Their solvers are in `variants/`.

mod array;
mod family;
mod split;
mod split_generators;
#[cfg(test)]
mod tests;
mod token;
mod token_generators;

pub use split::Split;
pub use token::Token;
