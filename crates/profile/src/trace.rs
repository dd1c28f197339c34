//! What was seen of a running program, before any of it is charged to a line.

use crate::record::{Events, Loop};
use constlab_measure::record::units::Nanos;

/// One function at one address. An address has several when calls were inlined.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Without parameters or template arguments.
    pub function: String,
    /// The path as the compiler saw it, and the line.
    pub place: Option<(String, u32)>,
    pub is_inlined: bool,
}

/// The frames at one address, innermost first.
pub type Site = Vec<Frame>;

/// What the kernel was doing for the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Kernel {
    Call(String),
    /// A read or a write of a buffer's worth, whose cost is the bytes and not the call.
    Transfer(String),
    /// The whole program was asleep in this call.
    Wait(String),
    PageFault,
    /// Taking the process's memory back.
    Exit,
}

pub use crate::samples::Address;

/// An instruction that was run on its own.
#[derive(Clone, Debug)]
pub struct Step {
    pub at: Address,
    pub site: usize,
    /// The memory that it read or wrote.
    pub accessed: Option<u64>,
    /// None unless it is a conditional branch.
    pub is_taken: Option<bool>,
}

/// Hot machine code. Its instructions have no lines yet, but each has its site.
pub struct Listing {
    pub module: usize,
    pub code: Loop,
    pub sites: Vec<Site>,
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// Indices of sites, innermost first. A very deep stack lacks its middle.
    pub stack: Vec<usize>,
    /// The time that this sample stands for.
    pub time: Nanos,
    pub kernel: Option<Kernel>,
    pub is_dividing: bool,
    /// The instruction that took the time, and the one that was next to run.
    pub at: [Address; 2],
    /// Each run has addresses of its own.
    pub run: usize,
    /// What came next, for a few of the samples.
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Trace {
    pub sites: Vec<Site>,
    pub samples: Vec<Sample>,
    pub listings: Vec<Listing>,
}

/// Callgrind's counts, instruction by instruction.
#[derive(Default)]
pub struct CallGraph {
    pub sites: Vec<Site>,
    pub costs: Vec<Cost>,
}

/// What one instruction cost. Functions are only numbered.
pub struct Cost {
    pub function: usize,
    pub site: usize,
    /// If there is one, `events` are those of the whole call.
    pub callee: Option<usize>,
    pub events: Events,
}

impl Trace {
    pub fn time(&self) -> Nanos {
        Nanos(self.samples.iter().map(|sample| sample.time.0).sum())
    }

    /// Only what `function` called, and what Rust's other threads did, since they work for it.
    pub fn within(mut self, function: &str) -> Self {
        let is_it = |&site: &usize| {
            let name = self.sites[site].last().map_or("", |frame| &frame.function);
            name == function || name.ends_with("::thread_start")
        };
        self.samples.retain_mut(|sample| {
            sample.stack.iter().position(is_it).map(|depth| sample.stack.truncate(depth)).is_some()
        });
        self
    }
}

impl Kernel {
    pub fn name(&self) -> String {
        match self {
            Self::Call(call) | Self::Transfer(call) => call.clone(),
            Self::Wait(call) => format!("waiting in {call}"),
            Self::PageFault => "page faults".to_owned(),
            Self::Exit => "ending the process".to_owned(),
        }
    }
}
