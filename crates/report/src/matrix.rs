//! A package's solutions on its tests: every verdict, what was expected, and a time limit.

use super::document::{Block, Entry, Table};
use constlab_measure::record::text::{counted, listed_briefly};
use constlab_measure::record::{
    CollectVec, LimitAdvice, Matrix, MatrixRow, NamedRun, ProblemRun, TestRun, Verdict, sort_by,
};

/// A terminal gets no more rows than this. The report has them all.
pub const MOST_BRIEF_TESTS: usize = 200;
const FAILURES: [(Verdict, &str); 5] = [
    (Verdict::WrongAnswer, "WA"),
    (Verdict::TimeLimit, "TLE"),
    (Verdict::MemoryLimit, "MLE"),
    (Verdict::RuntimeError, "RE"),
    (Verdict::CheckerFailed, "not judged"),
];

pub fn section(run: &ProblemRun, most_tests: usize) -> Vec<Block> {
    let Some(matrix) = &run.matrix else { return Vec::new() };
    let mut blocks =
        vec![Block::heading(3, "Every program on every test, with its CPU time"), table(matrix, most_tests)];
    if matrix.tests.len() > most_tests {
        let tests = counted(matrix.tests.len(), "test");
        blocks.push(Block::text(format!(
            "These are {most_tests} of {tests}, failed ones first. The report has them all."
        )));
    }
    blocks.push(expectations(matrix));
    let surprise = |row: &MatrixRow| {
        Some(Block::warning(format!(
            "{} is expected to get {}, but {}.",
            row.contender,
            row.expected,
            row.surprise.as_ref()?
        )))
    };
    blocks.extend(matrix.rows.iter().filter_map(surprise));
    let is_all_well = matrix.rows.iter().all(|row| matrix.is_as_expected(row) == Some(true));
    blocks.extend(is_all_well.then(|| Block::text("Every program does what is expected of it.")));
    blocks.extend(matrix.advice.as_ref().map(|advice| Block::text(advice_text(advice, run, matrix))));
    blocks
}

fn table(matrix: &Matrix, most_tests: usize) -> Block {
    let file_name = |row: &MatrixRow| row.contender.rsplit('/').next().unwrap_or_default().to_owned();
    let file_names = matrix.rows.iter().map(file_name).collect_vec();
    let titles = matrix.rows.iter().zip(&file_names).map(|(row, name)| {
        if file_names.iter().filter(|other| *other == name).count() == 1 { &**name } else { &*row.contender }
    });
    let mut table = Table::new().texts(["Test"]).figures(titles);
    let runs = |test: usize| matrix.rows.iter().map(move |row| row.runs.get(test));
    let mut tests = (0..matrix.tests.len()).collect_vec();
    if tests.len() > most_tests {
        sort_by(&mut tests, |&test| runs(test).flatten().all(|run| run.verdict.is_none()).into());
    }
    for test in tests.into_iter().take(most_tests) {
        table.push(
            [Some((*matrix.tests[test]).into())].into_iter().chain(runs(test).map(|run| run.map(entry))),
        );
    }
    table.into_block()
}

fn entry(run: &TestRun) -> Entry {
    let code =
        FAILURES.iter().find(|(verdict, _)| Some(*verdict) == run.verdict).map_or("ok", |(_, code)| code);
    let text = format!("{code} {}{}", if run.took.was_stopped { ">" } else { "" }, run.took.time);
    Entry { is_strong: run.verdict.is_some(), ..Entry::figure(text, run.took.time.0) }
}

fn expectations(matrix: &Matrix) -> Block {
    let mut table = Table::new().texts(["Program", "Expected", "As expected", "Stopped by"]);
    for row in &matrix.rows {
        let stops = FAILURES.iter().filter_map(|&(verdict, _)| {
            let tests = stoppers(matrix, row, |own| own == verdict);
            (!tests.is_empty()).then(|| format!("{verdict} on {}", listed_briefly(&tests)))
        });
        let answer =
            matrix.is_as_expected(row).map_or("unfinished", |is_so| if is_so { "yes" } else { "NO" });
        table.push([&*row.contender, &row.expected, answer, &stops.collect_vec().join("; ")]);
    }
    table.into_block()
}

pub fn stoppers<'a>(
    matrix: &'a Matrix,
    row: &MatrixRow,
    counts: impl Fn(Verdict) -> bool,
) -> Vec<&'a String> {
    let runs = matrix.tests.iter().zip(&row.runs);
    runs.filter(|(_, run)| run.verdict.is_some_and(&counts)).map(|(test, _)| test).collect_vec()
}

fn advice_text(advice: &LimitAdvice, run: &ProblemRun, matrix: &Matrix) -> String {
    let told = |NamedRun { contender, test, run }: &NamedRun| {
        format!(
            "{contender}, with {}{} on {test}",
            if run.took.was_stopped { "over " } else { "" },
            run.took.time
        )
    };
    let is_open = advice.is_open_above();
    let mut text = match advice.limit {
        Some(limit) if advice.is_tight && is_open => {
            format!(
                "Suggested time limit: {limit}. A higher one may do too; a larger --time-limit would show that."
            )
        }
        Some(limit) if advice.is_tight => {
            format!("Suggested time limit: {limit}, with little room on either side.")
        }
        Some(limit) => format!("Suggested time limit: {limit}."),
        None if advice.slowest_passing.run.took.was_stopped => {
            "No time limit can be suggested, since a program that must be in time did not finish.".to_owned()
        }
        None if is_open => {
            "No time limit can be suggested, since the programs that must be too slow were stopped \
            too early to tell. Race again with a larger --time-limit."
                .to_owned()
        }
        None => {
            "No time limit separates the programs that must be in time from those that must not.".to_owned()
        }
    };
    text += &format!(" The slowest that must be in time is {}.", told(&advice.slowest_passing));
    text.extend(
        advice.fastest_failing.as_ref().map(|run| format!(" The fastest that must not is {}.", told(run))),
    );
    text.extend(run.judge.map(|judge| {
        format!(
            " This race had a limit of {}, and let slow programs run on to {}.",
            judge.time, matrix.cut_off
        )
    }));
    text
}
