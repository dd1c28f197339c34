//! Every kind of report tells the same story, and none says what is false.

use super::document;
use constlab_measure::engine::Recorder;
use constlab_measure::engine::fake::race;
use constlab_measure::engine::fake::{Fake, FakeMachine};
use constlab_measure::record::units::{Bytes, Nanos};
use constlab_measure::record::{Calling, Contrast, Kind, Parent, Question, Record};
use constlab_measure::stats::{Findings, HeadToHead, Reading};
use constlab_report::{Block, Report, markdown, terminal};

/// Listed in another order than they rank in, on a machine that drifts. `second` wins on input 0.
fn fake_record(kind: Kind) -> Record {
    let machine = FakeMachine::new(1, 0.02, |seconds| 1.0 + seconds / 20.0);
    let times = [
        ("third", [30.0, 41.0]),
        ("first", [10.0, 12.0]),
        ("fourth", [900.0, 300.0]),
        ("second", [5.0, 12.6]),
    ];
    let fakes = times
        .map(|(name, millis)| Fake::new(&machine, name, move |cue| millis[usize::from(cue.input == "1")]));
    let mut run = race(&machine, &fakes, 2, 60);
    run.contenders[3].parent = Some(Parent { name: "first".into(), change: "a change".into() });
    let contrasts =
        vec![Contrast { setting: "as it is".into(), first: "first".into(), second: "second".into() }];
    run.questions.push(Question {
        title: "Which?".into(),
        sides: Some(["the old way".into(), "the new way".into()]),
        contrasts,
    });
    run.boards[0]
        .cells
        .iter_mut()
        .for_each(|cell| cell.peak = Some(Bytes(if cell.contender == "first" { 0 } else { 8000 })));
    Recorder::start(None).finish(kind, false, vec![run])
}

fn stored(text: &str) -> Record {
    Record::read(text.as_bytes()).unwrap()
}

fn nanos(printed: &str) -> f64 {
    let (number, unit) = printed.split_once(' ').unwrap();
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit).unwrap();
    number.replace(',', "").parse::<f64>().unwrap() * 1000f64.powi(power as i32)
}

fn assert_in_order(text: &str, names: &[String], around: impl Fn(&str) -> String) {
    let places: Vec<_> = names
        .iter()
        .map(|name| text.find(&around(name)).unwrap_or_else(|| panic!("no {name} in {text}")))
        .collect();
    assert!(places.is_sorted(), "{names:?} in {text}");
}

#[test]
fn ratios_are_the_printed_times_divided_and_everything_has_one_order() {
    let mut reference = stored(include_str!("../../../reports/reference/run.json"));
    let mut records = vec![fake_record(Kind::Variants), fake_record(Kind::Programs)];
    records.push(stored(include_str!("../../../tests/fixtures/format-1.json")));
    // One problem to a record, since the two share some names.
    for run in std::mem::take(&mut reference.problems) {
        records.push(Record { problems: vec![run], ..reference.clone() });
    }
    for record in &records {
        let report = Report::of(record);
        let (json, blocks) = (report.json(), document(&report));
        let rows: Vec<_> = json["problems"][0]["ranking"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["rank"].is_u64())
            .collect();
        let figure = |row: usize, field: &str| rows[row][field].as_f64().unwrap();
        let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
        assert!(
            rows.len() > 1
                && (0..rows.len()).map(|row| (figure(row, "rank"), figure(row, "time_ns"))).is_sorted()
        );
        assert!((0..rows.len()).map(|row| figure(row, "time_ns")).is_sorted());
        for question in json["problems"][0]["questions"].as_array().unwrap() {
            let time = |side: &str| {
                figure(names.iter().position(|name| question[side] == **name).unwrap(), "time_ns")
            };
            assert_eq!(question["time_ratio"], time("second") / time("first"));
        }

        let ranking_table =
            |block: &&Block| matches!(block, Block::Table(table) if table.columns[0].title == "Rank");
        let (brief, csv) = (report.brief(), super::csv::render(&report.findings).unwrap());
        for block in [&blocks, &brief].map(|blocks| blocks.iter().find(ranking_table).unwrap()) {
            let Block::Table(table) = block else { unreachable!() };
            let over = table.columns.iter().position(|column| column.title == "Over the best").unwrap();
            for (row, entries) in table.rows.iter().take(rows.len()).enumerate() {
                let (time, best) = (nanos(&entries[2].text), nanos(&table.rows[0][2].text));
                let ratio: f64 =
                    entries[over].text.split('×').next().unwrap().replace(',', "").parse().unwrap();
                assert_eq!(figure(row, "ratio"), figure(row, "time_ns") / figure(0, "time_ns"));
                // Each of the three is rounded to three digits.
                assert!(
                    (ratio * best / time - 1.0).abs() < 0.015
                        && (time / figure(row, "time_ns") - 1.0).abs() < 0.0051
                );
                assert!(csv.contains(&format!(",{:?},", figure(row, "time_ns"))));
            }
            let block = std::slice::from_ref(block);
            assert_in_order(&terminal::render(block), &names, |name| format!("  {name}  "));
            assert_in_order(&markdown::render(block), &names, |name| {
                format!("| {} |", name.replace('_', r"\_"))
            });
            assert_in_order(&super::html::render(block), &names, |name| format!(">{name}<"));
        }
        let charts: Vec<_> = blocks.iter().flat_map(Block::charts).collect();
        let chart = charts.iter().find(|chart| chart.file.ends_with("-ranking.svg")).unwrap();
        assert_in_order(&chart.svg, &names, |name| format!(">{}<", super::charts::short(name)));
    }
}

#[test]
fn cache_misses_are_a_cause_only_if_counted_with_warm_caches() {
    let said = |calling| {
        let mut record = fake_record(Kind::Variants);
        record.problems[0].calling = calling;
        for cell in &mut record.problems[0].boards[0].cells {
            let misses = if cell.contender == "second" { 90_000 } else { 30_000 };
            cell.counts.iter_mut().for_each(|counts| {
                (counts.instructions, counts.first_level_misses) = (1_000_000, Some(misses))
            });
        }
        markdown::render(&Report::of(&record).brief())
    };
    let measured = "first has 3.00× fewer first-level cache misses.";
    assert!(said(None).contains(&format!("{measured} No count explains the gap.")));
    assert!(
        said(Some(Calling::InALoop)).contains(&format!("{measured} The figures point to the first-level"))
    );
}

#[test]
fn an_answer_that_one_layout_could_overturn_says_so() {
    let says_so = |slowdown: f64, in_every_layout: f64| {
        let mut record = fake_record(Kind::Variants);
        for cell in record.problems[0].boards[0].cells.iter_mut().filter(|cell| cell.contender == "second") {
            for (time, &layout) in cell.times.iter_mut().zip(&cell.layouts) {
                time.0 *= in_every_layout * if layout == 1 { slowdown } else { 1.0 };
            }
        }
        let text = terminal::render(&Report::of(&record).brief());
        ["on average over code layouts", "one build may show otherwise"].map(|words| text.contains(words))
    };
    assert_eq!(
        [says_so(1.0, 1.0), says_so(1.5, 0.8), says_so(1.5, 2.0)],
        [[false; 2], [true; 2], [false; 2]]
    );
}

#[test]
fn an_answer_from_one_layout_says_so() {
    let says_so = |layouts| {
        let mut record = fake_record(Kind::Variants);
        record.problems[0].contenders.iter_mut().for_each(|info| info.layouts = layouts);
        terminal::render(&Report::of(&record).brief()).contains("slower, in the one code layout")
    };
    assert_eq!([1, 4].map(says_so), [true, false]);
}

#[test]
fn the_kernel_is_a_cause_only_in_runs_of_many_ticks() {
    let blames_the_kernel = |scale: f64| {
        let mut record = fake_record(Kind::Programs);
        for cell in &mut record.problems[0].boards[0].cells {
            // The gap must be more than the instructions explain.
            let factor = if cell.contender == "second" { 1.08 * scale } else { scale };
            cell.times.iter_mut().for_each(|time| time.0 *= factor);
            let share = if cell.contender == "second" { 0.25 } else { 0.0 };
            cell.system_times = cell.times.iter().map(|time| Nanos(share * time.0)).collect();
        }
        terminal::render(&Report::of(&record).brief()).contains("the time in the kernel")
    };
    assert_eq!([1.0, 20.0].map(blames_the_kernel), [false, true]);
}

#[test]
fn an_input_that_is_ranked_and_swept_has_one_time() {
    let mut record = stored(include_str!("../../../reports/reference/run.json"));
    record.problems.retain(|run| run.name == "token");
    let token = &Report::of(&record).findings[0];
    let ranked = token.fits[0].get("fenwick", &token.run.sweep[0].inputs[0].name).unwrap();
    assert!(token.growth("fenwick").contains(&(100_000.0, ranked.time.0)));
}

/// Even if the sweep's first input is also ranked, on a board that is too large for `cubic`.
#[test]
fn the_times_at_one_size_come_from_one_board() {
    let mut record = stored(include_str!("../../../reports/reference/run.json"));
    let run = &mut record.problems[0];
    run.boards[0].inputs[0].digest = run.sweep[0].inputs[0].digest.clone();
    let split = &Report::of(&record).findings[0];
    let (sweep, input) = (&split.sweep[0], &split.run.sweep[0].inputs[0]);
    for name in ["cubic", "auto"] {
        let a_case = sweep.worst(name).unwrap().time.0 / input.cases.unwrap() as f64;
        assert_eq!(split.growth(name)[0], (10.0, a_case));
    }
}

/// Five variants whose times lie close together and differ by input and size, on a noisy machine. The
/// budgets run from none at all to plenty.
fn generated_runs() -> impl Iterator<Item = constlab_measure::record::ProblemRun> {
    (0..12).map(|seed| {
        let mut rng = constlab_measure::record::Rng::new(seed);
        let machine = FakeMachine::new(seed, 0.08, |seconds| 1.0 + 0.3 * seconds.sin());
        let mut run_on = |inputs: usize| {
            let fakes = ["a", "b", "c", "d", "e"].map(|name| {
                let millis = Vec::from_iter((0..inputs).map(|_| 10.0 + 4.0 * rng.float()));
                Fake::new(&machine, name, move |cue| millis[cue.input.parse::<usize>().unwrap()])
            });
            race(&machine, &fakes, inputs, seed % 4)
        };
        let mut run = run_on(4);
        for n in [10, 100, 1000] {
            let mut board = run_on(1).boards.remove(0);
            board.n = Some(n);
            board.inputs[0].cases = Some(1);
            board.inputs[0].digest = n.to_string();
            run.sweep.push(board);
        }
        // As in a real run, each is counted on only some of its inputs.
        run.boards[0]
            .cells
            .iter_mut()
            .for_each(|cell| cell.counts = cell.counts.take().filter(|_| rng.one_in(2)));
        run
    })
}

#[test]
fn every_statement_agrees_with_its_table() {
    for run in generated_runs() {
        let findings = Findings::of(&run);
        let fit = &findings.fits[0];
        let ranking = fit.ranking();
        for (place, row) in ranking.iter().enumerate() {
            assert!(fit.of_contender(row.name).all(|one| one.time <= row.worst.time));
            for better in &ranking[..place] {
                let pair = findings.head_to_head(better.name, row.name).unwrap();
                assert!(pair.winner().is_none() || better.rank < row.rank);
                check_sentence(&findings, &pair);
            }
        }
        for lead in findings.leads(&["a", "b", "c", "d", "e"]) {
            let at =
                |name: &str, n: f64| findings.growth(name).into_iter().find(|point| point.0 == n).unwrap().1;
            for (n, time) in findings.growth(lead.name) {
                let is_lowest = ranking.iter().all(|row| at(row.name, n) >= time);
                assert!(is_lowest || !(lead.from..=lead.to).contains(&(n as usize)));
            }
        }
    }
}

fn check_sentence(findings: &Findings<'_>, pair: &HeadToHead<'_>) {
    let text = constlab_report::verdict::verdict(findings, pair, pair.names());
    let is_within_two_percent = pair.time.interval.is_some_and(|(low, high)| low > 1.0 / 1.02 && high < 1.02);
    assert_eq!(text.contains(" tie,"), is_within_two_percent && pair.winner().is_none(), "{text}");
    assert_eq!(
        text.contains("slower than") || text.contains("as slow as"),
        pair.time.reading() == Reading::Win(0),
        "{text}"
    );
    assert!(pair.counted.is_none_or(|counted| counted.sides[0].cell.input == counted.sides[1].cell.input));
    let [first, second] = pair.names();
    let wins = pair
        .fit
        .of_contender(first)
        .zip(pair.fit.of_contender(second))
        .filter(|(own, other)| own.time < other.time);
    let wins = wins.count();
    let said = [
        format!("{first} has the lower time on {wins},"),
        format!("{second} has the lower time on {},", 4 - wins),
    ];
    assert!(said.iter().any(|words| text.contains(words)), "{text}");
}

#[test]
fn a_report_opens_with_the_answer_in_plain_words_and_then_the_winner() {
    let text = markdown::render(&document(&Report::of(&fake_record(Kind::Variants))));
    let wanted = [
        "This report times 4 ways to do one job",
        "| As it is, the new way is ",
        "% slower | 1.0",
        "first has 5% fewer instructions.",
        "has the lower time on 1, and second on 1 (0).",
        "first is the fastest on these inputs",
        "Why first beats second: on 1, first has",
    ];
    let wanted = wanted.map(str::to_owned);
    assert_in_order(&text, &wanted, str::to_owned);
    // Input 1 makes `fourth` faster, and `second` slower by the most.
    assert!(text.contains("| 1 | second, ") && !text.contains("fourth, "), "{text}");
}

#[test]
fn the_changes_of_a_table_of_lines_add_up_to_the_gap() {
    let record = stored(include_str!("../../../tests/fixtures/format-2.json"));
    let differences = record.problems.iter().flat_map(|run| &run.differences);
    let tables =
        Vec::from_iter(differences.flat_map(super::lines::of_contrast).filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        }));
    assert!(!tables.is_empty());
    for table in tables {
        let change =
            |text: &str| text.strip_prefix('−').map_or_else(|| nanos(&text[1..]), |rest| -nanos(rest));
        let changes = Vec::from_iter(table.rows.iter().map(|row| change(&row[0].text)));
        let (gap, parts) = changes.split_last().unwrap();
        let rounding: f64 = changes.iter().map(|change| 0.005 * change.abs()).sum();
        assert!((parts.iter().sum::<f64>() - gap).abs() <= rounding, "{changes:?}");
    }
}

#[test]
fn a_row_that_keeps_state_or_does_no_work_is_not_called_the_winner() {
    let said = |change: fn(&mut constlab_measure::record::ProblemRun)| {
        let mut record = fake_record(Kind::Variants);
        change(&mut record.problems[0]);
        terminal::render(&Report::of(&record).brief())
    };
    let memo = said(|run| {
        for cell in run.boards[0].cells.iter_mut().filter(|cell| cell.contender == "first") {
            cell.first_call = Some(Nanos(9e9));
            cell.counts.iter_mut().for_each(|counts| counts.first_call = Some(900 * counts.instructions));
        }
    });
    assert!(
        memo.contains("first call of first costs 900×")
            && memo.contains(" 9 s ")
            && !memo.contains("is the fastest"),
        "{memo}"
    );
    let vanished = said(|run| {
        run.is_unchecked = true;
        run.boards[0].n = Some(100_000);
        let cells = run.boards[0].cells.iter_mut().filter(|cell| cell.contender == "first");
        cells.flat_map(|cell| &mut cell.counts).for_each(|counts| counts.instructions = 26);
    });
    assert!(vanished.contains("black_box") && !vanished.contains("is the fastest"), "{vanished}");
}
