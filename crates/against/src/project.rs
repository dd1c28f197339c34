//! Builds the sides, and times every bench target that has a known harness.

use crate::suite::{Side, Suite};
use crate::{Request, harness, lab_benches, stages};
use anyhow::{Context, Result, ensure};
use constlab_measure::engine::{Measured, Recorder, was_interrupted};
use constlab_measure::os::console::tell;
use constlab_measure::os::machine::checkout_commit;
use constlab_measure::record::Kind;
use constlab_measure::record::text::{UniqueNames, listed_briefly};
use constlab_revisions::{Built, Checkout, Invocation, Layouts, Metadata, ONE_LAYOUT, Revision};

/// What one side's command has built.
struct Builds {
    name: String,
    targets: Vec<Built>,
    /// An older side has one, and runs in it.
    checkout: Option<Checkout>,
}

pub fn measure(request: &Request) -> Result<Measured> {
    let today = Invocation::here(&request.cargo_arguments)?;
    let project = today.metadata()?;
    let revision = Revision::find(&project.workspace_root, &request.revision)?;
    let mut recorder = Recorder::start(request.command.clone());
    recorder.machine.commit = checkout_commit();
    if revision.has_moved_on {
        recorder.notes.push(format!("The old side is {revision}."));
    }

    tell(format_args!("building the working tree, to compare it with {revision}"));
    let built = today.build(request.layouts()).context("the working tree cannot be built")?;
    recorder.machine.bench_options = built.first().and_then(|first| first.options.clone());
    let (labs, others): (Vec<_>, Vec<_>) = built.iter().partition(|one| one.target.is_the_labs());
    let mut found = Vec::new();
    for own in others {
        found.extend(harness::find(own, &request.filters, &mut recorder.notes)?.map(|found| (own, found)));
    }
    let labs = lab_benches::listed(&labs, &request.filters)?;
    let foreign_count: usize = found.iter().map(|(_, (_, listing))| listing.names.len()).sum();
    let count = foreign_count + labs.iter().map(|lab| lab.count).sum::<usize>();
    ensure!(
        count > 0,
        "`{}` has no benchmark of criterion, divan, #[bench] or constlab{}. {}",
        today.line(),
        if request.filters.is_empty() { "" } else { " that matches the filter" },
        recorder.notes.join(" ")
    );
    let share = |benchmarks: usize| request.budget.map(|all| all.mul_f64(benchmarks as f64 / count as f64));

    // These go first, since they build in the checkout that the others then hold.
    let mut problems = Vec::new();
    for lab in &labs {
        problems.extend(lab.compare(&today, request, share(lab.count), &mut recorder.notes)?);
    }
    let mut is_interrupted = false;
    if let Some((seed, _)) = found.first() {
        let others = other_builds(request, &revision, &today, &project, seed)?;
        let mut suites = Vec::new();
        for (own, (harness, listing)) in found {
            let name = title(own, &built, &project);
            let sides = sides_of(own, &others, &name, &mut recorder.notes);
            let mut suite = Suite::new(name, harness, sides);
            suite.survey(listing, &request.filters, &mut recorder.notes)?;
            suites.push(suite);
        }
        is_interrupted =
            was_interrupted(stages::time(&mut suites, share(foreign_count), request.thresholds))?;
        if !request.has_one_layout && suites.iter().any(Suite::has_one_layout) {
            recorder.notes.push(ONE_LAYOUT.to_owned());
        }
        recorder.notes.push("No answers were compared, since these harnesses do not show them.".to_owned());
        recorder.notes.extend(only_in_the_old(&others[0], &built));
        problems.extend(suites.into_iter().map(Suite::finish));
    }
    let mut names = UniqueNames::default();
    problems.iter_mut().for_each(|problem| problem.name = names.take(&problem.name));
    let record = recorder.finish(Kind::Variants, false, problems);
    Ok(Measured { record, is_interrupted, given: Default::default() })
}

impl Request {
    fn layouts(&self) -> Layouts {
        if self.has_one_layout { Layouts::One } else { Layouts::Several }
    }
}

/// The revision's, and then those of `--build`.
fn other_builds(
    request: &Request,
    revision: &Revision,
    today: &Invocation,
    project: &Metadata,
    seed: &Built,
) -> Result<Vec<Builds>> {
    tell(format_args!("building {revision}"));
    let failed = || format!("{revision} cannot be built");
    let checkout = revision.check_out(today, project, seed).with_context(failed)?;
    let targets = checkout.invocation.build(request.layouts()).with_context(failed)?;
    let mut all = vec![Builds { name: revision.name.clone(), targets, checkout: Some(checkout) }];
    for build in &request.builds {
        let name = build.name.clone();
        ensure!(all.iter().all(|other| other.name != name), "two sides are named {name}");
        tell(format_args!("building {name}"));
        let targets = build.applied_to(today, project, seed)?.build(request.layouts());
        let targets = targets.with_context(|| format!("the build {name} failed"))?;
        all.push(Builds { name, targets, checkout: None });
    }
    Ok(all)
}

impl Builds {
    /// Its form of one of the working tree's targets.
    fn counterpart(&self, own: &Built) -> Option<&Built> {
        let manifest = match &self.checkout {
            Some(checkout) => checkout.there(&own.manifest)?,
            None => own.manifest.clone(),
        };
        self.targets.iter().find(|one| {
            one.manifest == manifest
                && one.target.name == own.target.name
                && one.target.is_bench() == own.target.is_bench()
                && (one.target.kind == ["bin"]) == (own.target.kind == ["bin"])
        })
    }
}

/// The working tree's first.
fn sides_of<'a>(own: &'a Built, others: &'a [Builds], title: &str, notes: &mut Vec<String>) -> Vec<Side<'a>> {
    let mut sides = vec![Side { name: None, built: own, checkout: None }];
    for other in others {
        match other.counterpart(own) {
            Some(built) => {
                sides.push(Side { name: Some(&other.name), built, checkout: other.checkout.as_ref() })
            }
            None => notes.push(format!("{title}: Not in {}, and so not compared.", other.name)),
        }
    }
    sides
}

/// A target's name, after its package's if another target has the same.
fn title(own: &Built, all: &[Built], project: &Metadata) -> String {
    let name = &own.target.name;
    let is_shared = all.iter().any(|other| other.target.name == *name && other.manifest != own.manifest);
    let package = project.package_name(&own.manifest).filter(|_| is_shared);
    package.map_or(name.clone(), |package| format!("{package}/{name}"))
}

fn only_in_the_old(old: &Builds, own: &[Built]) -> Option<String> {
    let kept = Vec::from_iter(own.iter().filter_map(|own| Some(&old.counterpart(own)?.executable)));
    let gone = old.targets.iter().filter(|one| one.target.is_bench() && !kept.contains(&&one.executable));
    let gone = Vec::from_iter(gone.map(|one| &one.target.name));
    (!gone.is_empty())
        .then(|| format!("Only in {}, and so not compared: {}.", old.name, listed_briefly(&gone)))
}
