use constlab::Rng;

#[derive(Debug)]
pub struct Case {
    /// Sorted.
    pub keys: Vec<i32>,
    pub queries: Vec<i32>,
}

impl Case {
    /// No query waits for another's answer, so this measures throughput rather than latency.
    #[inline]
    pub fn sum(&self, lower_bound: impl Fn(i32) -> i32) -> i64 {
        self.queries.iter().map(|&query| i64::from(lower_bound(query))).sum()
    }
}

/// Queries fall anywhere, so the search touches the whole array.
pub fn uniform(rng: &mut Rng, n: usize) -> Case {
    let keys = keys(rng, n);
    let end = keys[n - 1] as usize + 2;
    Case { keys, queries: (0..query_count(n)).map(|_| rng.below(end) as i32).collect() }
}

/// Queries fall near eight keys, so what the search touches stays in cache.
pub fn clustered(rng: &mut Rng, n: usize) -> Case {
    let keys = keys(rng, n);
    let centres = [(); 8].map(|()| keys[rng.below(n)]);
    let near = |_| centres[rng.below(centres.len())] + rng.below(2000) as i32 - 1000;
    Case { keys, queries: (0..query_count(n)).map(near).collect() }
}

/// Random gaps, a few of them 0, which spares a sort.
fn keys(rng: &mut Rng, n: usize) -> Vec<i32> {
    let (widest_gap, mut key) = ((1 << 30) / n.max(1 << 25), 0);
    let next = |_| {
        key += rng.below(widest_gap + 1) as i32;
        key
    };
    (0..n).map(next).collect()
}

/// Too many for a branch predictor to learn, or for the paths of one call to be in cache at the next.
fn query_count(n: usize) -> usize {
    (n / 4).clamp(10_000, 1_000_000)
}
