//! The calls that Callgrind counts. One process serves all of a variant's inputs, because Valgrind
//! takes longer to start than most calls take.

use super::{Inputs, Job, Subject, vector_path_used};
use crate::problem::Calls;
use crate::sys::callgrind::SIMULATED_CACHE_BYTES;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::hint::black_box;

pub const ENTRY_POINT: &str = "constlab_counted_call";
const CACHE_LINE_BYTES: usize = 64;

#[derive(Serialize, Deserialize)]
pub struct Count(pub Vec<Inputs>);

/// Callgrind counts inside this function, and writes a file each time that it returns.
#[unsafe(no_mangle)]
#[inline(never)]
fn constlab_counted_call(calls: &mut dyn Calls) {
    calls.make(1);
    // Keeps the call above from becoming a jump.
    black_box(());
}

impl Job for Count {
    const KIND: &'static str = "count";
    /// The vector path of each call.
    type Reply = Vec<Option<String>>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        let variant = subject.variant()?;
        let evictor = vec![[0u8; CACHE_LINE_BYTES]; SIMULATED_CACHE_BYTES / CACHE_LINE_BYTES];
        let call = |inputs: &Inputs| {
            let cases = subject.cases(inputs)?;
            let mut calls = variant.prepare(&cases);
            calls.refill(1);
            // Every call starts with cold data caches, whatever ran before it.
            black_box(black_box(&evictor).iter().fold(0, |all, line| all | line[0]));
            constlab_counted_call(&mut *calls);
            Ok(vector_path_used())
        };
        self.0.iter().map(call).collect()
    }
}
