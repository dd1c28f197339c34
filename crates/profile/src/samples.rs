//! What a tracer writes down of a running program.

use serde::{Deserialize, Serialize};
use std::convert::Infallible;
use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

/// Runs a command for up to so long and logs it to the file. This process ends as the command ends.
pub type TraceFn = fn(&mut Command, Duration, &File) -> anyhow::Result<Infallible>;

/// A file of code, by its number, and the start of an instruction in it.
pub type Address = (usize, u64);

/// A line of the tracer's log.
#[derive(Serialize, Deserialize)]
pub enum Entry {
    /// A file of code. They are numbered in the order in which they appear.
    Module(PathBuf),
    Sample {
        /// Modules and the addresses within them, innermost first.
        stack: Vec<(usize, u64)>,
        nanos: u64,
        state: State,
    },
    /// What followed the last sample.
    Steps(Vec<LoggedStep>),
    OutOfTime,
    /// Why nothing could be traced.
    Refused(String),
}

/// An instruction, the memory that it touched, and whether it branched.
pub type LoggedStep = (Address, Option<u64>, Option<bool>);

#[derive(Serialize, Deserialize)]
pub enum State {
    Running,
    PageFault,
    Call(String),
    /// A read or a write of a buffer's worth.
    Transfer(String),
    Wait(String),
    Exit,
}
