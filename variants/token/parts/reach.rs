//! Which states the start's result can depend on.
//!
//! Strength on a cell is at most 1 plus the raises so far. A cell from which any strength can
//! reach the goal wins outright: play never goes on from it, so its raise does not count, and
//! cells that can only be reached through it do not matter.

pub struct Reach<'a> {
    /// The cells that matter. Putting the goal right after them changes no result that does.
    pub raises: &'a [u32],
    /// The greatest strength that matters on the last of them.
    strongest_at_end: u64,
    goal: usize,
}

impl<'a> Reach<'a> {
    pub fn new(raises: &'a [u32]) -> Self {
        let goal = raises.len() + 1;
        let (mut strongest, mut furthest, mut cell) = (1, 1, 0);
        while cell < raises.len() && (cell as u64) < furthest {
            cell += 1;
            if let Some(raise) = raise_in_play(raises[cell - 1], goal - cell) {
                strongest += raise;
                furthest = cell as u64 + strongest;
            }
        }
        Self { raises: &raises[..cell], strongest_at_end: strongest, goal }
    }

    /// The greatest strength that matters anywhere.
    pub fn strongest(&self) -> usize {
        self.strongest_at_end.min(self.raises.len() as u64) as usize
    }

    /// The greatest strength that matters on each cell, from the last to the first.
    #[inline]
    pub fn limits(&self) -> impl Iterator<Item = usize> + 'a {
        let (mut strongest, goal, cap) = (self.strongest_at_end, self.goal, self.strongest() as u64);
        self.raises.iter().enumerate().rev().map(move |(index, &raise)| {
            let limit = strongest.min(cap) as usize;
            strongest -= raise_in_play(raise, goal - index - 1).unwrap_or(0);
            limit
        })
    }
}

/// None on a cell that wins outright.
#[inline]
fn raise_in_play(raise: u32, cells_to_goal: usize) -> Option<u64> {
    Some(u64::from(raise)).filter(|raise| raise + 1 < cells_to_goal as u64)
}
