//! Other builds of the running bench, whose variants are timed in the same rounds as its own.

use super::contender::{VariantContender, WorkerConfig};
use super::worker::{Describe, Description, is_this_version};
use anyhow::{Context, Result, anyhow, ensure};
use constlab_measure::engine::{Contender, Placement, Test};
use constlab_measure::os::console::tell;
use constlab_measure::os::process::Limits;
use constlab_measure::record::CollectVec;
use constlab_measure::record::text::listed_briefly;
use constlab_revisions::cargo::Cargo;
use constlab_revisions::{Build, Built, Checkout, Invocation, Layouts, Revision};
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
    built: Built,
    /// An older side has one, and runs in it.
    checkout: Option<Checkout>,
    /// What a reader must know of how it was made.
    notes: Vec<String>,
}

impl SideRequest {
    pub fn is_empty(&self) -> bool {
        self.against.is_none() && self.builds.is_empty()
    }

    pub fn layouts(&self) -> Layouts {
        if self.has_one_layout { Layouts::One } else { Layouts::Several }
    }

    pub fn build(&self, cargo: &Cargo) -> Result<Vec<Side>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let revision = self.against.as_ref().map(|name| Revision::find(&cargo.project.workspace_root, name));
        let revision = revision.transpose()?;
        // The other sides are only like this one if the lab knows the command that made it.
        let own = cargo.built(self.layouts())?;
        let mut sides = Vec::new();
        if let Some(revision) = revision {
            tell(format_args!("building {revision}"));
            let older = self.older_side(&revision, cargo, &own);
            sides.push(
                older.with_context(|| format!("the bench {} cannot be built at {revision}", cargo.bench))?,
            );
        }
        for build in &self.builds {
            let name = build.name.clone();
            ensure!(sides.iter().all(|side| side.name != name), "two sides are named {name}");
            tell(format_args!("building {name}"));
            let invocation = build.applied_to(&cargo.invocation, &cargo.project, &own)?;
            let built = self.bench_of(&invocation, &own.manifest);
            let built = built.with_context(|| format!("the build {name} failed"))?;
            sides.push(Side { name, built, checkout: None, notes: Vec::new() });
        }
        Ok(sides)
    }

    fn older_side(&self, revision: &Revision, cargo: &Cargo, own: &Built) -> Result<Side> {
        let checkout = revision.check_out(&cargo.invocation, &cargo.project, own)?;
        let manifest = checkout.there(&own.manifest).context("the package is outside its repository")?;
        let build = || self.bench_of(&checkout.invocation, &manifest);
        let fits = |built: &Built| is_this_version(built, Limits::wall_only(DESCRIBING_LIMIT));
        let (name, mut notes) = (revision.name.clone(), Vec::new());
        if revision.has_moved_on {
            notes.push(format!("The old side is {revision}."));
        }

        let its_own = checkout.has_bench(own)?.then(build).transpose()?;
        let lack = match its_own {
            Some(built) if fits(&built)? => return Ok(Side { name, built, checkout: Some(checkout), notes }),
            Some(_) => "has this bench with another harness, or another version of constlab",
            None => "lacks this bench, or has it with another harness",
        };
        tell(format_args!("{name} {lack}; building today's bench against its library"));
        checkout.take_bench(&cargo.project, own)?;
        let built = build().with_context(|| format!("it {lack}, and today's does not compile there"))?;
        ensure!(fits(&built)?, "its library itself has another version of constlab");
        notes.push(format!("{name} {lack}, so today's bench ran against its library."));
        Ok(Side { name, built, checkout: Some(checkout), notes })
    }

    /// Several packages may have a bench of the same name.
    fn bench_of(&self, invocation: &Invocation, manifest: &std::path::Path) -> Result<Built> {
        let mut built = invocation.build(self.layouts())?.into_iter();
        built.find(|one| one.manifest == manifest).context("the same command does not build it there")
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
        let (name, Built { layouts, surroundings, .. }) = (&self.name, self.built.clone());
        let workers = WorkerConfig { layouts, surroundings: Some(surroundings), ..own[0].workers.clone() };
        notes.extend_from_slice(&self.notes);
        let mut asked = own[0].clone().into_oracle();
        asked.workers = workers.clone();
        let job = Describe { recipes: tests.iter().filter_map(|test| test.recipe.clone()).collect_vec() };
        let described = asked
            .worker(Placement::default(), DESCRIBING_LIMIT)
            .ask(&job)?
            .map_err(|failure| anyhow!("the bench at {name} cannot make the inputs: {}", failure.detail))?;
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
            (format!("Not in {name}, and so not compared"), added.collect_vec()),
            (format!("Only in {name}, and so not compared"), removed.collect_vec()),
        ] {
            notes.extend((!names.is_empty()).then(|| format!("{what}: {}.", listed_briefly(&names))));
        }
        Ok(own
            .iter()
            .filter_map(|one| Some(one.on_side((name, self.checkout.is_some()), &workers, max_n(one)?)))
            .collect_vec())
    }
}
