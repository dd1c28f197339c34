//! A format's inputs, as the tools see them: its own, or those of a package or of `--gen`.

use super::{Format, Values, explore, recipe};
use anyhow::Result;
use constlab_measure::engine::Test;
use constlab_measure::engine::input_source::{Draft, Draw, InputSource, Recipes, Selection};
use constlab_measure::os::console::warn;
use constlab_measure::os::files;
use constlab_measure::os::scratch::Stored;
use constlab_measure::record::Rng;
use std::borrow::Cow;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Once;

/// A race checks this many small inputs, besides those that it times.
const SMALL_INPUTS_IN_A_RACE: usize = 8;

impl Format {
    fn test(&self, name: &str, description: &str, values: &Values) -> Result<Test> {
        Ok(Test {
            is_validated: true,
            is_own: true,
            ..Test::new(name, description, Stored::of(self.text(values))?)?
        })
    }
}

impl Recipes for Format {
    fn make(&self, recipe: &str, n: Option<usize>, seed: u64) -> Result<Draft> {
        Ok(Draft::new(recipe, self.generate(recipe, n, &mut Rng::new(seed))?))
    }

    fn is_recipe(&self, name: &str) -> bool {
        recipe::parse(&self.layout, name).is_ok()
    }

    fn largest_size(&self) -> usize {
        let fields = self.layout.fields.iter().enumerate();
        let counts = fields.filter(|(id, field)| field.role.is_size() && !self.layout.counts_nothing(*id));
        counts.map(|(_, field)| field.span.high.max(1) as usize).max().unwrap_or(1)
    }

    fn extremes(&self) -> Vec<String> {
        explore::extremes(&self.layout, &self.recipes)
    }

    fn openings(&self, rng: &mut Rng) -> Vec<String> {
        explore::openings(&self.layout, &self.recipes, rng)
    }

    fn varied(&self, recipe: &str, rng: &mut Rng) -> Option<String> {
        explore::varied(&self.layout, recipe, rng)
    }

    fn divided(&self, recipe: &str, divisor: u32) -> String {
        if divisor > 1 { format!("{recipe},divided:{divisor}") } else { recipe.to_owned() }
    }
}

/// The inputs that a format makes by itself. A draft is `Values`.
pub struct Generated(pub Rc<Format>);

impl InputSource for Generated {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        let (mut tests, mut rng) = (Vec::new(), Rng::new(selection.seed));
        for step in 0..SMALL_INPUTS_IN_A_RACE {
            let small = self.0.test("small cases", "", &self.0.random(8 * step, &mut rng)?)?;
            tests.push(Test { is_timed: false, ..small });
        }
        let drafts = match &selection.generators[..] {
            [] => self.starts(selection.n, selection.seed)?,
            names => names
                .iter()
                .map(|name| self.0.make(name, selection.n, selection.seed))
                .collect::<Result<_>>()?,
        };
        for draft in drafts {
            let (name, values) = (&draft.origin, draft.get());
            let about =
                self.0.recipes.iter().find(|recipe| recipe.name == *name).map_or("", |recipe| &recipe.about);
            tests.push(self.0.test(name, about, values)?.with_seed(selection.seed));
        }
        // Within narrow bounds, different shapes can give the same input.
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert((test.is_timed, test.about.digest.clone())));
        Ok(tests)
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        let mut rng = Rng::new(Rng::new(draw.seed).bits().wrapping_add(draw.step));
        Ok(Draft::new("", self.0.random(draw.growth, &mut rng)?))
    }

    fn recipes(&self) -> Option<&dyn Recipes> {
        Some(&*self.0)
    }

    /// Those shapes that cannot meet the format's conditions are left out.
    fn starts(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        let (mut drafts, mut left_out) = (Vec::new(), Vec::new());
        for recipe in &self.0.recipes {
            match self.0.make(&recipe.name, n, seed) {
                Ok(draft) => drafts.push(draft),
                Err(error) if drafts.is_empty() => return Err(error),
                Err(_) => left_out.push(recipe.name.as_str()),
            }
        }
        if !left_out.is_empty() {
            warn(format_args!(
                "these generators cannot meet the format's conditions: {}",
                left_out.join("; ")
            ));
        }
        Ok(drafts)
    }

    fn fresh(&self, start: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        let (name, seed) = (&self.0.recipes[start % self.0.recipes.len()].name, rng.bits());
        let mut draft =
            self.0.make(name, n, seed).or_else(|_| self.0.make(&self.0.recipes[0].name, n, seed))?;
        draft.origin += &format!(" with --seed {seed}");
        Ok(draft)
    }

    fn draft_of(&self, test: Test) -> Result<Draft> {
        Ok(Draft::new(&test.about.name, self.0.read(files::open(test.input.path())?)?))
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        self.0.test(&draft.origin, "", draft.get())
    }

    fn mutate(&self, draft: &Draft, donor: &Draft, rng: &mut Rng) -> Option<Draft> {
        Some(Draft::new("", self.0.mutant(draft.get(), donor.get(), rng)?))
    }

    fn smaller<'a>(&'a self, draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        Some(Box::new(self.0.shrunk(draft.get()).map(|values| Draft::new("", values))))
    }

    fn cases_alone(&self, draft: &Draft) -> Vec<Draft> {
        self.0.each_case(draft.get()).into_iter().map(|values| Draft::new("", values)).collect()
    }
}

/// Inputs come from `source`, and the format changes them.
pub struct Described<'a> {
    source: Box<dyn InputSource + 'a>,
    format: Rc<Format>,
    misfit_warning: Once,
}

struct Input {
    test: Test,
    /// None for the source's own, which are many and large, and so are read only when needed.
    values: Option<Values>,
}

impl<'a> Described<'a> {
    pub fn new(source: Box<dyn InputSource + 'a>, format: Rc<Format>) -> Self {
        Self { source, format, misfit_warning: Once::new() }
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

    /// None if its file cannot be written.
    fn changed(&self, values: Values) -> Option<Draft> {
        let test = self.format.test("", "", &values).ok()?;
        Some(Draft::new("", Input { test, values: Some(values) }))
    }
}

impl InputSource for Described<'_> {
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>> {
        self.source.tests(selection)
    }

    fn draw(&self, draw: Draw) -> Result<Draft> {
        self.taken_over(&self.source.draw(draw)?)
    }

    fn starts(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>> {
        self.source.starts(n, seed)?.iter().map(|draft| self.taken_over(draft)).collect()
    }

    fn fresh(&self, start: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft> {
        self.taken_over(&self.source.fresh(start, n, rng)?)
    }

    fn test_of(&self, draft: &Draft) -> Result<Test> {
        Ok(draft.get::<Input>().test.clone())
    }

    fn draft_of(&self, test: Test) -> Result<Draft> {
        Ok(Draft::new(test.about.name.clone(), Input { test, values: None }))
    }

    fn is_exhausted(&self) -> bool {
        self.source.is_exhausted()
    }

    fn mutate(&self, draft: &Draft, donor: &Draft, rng: &mut Rng) -> Option<Draft> {
        let (values, donor) = (self.values(draft)?, self.values(donor)?);
        self.changed(self.format.mutant(&values, &donor, rng)?)
    }

    fn smaller<'a>(&'a self, draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        Some(Box::new(self.format.shrunk(&*self.values(draft)?).filter_map(|values| self.changed(values))))
    }

    fn cases_alone(&self, draft: &Draft) -> Vec<Draft> {
        let cases = self.values(draft).map(|values| self.format.each_case(&values)).unwrap_or_default();
        cases.into_iter().map(|values| self.changed(values)).collect::<Option<_>>().unwrap_or_default()
    }
}
