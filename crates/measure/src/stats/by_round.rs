//! A number for each of some rounds.

/// In the order of the rounds, so that sums come out the same every time.
#[derive(Clone, Default)]
pub(super) struct ByRound(Vec<(u32, f64)>);

impl ByRound {
    fn place(&self, round: u32) -> Result<usize, usize> {
        self.0.binary_search_by_key(&round, |entry| entry.0)
    }

    pub fn get(&self, round: u32) -> Option<f64> {
        self.place(round).ok().map(|place| self.0[place].1)
    }

    /// A new one starts at 0.
    pub fn entry(&mut self, round: u32) -> &mut f64 {
        let place = self.place(round).unwrap_or_else(|place| {
            self.0.insert(place, (round, 0.0));
            place
        });
        &mut self.0[place].1
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn sum_of_squares(&self) -> f64 {
        self.0.iter().map(|(_, value)| value * value).sum()
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut difference = self.clone();
        for &(round, value) in &other.0 {
            *difference.entry(round) -= value;
        }
        difference
    }
}
