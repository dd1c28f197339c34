//! How a run spends its time.

use std::time::Duration;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub struct Effort {
    pub quick: bool,
    /// Each cell is timed this often, far apart, so that a slow spell cannot own all its samples.
    pub passes: usize,
    pub criterion_time: Duration,
    /// A slower call is timed directly, once a pass.
    pub criterion_call: Duration,
    /// A variant whose calls on a board's inputs add up to more is not counted on that board.
    /// Simulation is about a hundred times slower.
    pub counted_calls: Duration,
    pub duel: Duration,
    /// For one duel, and for all of them, on the main board.
    pub main_order_duel: Duration,
    pub main_order_total: Duration,
    pub other_order_total: Duration,
    /// A variant leaves the size sweep when its next call would take longer.
    pub sweep_call: Duration,
}

pub const FULL: Effort = Effort {
    quick: false,
    passes: 3,
    criterion_time: millis(12),
    criterion_call: millis(20),
    counted_calls: millis(120),
    duel: millis(800),
    main_order_duel: millis(3500),
    main_order_total: millis(60_000),
    other_order_total: millis(6000),
    sweep_call: millis(500),
};

pub const QUICK: Effort = Effort {
    quick: true,
    passes: 1,
    criterion_time: millis(8),
    criterion_call: millis(20),
    counted_calls: millis(200),
    duel: millis(120),
    main_order_duel: millis(200),
    main_order_total: millis(3000),
    other_order_total: millis(1000),
    sweep_call: millis(8),
};

/// A variant with a slower call is skipped at that size.
pub const CALL_LIMIT: Duration = millis(2000);
/// The same, for a size or a file that the user chose.
pub const CHOSEN_CALL_LIMIT: Duration = millis(10_000);
/// A variant that has answered within those limits, and then takes this long, has hung.
pub const HANG_LIMIT: Duration = millis(300_000);
