//! The solutions under `submissions/`, and what their folders and `submissions.yaml` expect of them.

use super::programs::Programs;
use super::{walk, yaml};
use crate::package::description::{Description, Solution};
use crate::package::expectation::{
    CRASHED, Expectation, FAILED, Outcome, PASSED, Rule, SLOW, Side, WRONG, matches_or_lies_in,
};
use crate::package::program::name_within;
use anyhow::{Context, Result, bail, ensure};
use constlab_measure::record::text::listed_briefly;
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, Deserialize)]
struct Entry {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<Code>>,
    required: Option<Vec<Code>>,
    use_for_time_limit: Option<Value>,
    /// Patterns of tests, each with an entry of its own, and keys that do not bear on verdicts.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

const DESCRIPTIVE_KEYS: [&str; 4] = ["authors", "model_solution", "score", "message"];

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Code {
    Ac,
    Wa,
    Tle,
    Rte,
}

/// Adds the solutions. The tests must be there already.
pub fn add(programs: &Programs, is_legacy: bool, description: &mut Description) -> Result<()> {
    let root = programs.package.join("submissions");
    let file = root.join("submissions.yaml");
    let in_file = || file.display().to_string();
    let entries: BTreeMap<String, Option<Entry>> = yaml::read(&file)?;
    let entries = entries.into_iter().map(|(key, entry)| Ok((pattern(&key)?, entry.unwrap_or_default())));
    let entries: Vec<_> = entries.collect::<Result<_>>().with_context(in_file)?;

    let mut submissions = walk(&root, 2)?;
    submissions.retain(|entry| entry.depth() == 2);
    let names: Vec<_> = submissions.iter().map(|entry| name_within(&root, entry.path())).collect();
    let mut unused = BTreeSet::new();
    let mut filled = Vec::new();
    for (pattern, entry) in &entries {
        let is_matched = names.iter().any(|name| matches_or_lies_in(pattern, name));
        if !is_matched {
            unused.insert(format!("{} (no such solution)", pattern.glob()));
        }
        let has_message =
            entry.others.iter().any(|(key, inner)| key == "message" || inner.get("message").is_some());
        if has_message {
            unused.insert("message".to_owned());
        }
    }

    for (submission, name) in submissions.iter().zip(&names) {
        let folder = name.split('/').next().unwrap_or_default();
        let mut of_folder = folder_rule(folder, is_legacy);
        let mut rules = Vec::new();
        let mut language = None;
        let mut entry_point = None;
        for (pattern, entry) in entries.iter().filter(|(pattern, _)| matches_or_lies_in(pattern, name)) {
            language = entry.language.as_deref().or(language);
            entry_point = entry.entrypoint.as_deref().or(entry_point);
            // The folder's bare name changes its rule. Any other pattern adds one.
            let changed = of_folder.take_if(|_| pattern.glob().glob() == folder);
            rules.extend(entry.rules(changed).with_context(in_file)?);
        }
        let is_idle = |rule: &&Rule| !description.tests.iter().any(|test| rule.covers(&test.name));
        let idle = rules.iter().filter(is_idle).filter_map(|rule| rule.tests.as_ref());
        unused.extend(idle.map(|tests| format!("{} (no such test)", tests.glob())));
        let expectation = Expectation(of_folder.into_iter().chain(rules).collect());
        let program = programs.submission(submission.path(), language, entry_point)?;
        // BAPCtools leaves them as they are, so its verdict may differ.
        if program.has_constants() {
            filled.push(program.name.clone());
        }
        if expectation.0.is_empty() {
            description
                .notes
                .push(format!("{} was skipped: no verdict is expected of its folder.", program.name));
        } else {
            description.solutions.push(Solution { program, expectation });
        }
    }
    description.note_unused_keys("submissions.yaml", unused, "");
    if !filled.is_empty() {
        let filled = listed_briefly(&filled);
        description.notes.push(format!("Constants were filled in, as the format says, in {filled}."));
    }

    // The format names no main solution, so take an accepted one in the fastest language.
    description.make_main(|solution| Some(solution.program.build.language()?.index()));
    Ok(())
}

fn folder_rule(folder: &str, is_legacy: bool) -> Option<Rule> {
    let rule = match folder {
        "accepted" => Rule::new(&[], &[]),
        "wrong_answer" => Rule::new(WRONG, &[]),
        "time_limit_exceeded" => Rule::new(SLOW, if is_legacy { WRONG } else { &[] }),
        "run_time_error" => Rule::new(CRASHED, if is_legacy { FAILED } else { &[] }),
        "rejected" => Rule::new(FAILED, &[]),
        "brute_force" => Rule::new(&[SLOW, CRASHED].concat(), &[]),
        _ => return None,
    };
    Some(if is_legacy { rule } else { Rule { time_limit: implied_side(&rule), ..rule } })
}

/// Since 2025, whatever may not be too slow counts towards the limit, wrong solutions included.
fn implied_side(rule: &Rule) -> Option<Side> {
    if rule.permitted.contains(&SLOW[0]) {
        (rule.required == SLOW).then_some(Side::Below)
    } else {
        Some(Side::Above)
    }
}

impl Entry {
    fn rules(&self, changed: Option<Rule>) -> Result<Vec<Rule>> {
        let mut rules = Vec::from_iter(self.rule(changed)?);
        for (key, value) in self.others.iter().filter(|(key, _)| !DESCRIPTIVE_KEYS.contains(&key.as_str())) {
            ensure!(value.is_object(), "{key:?} is neither a known key nor a pattern of tests");
            let tests = Some(pattern(key)?);
            let rule = Self::deserialize(value).with_context(|| key.clone())?.rule(None)?;
            rules.extend(rule.map(|rule| Rule { tests, ..rule }));
        }
        Ok(rules)
    }

    fn rule(&self, changed: Option<Rule>) -> Result<Option<Rule>> {
        if self.permitted.is_none() && self.required.is_none() && self.use_for_time_limit.is_none() {
            return Ok(changed);
        }
        let mut rule = changed.unwrap_or(Rule::new(&[], FAILED));
        rule.permitted = self.permitted.as_deref().map_or(rule.permitted, outcomes);
        rule.required = self.required.as_deref().map_or(rule.required, outcomes);
        match &self.use_for_time_limit {
            None | Some(Value::Bool(true)) => {}
            Some(Value::Bool(false)) => return Ok(Some(Rule { time_limit: None, ..rule })),
            Some(side) if side == "lower" => rule.permitted.retain(|&outcome| outcome != SLOW[0]),
            Some(side) if side == "upper" => rule.required = SLOW.to_vec(),
            Some(other) => bail!("use_for_time_limit is {other}; it must be false, lower or upper"),
        }
        Ok(Some(Rule { time_limit: implied_side(&rule), ..rule }))
    }
}

fn outcomes(codes: &[Code]) -> Vec<Outcome> {
    let meaning = |code: &Code| match code {
        Code::Ac => PASSED,
        Code::Wa => WRONG,
        Code::Tle => SLOW,
        Code::Rte => CRASHED,
    };
    codes.iter().flat_map(meaning).copied().collect()
}

fn pattern(text: &str) -> Result<GlobMatcher> {
    // As in `a.{py, cpp}`, spaces around an alternative are not part of it.
    let trim = |text: String, mark| text.split(mark).map(str::trim).collect::<Vec<_>>().join(mark);
    let text = ["{", ",", "}"].into_iter().fold(text.to_owned(), trim);
    Ok(GlobBuilder::new(text.trim_end_matches('/'))
        .literal_separator(true)
        .empty_alternates(true)
        .build()?
        .compile_matcher())
}
