//! Tells a hang from slow growth.
//!
//! A slow variant's time climbs towards its limit as the input grows. One that hangs is quick at
//! one size, and never ends at the next. Bisecting the sizes finds either the climb or the cliff.

use anyhow::Result;
use std::time::Duration;

/// No growth multiplies a time by this much from one size to the next, not even a factorial's.
const CLIFF: u32 = 50;
/// Large sizes are next to each other when they are this close, as a share.
const NEXT_SIZE_SHARE: usize = 50;

/// Two neighbouring sizes: the variant answers the one, and does not end at the other.
#[derive(Debug, PartialEq)]
pub struct Cliff {
    pub answered: usize,
    pub hung: usize,
}

/// The variant has passed its `limit` at size `n`, and gets up to `patience` at a size that decides.
/// `run(size, limit)` gives the time that it takes, or None if that is over the limit.
pub fn find_cliff(
    (least, n): (usize, usize),
    (limit, patience): (Duration, Duration),
    mut run: impl FnMut(usize, Duration) -> Result<Option<Duration>>,
) -> Result<Option<Cliff>> {
    let Some(mut time) = (if least < n { run(least, limit)? } else { None }) else { return Ok(None) };
    let (mut low, mut high) = (least, n);
    while time * CLIFF <= patience && low < n {
        let is_next = high - low <= 1 + low / NEXT_SIZE_SHARE;
        let middle = ((low as f64 * high as f64).sqrt() as usize).max(low + 1);
        let (size, allowed) = if is_next { (high, patience) } else { (middle, limit.min(time * CLIFF)) };
        match run(size, allowed)? {
            Some(took) => (low, time, high) = (size, took, if is_next { n } else { high }),
            None if is_next => return Ok(Some(Cliff { answered: low, hung: high })),
            None => high = size,
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each run also takes 5 ms to start. With the time that the search took.
    fn search(n: usize, seconds: impl Fn(f64) -> f64) -> (Option<Cliff>, Duration) {
        let mut spent = Duration::ZERO;
        let run = |size: usize, limit: Duration| {
            let time = Duration::from_secs_f64(0.005 + seconds(size as f64).min(1e9));
            spent += time.min(limit);
            Ok((time <= limit).then_some(time))
        };
        (find_cliff((1, n), (Duration::from_secs(2), Duration::from_secs(10)), run).unwrap(), spent)
    }

    #[test]
    fn a_cliff_is_a_hang_wherever_it_is() {
        for (edge, each) in [(2.0, 0.0), (1000.0, 0.0), (65_536.0, 1e-6), (100_000.0, 1e-6)] {
            let cliff = search(100_000, |n| if n >= edge { f64::INFINITY } else { n * each }).0.unwrap();
            assert!((cliff.answered as f64) < edge && edge <= cliff.hung as f64, "{cliff:?}");
            assert!(cliff.hung <= 1 + cliff.answered * 51 / 50);
        }
    }

    #[test]
    fn no_growth_is_a_hang_however_steep() {
        let growths: [fn(f64) -> f64; 5] = [
            |n| n * n * 1e-9,
            |n| n.powi(4) * 1e-9,
            |n| n.exp2() * 1e-9,
            |n| (1..=n.min(99.0) as u32).map(f64::from).product::<f64>() * 1e-9,
            |n| if n < 5000.0 { 0.0 } else { n * n * 1e-8 },
        ];
        for growth in growths {
            let (cliff, spent) = search(100_000, growth);
            assert!(cliff.is_none() && spent < Duration::from_secs(15), "{cliff:?} in {spent:?}");
        }
    }
}
