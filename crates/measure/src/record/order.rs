//! The one sort that a bench compiles. Each use of the standard one is another copy to optimise, and
//! those came to a tenth of a first build.

use crate::record::CollectVec;

/// By a rising number. Equals keep their order.
pub fn sort_by<T>(items: &mut [T], key: impl FnMut(&T) -> f64) {
    let keys = items.iter().map(key).collect_vec();
    for (place, other) in swaps(&keys).into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// For each place in turn, where the item that belongs there then is.
fn swaps(keys: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..keys.len());
    order.sort_by(|&one, &other| keys[one].total_cmp(&keys[other]));
    let mut item_at = Vec::from_iter(0..keys.len());
    let mut place_of = item_at.clone();
    let mut swaps = Vec::with_capacity(keys.len());
    for (place, item) in order.into_iter().enumerate() {
        let (other, displaced) = (place_of[item], item_at[place]);
        item_at[other] = displaced;
        place_of[displaced] = other;
        swaps.push(other);
    }
    swaps
}

#[cfg(test)]
mod tests {
    use crate::record::Rng;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut rng = Rng::new(1);
        for length in 0..60 {
            let mut items = Vec::from_iter((0..length).map(|place| (rng.below(9), place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by(&mut items, |item| item.0 as f64);
            assert_eq!(items, expected);
        }
    }
}
