//! What `tune` may change in a source, and the text of each choice of changes.

use super::edits::{self, SourceEdit, clash};
use super::pragmas;
use crate::parameters::{Constant, Edit, Parameter, Source};
use anyhow::{Context, Result};
use constlab_profile::record::Profile;
use itertools::Itertools;
use std::ops::Range;

const O3: Change = Change::Optimize("O3");
const UNROLL: Change = Change::Optimize("unroll-loops");
const VECTORS: Change = Change::Target("avx2");
const BITS: Change = Change::Target("bmi,bmi2,lzcnt,popcnt");
const FAST_MATH: Change = Change::Optimize("fast-math");
const FUSED: Change = Change::Target("fma");
/// Each line is a knob. What is on a later line is the first to go when it adds nothing.
const PRAGMAS: [&[Change]; 7] = [
    &[O3, Change::Optimize("Os")],
    &[BITS],
    &[VECTORS],
    &[UNROLL],
    &[Change::Optimize("align-loops=32"), Change::Optimize("align-loops=64")],
    &[FAST_MATH],
    &[FUSED],
];
/// Some pragmas do nothing alone: `avx2` needs a loop that `O3` has vectorised.
const BUNDLES: [&[Change]; 3] =
    [&[O3, VECTORS, FAST_MATH], &[O3, VECTORS, BITS, UNROLL, FAST_MATH, FUSED], &[O3]];

#[derive(Clone, PartialEq)]
enum Change {
    /// A constant, by its index, and a value.
    Set(usize, String),
    /// An edit, with its title.
    Edit(String, Vec<Edit>),
    Optimize(&'static str),
    Target(&'static str),
}

/// A setting of each knob, by its index.
pub type Candidate = Vec<usize>;

/// The candidates that there are, with no word of what they mean.
#[derive(Clone)]
pub struct Grid {
    /// How many settings each knob has.
    pub sizes: Vec<usize>,
    /// The first so many knobs are parameters, whose neighbouring settings are alike.
    pub parameters: usize,
    /// The knobs after them are the edits of hot lines. The first `likely` are tried together.
    pub edits: Range<usize>,
    pub likely: usize,
    pub original: Candidate,
    /// The last knobs are edits that rest on a condition. The search leaves them alone.
    pub conditional: Range<usize>,
    /// Settings of the knobs after `edits` that are worth trying together.
    pub bundles: Vec<Vec<usize>>,
}

impl Grid {
    pub fn changed_knobs(&self, candidate: &Candidate) -> Vec<usize> {
        (0..self.sizes.len()).filter(|&knob| candidate[knob] != self.original[knob]).collect()
    }

    /// With one knob as the original has it.
    pub fn turned_back(&self, candidate: &Candidate, knob: usize) -> Candidate {
        let mut turned = candidate.clone();
        turned[knob] = self.original[knob];
        turned
    }
}

pub struct Knobs<'a> {
    pub source: &'a Source,
    constants: Vec<Constant<'a>>,
    /// Each knob's settings. None leaves the source as it is.
    settings: Vec<Vec<Option<Change>>>,
    hot_edits: usize,
    likely_edits: usize,
    /// Of each of the last knobs.
    conditions: Vec<String>,
}

impl<'a> Knobs<'a> {
    pub fn of(source: &'a Source, parameters: &[Parameter], may_change_floats: bool) -> Result<Self> {
        Parameter::ensure_distinct(parameters)?;
        let (mut constants, mut settings) = (Vec::new(), Vec::new());
        for parameter in parameters {
            let constant = Constant::find(source, &parameter.name)?
                .with_context(|| parameter.never_used(&[source.path.display().to_string()]))?;
            let change = |value: &String| {
                (!constant.has_value(value)).then(|| Change::Set(constants.len(), value.clone()))
            };
            let mut values: Vec<_> = parameter.values.iter().map(change).collect();
            if !values.contains(&None) {
                values.insert(0, None);
            }
            settings.push(values);
            constants.push(constant);
        }
        let is_allowed = |change: &&Change| match change {
            _ if !may_change_floats && [FAST_MATH, FUSED].contains(change) => false,
            Change::Target(features) => pragmas::has_cpu_features(features),
            _ => source.language.has_preprocessor(),
        };
        for changes in PRAGMAS {
            let allowed = changes.iter().filter(is_allowed).cloned().map(Some);
            settings.push(std::iter::once(None).chain(allowed).collect());
        }
        Ok(Self { source, constants, settings, hot_edits: 0, likely_edits: 0, conditions: Vec::new() })
    }

    /// The bytes that the parameters change. None if a value is no number, and so could change anything.
    pub fn varied(&self) -> Option<Vec<Range<usize>>> {
        let is_number = |value: &str| {
            value.starts_with(|first: char| first.is_ascii_digit() || first == '-')
                || ["true", "false"].contains(&value)
        };
        let values = self.settings.iter().flatten().flatten().filter_map(|change| match change {
            Change::Set(constant, value) => {
                Some(is_number(value).then(|| self.constants[*constant].set(value)))
            }
            _ => None,
        });
        Some(values.collect::<Option<Vec<_>>>()?.into_iter().flatten().map(|edit| edit.bytes).collect())
    }

    /// `edits` have the likely ones first. Those of cold lines go after the pragmas.
    pub fn add_edits(&mut self, edits: &[SourceEdit], profile: &Profile) {
        for edit in edits {
            let edits::Change::Proven(change) = &edit.change else { continue };
            let is_hot = edit.is_hot(profile);
            let at = if is_hot { self.constants.len() + self.hot_edits } else { self.settings.len() };
            self.settings.insert(at, vec![None, Some(Change::Edit(edit.title.clone(), change.clone()))]);
            self.hot_edits += usize::from(is_hot);
            self.likely_edits += usize::from(edit.is_likely(profile));
        }
        for edit in edits.iter().filter(|edit| edit.is_hot(profile)) {
            if let edits::Change::Conditional { edits, condition, .. } = &edit.change {
                self.settings.push(vec![None, Some(Change::Edit(edit.title.clone(), edits.clone()))]);
                self.conditions.push(condition.clone());
            }
        }
    }

    /// With one more edit, and without those that it clashes with.
    pub fn with_edit(&self, candidate: &Candidate, knob: usize) -> Candidate {
        let setting = |(other, &setting): (usize, &usize)| match self.edits_of(knob).zip(self.edits_of(other))
        {
            _ if other == knob => 1,
            Some((new, old)) if clash(new, old) => 0,
            _ => setting,
        };
        candidate.iter().enumerate().map(setting).collect()
    }

    /// None for a knob that is no edit.
    fn edits_of(&self, knob: usize) -> Option<&[Edit]> {
        match &self.settings[knob][..] {
            [None, Some(Change::Edit(_, edits))] => Some(edits),
            _ => None,
        }
    }

    /// Whether `candidate` has an edit that `base` lacks.
    pub fn adds_an_edit(&self, candidate: &Candidate, base: &Candidate) -> bool {
        (0..candidate.len()).any(|knob| self.edits_of(knob).is_some() && candidate[knob] > base[knob])
    }

    /// What the candidate's answers rest on.
    pub fn conditions(&self, candidate: &Candidate) -> Vec<&str> {
        let settings = &candidate[candidate.len() - self.conditions.len()..];
        let made = self.conditions.iter().zip(settings).filter(|&(_, &setting)| setting > 0);
        made.map(|(condition, _)| condition.as_str()).unique().collect()
    }

    pub fn grid(&self) -> Grid {
        let parameters = self.constants.len();
        let with = |changes: &[Change]| {
            let setting = |knob: &Vec<Option<Change>>| {
                let wanted =
                    knob.iter().position(|one| one.as_ref().is_some_and(|one| changes.contains(one)));
                wanted.or(knob.iter().position(Option::is_none)).expect("a knob can be left alone")
            };
            self.settings.iter().map(setting).collect::<Vec<_>>()
        };
        Grid {
            sizes: self.settings.iter().map(Vec::len).collect(),
            parameters,
            edits: parameters..parameters + self.hot_edits,
            likely: self.likely_edits,
            conditional: self.settings.len() - self.conditions.len()..self.settings.len(),
            original: with(&[]),
            bundles: BUNDLES
                .iter()
                .map(|bundle| with(bundle).split_off(parameters + self.hot_edits))
                .collect(),
        }
    }

    /// The source with the first value of each parameter that is left to a `-D`. None if none is.
    pub fn with_defaults(&self, parameters: &[Parameter]) -> Option<Vec<u8>> {
        let undefined = self.constants.iter().zip(parameters).filter(|(constant, _)| !constant.is_defined());
        let edits: Vec<_> =
            undefined.flat_map(|(constant, parameter)| constant.set(&parameter.values[0])).collect();
        (!edits.is_empty()).then(|| self.source.edited(edits))
    }

    fn changes(&self, candidate: &Candidate) -> impl Iterator<Item = &Change> {
        self.settings.iter().zip(candidate).filter_map(|(knob, &setting)| knob[setting].as_ref())
    }

    pub fn text(&self, candidate: &Candidate) -> Vec<u8> {
        let (mut edits, mut options, mut features) = (Vec::new(), Vec::new(), Vec::new());
        for change in self.changes(candidate) {
            match change {
                Change::Set(constant, value) => edits.extend(self.constants[*constant].set(value)),
                Change::Edit(_, own) => edits.extend(own.iter().cloned()),
                Change::Optimize(option) => options.push(*option),
                Change::Target(feature) => features.push(*feature),
            }
        }
        // The pragmas go before any header that an edit brings, and two edits may bring the same.
        let pragmas = pragmas::edits(self.source, &options.join(","), &features.join(","));
        self.source.edited(pragmas.into_iter().chain(edits.into_iter().unique()).collect())
    }

    /// Such as "B=64 + O3 + avx2".
    pub fn name(&self, candidate: &Candidate) -> String {
        let names = self.changes(candidate).map(|change| self.word(change)).join(" + ");
        if names.is_empty() { "the original".to_owned() } else { names }
    }

    /// Such as "O3 + without avx2".
    pub fn difference(&self, from: &Candidate, to: &Candidate) -> String {
        let turned = self.settings.iter().zip(from.iter().zip(to)).filter(|(_, (from, to))| from != to);
        let word = |(knob, (&from, &to)): (&Vec<Option<Change>>, (&usize, &usize))| match &knob[to] {
            Some(change) => Some(self.word(change)),
            None => Some(format!("without {}", self.word(knob[from].as_ref()?))),
        };
        turned.filter_map(word).join(" + ")
    }

    fn word(&self, change: &Change) -> String {
        match change {
            Change::Set(constant, value) => format!("{}={value}", self.constants[*constant].name),
            Change::Edit(title, _) => title.clone(),
            Change::Optimize(word) | Change::Target(word) => (*word).to_owned(),
        }
    }

    /// What the candidate does with one knob, as the source would say it.
    pub fn describe(&self, candidate: &Candidate, knob: usize) -> Option<String> {
        Some(match self.settings[knob][candidate[knob]].as_ref()? {
            Change::Optimize(option) => pragmas::optimize(option),
            Change::Target(features) => pragmas::target(self.source.language, features),
            set => self.word(set),
        })
    }
}
