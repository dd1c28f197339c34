//! The verdicts that a package expects of a solution.

use constlab_measure::record::Verdict;
use globset::GlobMatcher;
use std::path::Path;

/// How a run on one test ended: None if it passed.
pub type Outcome = Option<Verdict>;

/// This and the next five are the sets of outcomes that packages have a word for.
pub const PASSED: &[Outcome] = &[None];
pub const WRONG: &[Outcome] = &[Some(Verdict::WrongAnswer)];
pub const SLOW: &[Outcome] = &[Some(Verdict::TimeLimit)];
pub const OUT_OF_MEMORY: &[Outcome] = &[Some(Verdict::MemoryLimit)];
/// For the layouts that have no verdict for memory.
pub const CRASHED: &[Outcome] = &[Some(Verdict::RuntimeError), Some(Verdict::MemoryLimit)];
pub const FAILED: &[Outcome] = &[WRONG[0], SLOW[0], CRASHED[0], CRASHED[1]];

/// Every rule must hold.
#[derive(Clone)]
pub struct Expectation(pub Vec<Rule>);

/// One demand on a solution's outcomes.
#[derive(Clone)]
pub struct Rule {
    /// The tests, or folders of tests, that it covers. None for all.
    pub tests: Option<GlobMatcher>,
    /// Every test must end in one of these.
    pub permitted: Vec<Outcome>,
    /// Some test must end in one of these, unless there are none.
    pub required: Vec<Outcome>,
    pub time_limit: Option<Side>,
}

/// Where the time limit must lie, seen from a solution's slowest run.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Above,
    Below,
}

impl Rule {
    /// A solution that must fail in a `required` way, if there is one, and may fail in a `tolerated` way.
    pub fn new(required: &[Outcome], tolerated: &[Outcome]) -> Self {
        let permitted = [PASSED, required, tolerated].concat();
        let time_limit =
            if permitted == PASSED { Some(Side::Above) } else { (required == SLOW).then_some(Side::Below) };
        Self { tests: None, permitted, required: required.to_vec(), time_limit }
    }

    /// Whether it speaks of the test of this name.
    pub fn covers(&self, test: &str) -> bool {
        self.tests.as_ref().is_none_or(|pattern| matches_or_lies_in(pattern, test))
    }

    fn breach(&self, outcomes: &[(&str, Outcome)]) -> Option<String> {
        let covered = || outcomes.iter().filter(|(test, _)| self.covers(test));
        if let Some((test, outcome)) = covered().find(|(_, outcome)| !self.permitted.contains(outcome)) {
            return Some(format!("it got {} on {test}", name(*outcome)));
        }
        let is_met =
            self.required.is_empty() || covered().any(|(_, outcome)| self.required.contains(outcome));
        let among = self.tests.as_ref().map_or(String::new(), |tests| format!(" in {}", tests.glob()));
        (!is_met).then(|| format!("no test{among} gave it {}", names(&self.required)))
    }

    fn label(&self) -> String {
        let outcomes = if self.required.is_empty() { &self.permitted } else { &self.required };
        let on = self.tests.as_ref().map_or(String::new(), |tests| format!(" on {}", tests.glob()));
        names(outcomes) + &on
    }
}

impl From<Rule> for Expectation {
    fn from(rule: Rule) -> Self {
        Self(vec![rule])
    }
}

impl Expectation {
    /// On every test.
    pub fn to_pass() -> Self {
        Rule::new(&[], &[]).into()
    }

    /// What still holds on other tests than the package's, or on some of them: no failure is certain.
    pub fn on_other_tests(&self) -> Self {
        let relaxed = |rule: &Rule| Rule {
            required: Vec::new(),
            time_limit: rule.time_limit.filter(|&side| side == Side::Above),
            ..rule.clone()
        };
        Self(self.0.iter().map(relaxed).collect())
    }

    /// Whether it must pass every test.
    pub fn is_to_pass(&self) -> bool {
        self.0.iter().any(|rule| rule.tests.is_none() && rule.permitted == PASSED)
    }

    /// Whether the limit must lie above its time on every test.
    pub fn sets_limit(&self) -> bool {
        self.0.iter().any(|rule| rule.tests.is_none() && rule.time_limit == Some(Side::Above))
    }

    /// How the outcomes, each with its test's name, depart from what is expected.
    pub fn breach(&self, outcomes: &[(&str, Outcome)]) -> Option<String> {
        self.0.iter().find_map(|rule| rule.breach(outcomes))
    }

    /// Whether the solution's time on this test says that the limit must lie on that side of it.
    pub fn puts_limit(&self, side: Side, test: &str) -> bool {
        self.0.iter().any(|rule| rule.time_limit == Some(side) && rule.covers(test))
    }

    /// In the words of the verdicts, such as "ok" or "time-limit".
    pub fn label(&self) -> String {
        let mut labels: Vec<_> = self.0.iter().map(Rule::label).collect();
        labels.dedup();
        if labels.is_empty() { "anything".to_owned() } else { labels.join(", ") }
    }
}

/// Whether the pattern matches the path, or a folder above it.
pub fn matches_or_lies_in(pattern: &GlobMatcher, path: &str) -> bool {
    Path::new(path).ancestors().any(|path| !path.as_os_str().is_empty() && pattern.is_match(path))
}

/// As the JSON spells it, such as "ok" or "time-limit".
fn name(outcome: Outcome) -> String {
    serde_json::json!(outcome).as_str().unwrap_or("ok").to_owned()
}

fn names(outcomes: &[Outcome]) -> String {
    let has_all = |some: &[Outcome]| some.iter().all(|outcome| outcomes.contains(outcome));
    if has_all(FAILED) {
        return if has_all(PASSED) { "anything" } else { "any failure" }.to_owned();
    }
    // Running out of memory goes without saying, as one more way to crash.
    let shown = PASSED.iter().chain(FAILED).filter(|outcome| outcomes.contains(outcome));
    let shown = shown.filter(|&&outcome| !(has_all(CRASHED) && outcome == OUT_OF_MEMORY[0]));
    shown.map(|&outcome| name(outcome)).collect::<Vec<_>>().join(" or ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_required_failure_must_happen_and_no_other_may() {
        let slow = Expectation::from(Rule::new(SLOW, &[]));
        assert_eq!(slow.breach(&[("1", None), ("2", SLOW[0])]), None);
        assert_eq!(slow.breach(&[("1", None)]).unwrap(), "no test gave it time-limit");
        assert_eq!(slow.breach(&[("1", SLOW[0]), ("2", WRONG[0])]).unwrap(), "it got wrong-answer on 2");
        assert!(slow.puts_limit(Side::Below, "1") && !slow.puts_limit(Side::Above, "1"));
    }

    #[test]
    fn a_tolerated_failure_need_not_happen_and_says_nothing_of_the_limit() {
        let borderline = Expectation::from(Rule::new(&[], SLOW));
        assert_eq!(borderline.breach(&[("1", None)]), None);
        assert_eq!(borderline.breach(&[("1", SLOW[0])]), None);
        assert_eq!(borderline.label(), "ok or time-limit");
        assert!(!borderline.puts_limit(Side::Below, "1") && !borderline.puts_limit(Side::Above, "1"));
    }
}
