//! Other builds of the running bench, whose variants are timed in the same rounds as its own.

use super::contender::{VariantContender, WorkerConfig};
use super::worker::{Describe, Description, PROTOCOL};
use anyhow::{Context, Result, anyhow};
use constlab_measure::engine::{Contender, Placement, Test};
use constlab_measure::os::console::tell;
use constlab_measure::os::files;
use constlab_measure::os::process::{interrupt, own_executable};
use constlab_measure::record::text::listed_briefly;
use constlab_revisions::cargo::Cargo;
use constlab_revisions::{Build, Revision};
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

const DESCRIBING_LIMIT: Duration = Duration::from_secs(600);

/// Which builds are to be timed.
#[derive(Clone, Default)]
pub struct SideRequest {
    pub against: Option<String>,
    pub builds: Vec<Build>,
    /// Nothing is linked again.
    pub has_one_layout: bool,
}

pub struct Side {
    name: String,
    is_older: bool,
    layouts: Vec<PathBuf>,
    /// Keeps another run from building something else in its place.
    _turn: Option<File>,
}

impl SideRequest {
    pub fn is_empty(&self) -> bool {
        self.against.is_none() && self.builds.is_empty()
    }

    pub fn build(&self, own: &Cargo) -> Result<Vec<Side>> {
        let (running, mut sides) = (PathBuf::from(own_executable()?), Vec::new());
        if let Some(name) = &self.against {
            let revision = Revision::find(&own.manifest, name)?;
            tell(format_args!("building {name}"));
            let mut cargo = own.apart("against", &running)?;
            let _turn = files::take_turn(&cargo.target_folder);
            let layouts =
                revision.copy_to(&cargo.target_folder, &own.manifest, &own.workspace).and_then(|manifest| {
                    cargo.manifest = manifest;
                    self.layouts(&cargo)
                });
            let layouts =
                layouts.with_context(|| format!("the bench {} cannot be built at {name}", own.bench))?;
            sides.push(Side { name: name.clone(), is_older: true, layouts, _turn });
        }
        for build in &self.builds {
            anyhow::ensure!(
                sides.iter().all(|side| side.name != build.name),
                "two sides are named {}",
                build.name
            );
            tell(format_args!("building {}", build.name));
            let mut cargo = own.apart("builds", &running)?;
            build.apply_to(&mut cargo);
            let layouts = self.layouts(&cargo).with_context(|| format!("the build {} failed", build.name))?;
            sides.push(Side { name: build.name.clone(), is_older: false, layouts, _turn: None });
        }
        Ok(sides)
    }

    fn layouts(&self, cargo: &Cargo) -> Result<Vec<PathBuf>> {
        let options = cargo.compiler_options()?;
        let linked = (!self.has_one_layout).then(|| cargo.link_layouts(&options).ok()).flatten();
        interrupt::check()?;
        // A plain build either works, and the report then says that there is one layout, or says why not.
        linked.map_or_else(|| Ok(vec![cargo.build()?]), Ok)
    }
}

impl Side {
    /// This side's forms of the `own` contenders, of which there is at least one. Takes out the tests that
    /// it would make otherwise. `notes` says what is on one side only.
    pub fn contenders(
        &self,
        (own, all_own_names): (&[VariantContender], &[&str]),
        tests: &mut Vec<Test>,
        notes: &mut Vec<String>,
    ) -> Result<Vec<VariantContender>> {
        let (name, workers) =
            (&self.name, WorkerConfig { layouts: self.layouts.clone(), ..own[0].workers.clone() });
        let mut asked = own[0].clone().into_oracle();
        asked.workers = workers.clone();
        let job = Describe {
            protocol: PROTOCOL,
            recipes: tests.iter().filter_map(|test| test.recipe.clone()).collect(),
        };
        let described =
            asked.worker(Placement::default(), DESCRIBING_LIMIT).ask(&job)?.map_err(|failure| {
                anyhow!(
                    "the bench at {name} cannot make the inputs, or has another version of constlab ({})",
                    failure.detail
                )
            })?;
        let Description { variants, inputs } = described.unwrap_or_default();

        let (mut inputs, mut changed) = (inputs.into_iter(), Vec::new());
        tests.retain_mut(|test| {
            // A side that lacks the whole problem has no say in its inputs.
            let Some(there) = inputs.next() else { return true };
            let (digest, fingerprint) = there.unwrap_or_default();
            let both = test.about.fingerprint.take().zip(fingerprint);
            let is_same =
                digest == test.about.digest && both.as_ref().is_none_or(|(own, other)| own == other);
            test.about.fingerprint = both.map(|both| both.0);
            changed.extend((!is_same).then(|| test.about.name.clone()));
            is_same
        });
        let max_n = |contender: &VariantContender| {
            variants.iter().find(|one| one.0 == contender.name()).map(|one| one.1)
        };
        let added = own.iter().filter(|one| max_n(one).is_none()).map(|one| one.name().to_owned());
        let removed = variants.iter().map(|one| one.0.clone()).filter(|one| !all_own_names.contains(&&**one));
        for (what, names) in [
            (format!("Left out, since {name} lacks these inputs or makes them otherwise"), changed),
            (format!("Not in {name}, and so not compared"), added.collect()),
            (format!("Only in {name}, and so not compared"), removed.collect()),
        ] {
            notes.extend((!names.is_empty()).then(|| format!("{what}: {}.", listed_briefly(&names))));
        }
        Ok(own
            .iter()
            .filter_map(|one| Some(one.on_side((name, self.is_older), &workers, max_n(one)?)))
            .collect())
    }
}
