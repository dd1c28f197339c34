//! Peak heap use and allocations, exactly. While it is off, it adds one load to an allocation.

use constlab_measure::record::units::Bytes;
use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);

/// Any allocator, with a count that can be switched on.
pub struct CountingAllocator<A>(pub A);

#[inline]
fn count(change: isize, allocations: u64) {
    if COUNTING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed) + change, Relaxed);
        ALLOCATIONS.fetch_add(allocations, Relaxed);
    }
}

// SAFETY: every call goes to the inner allocator unchanged, and `count` does not allocate.
unsafe impl<A: GlobalAlloc> GlobalAlloc for CountingAllocator<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: the caller's promises are the ones that the inner allocator needs.
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize, 1);
        // SAFETY: as in `alloc`.
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count(new_size as isize - layout.size() as isize, 1);
        // SAFETY: as in `alloc`.
        unsafe { self.0.realloc(block, layout, new_size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize), 0);
        // SAFETY: as in `alloc`.
        unsafe { self.0.dealloc(block, layout) }
    }
}

/// What some work took from the heap, in all threads.
#[derive(Clone, Copy)]
pub struct HeapUse {
    /// The most that it held at once, beyond what was held before it.
    pub peak: Bytes,
    /// How many bytes more it held at the end.
    pub kept: isize,
    /// Growing a block counts as one.
    pub allocations: u64,
}

pub(crate) fn used_by<T>(work: impl FnOnce() -> T) -> (T, HeapUse) {
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    forget_allocations();
    COUNTING.store(true, Relaxed);
    let result = work();
    COUNTING.store(false, Relaxed);
    (
        result,
        HeapUse {
            peak: Bytes(PEAK.load(Relaxed) as u64),
            kept: LIVE.load(Relaxed),
            allocations: ALLOCATIONS.load(Relaxed),
        },
    )
}

/// Within `used_by`: what has been allocated so far counts only in the peak.
pub(crate) fn forget_allocations() {
    ALLOCATIONS.store(0, Relaxed);
}

/// False if the program has a global allocator that the lab does not wrap.
pub(crate) fn is_counted() -> bool {
    used_by(|| std::hint::black_box(Box::new(0u8))).1.allocations > 0
}
