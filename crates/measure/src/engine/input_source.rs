//! All the inputs of a problem, as `race`, `stress` and `hunt` see them.

use super::Test;
use crate::record::Rng;
use anyhow::Result;
use std::any::Any;
use std::rc::Rc;

/// An input in the form in which its `InputSource` can change it.
#[derive(Clone)]
pub struct Draft {
    /// The generator or the seed that it came from. Empty if that says nothing.
    pub origin: String,
    content: Rc<dyn Any>,
}

impl Draft {
    pub fn new(origin: impl Into<String>, content: impl Any) -> Self {
        Self { origin: origin.into(), content: Rc::new(content) }
    }

    pub fn get<T: Any>(&self) -> &T {
        self.content.downcast_ref().expect("a draft goes only to the space that made it")
    }

    /// Whether both are clones of one draft.
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.content, &other.content)
    }
}

/// For inputs whose format is unknown, and that so cannot be changed.
impl From<Test> for Draft {
    fn from(test: Test) -> Self {
        Self::new(test.about.name.clone(), test)
    }
}

/// Which inputs a race wants.
#[derive(Clone)]
pub struct Selection {
    /// Empty for all of them.
    pub generators: Vec<String>,
    /// None for the largest that the problem allows.
    pub n: Option<usize>,
    pub seed: u64,
    /// How many inputs to take from a generator that has nothing but a seed to go by.
    pub seeds: u64,
}

/// Which input a stress test wants next.
#[derive(Clone, Copy)]
pub struct Draw {
    /// The same throughout a test.
    pub seed: u64,
    /// Counts the inputs, from 0.
    pub step: u64,
    /// Sizes grow with this. It stops at a failure, since larger inputs are then of no use.
    pub growth: usize,
}

/// A validator refuses an input that the lab made. The lab then makes another.
#[derive(Debug)]
pub struct Refused(pub String);

impl std::fmt::Display for Refused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refused {}

/// Generators whose names say how an input is made, so that there are more than can be listed.
pub trait Recipes {
    /// With sizes up to `n`, if it is given.
    fn make(&self, recipe: &str, n: Option<usize>, seed: u64) -> Result<Draft>;

    fn is_recipe(&self, name: &str) -> bool;

    /// The most that any count in an input can be.
    fn largest_size(&self) -> usize;

    /// Every shape with extreme values. The first is the typical input.
    fn extremes(&self) -> Vec<String>;

    /// Those that a search tries first, in order.
    fn openings(&self, rng: &mut Rng) -> Vec<String>;

    /// The recipe with one change.
    fn varied(&self, recipe: &str, rng: &mut Rng) -> Option<String>;

    /// The recipe with its large sizes divided.
    fn divided(&self, recipe: &str, divisor: u32) -> String;
}

pub trait InputSource {
    /// The inputs to rank on.
    fn tests(&self, selection: &Selection) -> Result<Vec<Test>>;

    /// An input for a stress test, small ones first.
    fn draw(&self, draw: Draw) -> Result<Draft>;

    /// The large inputs that a hunt starts from. There is at least one.
    fn starts(&self, n: Option<usize>, seed: u64) -> Result<Vec<Draft>>;

    /// Another large input, of the same kind as the start of this index, which goes round.
    fn fresh(&self, start: usize, n: Option<usize>, rng: &mut Rng) -> Result<Draft>;

    /// The draft as contenders are given it. Unless this is overridden, each draft must hold a `Test`.
    fn test_of(&self, draft: &Draft) -> Result<Test> {
        Ok(draft.get::<Test>().clone())
    }

    /// The draft of one of its `tests`, or of a valid file of the user's.
    fn draft_of(&self, test: Test) -> Result<Draft> {
        Ok(test.into())
    }

    /// With these, the sizes of inputs are the lab's choice, which a slow reference is not to blame for.
    fn recipes(&self) -> Option<&dyn Recipes> {
        None
    }

    /// Whether `draw` has nothing new left to give.
    fn is_exhausted(&self) -> bool {
        false
    }

    /// A changed copy that may borrow from `donor`. None where inputs cannot be changed.
    fn mutate(&self, _draft: &Draft, _donor: &Draft, _rng: &mut Rng) -> Option<Draft> {
        None
    }

    /// Strictly simpler inputs, boldest first. None where inputs cannot be shrunk.
    fn smaller<'a>(&'a self, _draft: &'a Draft) -> Option<Box<dyn Iterator<Item = Draft> + 'a>> {
        None
    }

    /// Each of its cases as an input of its own, if it holds several.
    fn cases_alone(&self, _draft: &Draft) -> Vec<Draft> {
        Vec::new()
    }
}
