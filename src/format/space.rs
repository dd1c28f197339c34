//! A format's inputs, as the tools see them: its own, or those of a package or of `--gen`.

use super::{Format, Values};
use crate::engine::{Draft, Draw, InputSource, Selection, Test};
use crate::os::console::warn;
use crate::os::files;
use crate::os::scratch::Stored;
use crate::record::Rng;
use anyhow::Result;
use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Once;

/// A race checks this many small inputs, besides those that it times.
const SMALL_INPUTS_IN_A_RACE: usize = 8;
/// Mutants to offer a package's validator before a hunt's step is given up.
const MOST_REFUSALS: usize = 10;

impl Format {
    fn test(&self, name: &str, description: &str, values: &Values) -> Result<Test> {
        Ok(Test { is_validated: true, ..Test::new(name, description, Stored::of(self.text(values))?)? })
    }
}

/// A draft is `Values`.
impl InputSource for Rc<Format> {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        let (mut tests, mut rng) = (Vec::new(), Rng::new(selection.seed));
        for step in 0..SMALL_INPUTS_IN_A_RACE {
            let small = self.test("small cases", "", &self.random(8 * step, &mut rng)?)?;
            tests.push(Test { is_timed: false, ..small });
        }
        let names: Vec<_> = match &selection.generators[..] {
            [] => self.recipes().iter().map(|recipe| &recipe.name).collect(),
            names => names.iter().collect(),
        };
        for name in names {
            let values = self.generate(name, selection.n, &mut Rng::new(selection.seed))?;
            let about =
                self.recipes().iter().find(|recipe| recipe.name == *name).map_or("", |recipe| &recipe.about);
            tests.push(self.test(name, about, &values)?.with_seed(selection.seed));
        }
        // Within narrow bounds, different shapes can give the same input.
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert((test.is_timed, test.about.digest.clone())));
        Ok(tests)
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        let mut rng = Rng::new(Rng::new(draw.seed).bits().wrapping_add(draw.step));
        Ok(Draft::new("", self.random(draw.growth, &mut rng)?))
    }

    fn chooses_sizes(&self) -> bool {
        true
    }

    fn founders(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        (0..self.recipes().len()).map(|index| self.fresh(index, n, &mut Rng::new(seed))).collect()
    }

    fn fresh(&self, founder: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        let name = &self.recipes()[founder].name;
        Ok(Draft::new(name, self.generate(name, n, rng)?))
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        self.test(&draft.origin, "", draft.get())
    }

    fn mutate(&self, draft: &Draft, donor: &Draft, rng: &mut Rng) -> Option<Draft> {
        Some(Draft::new("", self.mutant(draft.get(), donor.get(), rng)?))
    }

    fn smaller<'a>(&'a self, draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        Some(Box::new(self.shrunk(draft.get()).map(|values| Draft::new("", values))))
    }

    fn cases_alone(&self, draft: &Draft) -> Vec<Draft> {
        self.each_case(draft.get()).into_iter().map(|values| Draft::new("", values)).collect()
    }
}

/// Says why the input in a file is not allowed, if it is not.
pub type Validator = Box<dyn Fn(&std::path::Path) -> Result<Option<String>>>;

/// Inputs come from `source`, and the format changes them. A package's validator has the last word.
pub struct Described<'a> {
    source: Box<dyn InputSource + 'a>,
    format: Rc<Format>,
    validator: Option<Validator>,
    misfit_warning: Once,
}

struct Input {
    test: Test,
    /// None for the source's own, which are many and large, and so are read only when needed.
    values: Option<Values>,
}

impl<'a> Described<'a> {
    pub fn new(source: Box<dyn InputSource + 'a>, format: Rc<Format>, validator: Option<Validator>) -> Self {
        Self { source, format, validator, misfit_warning: Once::new() }
    }

    fn taken_over(&self, draft: &Draft) -> Result<Draft> {
        Ok(Draft::new(&draft.origin, Input { test: self.source.test_of(draft)?, values: None }))
    }

    fn values<'d>(&self, draft: &'d Draft) -> Option<Cow<'d, Values>> {
        let Input { test, values } = draft.get();
        if let Some(values) = values {
            return Some(Cow::Borrowed(values));
        }
        let read = files::open(test.input.path()).and_then(|file| self.format.read(file));
        let misfit = |error: &_| {
            let name = &test.about.name;
            self.misfit_warning.call_once(|| {
                warn(format_args!("{name} breaks the format, so it is left as it is: {error:#}"))
            });
        };
        read.inspect_err(misfit).ok().map(Cow::Owned)
    }

    /// None if the validator refuses it.
    fn admitted(&self, values: Values) -> Option<Draft> {
        let test = self.format.test("", "", &values).ok()?;
        let objection = self.validator.as_ref().map_or(Ok(None), |validator| validator(test.input.path()));
        matches!(objection, Ok(None)).then(|| Draft::new("", Input { test, values: Some(values) }))
    }
}

impl InputSource for Described<'_> {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        self.source.tests(selection)
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        self.taken_over(&self.source.draw(draw)?)
    }

    fn founders(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        self.source.founders(n, seed)?.iter().map(|draft| self.taken_over(draft)).collect()
    }

    fn fresh(&self, founder: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        self.taken_over(&self.source.fresh(founder, n, rng)?)
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        Ok(draft.get::<Input>().test.clone())
    }

    fn is_exhausted(&self) -> bool {
        self.source.is_exhausted()
    }

    fn mutate(&self, draft: &Draft, donor: &Draft, rng: &mut Rng) -> Option<Draft> {
        let (values, donor) = (self.values(draft)?, self.values(donor)?);
        (0..MOST_REFUSALS).find_map(|_| self.admitted(self.format.mutant(&values, &donor, rng)?))
    }

    fn smaller<'a>(&'a self, draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        // Refusals are not seen by the caller, who could otherwise wait on them past any deadline.
        const MOST_REFUSALS_IN_A_ROW: usize = 500;
        let mut candidates = self.format.shrunk(&*self.values(draft)?);
        let next =
            move || candidates.by_ref().take(MOST_REFUSALS_IN_A_ROW).find_map(|values| self.admitted(values));
        Some(Box::new(std::iter::from_fn(next)))
    }

    fn cases_alone(&self, draft: &Draft) -> Vec<Draft> {
        let cases = self.values(draft).map(|values| self.format.each_case(&values)).unwrap_or_default();
        cases.into_iter().map(|values| self.admitted(values)).collect::<Option<_>>().unwrap_or_default()
    }
}
