//! Vectors of 64-bit words, for sets with a bit to a strength.

use crate::variants::common::cpu::{Kernel, dispatch};
use crate::variants::common::lanes::{Lanes, ShortLanes};

pub trait Words: Copy {
    const COUNT: usize;

    fn from_fn(word: impl Fn(usize) -> u64) -> Self;
    fn words(&self) -> &[u64];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    /// Shifts each word on its own, by less than 64.
    fn shift_up(self, count: u32) -> Self;
    fn shift_down(self, count: u32) -> Self;
    /// The word after each one, where `above` follows `self`.
    fn next_words(self, above: Self) -> Self;
    fn overlaps(self, other: Self) -> bool;

    #[inline(always)]
    fn all(word: u64) -> Self {
        Self::from_fn(|_| word)
    }
}

/// Like `Kernel`, and bound by the same rule on inlining.
pub trait WordKernel {
    type Output;

    fn run<W: Words>(self) -> Self::Output;
}

pub fn dispatch_words<K: WordKernel>(kernel: K) -> K::Output {
    dispatch(OnWords(kernel))
}

struct OnWords<K>(K);

impl<K: WordKernel> Kernel for OnWords<K> {
    type Output = K::Output;

    #[inline(always)]
    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if size_of::<V32>() >= 32 {
            return super::avx2_words::run(self.0);
        }
        self.0.run::<u64>()
    }
}

impl Words for u64 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        word(0)
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        std::slice::from_ref(self)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        u64::wrapping_sub(self, other)
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        self.wrapping_shl(count)
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        self.wrapping_shr(count)
    }

    #[inline(always)]
    fn next_words(self, above: Self) -> Self {
        above
    }

    #[inline(always)]
    fn overlaps(self, other: Self) -> bool {
        self & other != 0
    }
}
