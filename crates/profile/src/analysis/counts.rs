//! Charges Callgrind's counts to the user's lines.
//!
//! Callgrind keeps no stacks, only what each call cost in all. So a function's events that are on
//! no line of the user's are handed up to its callers, in proportion to what their calls cost. That
//! is exact, unless the function calls the user's code back more for one caller than for another.

use super::own_code::{OwnCode, OwnLine};
use crate::record::Events;
use crate::trace::{CallGraph, Cost};
use std::collections::BTreeMap;

/// Library functions that call each other in a ring hand events round, a part leaving each time.
const MOST_ROUNDS: usize = 1000;
const NEGLIGIBLE: f64 = 0.01;

/// Each line's function and events.
pub fn by_line(graph: &CallGraph, own: &OwnCode) -> BTreeMap<OwnLine, (String, Events)> {
    let mut calls_of: BTreeMap<usize, Vec<&Cost>> = BTreeMap::new();
    let mut to_charge = Vec::new();
    for cost in &graph.costs {
        match cost.callee {
            None => to_charge.push((cost, cost.events)),
            Some(callee) if callee != cost.function => calls_of.entry(callee).or_default().push(cost),
            Some(_) => {}
        }
    }
    let mut lines = BTreeMap::new();
    for _ in 0..MOST_ROUNDS {
        let mut unowned: BTreeMap<usize, Events> = BTreeMap::new();
        for (cost, events) in to_charge.drain(..) {
            match graph.sites[cost.site].iter().find_map(|frame| Some((frame, own.line(frame)?))) {
                Some((frame, line)) => {
                    lines.entry(line).or_insert_with(|| (frame.function.clone(), Events::default())).1 +=
                        events;
                }
                None => *unowned.entry(cost.function).or_default() += events,
            }
        }
        for (function, events) in unowned.into_iter().filter(|(_, events)| events.instructions() > NEGLIGIBLE)
        {
            let calls = calls_of.get(&function).map_or(&[][..], Vec::as_slice);
            let mut all_calls = Events::default();
            calls.iter().for_each(|call| all_calls += call.events);
            let rate = events.combine(all_calls, |events, all| events / all.max(1.0));
            to_charge.extend(
                calls.iter().map(|&call| (call, call.events.combine(rate, |cost, rate| cost * rate))),
            );
        }
    }
    lines
}
