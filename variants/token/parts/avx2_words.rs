//! `Words` in AVX2 registers.
//!
//! The AVX-512 path uses them too, and gains its three-way logic. Its own registers were no faster
//! on large cases and slower on small ones, since a front is rounded up to whole vectors.
#![cfg(target_arch = "x86_64")]

use super::words::{WordKernel, Words};
use crate::variants::common::cpu::VectorPath;
use std::arch::x86_64::*;

/// Fast only if it is inlined into a kernel on a vector path.
#[inline(always)]
pub fn run<K: WordKernel>(kernel: K) -> K::Output {
    assert!(VectorPath::widest() >= VectorPath::Avx2);
    kernel.run::<Avx2Words>()
}

/// Private, so only `run` can hand it to a kernel.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Avx2Words(__m256i);

macro_rules! binary {
    ($($method:ident: |$x:ident, $y:ident| $result:expr,)*) => {
        $(#[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($x, $y) = (self.0, other.0);
            // SAFETY: this type is used only on a CPU that has its instructions.
            Self(unsafe { $result })
        })*
    };
}

impl Words for Avx2Words {
    const COUNT: usize = 4;

    binary! {
        and: |x, y| _mm256_and_si256(x, y),
        or: |x, y| _mm256_or_si256(x, y),
        xor: |x, y| _mm256_xor_si256(x, y),
        without: |x, y| _mm256_andnot_si256(y, x),
        wrapping_sub: |x, y| _mm256_sub_epi64(x, y),
        next_words: |x, y| _mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(x, y), x),
    }

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        // SAFETY: this type is used only on a CPU that has its instructions.
        Self(unsafe { _mm256_setr_epi64x(word(0) as i64, word(1) as i64, word(2) as i64, word(3) as i64) })
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        // SAFETY: the array is as large as the register and less aligned; any bits suit both.
        unsafe { &*std::ptr::from_ref(self).cast::<[u64; 4]>() }
    }

    #[inline(always)]
    fn shift_up(self, count: u32) -> Self {
        // SAFETY: as in `from_fn`.
        Self(unsafe { _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(count as i32)) })
    }

    #[inline(always)]
    fn shift_down(self, count: u32) -> Self {
        // SAFETY: as in `from_fn`.
        Self(unsafe { _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(count as i32)) })
    }

    #[inline(always)]
    fn overlaps(self, other: Self) -> bool {
        // SAFETY: as in `from_fn`.
        unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(self.and(other).0, Self::all(0).0)) != -1 }
    }
}
