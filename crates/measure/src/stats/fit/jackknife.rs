//! How uncertain a figure is, from how it moves when a stretch of rounds is left out.

use crate::record::average::mean;

const FEWEST_STRETCHES: f64 = 2.9;
/// Student's t for 99.5%, by degrees of freedom. The interval is called 99%: the rest pays for
/// looking at the figures to decide when to stop.
const STUDENT: [(f64, f64); 12] = [
    (1.0, 127.3),
    (2.0, 14.09),
    (3.0, 7.453),
    (4.0, 5.598),
    (5.0, 4.773),
    (6.0, 4.317),
    (8.0, 3.833),
    (10.0, 3.581),
    (15.0, 3.286),
    (30.0, 3.030),
    (60.0, 2.915),
    (f64::INFINITY, 2.807),
];

/// A figure, and how far it moves when each stretch is left out.
#[derive(Clone, Default)]
pub struct Jackknifed {
    pub value: f64,
    moves: Vec<f64>,
}

impl Jackknifed {
    /// `figures` are that of the whole fit, and then one without each stretch.
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        let mut moves: Vec<_> = figures.into_iter().collect();
        let value = moves.remove(0);
        let centre = mean(moves.iter().copied()).unwrap_or(0.0);
        moves.iter_mut().for_each(|moved| *moved -= centre);
        Self { value, moves }
    }

    /// Each of the figures times its weight, added up.
    pub fn sum<'a>(terms: impl Iterator<Item = (&'a Self, f64)>) -> Self {
        terms.fold(Self::default(), |sum, (term, weight)| {
            let so_far = sum.moves.into_iter().chain(std::iter::repeat(0.0));
            let moves =
                term.moves.iter().zip(so_far).map(|(moved, so_far)| so_far + weight * moved).collect();
            Self { value: sum.value + weight * term.value, moves }
        })
    }

    fn variance_against(&self, other: &Self) -> f64 {
        let squares = self.moves.iter().zip(&other.moves).map(|(one, other)| (one - other).powi(2));
        squares.sum::<f64>() * (1.0 - 1.0 / self.moves.len().max(1) as f64)
    }

    /// How far the interval of their difference reaches, if it is to hold together with `intervals` in all.
    pub fn reach_against(&self, other: &Self, stretches: f64, intervals: usize) -> Option<f64> {
        let freedom = stretches - 1.0;
        // Student's tail falls at least as fast as (freedom + t²) to the power of -freedom / 2.
        let square = (freedom + student(freedom).powi(2)) * (intervals as f64).powf(2.0 / freedom) - freedom;
        (stretches >= FEWEST_STRETCHES).then(|| (square * self.variance_against(other)).sqrt())
    }
}

/// Between table entries, t is nearly straight in 1 / freedom.
fn student(freedom: f64) -> f64 {
    let above = STUDENT.partition_point(|entry| entry.0 <= freedom).clamp(1, STUDENT.len() - 1);
    let ((from, start), (to, end)) = (STUDENT[above - 1], STUDENT[above]);
    start + (end - start) * (1.0 / from - 1.0 / freedom) / (1.0 / from - 1.0 / to)
}
