//! Searches for an input: one on which a contender is wrong, or the one that costs it most.

pub mod hunt;
pub mod out_file;
pub mod stress;

use crate::engine::{Contender, Draft, InputSource, Judge, Test};
use crate::os::users_files::Given;
use anyhow::Result;

/// A contender, with where its inputs come from and who judges it.
pub struct Subject<'a> {
    pub contender: Box<dyn Contender>,
    pub judge: Judge<'a>,
    pub source: &'a dyn InputSource,
    /// Refuses an input that the problem does not allow, and adds what a run of it needs.
    pub admit: Box<dyn Fn(Test) -> Result<Test> + 'a>,
    /// The user's files, which no finding may replace.
    pub given: &'a Given,
}

impl Subject<'_> {
    fn test_of(&self, draft: &Draft) -> Result<Test> {
        (self.admit)(self.source.test_of(draft)?)
    }
}
