//! Which variants and inputs a run is to measure.

use crate::problem::{AnyGenerator, AnyProblem, AnyVariant, Lab};
use anyhow::{Result, ensure};
use constlab_measure::record::CollectVec;
use std::path::PathBuf;

/// What to measure of one problem.
pub struct Request<'a> {
    pub problem: &'a AnyProblem,
    pub variants: Vec<&'a AnyVariant>,
    pub generators: Vec<&'a AnyGenerator>,
    pub files: Vec<PathBuf>,
    pub n: Option<usize>,
}

impl Request<'_> {
    /// Whether the user chose the size or the files.
    pub(super) fn is_chosen(&self) -> bool {
        self.n.is_some() || !self.files.is_empty()
    }

    /// `PROBLEM/VARIANT/GENERATOR` for each pair.
    pub fn ids(&self) -> Vec<String> {
        let pairs = self
            .variants
            .iter()
            .flat_map(|variant| self.generators.iter().map(move |generator| (variant, generator)));
        pairs.map(|(variant, generator)| id(self.problem, variant, generator)).collect_vec()
    }
}

fn id(problem: &AnyProblem, variant: &AnyVariant, generator: &AnyGenerator) -> String {
    format!("{}/{}/{}", problem.spec.name, variant.name(), generator.name)
}

/// An empty list keeps everything.
#[derive(Default)]
pub struct Choice {
    pub problem: Option<String>,
    pub variants: Vec<String>,
    pub generators: Vec<String>,
    /// Parts of ids, or whole ones if `is_exact`.
    pub filters: Vec<String>,
    pub is_exact: bool,
    /// Parts of `PROBLEM/VARIANT` to leave out.
    pub skips: Vec<String>,
    pub files: Vec<PathBuf>,
    pub n: Option<usize>,
}

impl Choice {
    pub fn matches_nothing(&self, lab: &Lab) -> bool {
        lab.problems.iter().all(|problem| self.request(problem).variants.is_empty())
    }

    pub fn requests<'a>(&self, lab: &'a Lab) -> Result<Vec<Request<'a>>> {
        let problems = lab.problems_or_all(self.problem.as_deref())?;
        let known = |check: &dyn Fn(&AnyProblem) -> Result<()>| {
            problems.iter().map(|problem| check(problem)).reduce(Result::or).unwrap_or(Ok(()))
        };
        self.variants.iter().try_for_each(|name| known(&|problem| problem.variant(name).map(drop)))?;
        self.generators.iter().try_for_each(|name| known(&|problem| problem.generator(name).map(drop)))?;

        let mut requests = problems.into_iter().map(|problem| self.request(problem)).collect_vec();
        requests.retain(|request| {
            !request.variants.is_empty() && request.generators.len() + request.files.len() > 0
        });
        ensure!(
            !requests.is_empty() || self.filters.is_empty(),
            "no PROBLEM/VARIANT/GENERATOR {} {}",
            if self.is_exact { "is" } else { "contains" },
            self.filters.join(" or ")
        );
        ensure!(!requests.is_empty(), "no problem has both those variants and those generators");
        requests
            .iter()
            .try_for_each(|request| self.n.map_or(Ok(()), |n| request.problem.check_size(n, None)))?;
        Ok(requests)
    }

    fn request<'a>(&self, problem: &'a AnyProblem) -> Request<'a> {
        let is_named = |names: &[String], name: &str| names.iter().any(|named| named == name);
        let all_generators = self.generators.is_empty() && self.files.is_empty();
        let passes = |variant, generator| {
            let id = id(problem, variant, generator);
            let fits = |filter: &String| if self.is_exact { id == *filter } else { id.contains(filter) };
            self.filters.is_empty() || self.filters.iter().any(fits)
        };
        let variants = problem.variants.iter().filter(|variant| {
            let name = format!("{}/{}", problem.spec.name, variant.name());
            !self.skips.iter().any(|skip| name.contains(skip))
                && (self.variants.is_empty() || is_named(&self.variants, variant.name()))
                && problem.generators.iter().any(|generator| passes(variant, generator))
        });
        let generators = problem.generators.iter().filter(|generator| {
            (all_generators || is_named(&self.generators, generator.name))
                && problem.variants.iter().any(|variant| passes(variant, generator))
        });
        Request {
            problem,
            variants: variants.collect_vec(),
            generators: generators.collect_vec(),
            files: self.files.clone(),
            n: self.n,
        }
    }
}
