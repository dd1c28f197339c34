//! Known attacks on sorting and hashing. Each has numbers that stand for how a program might be written.

/// Sizes that hash tables have.
pub const MODULI: &[u32] = &[
    // The primes of libstdc++ from a thousand to a million. `reserve` and the load factor decide which it uses.
    1031, 1109, 1193, 1289, 1381, 1493, 1613, 1741, 1879, 2029, 2179, 2357, 2549, 2753, 2971, 3209, 3469,
    3739, 4027, 4349, 4703, 5087, 5503, 5953, 6427, 6949, 7517, 8123, 8783, 9497, 10_273, 11_113, 12_011,
    12_983, 14_033, 15_173, 16_411, 17_749, 19_183, 20_753, 22_447, 24_281, 26_267, 28_411, 30_727, 33_223,
    35_933, 38_873, 42_043, 45_481, 49_201, 53_201, 57_557, 62_233, 67_307, 72_817, 78_779, 85_229, 92_203,
    99_733, 107_897, 116_731, 126_271, 136_607, 147_793, 159_871, 172_933, 187_091, 202_409, 218_971,
    236_897, 256_279, 277_261, 299_951, 324_503, 351_061, 379_787, 410_857, 444_487, 480_881, 520_241,
    562_841, 608_903, 658_753, 712_697, 771_049, 834_181, 902_483, 976_369, 1_056_323,
    // Powers of two and of ten, and the primes that people pick.
    256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768, 65_536, 131_072, 262_144, 524_288, 1_048_576, 1000,
    10_000, 100_000, 1_000_000, 1009, 10_007, 20_011, 50_021, 65_537, 99_991, 100_003, 131_071, 200_003,
    300_007, 500_009, 999_983, 1_000_003,
];

/// The rank of each value in an order that gives a quicksort its worst pivot every time.
///
/// As in McIlroy's adversary, a value is settled only when the sort picks it, and is then the least
/// that is left. Partitioning about such a pivot moves only a few values, so this takes linear time.
///
/// The pivot is the first, the lower middle, the upper middle or the last value (0 to 3), or the median
/// of that and the two ends. `park` is where it waits: in place, last or last but one (0 to 2).
pub fn anti_quicksort(length: usize, pivot: u32, of_three: bool, park: u32) -> Vec<u64> {
    // Where the value at each place was at first. Sorting puts the least first.
    let mut origins: Vec<usize> = (0..length).collect();
    let (mut first, last) = (0, length.saturating_sub(1));
    while first + 2 < last {
        let mut at = [first, first.midpoint(last), first.midpoint(last + 1), last][pivot as usize];
        first += usize::from(of_three);
        at = at.max(first);
        if park > 0 {
            let parked = last + 1 - park as usize;
            origins.swap(std::mem::replace(&mut at, parked), parked);
        }
        origins.swap(first, at);
        first += 1;
    }
    let mut ranks = vec![0; length];
    origins.into_iter().zip(0..).for_each(|(origin, rank)| ranks[origin] = rank);
    ranks
}

/// Keys that take the slots which one last key probes, so that each search for it passes them all.
///
/// Slots are probed as CPython does: `run` in a row, which is 10 for a set and 1 for a dict, and then
/// a jump. The keys are at least `least`, and fill the table as far as they can without making it grow.
pub fn probes(slots: u64, run: u64, least: u64) -> Vec<u64> {
    let base = least.next_multiple_of(slots);
    let last = base + slots + 1;
    let (mut keys, mut is_taken) = (Vec::new(), vec![false; slots as usize]);
    let (mut slot, mut perturb) = (last % slots, last);
    while (keys.len() as u64) < slots * 11 / 20 {
        let probed = slot..slot + if slot + run <= slots { run } else { 1 };
        keys.extend(
            probed.filter(|&at| !std::mem::replace(&mut is_taken[at as usize], true)).map(|at| base + at),
        );
        perturb >>= 5;
        slot = (5 * slot + 1 + perturb) % slots;
    }
    keys.push(last);
    keys
}

#[cfg(test)]
mod tests {
    /// The comparisons of a quicksort that parks the median of three last, and partitions as Lomuto does.
    fn comparisons(mut values: &mut [u64]) -> usize {
        let mut count = 0;
        while let Some(last @ 1..) = values.len().checked_sub(1) {
            let mut three = [0, last / 2, last];
            three.sort_by_key(|&at| values[at]);
            values.swap(three[1], last);
            let mut below = 0;
            for at in 0..last {
                if values[at] < values[last] {
                    values.swap(below, at);
                    below += 1;
                }
            }
            values.swap(below, last);
            let (lower, upper) = values.split_at_mut(below + 1);
            (count, values) = (count + last + comparisons(&mut lower[..below]), upper);
        }
        count
    }

    #[test]
    fn the_right_numbers_make_a_quicksort_quadratic() {
        assert!(comparisons(&mut super::anti_quicksort(1000, 1, true, 1)) >= 1000 * 1000 / 4);
    }
}
