//! Solvers for `token`. Cells are numbered from 1, and `raises[i - 1]` belongs to cell `i`.

pub mod parts;

pub use parts::winner::Winner;

crate::variants::common::registry::registry! {
    answer: Winner;
    table::Table,
    tags_reach::TagsReach,
    eager_cut::EagerCut,
    look_ahead::LookAhead,
    weak_word::WeakWord,
    falling_front::FallingFront,
    front_bits::FrontBits,
    auto::Auto,
}
