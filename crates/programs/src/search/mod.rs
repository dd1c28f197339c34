//! Searches for an input: one on which a contender is wrong, or the one that costs it most.

mod full_size;
pub mod hunt;
pub mod out_file;
mod outputs;
pub mod stress;

use anyhow::{Result, bail};
use constlab_measure::engine::input_source::{Draft, InputSource, Refused};
use constlab_measure::engine::{Contender, Judge, Test};
use constlab_measure::os::console::warn;
use constlab_measure::os::users_files::Given;
use std::cell::RefCell;

pub const NOTHING_PRINTED: &str = "Nothing at all was printed, so these runs prove nothing. If the programs read and \
    write files by name, such as a.in and a.out, give --file-io a.";

/// A contender, with where its inputs come from and who judges it.
pub struct Subject<'a> {
    pub contender: Box<dyn Contender>,
    pub judge: Judge<'a>,
    pub source: &'a dyn InputSource,
    /// Refuses an input that the problem does not allow, and adds what a run of it needs.
    pub admit: Box<dyn Fn(Test) -> Result<Test> + 'a>,
    /// The user's files, which no finding may replace.
    pub given: &'a Given,
    /// What a validator said of the first of the lab's own inputs that it refused.
    pub objection: RefCell<Option<String>>,
}

impl Subject<'_> {
    /// None if the lab made it and a validator refuses it.
    fn test_of(&self, draft: &Draft) -> Result<Option<Test>> {
        match (self.admit)(self.source.test_of(draft)?).map_err(anyhow::Error::downcast) {
            Ok(test) => Ok(Some(test)),
            Err(Ok(Refused(objection))) => {
                self.objection.borrow_mut().get_or_insert_with(|| {
                    warn(format_args!("invalid inputs are left out. Of the first, {objection}"));
                    objection
                });
                Ok(None)
            }
            Err(Err(error)) => Err(error),
        }
    }

    /// The error for a search that ran nothing.
    fn nothing_ran<T>(&self) -> Result<T> {
        match &*self.objection.borrow() {
            Some(objection) => bail!("no input was valid. Of the first, {objection}"),
            None => bail!("there was no time for a single input"),
        }
    }
}
