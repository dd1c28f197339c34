//! Reads plain decimal numbers, 64 bytes at a time.
//!
//! Plainly, each word between white space is `value = 10 * value + digit` over its bytes. Here two
//! masks give a block's words, and three multiplications convert eight digits.

const BLOCK: usize = 64;
/// Conversion loads a whole word from inside a number, which may end the block.
const WINDOW: usize = BLOCK + 16;
const MOST_DIGITS: usize = 10;

/// Fills `numbers` up to `wanted`, and returns the bytes used. `text` must start between words.
/// The scan stops between words, near the end or near anything but `u32` values and white space.
pub fn scan(text: &[u8], numbers: &mut Vec<u32>, wanted: usize) -> usize {
    let mut used = 0;
    while let Some(window) = text[used..].first_chunk::<WINDOW>() {
        let (digits, spaces) = classify(window);
        if digits | spaces != u64::MAX || wanted - numbers.len() < BLOCK / 2 {
            break;
        }
        let starts = digits & !(digits << 1);
        let ends = spaces & (digits << 1);
        // A number that the block cuts off starts the next block.
        let whole = BLOCK - digits.leading_ones() as usize;
        if whole == 0 || !convert_block(window, starts, ends, numbers) {
            break;
        }
        used += whole;
    }
    used
}

/// Appends the numbers that end in the block, or none if one is no `u32`.
#[inline(always)]
fn convert_block(window: &[u8; WINDOW], mut starts: u64, mut ends: u64, numbers: &mut Vec<u32>) -> bool {
    let before = numbers.len();
    let word = |at: usize| u64::from_le_bytes(std::array::from_fn(|i| window[at + i]));
    while ends != 0 {
        let start = starts.trailing_zeros() as usize % BLOCK;
        let end = ends.trailing_zeros() as usize;
        let length = end - start;
        let value = if length < 8 {
            eight_digits(word(start) << (8 * (8 - length)))
        } else {
            // Up to two leading digits, shifted so that the missing ones read as zero.
            let lead = (word(start) & 0x0f0f) << (8 * (MOST_DIGITS.wrapping_sub(length) % 4));
            let lead = (lead & 0xff) * 10 + ((lead >> 8) & 0xff);
            let value = lead * 100_000_000 + eight_digits(word((end - 8) % BLOCK));
            if length > MOST_DIGITS || value > u64::from(u32::MAX) {
                numbers.truncate(before);
                return false;
            }
            value
        };
        numbers.push(value as u32);
        starts &= starts.wrapping_sub(1);
        ends &= ends - 1;
    }
    true
}

/// The value of eight ASCII digits, first digit in the lowest byte. Zero bytes count as `0`.
#[inline(always)]
fn eight_digits(word: u64) -> u64 {
    let pairs = (word & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8;
    let fours = (pairs & 0x00ff_00ff_00ff_00ff).wrapping_mul(100 << 16 | 1) >> 16;
    (fours & 0x0000_ffff_0000_ffff).wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn classify(window: &[u8; WINDOW]) -> (u64, u64) {
    use std::arch::x86_64::*;
    let (mut digits, mut spaces) = (0, 0);
    for at in (0..BLOCK).step_by(16) {
        // SAFETY: every x86-64 CPU has SSE2, and bytes `at..at + 16` lie within `window`.
        let (digit, space) = unsafe {
            let bytes = _mm_loadu_si128(window.as_ptr().add(at).cast());
            let above = |byte: u8| _mm_cmpgt_epi8(bytes, _mm_set1_epi8(byte as i8));
            let within = |low: u8, high: u8| _mm_andnot_si128(above(high), above(low - 1));
            let blank = _mm_cmpeq_epi8(bytes, _mm_set1_epi8(b' ' as i8));
            (
                _mm_movemask_epi8(within(b'0', b'9')),
                _mm_movemask_epi8(_mm_or_si128(blank, within(b'\t', b'\r'))),
            )
        };
        digits |= (digit as u64) << at;
        spaces |= (space as u64) << at;
    }
    (digits, spaces)
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn classify(window: &[u8; WINDOW]) -> (u64, u64) {
    window[..BLOCK].iter().rev().fold((0, 0), |(digits, spaces), byte| {
        let space = matches!(byte, b' ' | b'\t'..=b'\r');
        (digits << 1 | u64::from(byte.is_ascii_digit()), spaces << 1 | u64::from(space))
    })
}
