//! Random numbers that are the same on every platform and in every release.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng as _, SeedableRng, TryRng};
use std::convert::Infallible;
use std::ops::RangeInclusive;

/// A seeded PCG generator.
///
/// It rests on `seed_from_u64` and `next_u64` alone, because the ranges and shuffles of the `rand`
/// crate have changed their values between releases. The distributions of `rand` 0.10 take it as it is.
///
/// ```
/// # use constlab_measure::record::Rng;
/// let mut rng = Rng::new(1);
/// assert_eq!(rng.range(1..=1000), Rng::new(1).range(1..=1000));
/// ```
pub struct Rng(Pcg64);

impl Rng {
    /// The generator of this seed.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// assert_ne!(Rng::new(1).bits(), Rng::new(2).bits());
    /// ```
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// 64 random bits.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert_ne!(rng.bits(), rng.bits());
    /// ```
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`, or 0 if `bound` is 0. Its bias is below `bound / 2^64`.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert_eq!((0..100).map(|_| rng.below(3)).max(), Some(2));
    /// ```
    pub fn below(&mut self, bound: usize) -> usize {
        self.scaled(bound as u64) as usize
    }

    /// A number in a range that is not empty.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert!((0..100).all(|_| (5..=7).contains(&rng.range(5..=7))));
    /// ```
    pub fn range(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.scaled(u64::from(range.end() - range.start()) + 1) as u32
    }

    /// A number in `1..=most` whose bit length is uniform, so that every scale is as likely.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert!((0..100).any(|_| rng.log_uniform(1_000_000_000) < 10));
    /// ```
    pub fn log_uniform(&mut self, most: u32) -> u32 {
        let least = 1 << self.range(0..=most.max(1).ilog2());
        self.range(least..=(least + (least - 1)).min(most.max(1)))
    }

    /// A number in `0.0..1.0`.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert!((450.0..550.0).contains(&(0..1000).map(|_| rng.float()).sum::<f64>()));
    /// ```
    pub fn float(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// So many random bytes.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// assert_eq!(Rng::new(1).bytes(9)[..8], Rng::new(1).bits().to_le_bytes());
    /// ```
    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        std::iter::repeat_with(|| self.bits().to_le_bytes()).flatten().take(count).collect()
    }

    /// True once in `times`, on average.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut rng = Rng::new(1);
    /// assert!((200..300).contains(&(0..1000).filter(|_| rng.one_in(4)).count()));
    /// ```
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    /// Puts `items` in random order.
    ///
    /// ```
    /// # use constlab_measure::record::Rng;
    /// let mut order = Vec::from_iter(0..20);
    /// Rng::new(1).shuffle(&mut order);
    /// assert!(!order.is_sorted());
    /// ```
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    fn scaled(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }
}

impl TryRng for Rng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
