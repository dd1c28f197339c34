//! `Lanes` in AVX2 and AVX-512 registers.
#![cfg(target_arch = "x86_64")]

use super::cpu::Kernel;
use super::lanes::{Lanes, ShortLanes};
use std::arch::x86_64::*;

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
pub fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2Of16, Avx2Of32>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,avx512f,avx512bw,avx512vl")]
pub fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512Of16, Avx512Of32>()
}

macro_rules! register {
    ($wrapper:ident($register:ty): [$element:ty; $count:expr], $all:ident, [$($method:ident: $instruction:ident),*],
     if_below: |$x:ident, $bound:ident, $below:ident, $otherwise:ident| $if_below:expr,
     bits_up_to: $bits:expr, least: |$vector:ident| $least:expr) => {
        /// Private, so only its own `run_` function can hand it to a kernel.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        struct $wrapper($register);

        impl Lanes for $wrapper {
            type Element = $element;
            const COUNT: usize = $count;

            #[inline(always)]
            fn lanes(&self) -> &[$element] {
                // SAFETY: the array is as large, and less aligned; any bits suit both.
                unsafe { &*std::ptr::from_ref(self).cast::<[$element; $count]>() }
            }

            #[inline(always)]
            fn lanes_mut(&mut self) -> &mut [$element] {
                // SAFETY: as in `lanes`.
                unsafe { &mut *std::ptr::from_mut(self).cast::<[$element; $count]>() }
            }

            #[inline(always)]
            fn all(element: $element) -> Self {
                // SAFETY: this type is used only on a CPU that has its instructions.
                Self(unsafe { $all(element as _) })
            }

            $(#[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: as in `all`.
                Self(unsafe { $instruction(self.0, other.0) })
            })*

            #[inline(always)]
            fn if_below(self, bound: Self, below: Self, otherwise: Self) -> Self {
                let ($x, $bound, $below, $otherwise) = (self.0, bound.0, below.0, otherwise.0);
                // SAFETY: as in `all`.
                Self(unsafe { $if_below })
            }

            #[inline(always)]
            fn bits_up_to(self, bound: Self) -> u32 {
                let ($x, $bound) = (self.0, bound.0);
                // SAFETY: as in `all`.
                (unsafe { $bits }) as u32
            }

            #[inline(always)]
            fn least(self) -> $element {
                let $vector = self.0;
                // SAFETY: as in `all`.
                (unsafe { $least }) as $element
            }
        }
    };
}

// AVX2 compares unsigned lanes only by way of `min` and `max`.
register!(Avx2Of16(__m256i): [u16; 16], _mm256_set1_epi16,
    [wrapping_add: _mm256_add_epi16, min: _mm256_min_epu16, max: _mm256_max_epu16],
    if_below: |x, bound, below, otherwise|
        _mm256_blendv_epi8(below, otherwise, _mm256_cmpeq_epi16(_mm256_max_epu16(x, bound), x)),
    bits_up_to: {
        let mask = _mm256_cmpeq_epi16(_mm256_min_epu16(x, bound), x);
        _mm_movemask_epi8(_mm_packs_epi16(_mm256_castsi256_si128(mask), _mm256_extracti128_si256::<1>(mask)))
    },
    least: |vector| {
        let half = _mm_min_epu16(_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
        _mm_cvtsi128_si32(_mm_minpos_epu16(half))
    }
);

register!(Avx2Of32(__m256i): [u32; 8], _mm256_set1_epi32,
    [wrapping_add: _mm256_add_epi32, min: _mm256_min_epu32, max: _mm256_max_epu32],
    if_below: |x, bound, below, otherwise|
        _mm256_blendv_epi8(below, otherwise, _mm256_cmpeq_epi32(_mm256_max_epu32(x, bound), x)),
    bits_up_to: _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(_mm256_min_epu32(x, bound), x))),
    least: |vector| {
        let half = _mm_min_epu32(_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
        let quarter = _mm_min_epu32(half, _mm_srli_si128::<8>(half));
        _mm_cvtsi128_si32(_mm_min_epu32(quarter, _mm_srli_si128::<4>(quarter)))
    }
);

register!(Avx512Of16(__m512i): [u16; 32], _mm512_set1_epi16,
    [wrapping_add: _mm512_add_epi16, min: _mm512_min_epu16, max: _mm512_max_epu16],
    if_below: |x, bound, below, otherwise|
        _mm512_mask_blend_epi16(_mm512_cmplt_epu16_mask(x, bound), otherwise, below),
    bits_up_to: _mm512_cmple_epu16_mask(x, bound),
    least: |vector|
        Avx2Of16(_mm256_min_epu16(_mm512_castsi512_si256(vector), _mm512_extracti64x4_epi64::<1>(vector))).least()
);

register!(Avx512Of32(__m512i): [u32; 16], _mm512_set1_epi32,
    [wrapping_add: _mm512_add_epi32, min: _mm512_min_epu32, max: _mm512_max_epu32],
    if_below: |x, bound, below, otherwise|
        _mm512_mask_blend_epi32(_mm512_cmplt_epu32_mask(x, bound), otherwise, below),
    bits_up_to: _mm512_cmple_epu32_mask(x, bound),
    least: |vector| _mm512_reduce_min_epu32(vector)
);

impl ShortLanes for Avx2Of16 {
    #[inline(always)]
    fn if_sum_below(sums: &[u64], bounds: &[u64], below: Self, otherwise: Self) -> Self {
        let [sums, bounds] = [sums[..16].as_ptr().cast::<__m256i>(), bounds[..16].as_ptr().cast()];
        // SAFETY: as in `all`, and each pointer is to four registers' worth.
        unsafe {
            let mut masks = [below.0; 4];
            for part in 0..4 {
                masks[part] =
                    _mm256_cmpgt_epi64(bounds.add(part).read_unaligned(), sums.add(part).read_unaligned());
            }
            // Packing works within 128-bit halves, which the permutation makes up for.
            let packed = _mm256_packs_epi32(
                _mm256_packs_epi32(masks[0], masks[1]),
                _mm256_packs_epi32(masks[2], masks[3]),
            );
            let mask = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
            Self(_mm256_blendv_epi8(otherwise.0, below.0, mask))
        }
    }
}

impl ShortLanes for Avx512Of16 {
    #[inline(always)]
    fn if_sum_below(sums: &[u64], bounds: &[u64], below: Self, otherwise: Self) -> Self {
        let [sums, bounds] = [sums[..32].as_ptr().cast::<__m512i>(), bounds[..32].as_ptr().cast()];
        // SAFETY: as in `all`, and each pointer is to four registers' worth.
        unsafe {
            let mut masks = [0; 4];
            for part in 0..4 {
                masks[part] = _mm512_cmplt_epu64_mask(
                    sums.add(part).read_unaligned(),
                    bounds.add(part).read_unaligned(),
                )
                .into();
            }
            let (low, high) = (_mm512_kunpackb(masks[1], masks[0]), _mm512_kunpackb(masks[3], masks[2]));
            Self(_mm512_mask_blend_epi16(_mm512_kunpackw(high.into(), low.into()), otherwise.0, below.0))
        }
    }
}
