//! Hints to the allocator, the kernel and the cache. None changes any result.

const PAGE_BYTES: usize = 4 << 10;
const HUGE_PAGE_BYTES: usize = 2 << 20;

/// An empty vector. A large one asks for huge pages, which spare random access its TLB misses.
pub fn with_capacity<T>(capacity: usize) -> Vec<T> {
    let bytes = capacity * size_of::<T>();
    if bytes < HUGE_PAGE_BYTES {
        return Vec::with_capacity(capacity);
    }
    // With the allocator's header this is whole huge pages, which Linux aligns.
    let bytes = (bytes + PAGE_BYTES).next_multiple_of(HUGE_PAGE_BYTES) - PAGE_BYTES / 2;
    let vector = Vec::with_capacity(bytes / size_of::<T>());
    let start = vector.as_ptr() as usize;
    advise_huge_pages(start - start % PAGE_BYTES, bytes + start % PAGE_BYTES);
    vector
}

pub fn filled<T: Clone>(value: T, length: usize) -> Vec<T> {
    let mut vector = with_capacity(length);
    vector.resize(length, value);
    vector
}

#[cfg(target_os = "linux")]
fn advise_huge_pages(start: usize, bytes: usize) {
    const MADV_HUGEPAGE: i32 = 14;
    unsafe extern "C" {
        fn madvise(start: *mut std::ffi::c_void, bytes: usize, advice: i32) -> i32;
    }
    // SAFETY: this advice changes no content, and a refusal does no harm.
    unsafe { madvise(start as _, bytes, MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise_huge_pages(_start: usize, _bytes: usize) {}

/// Spares each case the last one's page faults: glibc keeps twice the largest block that it has
/// seen freed. Setting that with mallopt(3) would stop it from rising further.
pub fn keep_freed_pages() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(HUGE_PAGE_BYTES - 2 * PAGE_BYTES)));
}

/// Starts loading `items[index]` into the cache. Any index is allowed.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let _address = items.as_ptr().wrapping_add(index);
    // SAFETY: every x86-64 CPU has this instruction, and it cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
