//! A package's inputs: its own tests, and its generators on fresh seeds. A draft is a `Test`.

use super::Package;
use super::description::{GeneratorCall, Input, SeedArgument};
use crate::model::Rng;
use crate::problem::{Draft, Draw, Selection, Space, Test};
use crate::sys::console::warn;
use crate::sys::process::{Launch, Limits};
use anyhow::{Result, ensure};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

/// A generator that gives nothing new and valid this often in a row knows only the package's seeds.
const MOST_MISSES: usize = 4;
const MOST_FOUNDERS: usize = 64;
/// Running any input costs about as much as reading this many bytes.
const START_BYTES: f64 = 1e4;
/// On a seed that it was not written for, a generator may never end.
const GENERATOR_LIMITS: Limits = Limits::HELPER.with_time(Duration::from_secs(10));

pub struct PackageSpace {
    package: Rc<Package>,
    sources: RefCell<Vec<Source>>,
    /// The index of each test's source.
    source_of: Vec<usize>,
    largest_first: Vec<usize>,
}

/// A generator with its arguments but for the seed, or a test that cannot be varied.
struct Source {
    /// The smallest of the tests that it gave.
    test: usize,
    call: Option<GeneratorCall>,
    bytes: u64,
    draws: u64,
    misses: usize,
    last_digest: String,
}

impl PackageSpace {
    pub fn new(package: Rc<Package>) -> Self {
        let sizes: Vec<_> = package.tests.iter().map(|test| test.input.bytes()).collect();
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|&test| sizes[test]);
        let (mut sources, mut known, mut source_of) = (Vec::new(), HashMap::new(), vec![0; sizes.len()]);
        for &test in &order {
            let call = match (&package.description.tests[test].input, package.description.seed_argument) {
                (Input::Generated(call), SeedArgument::Only) => {
                    Some(GeneratorCall { arguments: Vec::new(), ..call.clone() })
                }
                (Input::Generated(call), SeedArgument::Last) if call.file.is_none() => Some(call.clone()),
                _ => None,
            };
            let kind = call.as_ref().map(|call| (call.generator, call.arguments.clone()));
            source_of[test] = kind.map_or(sources.len(), |kind| *known.entry(kind).or_insert(sources.len()));
            if source_of[test] == sources.len() {
                sources.push(Source {
                    test,
                    call,
                    bytes: sizes[test],
                    draws: 0,
                    misses: 0,
                    last_digest: String::new(),
                });
            }
        }
        order.reverse();
        Self { package, sources: sources.into(), source_of, largest_first: order }
    }

    /// None if the generator fails with this seed, or the validator refuses what it prints.
    fn generate(&self, source: &mut Source, seed: u64) -> Result<Option<Test>> {
        let (Some(mut call), Package { maker, description, tests, .. }) =
            (source.call.clone(), &*self.package)
        else {
            return Ok(None);
        };
        // The package's own seeds are below the number of its tests.
        let seed = seed.wrapping_add(tests.len() as u64);
        call.arguments.push(seed.to_string());
        let name = maker.command(&call);
        let finished =
            Launch::new(maker.generators[call.generator].words(&call.arguments), GENERATOR_LIMITS).run()?;
        let objection = match finished.failure() {
            Some(failure) => Some(failure.detail),
            None => maker
                .objection(finished.output().path(), &description.tests[source.test].validator_arguments)?,
        };
        let test = Test::new(&name, &name, finished.output())?.with_seed(seed);
        let is_new = objection.is_none() && test.about.digest != source.last_digest;
        source.misses = if is_new { 0 } else { source.misses + 1 };
        source.last_digest.clone_from(&test.about.digest);
        if source.misses == MOST_MISSES {
            source.call = None;
            let why = objection.as_deref().unwrap_or("it printed the same input again");
            warn(format_args!(
                "a generator is left out, since fresh seeds give nothing new and valid. With {name}: {why}"
            ));
        }
        Ok(objection.is_none().then_some(Test { is_validated: true, ..test }))
    }

    fn own(&self, test: usize) -> Draft {
        draft(self.package.tests[test].clone())
    }
}

impl Source {
    fn is_open(&self) -> bool {
        self.call.is_some() || self.draws == 0
    }

    /// The source with the least goes next. Small inputs come more often, but large ones soon too.
    fn turn(&self) -> f64 {
        (self.draws + 1) as f64 * (self.bytes as f64 + START_BYTES).sqrt()
    }
}

fn draft(test: Test) -> Draft {
    Draft::new(test.about.name.clone(), test)
}

impl Space for PackageSpace {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        ensure!(selection.n.is_none(), "a package's generators take no --n");
        let tests = &self.package.tests;
        // `random` stands for `random_00` and so on, and `secret` for `secret/1`.
        let is_of = |test: &Test, name: &str| {
            test.about.name.strip_prefix(name).is_some_and(|rest| {
                let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
                rest.is_empty() || rest.starts_with('/') || rest.strip_prefix('_').is_some_and(is_number)
            }) || test.about.description.split(['.', ' ']).next() == Some(name)
        };
        for name in &selection.generators {
            ensure!(
                tests.iter().any(|test| is_of(test, name)),
                "the package has no generator, test or folder of tests {name:?}"
            );
        }
        let is_wanted = |test: &&Test| {
            selection.generators.is_empty() || selection.generators.iter().any(|name| is_of(test, name))
        };
        Ok(tests.iter().filter(is_wanted).cloned().collect())
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        let mut sources = self.sources.borrow_mut();
        loop {
            let open = sources.iter_mut().filter(|source| source.is_open());
            let Some(source) = open.min_by(|one, other| one.turn().total_cmp(&other.turn())) else {
                return Ok(self.own(draw.step as usize % self.package.tests.len()));
            };
            source.draws += 1;
            if source.call.is_none() {
                return Ok(self.own(source.test));
            }
            if let Some(test) = self.generate(source, draw.seed.wrapping_add(source.draws - 1))? {
                return Ok(draft(test));
            }
        }
    }

    fn founders(&self, n: Option<usize>, _seed: u64) -> Result<Vec<Draft>> {
        ensure!(n.is_none(), "a package's generators take no --n");
        Ok(self.largest_first.iter().take(MOST_FOUNDERS).map(|&test| self.own(test)).collect())
    }

    fn fresh(&self, founder: usize, _n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        let (mut sources, test) = (self.sources.borrow_mut(), self.largest_first[founder]);
        loop {
            let open: Vec<_> = (0..sources.len()).filter(|&source| sources[source].call.is_some()).collect();
            let source = match open.contains(&self.source_of[test]) {
                true => self.source_of[test],
                false if open.is_empty() => return Ok(self.own(test)),
                false => open[rng.below(open.len())],
            };
            if let Some(test) = self.generate(&mut sources[source], rng.below(1_000_000) as u64)? {
                return Ok(draft(test));
            }
        }
    }

    fn is_exhausted(&self) -> bool {
        let is_exhausted = !self.sources.borrow().iter().any(Source::is_open);
        if is_exhausted {
            warn("the package has no generator that takes fresh seeds. For more inputs, give --gen.");
        }
        is_exhausted
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        Ok(draft.get::<Test>().clone())
    }
}
