//! Vector operations, and their portable form.

/// An unsigned lane. The default is the lowest value.
pub trait Element: Copy + Ord + Default + Into<u32> {
    const HIGHEST: Self;

    /// Keeps the low bits.
    fn from_index(index: usize) -> Self;
}

impl Element for u16 {
    const HIGHEST: Self = Self::MAX;

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index as Self
    }
}

impl Element for u32 {
    const HIGHEST: Self = Self::MAX;

    #[inline(always)]
    fn from_index(index: usize) -> Self {
        index as Self
    }
}

pub trait Lanes: Copy {
    type Element: Element;
    /// A power of two.
    const COUNT: usize;

    fn all(element: Self::Element) -> Self;
    fn lanes(&self) -> &[Self::Element];
    fn lanes_mut(&mut self) -> &mut [Self::Element];
    fn wrapping_add(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// In each lane, `if self < bound { below } else { otherwise }`.
    fn if_below(self, bound: Self, below: Self, otherwise: Self) -> Self;
    /// A bit for each lane that is at most `bound`.
    fn bits_up_to(self, bound: Self) -> u32;
    fn least(self) -> Self::Element;

    #[inline(always)]
    fn load(from: &[Self::Element]) -> Self {
        let mut vector = Self::highest();
        vector.lanes_mut().copy_from_slice(&from[..Self::COUNT]);
        vector
    }

    #[inline(always)]
    fn highest() -> Self {
        Self::all(Self::Element::HIGHEST)
    }

    #[inline(always)]
    fn index(index: usize) -> Self {
        Self::all(Self::Element::from_index(index))
    }

    #[inline(always)]
    fn counting() -> Self {
        let mut vector = Self::highest();
        for (index, lane) in vector.lanes_mut().iter_mut().enumerate() {
            *lane = Self::Element::from_index(index);
        }
        vector
    }
}

#[derive(Clone, Copy)]
pub struct Portable<E, const COUNT: usize>([E; COUNT]);

impl<E: Element, const COUNT: usize> Portable<E, COUNT> {
    #[inline(always)]
    fn each(mut self, lane: impl Fn(usize, E) -> E) -> Self {
        for i in 0..COUNT {
            self.0[i] = lane(i, self.0[i]);
        }
        self
    }
}

impl<E: Element, const COUNT: usize> Lanes for Portable<E, COUNT> {
    type Element = E;
    const COUNT: usize = COUNT;

    #[inline]
    fn all(element: E) -> Self {
        Self([element; COUNT])
    }

    #[inline]
    fn lanes(&self) -> &[E] {
        &self.0
    }

    #[inline]
    fn lanes_mut(&mut self) -> &mut [E] {
        &mut self.0
    }

    #[inline]
    fn wrapping_add(self, other: Self) -> Self {
        self.each(|i, lane| E::from_index(lane.into().wrapping_add(other.0[i].into()) as usize))
    }

    #[inline]
    fn min(self, other: Self) -> Self {
        self.each(|i, lane| lane.min(other.0[i]))
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        self.each(|i, lane| lane.max(other.0[i]))
    }

    #[inline]
    fn if_below(self, bound: Self, below: Self, otherwise: Self) -> Self {
        self.each(|i, lane| if lane < bound.0[i] { below.0[i] } else { otherwise.0[i] })
    }

    #[inline]
    fn bits_up_to(self, bound: Self) -> u32 {
        (0..COUNT).map(|i| u32::from(self.0[i] <= bound.0[i]) << i).sum()
    }

    #[inline]
    fn least(self) -> E {
        self.0.into_iter().fold(E::HIGHEST, E::min)
    }
}

pub trait ShortLanes: Lanes<Element = u16> {
    /// Like `if_below`, for sums and bounds below 2^63.
    fn if_sum_below(sums: &[u64], bounds: &[u64], below: Self, otherwise: Self) -> Self;

    #[inline(always)]
    fn complement(mut self) -> Self {
        for lane in self.lanes_mut() {
            *lane = !*lane;
        }
        self
    }

    #[inline(always)]
    fn store(self, to: &mut [u16]) {
        to[..Self::COUNT].copy_from_slice(self.lanes());
    }
}

impl<const COUNT: usize> ShortLanes for Portable<u16, COUNT> {
    #[inline]
    fn if_sum_below(sums: &[u64], bounds: &[u64], below: Self, otherwise: Self) -> Self {
        let (sums, bounds) = (&sums[..COUNT], &bounds[..COUNT]);
        below.each(|i, lane| if sums[i] < bounds[i] { lane } else { otherwise.0[i] })
    }
}
