//! A problem with its types erased, so that the rest of the lab is not generic.

use super::{AnyGenerator, AnyVariant, InputError, Problem, Reader, Spec, find_by_name};
use crate::bench::agreement::{Agreement, Equality};
use crate::bench::identity::Fingerprinter;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::record::units::grouped;
use constlab_measure::record::{Calling, CollectVec, Rng};
use std::any::Any;
use std::cell::Cell;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

#[derive(Clone)]
pub struct Case(Rc<dyn Any>);

impl Case {
    pub fn new<P: Problem>(case: P::Case) -> Self {
        Self::of(case)
    }

    pub fn get<P: Problem>(&self) -> &P::Case {
        self.value()
    }

    pub(crate) fn of<T: 'static>(value: T) -> Self {
        Self(Rc::new(value))
    }

    pub(crate) fn shared<T: 'static>(&self) -> Rc<T> {
        self.0.clone().downcast().expect("a case goes only to the problem that made it")
    }

    pub(crate) fn value<T: 'static>(&self) -> &T {
        self.0.downcast_ref().expect("a case goes only to the problem that made it")
    }
}

/// What a time is also divided by, such as the queries of a case.
#[derive(Clone)]
pub struct Items {
    pub noun: &'static str,
    pub count: Rc<dyn Fn(&Case) -> usize>,
}

type Cases<'a> = Box<dyn Iterator<Item = Case> + 'a>;

/// The function fields are those of [`Problem`].
#[derive(Clone)]
pub struct AnyProblem {
    pub spec: Spec,
    pub variants: Vec<AnyVariant>,
    pub generators: Vec<AnyGenerator>,
    /// False for a [`Bench`](crate::Bench), whose cases are only ever made from their recipe.
    pub has_text: bool,
    /// Shared with a bench's variants, which act on it.
    pub(crate) calling: Rc<Cell<Calling>>,
    /// For a bench whose inputs can be looked into.
    pub fingerprinter: Cell<Option<Fingerprinter>>,
    pub agreement: Agreement,
    /// `==` on a bench's answers, once something that knows their type has found it.
    pub(crate) equality: Cell<Option<Equality>>,
    pub items: Option<Items>,
    pub size: fn(&Case) -> usize,
    pub case_text: fn(&Case) -> String,
    pub oracle: fn(&Case) -> String,
    pub samples: fn() -> Vec<(Case, &'static str)>,
    pub small_cases: fn() -> Vec<Case>,
    pub mutate: fn(&Case, &Case, &mut Rng) -> Option<Case>,
    pub simpler: fn(&Case) -> Cases<'_>,
    read_case: fn(&mut Reader<'_>) -> Result<Case, InputError>,
    pub judge_allows_values: fn(&Case) -> bool,
}

impl AnyProblem {
    pub fn max_n(&self, variant: &AnyVariant) -> usize {
        variant.about.max_n.min(*self.spec.accepted_n.end())
    }

    pub fn judge_allows(&self, case: &Case) -> bool {
        self.spec.judge_n.contains(&(self.size)(case)) && (self.judge_allows_values)(case)
    }

    pub fn of<P: Problem>() -> Self {
        Self {
            spec: P::spec(),
            variants: P::variants().into_iter().map(|variant| variant.0).collect_vec(),
            generators: P::generators().into_iter().map(|generator| generator.0).collect_vec(),
            has_text: true,
            calling: Rc::new(Cell::new(Calling::AsOnAJudge)),
            fingerprinter: Cell::default(),
            agreement: Agreement::Equal,
            equality: Cell::default(),
            items: None,
            size: |case| P::size(case.get::<P>()),
            case_text: |case| P::case_text(case.get::<P>()),
            oracle: |case| P::oracle(case.get::<P>()).to_string(),
            samples: || {
                P::samples().into_iter().map(|(case, answer)| (Case::new::<P>(case), answer)).collect_vec()
            },
            small_cases: || P::small_cases().into_iter().map(Case::new::<P>).collect_vec(),
            mutate: |case, other, rng| P::mutate(case.get::<P>(), other.get::<P>(), rng).map(Case::new::<P>),
            simpler: |case| Box::new(P::simpler(case.get::<P>()).map(Case::new::<P>)),
            read_case: |reader| P::read_case(reader).map(Case::new::<P>),
            judge_allows_values: |case| P::judge_allows(case.get::<P>()),
        }
    }

    /// Its cases and answers print as nothing, and `require_text` stops whatever would need more.
    pub(crate) fn without_text(spec: Spec, size: fn(&Case) -> usize) -> Self {
        Self {
            spec,
            variants: Vec::new(),
            generators: Vec::new(),
            has_text: false,
            calling: Rc::new(Cell::new(Calling::InPlace)),
            fingerprinter: Cell::default(),
            agreement: Agreement::Equal,
            equality: Cell::default(),
            items: None,
            size,
            case_text: |_| String::new(),
            oracle: |_| String::new(),
            samples: Vec::new,
            small_cases: Vec::new,
            mutate: |_, _, _| None,
            simpler: |_| Box::new(std::iter::empty()),
            read_case: |reader| Err(reader.error("a bench reads no text")),
            judge_allows_values: |_| true,
        }
    }

    pub fn calling(&self) -> Calling {
        self.calling.get()
    }

    pub fn require_text(&self) -> Result<()> {
        ensure!(
            self.has_text,
            "{} is a Bench, whose inputs have no text form; files and programs need a Problem",
            self.spec.name
        );
        Ok(())
    }

    /// Catches slips in a registry before a run is spent on it.
    pub fn check_registry(&self) -> Result<()> {
        let name = self.spec.name;
        ensure!(
            !self.variants.is_empty() && !self.generators.is_empty(),
            "{name} needs a variant and a generator"
        );
        ensure!(self.spec.usual_n > 0, "{name} is to be ranked at n = 0, but sizes start at 1");
        ensure!(
            self.has_text || self.equality.get().is_some() || !matches!(self.agreement, Agreement::Equal),
            "the answers of {name} cannot be compared; derive PartialEq for them, or give `same_if` or `unchecked`"
        );
        let variants = self.variants.iter().map(|variant| ("variants", variant.name()));
        let mut seen = HashSet::new();
        for entry in variants.chain(self.generators.iter().map(|generator| ("generators", generator.name))) {
            ensure!(seen.insert(entry), "{name} has two {} named {:?}", entry.0, entry.1);
        }
        let parents = self.variants.iter().filter_map(|variant| Some(variant.about.parent?.0));
        let contrasts = self.spec.questions.iter().flat_map(|question| &question.contrasts);
        for named in parents.chain(contrasts.flat_map(|contrast| [&*contrast.first, &*contrast.second])) {
            self.variant(named)
                .with_context(|| format!("a parent or a question of {name} names no variant"))?;
        }
        Ok(())
    }

    pub fn variant(&self, name: &str) -> Result<&AnyVariant> {
        find_by_name(&self.variants, |variant| variant.name(), "variant", name)
    }

    pub fn generator(&self, name: &str) -> Result<&AnyGenerator> {
        find_by_name(&self.generators, |generator| generator.name, "generator", name)
    }

    pub fn variant_or_default(&self, name: Option<&str>) -> Result<&AnyVariant> {
        let Some(name) = name else {
            let auto = self.variants.iter().find(|variant| variant.name() == "auto");
            return auto.or(self.variants.last()).context("the problem has no variants");
        };
        self.variant(name)
    }

    pub fn largest_size(&self, cases: &[Case]) -> usize {
        cases.iter().map(self.size).max().unwrap_or(0)
    }

    pub fn check_size(&self, n: usize, variant: Option<&AnyVariant>) -> Result<()> {
        let (least, most) = (*self.spec.accepted_n.start(), *self.spec.accepted_n.end());
        let shown = |size: usize| grouped(size as u64);
        ensure!(
            (least..=most).contains(&n),
            "n is {}, but {} takes n from {} to {}",
            shown(n),
            self.spec.name,
            shown(least),
            shown(most)
        );
        if let Some(variant) = variant.filter(|variant| n > variant.about.max_n) {
            let able = self.variants.iter().rev().find(|other| n <= other.about.max_n);
            let advice =
                able.map_or(String::new(), |able| format!("; --variant {} can take it", able.name()));
            bail!(
                "n is {}, but variant {} takes n up to {}{advice}",
                shown(n),
                variant.name(),
                shown(variant.about.max_n)
            );
        }
        Ok(())
    }

    /// Reads a whole file, so that a fault anywhere in it is found before anything is solved.
    pub fn read(&self, bytes: impl Read, variant: Option<&AnyVariant>) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        self.read_each(bytes, variant, |case, _| {
            cases.push(case);
            Ok(())
        })?;
        Ok(cases)
    }

    /// Hands `visit` each case in turn, with the number of cases in the file.
    pub fn read_each(
        &self,
        bytes: impl Read,
        variant: Option<&AnyVariant>,
        mut visit: impl FnMut(Case, usize) -> Result<()>,
    ) -> Result<()> {
        self.require_text()?;
        let size_check = |n| self.check_size(n, variant).err().map(|error| error.to_string());
        let mut reader = Reader::new(bytes, &size_check);
        let count = if self.spec.counts_cases {
            reader.number("the number of cases", 0..=u32::MAX)? as usize
        } else {
            1
        };
        for number in 1..=count {
            reader.case = Some(number);
            let case = (self.read_case)(&mut reader)?;
            reader.check_size((self.size)(&case))?;
            visit(case, count)?;
        }
        Ok(reader.expect_end()?)
    }

    pub fn read_file(&self, path: &Path, variant: Option<&AnyVariant>) -> Result<Vec<Case>> {
        let read = || self.read(File::open(path)?, variant);
        read().with_context(|| path.display().to_string())
    }

    pub fn header_text(&self, cases: usize) -> String {
        if self.spec.counts_cases { format!("{cases}\n") } else { String::new() }
    }

    pub fn file_text(&self, cases: &[Case]) -> String {
        let mut text = self.header_text(cases.len());
        text.extend(cases.iter().map(self.case_text));
        text
    }
}
