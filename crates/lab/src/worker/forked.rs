//! Counts several variants with one start of Valgrind, which takes longer than most calls do.
//!
//! Each but the last gets a fork, so that none inherits another's heap or statics.

use super::{Count, Job, PendingJob, Subject, read_reply};
use anyhow::Result;
use constlab_measure::os::system::in_a_fork;
use constlab_measure::record::Failure;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// There is at least one.
#[derive(Serialize, Deserialize)]
pub struct CountEach(pub Vec<Part>);

#[derive(Serialize, Deserialize)]
pub struct Part {
    pub variant: String,
    pub count: Count,
}

/// The reply to a part.
#[derive(Serialize, Deserialize)]
pub struct Counted {
    pub process: u32,
    pub vector_paths: Vec<Option<String>>,
}

fn reply_file(folder: &Path, part: usize) -> PathBuf {
    folder.join(format!("reply-{part}.json"))
}

impl PendingJob<CountEach> {
    /// A part whose fork has failed, or could not be made, has no reply.
    pub fn counted(&self, part: usize) -> Result<Result<Counted, Failure>> {
        read_reply(&reply_file(self.folder.path(), part))
    }
}

impl Job for CountEach {
    const KIND: &'static str = "count-each";
    type Reply = ();

    fn work(self, subject: &Subject<'_>) -> Result<()> {
        let last = self.0.len() - 1;
        for (index, Part { variant, count }) in self.0.into_iter().enumerate() {
            let subject = Subject { variant: Some(subject.problem.variant(&variant)?), ..*subject };
            let serve = || -> Result<()> {
                let counted = Counted { process: std::process::id(), vector_paths: count.work(&subject)? };
                Ok(std::fs::write(reply_file(subject.folder, index), serde_json::to_vec(&counted)?)?)
            };
            if index == last { serve()? } else { in_a_fork(|| _ = serve()) }
        }
        Ok(())
    }
}
