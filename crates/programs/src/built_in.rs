//! What programs need of a problem that is written in Rust. The command line joins the two.

use anyhow::Result;
use constlab_measure::engine::input_source::InputSource;
use constlab_measure::engine::{Contender, Test};
use constlab_measure::record::JudgeLimits;
use constlab_profile::Subject;
use std::io::Read;
use std::time::Duration;

/// The problems that have a name.
pub trait Catalog {
    fn built_in(&self, name: &str) -> Result<&dyn BuiltIn>;
}

/// One problem that is written in Rust.
pub trait BuiltIn {
    fn name(&self) -> &str;

    fn title(&self) -> &str;

    fn limits(&self) -> Option<JudgeLimits>;

    fn inputs(&self) -> Box<dyn InputSource + '_>;

    /// Checks a user's input, and writes it afresh.
    fn read(&self, name: &str, text: &mut dyn Read) -> Result<Test>;

    /// Who knows the right answers, most trusted first. The `judged` variants are not among them.
    fn references(&self, judged: &[&str]) -> Result<Vec<Box<dyn Contender>>>;

    fn variant(&self, name: &str, call_limit: Duration) -> Result<Subject>;

    /// Fails if there is no such variant, or if it does not take this size, or else the usual one.
    fn check_size(&self, variant: &str, n: Option<usize>) -> Result<()>;

    /// Solves one typical case so many times.
    fn work(&self, calls: u64) -> Result<()>;
}
