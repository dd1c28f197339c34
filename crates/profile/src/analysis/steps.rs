//! What the stretches that were run step by step say of memory and of branches.

use super::own_code::{OwnCode, OwnLine};
use crate::record::Finding;
use crate::trace::{Address, Trace};
use constlab_measure::record::units::{Bytes, grouped};
use std::collections::{BTreeMap, HashMap, HashSet};

const CACHE_LINE: u64 = 64;
/// More than a core's own caches hold.
const FAR: u64 = 1 << 20;
/// Fewer say nothing.
const FEWEST_STRIDES: usize = 12;
const FEWEST_BRANCHINGS: usize = 60;
/// A branch is guessed from this many of its own last outcomes.
const HISTORY: usize = 4;
/// A loop of a fixed length is guessed wrong less often than this, and a processor learns it.
const ERRATIC: f64 = 0.2;

const STRIDE: &str = "with a stride of";

/// Whether it is of cache misses at a fixed distance from each other.
pub fn has_stride(finding: &Finding) -> bool {
    finding.evidence.contains(STRIDE)
}

/// How often a line's erratic branches were guessed wrong.
#[derive(Default)]
pub struct Guesses {
    /// The line's instructions, with those of the libraries that it calls.
    pub steps: usize,
    pub branchings: usize,
    pub wrong: f64,
}

/// The instructions that nearly always touch a new cache line, far and wide, each with how it moves.
pub fn far_accesses(trace: &Trace) -> HashMap<Address, String> {
    // Each access has its run, its sample and its address.
    let mut accesses: HashMap<Address, Vec<(usize, usize, u64)>> = HashMap::new();
    for (index, sample) in trace.samples.iter().enumerate() {
        for step in &sample.steps {
            accesses
                .entry(step.at)
                .or_default()
                .extend(step.accessed.map(|address| (sample.run, index, address)));
        }
    }
    accesses.into_iter().filter_map(|(at, all)| Some((at, pattern(&all)?))).collect()
}

fn pattern(accesses: &[(usize, usize, u64)]) -> Option<String> {
    let in_turn = accesses.windows(2).filter(|pair| pair[0].1 == pair[1].1);
    let mut strides: Vec<_> = in_turn.map(|pair| pair[0].2.abs_diff(pair[1].2)).collect();
    strides.sort_unstable();
    let usual = *strides.get(strides.len() / 2).filter(|_| strides.len() >= FEWEST_STRIDES)?;
    let lines: HashSet<_> = accesses.iter().map(|&(run, _, address)| (run, address / CACHE_LINE)).collect();
    // The middle half, since one stray address in another part of memory would make any span vast.
    let span = |run: &[(usize, usize, u64)]| {
        let mut addresses: Vec<_> = run.iter().map(|access| access.2).collect();
        addresses.sort_unstable();
        2 * (addresses[run.len() * 3 / 4] - addresses[run.len() / 4])
    };
    let span = accesses.chunk_by(|one, next| one.0 == next.0).map(span).max()?;
    let is_regular = 2 * strides.iter().filter(|&&stride| stride == usual).count() > strides.len();
    (usual >= CACHE_LINE && span >= FAR && 4 * lines.len() >= 3 * accesses.len()).then(|| match is_regular {
        true => format!("{STRIDE} {} bytes", grouped(usual)),
        false => format!("scattered over about {}", Bytes(span)),
    })
}

/// For each line that was stepped through.
pub fn guesses(trace: &Trace, own: &OwnCode) -> BTreeMap<OwnLine, Guesses> {
    let line_of = |site: usize| trace.sites[site].iter().find_map(|frame| own.line(frame));
    let (mut lines, mut branches) = (BTreeMap::<_, Guesses>::new(), BTreeMap::<_, Vec<bool>>::new());
    for sample in trace.samples.iter().filter(|sample| !sample.steps.is_empty()) {
        // A library's steps belong to the last line that was seen.
        let mut current = sample.stack.iter().find_map(|&site| line_of(site));
        for step in &sample.steps {
            current = line_of(step.site).or(current);
            let Some(line) = current else { continue };
            lines.entry(line).or_default().steps += 1;
            branches.entry((line, step.at)).or_default().extend(step.is_taken);
        }
    }
    for ((line, _), outcomes) in branches.into_iter().filter(|(_, all)| all.len() >= FEWEST_BRANCHINGS) {
        let mut after: HashMap<&[bool], [usize; 2]> = HashMap::new();
        for window in outcomes.windows(HISTORY + 1) {
            after.entry(&window[..HISTORY]).or_default()[usize::from(window[HISTORY])] += 1;
        }
        let wrong = after.values().map(|counts| counts[0].min(counts[1])).sum::<usize>() as f64;
        if wrong >= ERRATIC * outcomes.len() as f64 {
            let found = lines.entry(line).or_default();
            (found.branchings, found.wrong) = (found.branchings + outcomes.len(), found.wrong + wrong);
        }
    }
    lines
}
