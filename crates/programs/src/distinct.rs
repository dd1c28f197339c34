//! Finds the tests that repeat an earlier one. Packages share most of theirs between groups.

use anyhow::Result;
use constlab_measure::engine::Test;
use constlab_measure::os::files::have_same_content;
use std::collections::HashMap;
use std::sync::Arc;

/// A list of tests without its repeats.
pub struct DistinctTests {
    /// The first of each kind, in order.
    pub tests: Vec<Test>,
    /// Every test of the list, repeats included.
    pub listed: Vec<ListedTest>,
}

pub struct ListedTest {
    pub name: String,
    /// The index of the distinct test that stands for it.
    pub run_as: usize,
}

impl DistinctTests {
    pub fn of(all: Vec<Test>) -> Result<Self> {
        let mut distinct = Self { tests: Vec::new(), listed: Vec::new() };
        let mut by_digest = HashMap::<_, Vec<_>>::new();
        for test in all {
            let name = test.about.name.clone();
            let with_same_input = by_digest.entry(test.about.digest.clone()).or_default();
            let run_as = match distinct.find(&test, with_same_input)? {
                Some(index) => index,
                None => {
                    with_same_input.push(distinct.tests.len());
                    distinct.tests.push(test);
                    distinct.tests.len() - 1
                }
            };
            distinct.listed.push(ListedTest { name, run_as });
        }
        Ok(distinct)
    }

    fn find(&self, test: &Test, candidates: &[usize]) -> Result<Option<usize>> {
        for &index in candidates {
            if are_judged_alike(&self.tests[index], test)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// For the report, if any test is a repeat.
    pub fn note(&self) -> Option<String> {
        let all = self.listed.len();
        let repeats = all - self.tests.len();
        (repeats > 0).then(|| format!("Equal tests were run once, which spared {repeats} of {all}."))
    }
}

fn are_judged_alike(one: &Test, other: &Test) -> Result<bool> {
    let has_same_checker = match (&one.checker, &other.checker) {
        (Some(one), Some(other)) => Arc::ptr_eq(one, other),
        (one, other) => one.is_none() && other.is_none(),
    };
    if !has_same_checker || one.is_timed != other.is_timed {
        return Ok(false);
    }
    match (&one.answer, &other.answer) {
        (Some(one), Some(other)) => have_same_content(one.path(), other.path()),
        (one, other) => Ok(one.is_none() && other.is_none()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use constlab_measure::engine::Cases;
    use constlab_measure::os::scratch::Stored;

    #[test]
    fn a_repeat_has_the_same_input_answer_and_checker() {
        let test = |input: &str, answer: Option<&str>| Test {
            answer: answer.map(|answer| Stored::of(answer).unwrap()),
            ..Test::new("", "", Stored::of(input).unwrap()).unwrap()
        };
        let own_checker = Test { checker: Some(Arc::new(Cases)), ..test("1", Some("a")) };
        let all = vec![
            test("1", Some("a")),
            test("2", Some("a")),
            test("1", Some("b")),
            test("1", None),
            own_checker.clone(),
            test("1", Some("b")),
            test("1", Some("a")),
            own_checker,
        ];
        let distinct = DistinctTests::of(all).unwrap();
        assert_eq!(Vec::from_iter(distinct.listed.iter().map(|test| test.run_as)), [0, 1, 2, 3, 4, 2, 0, 4]);
        assert_eq!(distinct.tests.len(), 5);
    }
}
