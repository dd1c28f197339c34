//! Inputs that the user's generators print. A draft is a `Test`, since its format is unknown.

use super::toolchain::{Executable, Toolchain};
use anyhow::{Result, bail, ensure};
use constlab_measure::engine::Test;
use constlab_measure::engine::input_source::{Draft, Draw, InputSource, Selection};
use constlab_measure::os::console::warn;
use constlab_measure::os::files::is_blank;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::record::Rng;
use std::collections::HashSet;
use std::ffi::OsString;

/// A hunt starts from this many seeds of each generator.
const FOUNDING_SEEDS: u64 = 3;
/// In a stress test, `{n}` grows by one after this many inputs.
const INPUTS_A_SIZE: usize = 4;

/// There is at least one.
pub struct Generators(Vec<Generator>);

struct Generator {
    typed: String,
    /// `{seed}` and `{n}` in its arguments are filled in for each input.
    executable: Executable,
}

impl Generators {
    /// It is an error if one does not build.
    pub fn build(typed: &[String], toolchain: &Toolchain) -> Result<Self> {
        let build = |typed: &String| {
            Ok(Generator { typed: typed.clone(), executable: toolchain.build_helper(typed, "generator")? })
        };
        on_all_cores(typed, build).into_iter().collect::<Result<_>>().map(Self)
    }

    /// Indices go round the generators.
    fn generate(&self, index: usize, seed: u64, n: Option<usize>) -> Result<Test> {
        let index = index % self.0.len();
        let which = if self.0.len() > 1 { format!(" of generator {}", index + 1) } else { String::new() };
        let Generator { typed, executable } = &self.0[index];
        let name = format!("seed {seed}{which}");
        let takes_size = executable.arguments.iter().any(|word| word.to_string_lossy().contains("{n}"));
        ensure!(n.is_some() || !takes_size, "the generator takes {{n}}; give its value with --n");
        let fill = |word: OsString| match word.to_str() {
            Some(text) => {
                text.replace("{seed}", &seed.to_string()).replace("{n}", &n.unwrap_or(0).to_string()).into()
            }
            None => word,
        };
        let mut launch = executable.launch_helper();
        launch.words = launch.words.into_iter().map(fill).collect();
        let finished = launch.run()?;
        if let Some(failure) = finished.failure() {
            bail!("the generator failed with {name}: {}", failure.detail);
        }
        ensure!(!is_blank(finished.output().path())?, "the generator printed nothing with {name}");
        Ok(Test::new(name, typed, finished.output())?.with_seed(seed))
    }

    fn each(&self, first_seed: u64, seeds: u64, n: Option<usize>) -> impl Iterator<Item = Result<Test>> {
        let seeds = (0..seeds).map(move |step| first_seed.wrapping_add(step));
        seeds.flat_map(move |seed| (0..self.0.len()).map(move |index| self.generate(index, seed, n)))
    }
}

impl InputSource for Generators {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        let mut tests: Vec<_> =
            self.each(selection.seed, selection.seeds, selection.n).collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        for repeat in tests.extract_if(.., |test| !seen.insert(test.about.digest.clone())) {
            warn(format_args!(
                "the generator printed the same input again with {}; it is used once",
                repeat.about.name
            ));
        }
        Ok(tests)
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        let seed = draw.seed.wrapping_add(draw.step / self.0.len() as u64);
        self.generate(draw.step as usize, seed, Some(1 + draw.growth / self.0.len() / INPUTS_A_SIZE))
            .map(Draft::from)
    }

    fn starts(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        self.each(seed, FOUNDING_SEEDS, n).map(|test| test.map(Draft::from)).collect()
    }

    fn fresh(&self, start: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        // Many generators read their seed into an `int`.
        self.generate(start, rng.range(0..=i32::MAX as u32).into(), n).map(Draft::from)
    }
}
