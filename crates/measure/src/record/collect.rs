//! A `collect` that is quick to compile.

/// The standard one is specialised for each chain of iterators, with a size hint and an unrolled loop. Those
/// were a seventh of the code that a user's first bench gave the optimiser, and none of it is timed.
pub trait CollectVec: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}
