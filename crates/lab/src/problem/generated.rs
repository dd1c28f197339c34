//! The tests of a problem that is written in Rust.

use super::{AnyGenerator, AnyProblem, Case};
use anyhow::{Result, ensure};
use constlab_measure::engine::Test;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::units::grouped;
use std::io::{Read, Write};

impl AnyProblem {
    pub fn generated_test(&self, generator: &AnyGenerator, sizes: Vec<usize>, seed: u64) -> Result<Test> {
        let cases = generator.cases(&sizes, seed);
        let mut test = if self.has_text {
            self.test_of_cases(generator.name, generator.description, &cases)?
        } else {
            // The recipe stands for the text. A variant's own process checks it, and prints nothing.
            let recipe = Stored::of(format!("{} {sizes:?} {seed}", generator.name))?;
            let test = sized(
                Test::new(generator.name, generator.description, recipe)?,
                cases.len(),
                self.largest_size(&cases),
            );
            Test { answer: Some(Stored::of("")?), ..test }
        };
        let items = self.items.as_ref().map(|items| cases.iter().map(&*items.count).sum());
        test.about.items = items.and_then(std::num::NonZero::new);
        Ok(Test { recipe: Some(generator.recipe(sizes, seed)), ..test.with_seed(seed) })
    }

    /// Lets later runs know whether they have the same input. A large one takes a while.
    pub fn fingerprint(&self, test: &mut Test) -> Result<()> {
        if let Some((fingerprint, recipe)) = self.fingerprinter.get().zip(test.recipe.as_ref()) {
            let cases = self.generator(&recipe.generator)?.cases(&recipe.sizes, recipe.seed);
            test.about.fingerprint = Some(cases.iter().map(fingerprint).collect());
        }
        Ok(())
    }

    /// Checks a user's input, and writes it afresh, one case at a time.
    pub fn test_of_text(&self, name: &str, text: impl Read) -> Result<Test> {
        let (mut cases, mut largest) = (0, 0);
        let input = Stored::written(|file| {
            self.read_each(text, None, |case, count| {
                if cases == 0 {
                    file.write_all(self.header_text(count).as_bytes())?;
                }
                (cases, largest) = (cases + 1, largest.max((self.size)(&case)));
                Ok(file.write_all((self.case_text)(&case).as_bytes())?)
            })
        })?;
        ensure!(cases > 0, "it has no cases");
        let test =
            Test::new(name, format!("Your file; its largest n is {}", grouped(largest as u64)), input)?;
        Ok(sized(test, cases, largest))
    }

    pub fn test_of_cases(&self, name: &str, description: &str, cases: &[Case]) -> Result<Test> {
        self.require_text()?;
        let test = Test::new(name, description, Stored::of(self.file_text(cases))?)?;
        Ok(sized(test, cases.len(), self.largest_size(cases)))
    }
}

fn sized(mut test: Test, cases: usize, largest_n: usize) -> Test {
    test.about.cases = Some(cases);
    Test { largest_n: Some(largest_n), ..test }
}
