//! What another build of the bench has, so that only like is compared with like.

use super::{FLAG, Job, Subject};
use anyhow::Result;
use constlab_measure::engine::Recipe;
use constlab_measure::os::files;
use constlab_measure::os::process::{Launch, Limits};
use constlab_measure::record::CollectVec;
use constlab_revisions::Built;
use serde::{Deserialize, Serialize};

/// Two builds work together only if this is the same. Raise it when any job or reply changes.
const PROTOCOL: u32 = 3;
/// As a worker's only argument.
pub(super) const VERSION_QUESTION: &str = "version";

pub(super) fn version() -> String {
    format!("constlab {}, protocol {PROTOCOL}", env!("CARGO_PKG_VERSION"))
}

/// False for another version of the lab, and for another harness.
pub fn is_this_version(built: &Built, limits: Limits) -> Result<bool> {
    let words = [built.executable.as_os_str(), FLAG.as_ref(), VERSION_QUESTION.as_ref()];
    let finished = built.surroundings.around(Launch::new(words, limits)).run()?;
    Ok(files::end_of(finished.output().path(), 1 << 10).ends_with(&version()))
}

/// The reply is None if that build lacks the problem.
#[derive(Serialize, Deserialize)]
pub struct Describe {
    pub recipes: Vec<Recipe>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Description {
    /// With the largest size that each takes.
    pub variants: Vec<(String, usize)>,
    /// For each recipe, its digest and fingerprint there. None if that build lacks the generator.
    pub inputs: Vec<Option<(String, Option<String>)>>,
}

impl Job for Describe {
    const KIND: &'static str = "describe";
    type Reply = Option<Description>;

    fn work(self, subject: &Subject<'_>) -> Result<Self::Reply> {
        let problem = subject.problem;
        let input = |recipe: Recipe| {
            let Ok(generator) = problem.generator(&recipe.generator) else { return Ok(None) };
            let mut test = problem.generated_test(generator, recipe.sizes, recipe.seed)?;
            problem.fingerprint(&mut test).map(|()| Some((test.about.digest, test.about.fingerprint)))
        };
        Ok(Some(Description {
            variants: problem
                .variants
                .iter()
                .map(|one| (one.name().to_owned(), one.about.max_n))
                .collect_vec(),
            inputs: self.recipes.into_iter().map(input).collect::<Result<_>>()?,
        }))
    }
}
