//! Variants' calls under Callgrind.

use super::VariantContender;
use crate::worker::{self, Count, CountEach, Counted, Part, WarmUp};
use anyhow::{Context, Result};
use constlab_measure::engine::{Placement, TimedTest};
use constlab_measure::os::callgrind::{self, Events, Scope};
use constlab_measure::record::{CollectVec, Counts};

impl VariantContender {
    /// Of this contender, or of those with which it shares processes, each by its name.
    pub(super) fn count_each(
        &self,
        all: &[(&str, &[TimedTest<'_>])],
        events: Events,
    ) -> Result<Vec<Result<Vec<Counts>>>> {
        let warm_up = if self.is_of_a_bench { WarmUp::Counted } else { WarmUp::Unseen };
        let part = |&(name, tests): &(&str, _)| Part {
            variant: self.variant_of(name),
            count: Count::of(tests, warm_up),
        };
        let job = CountEach(all.iter().map(part).collect_vec());
        let native = all.iter().flat_map(|(_, tests)| *tests).map(|&(_, time)| time).sum();
        let (launch, pending) =
            self.worker(Placement::default(), callgrind::limits(native).wall).prepare(&job)?;
        let dumps = callgrind::run(launch, Scope::Calls(worker::ENTRY_POINT), events.options())?;
        let counts =
            |(index, part): (usize, &Part)| read_counts(&part.count, pending.counted(index)??, &dumps);
        Ok(job.0.iter().enumerate().map(counts).collect_vec())
    }
}

fn read_counts(job: &Count, counted: Counted, dumps: &[String]) -> Result<Vec<Counts>> {
    let mut totals = callgrind::totals(&callgrind::of_process(dumps, counted.process)).into_iter();
    let mut counts = Vec::new();
    for ((_, warm_up), vector_path) in job.inputs.iter().zip(counted.vector_paths) {
        let first_call = if *warm_up == WarmUp::Counted { totals.next() } else { None };
        // Callgrind reports a missing entry point as 0 instructions, and no error.
        let call =
            totals.next().context("Callgrind did not count every call; is the executable stripped?")?;
        counts.push(Counts { vector_path, first_call: first_call.map(|first| first.instructions), ..call });
    }
    Ok(counts)
}
