//! Run-time choice of vector instructions.

use super::lanes::{Lanes, Portable, ShortLanes};
use std::cell::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VectorPath {
    Portable,
    Avx2,
    Avx512,
}

thread_local! {
    static WIDEST_ALLOWED: Cell<VectorPath> = const { Cell::new(VectorPath::Avx512) };
    static LAST_USED: Cell<Option<VectorPath>> = const { Cell::new(None) };
}

impl VectorPath {
    pub const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") {
                let wide = has!("avx512f") && has!("avx512bw") && has!("avx512vl");
                return if wide { Self::Avx512 } else { Self::Avx2 };
            }
        }
        Self::Portable
    }

    /// The path that `dispatch` takes on this thread.
    pub fn current() -> Self {
        Self::widest().min(WIDEST_ALLOWED.get())
    }

    /// Keeps this thread off any wider path. Returns the limit that held before.
    pub fn set_limit(self) -> Self {
        WIDEST_ALLOWED.replace(self)
    }

    /// The path of the last `dispatch` since the previous call, if there was one.
    pub fn take_last_used() -> Option<Self> {
        LAST_USED.take()
    }
}

/// Code to compile once a path. `run` and whatever it calls with vectors must be
/// `#[inline(always)]`: the rest is built without the path's instructions, and is slow.
pub trait Kernel {
    type Output;

    fn run<V16: ShortLanes, V32: Lanes<Element = u32>>(self) -> Self::Output;
}

pub fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    let path = VectorPath::current();
    LAST_USED.set(Some(path));
    match path {
        // SAFETY: `current` is never wider than `widest`, which found these features.
        #[cfg(target_arch = "x86_64")]
        VectorPath::Avx512 => unsafe { super::x86::run_avx512(kernel) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        VectorPath::Avx2 => unsafe { super::x86::run_avx2(kernel) },
        _ => kernel.run::<Portable<u16, 8>, Portable<u32, 4>>(),
    }
}
