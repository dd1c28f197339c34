//! A problem known only by a description of its input: a `.format` file.
//!
//! A [`Format`] validates inputs, and generates their worst cases. As an input source ([`Generated`],
//! [`Described`]) it also mutates them for a hunt, and shrinks them for a stress test.
//!
//! ```
//! use constlab_format::Format;
//! use constlab_measure::record::Rng;
//!
//! let format = Format::parse("n: 1..4\na[n]: 1..9 where a > a[index-1]")?;
//! let input = format.generate("high", None, &mut Rng::new(1))?;
//! assert_eq!(format.text(&input), b"4\n6 7 8 9\n");
//! assert!(format.read(&b"2\n5 5\n"[..]).is_err());
//! # anyhow::Ok(())
//! ```
//!
//! Generating, mutating and shrinking only wish for values, and `build` makes any wishes valid.
//!
//! | Modules | Job |
//! |:--|:--|
//! | `language` | Parses a format, and works out what later fields ask of earlier ones |
//! | `walk` | The one pass over a format, which all the others follow |
//! | `read`, `words`, `decimal`, `values` | From text to [`Values`] and back |
//! | `build`, `fit`, `propagation`, `graph`, `retry` | From wishes to a valid input |
//! | `limits` | How large an input would be, without making it |
//! | `shapes`, `recipe`, `peaks`, `explore` | The wishes of generators, and their names |
//! | `mutate`, `mutations`, `shrink`, `cut` | The wishes of a changed input, and of a smaller one |
//! | `source` | A format as the engine's input source |
//! | [`array`](mod@array) | Mutating and shrinking for a problem in Rust whose case is one array |

pub mod array;
mod build;
mod cut;
mod decimal;
mod explore;
mod fit;
mod graph;
mod language;
mod limits;
mod mutate;
mod mutations;
mod peaks;
mod propagation;
mod read;
mod recipe;
mod retry;
mod shapes;
mod shrink;
mod source;
#[cfg(test)]
mod tests;
mod values;
mod walk;
mod words;

pub use language::Mistake;
pub use recipe::Recipe;
pub use source::{Described, Generated};
pub use values::Values;

use anyhow::{Context, Result, ensure};
use build::{Scale, Wish};
use constlab_measure::os::files;
use constlab_measure::os::files::decoded;
use constlab_measure::record::Rng;
use constlab_measure::record::text::printable;
use language::{Layout, Place};
use limits::Extent;
use shapes::Shape;
use std::io::Read;
use std::path::Path;

/// Of one input or answer.
pub const LARGEST_FILE_BYTES: u64 = 512 << 20;

const MOST_FORMAT_BYTES: u64 = 64 << 10;
/// Random values can leave a later field none, where `needs` could not foresee it.
const ATTEMPTS: u64 = 20;
/// A format with conditions must give an input of about this size when it is opened.
const TRIAL_SIZE: i64 = 50;

pub struct Format {
    layout: Layout,
    recipes: Vec<Recipe>,
}

impl Format {
    /// Also refuses a format whose largest input cannot be made, or is too large.
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let layout = Layout::parse(text)?;
        // The outer error is a shape that the bounds do not allow.
        let gauge = |shapes| -> Result<Result<(), Mistake>> {
            let (wishes, mut rng) = (wishes(shapes), Rng::new(0));
            let excess = first_success(&layout, || Extent::of(&layout, &wishes, &mut rng))?.excess(&layout);
            let hint = "if the statement limits a sum over the cases, add it: `repeat t, sum n <= 10^6:`";
            Ok(excess.map_or(Ok(()), |(place, cause)| {
                Err(place.mistake(format!("an input can have {cause}; {hint}")))
            }))
        };
        let mut recipes = Vec::new();
        for recipe in recipe::standard(&layout) {
            match recipe::parse(&layout, &recipe.name).and_then(gauge) {
                Ok(fits) => recipes.push(fits.map(|()| recipe)?),
                Err(error) if recipes.is_empty() => return Err(unmet(&error)),
                // This shape does not suit the bounds.
                Err(_) => {}
            }
        }
        recipe::other_sizes(&layout).into_iter().flat_map(gauge).collect::<Result<(), _>>()?;
        for recipe in peaks::recipes(&layout, &recipes) {
            if let Ok(fits) = recipe::parse(&layout, &recipe.name).and_then(gauge) {
                recipes.push(fits.map(|()| recipe)?);
            }
        }
        if layout.has_conditions {
            let random = wishes(layout.fields.iter().map(recipe::plain).collect());
            let trial = |scale| build::build(&layout, &random, scale, &mut Rng::new(0));
            trial(Scale::at_most(TRIAL_SIZE))
                .or_else(|_| trial(Scale::FULL))
                .map_err(|error| unmet(&error.into()))?;
        }
        Ok(Self { layout, recipes })
    }

    pub fn is_named_by(problem: &str) -> bool {
        let path = Path::new(problem);
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("format")) && !path.is_dir()
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::from_bytes(files::open(path)?).with_context(|| printable(&path.display().to_string()))
    }

    fn from_bytes(bytes: impl Read) -> Result<Self> {
        Ok(Self::parse(&text_of(bytes, MOST_FORMAT_BYTES)?)?)
    }

    /// The full-size inputs to rank on and to hunt from. The first is random.
    pub fn generators(&self) -> &[Recipe] {
        &self.recipes
    }

    /// Each field's name, and the names of the shapes that it can take.
    pub fn shapes(&self) -> Vec<(&str, Vec<String>)> {
        let mut all = Vec::new();
        for field in self.layout.fields.iter().filter(|field| !field.is_derived()) {
            let entry = (&*field.name, recipe::shape_names(field));
            if !all.contains(&entry) {
                all.push(entry);
            }
        }
        all
    }

    /// The name of the number of cases, if a file has several.
    pub fn case_count(&self) -> Option<&str> {
        self.layout.case_count().map(|id| &*self.layout.fields[id].name)
    }

    /// `recipe` may be any that `recipe::parse` takes. Sizes keep within `most_size` if they can.
    pub fn generate(&self, recipe: &str, most_size: Option<usize>, rng: &mut Rng) -> Result<Values> {
        let wishes = wishes(recipe::parse(&self.layout, recipe)?);
        let most_size = most_size.and_then(|most| most.try_into().ok()).unwrap_or(i64::MAX);
        let scale = Scale { most_size, divisor: recipe.rsplit(',').find_map(recipe::divisor).unwrap_or(1) };
        first_success(&self.layout, || build::build(&self.layout, &wishes, scale, rng))
            .with_context(|| format!("cannot make the input {recipe}"))
    }

    /// A random test. It is tiny while `growth` is low. Later some reach the largest sizes, but
    /// most stay small, since those run quickest.
    fn random(&self, growth: usize, rng: &mut Rng) -> Result<Values> {
        let most_size = match growth {
            ..80 => 2 + growth / 8,
            _ if !rng.one_in(4) => 2 + rng.below(10),
            _ => {
                let doublings = ((growth - 50) / 30).min(24);
                let scale = 8 << rng.below(doublings).max(rng.below(doublings));
                scale + rng.below(scale)
            }
        };
        first_success(&self.layout, || {
            build::build(
                &self.layout,
                &wishes(recipe::varied(&self.layout, rng)),
                Scale::at_most(most_size as i64),
                rng,
            )
        })
        .context("cannot make a random input")
    }

    /// An error names the line, the item and the bound.
    pub fn read(&self, bytes: impl Read) -> Result<Values> {
        Ok(read::read(&self.layout, &text_of(bytes, LARGEST_FILE_BYTES)?)?)
    }

    pub fn text(&self, draft: &Values) -> Vec<u8> {
        draft.text(&self.layout)
    }

    /// None if no change was found, as when the format has only one input.
    fn mutant(&self, draft: &Values, donor: &Values, rng: &mut Rng) -> Option<Values> {
        mutate::mutate(&self.layout, draft, donor, rng)
    }

    /// Strictly smaller inputs, boldest first.
    fn shrunk(&self, draft: &Values) -> impl Iterator<Item = Values> + use<'_> {
        shrink::smaller(&self.layout, draft.clone())
    }

    fn each_case(&self, draft: &Values) -> Vec<Values> {
        self.layout
            .case_count()
            .map(|cases| shrink::each_case(&self.layout, draft, cases))
            .unwrap_or_default()
    }
}

fn unmet(error: &anyhow::Error) -> Mistake {
    let blamed = error.downcast_ref::<walk::Error>().and_then(|error| error.place);
    blamed.unwrap_or(Place::START).mistake(format!("these bounds cannot be met: {error}"))
}

fn wishes(shapes: Vec<Shape>) -> Vec<Wish<'static>> {
    shapes.into_iter().map(Wish::Shape).collect()
}

fn first_success<T>(layout: &Layout, mut attempt: impl FnMut() -> walk::Result<T>) -> walk::Result<T> {
    // With conditions, the builder has tried many times itself.
    (1..if layout.has_conditions { 3 } else { ATTEMPTS })
        .fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

fn text_of(bytes: impl Read, most_bytes: u64) -> Result<String> {
    let mut text = Vec::new();
    decoded(bytes).take(most_bytes + 1).read_to_end(&mut text)?;
    ensure!(text.len() as u64 <= most_bytes, "the file is larger than the limit of {} KiB", most_bytes >> 10);
    String::from_utf8(text).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + bytecount::count(valid, b'\n');
        anyhow::anyhow!("line {line}: this is not text in UTF-8, or in UTF-16 with a byte-order mark")
    })
}
