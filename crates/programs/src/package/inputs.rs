//! A package's inputs: its own tests, and its generators on fresh seeds. A draft is a `Test`.

use super::Package;
use super::description::{self, GeneratorCall, Input};
use crate::toolchain::Layouts;
use anyhow::{Result, ensure};
use constlab_measure::engine::Test;
use constlab_measure::engine::input_source::{Draft, Draw, InputSource, Selection};
use constlab_measure::os::console::warn;
use constlab_measure::os::process::Launch;
use constlab_measure::record::Rng;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

/// A generator that gives nothing new and valid this often in a row knows only the package's seeds.
const MOST_MISSES: usize = 4;
const MOST_FOUNDERS: usize = 64;
/// Running any input costs about as much as reading this many bytes.
const START_BYTES: f64 = 1e4;
/// On a seed that it was not written for, a generator may never end.
const GENERATOR_TIME: Duration = Duration::from_secs(10);

/// A package as a source of inputs.
pub struct PackageInputs {
    package: Rc<Package>,
    pool: OnceCell<Pool>,
}

/// What a search draws from. It takes all the tests, so a race does without it.
struct Pool {
    tests: Vec<Test>,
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

impl Pool {
    fn new(package: &Package) -> Result<Self> {
        let tests = package.all_tests()?;
        let sizes: Vec<_> = tests.iter().map(|test| test.input.bytes()).collect();
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|&test| sizes[test]);
        let mut sources = Vec::new();
        let mut known = HashMap::new();
        let mut source_of = vec![0; sizes.len()];
        for &test in &order {
            let described = &package.description.tests[test];
            let mut add = |call| {
                sources.push(Source {
                    test,
                    call,
                    bytes: sizes[test],
                    draws: 0,
                    misses: 0,
                    last_digest: String::new(),
                });
                sources.len() - 1
            };
            let is_file = matches!(described.input, Input::File(_));
            let call = match &described.input {
                Input::Generated(call) => Some(call.clone()),
                Input::File(_) => described.made_by.clone(),
            };
            let call = if package.description.seed_follows_arguments {
                call.filter(|call| call.file.is_none())
            } else {
                call.map(|call| GeneratorCall { arguments: Vec::new(), ..call })
            };
            if is_file || call.is_none() {
                source_of[test] = add(None);
            }
            if let Some(call) = call {
                let kind = (call.generator, call.arguments.clone());
                source_of[test] = *known.entry(kind).or_insert_with(|| add(Some(call)));
            }
        }
        order.reverse();
        Ok(Self { tests, sources: sources.into(), source_of, largest_first: order })
    }

    fn own(&self, test: usize) -> Draft {
        self.tests[test].clone().into()
    }
}

impl PackageInputs {
    /// No test is made until it is asked for.
    pub fn new(package: Rc<Package>) -> Self {
        Self { package, pool: OnceCell::new() }
    }

    fn pool(&self) -> Result<&Pool> {
        match self.pool.get() {
            Some(pool) => Ok(pool),
            None => Pool::new(&self.package).map(|pool| self.pool.get_or_init(|| pool)),
        }
    }

    /// None if the generator fails with this seed, or the validator refuses what it prints.
    fn generate(&self, source: &mut Source, seed: u64) -> Result<Option<Test>> {
        let Some(mut call) = source.call.clone() else { return Ok(None) };
        let Package { description, builder, .. } = &*self.package;
        // Where its tests are on disk, the package is whole without it.
        let generator = &description.generators[call.generator];
        if !generator.build.is_possible() || builder.build_once(generator, Layouts::One)?.built.is_err() {
            warn(format_args!("{} is left out, since it cannot be built", description.command(&call)));
            source.call = None;
            return Ok(None);
        }
        // The package's own seeds are below the number of its tests.
        let seed = seed.wrapping_add(description.tests.len() as u64);
        call.arguments.push(seed.to_string());
        let name = description.command(&call);
        let launch = self.package.helper(generator)?.launch(&call.arguments);
        let finished = Launch { limits: launch.limits.with_time(GENERATOR_TIME), ..launch }.run()?;
        let objection = match finished.failure() {
            Some(failure) => Some(failure.detail),
            None => self.package.objection_as(&description.tests[source.test], finished.output().path())?,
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

impl InputSource for PackageInputs {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        ensure!(selection.n.is_none(), "a package's generators take no --n");
        let description = &self.package.description;
        let tests = &description.tests;
        // `random` stands for `random_00` and so on, and `secret` for `secret/1`.
        let is_of = |test: &description::Test, name: &str| {
            test.name.strip_prefix(name).is_some_and(|rest| {
                let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
                rest.is_empty() || rest.starts_with('/') || rest.strip_prefix('_').is_some_and(is_number)
            }) || matches!(&test.input, Input::Generated(call) if description.command(call).split(['.', ' ']).next() == Some(name))
        };
        for name in &selection.generators {
            ensure!(
                tests.iter().any(|test| is_of(test, name)),
                "the package has no generator, test or folder of tests {name:?}"
            );
        }
        let is_wanted = |&test: &usize| {
            selection.generators.is_empty()
                || selection.generators.iter().any(|name| is_of(&tests[test], name))
        };
        self.package.tests(&Vec::from_iter((0..tests.len()).filter(is_wanted)))
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        let pool = self.pool()?;
        let mut sources = pool.sources.borrow_mut();
        loop {
            let open = sources.iter_mut().filter(|source| source.is_open());
            let Some(source) = open.min_by(|one, other| one.turn().total_cmp(&other.turn())) else {
                return Ok(pool.own(draw.step as usize % pool.tests.len()));
            };
            source.draws += 1;
            if source.call.is_none() {
                return Ok(pool.own(source.test));
            }
            if let Some(test) = self.generate(source, draw.seed.wrapping_add(source.draws - 1))? {
                return Ok(test.into());
            }
        }
    }

    fn starts(&self, n: Option<usize>, _seed: u64) -> Result<Vec<Draft>> {
        ensure!(n.is_none(), "a package's generators take no --n");
        let pool = self.pool()?;
        Ok(pool.largest_first.iter().take(MOST_FOUNDERS).map(|&test| pool.own(test)).collect())
    }

    fn fresh(&self, start: usize, _n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        let pool = self.pool()?;
        let mut sources = pool.sources.borrow_mut();
        let test = pool.largest_first[start % pool.largest_first.len()];
        loop {
            let open: Vec<_> = (0..sources.len()).filter(|&source| sources[source].call.is_some()).collect();
            if open.is_empty() {
                return Ok(pool.own(test));
            }
            let own = pool.source_of[test];
            let source = if open.contains(&own) { own } else { open[rng.below(open.len())] };
            if let Some(test) = self.generate(&mut sources[source], rng.below(1_000_000) as u64)? {
                return Ok(test.into());
            }
        }
    }

    fn is_exhausted(&self) -> bool {
        let is_exhausted =
            self.pool.get().is_some_and(|pool| !pool.sources.borrow().iter().any(Source::is_open));
        if is_exhausted {
            warn("the package has no generator that takes fresh seeds. For more inputs, give --gen.");
        }
        is_exhausted
    }
}
