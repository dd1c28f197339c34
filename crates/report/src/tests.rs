//! Every kind of report tells the same story, and none says what is false.

use super::{Block, Report, markdown, terminal};
use constlab_measure::engine::Recorder;
use constlab_measure::engine::fake::race;
use constlab_measure::engine::fake::{Fake, FakeMachine};
use constlab_measure::record::units::{Bytes, Nanos, grouped};
use constlab_measure::record::{Calling, Contrast, Kind, Parent, Question, Record};
use constlab_measure::stats::{Findings, HeadToHead};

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
        let (json, blocks) = (report.json(), report.document());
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
fn an_answer_names_its_sides_its_cause_and_where_it_flips() {
    let record = fake_record(Kind::Variants);
    let text = markdown::render(&Report::of(&record).document());
    assert!(text.starts_with("# constlab report\n\n## The answers\n\n### Which?\n\n- As it is, the old way (first) beats the new way (second)"));
    assert!(
        text.contains(
            "The instructions are enough to explain the gap. Of 2 inputs, first wins 1; second wins 1 (on 0)."
        ) && text.contains("| 1.050× | 1.00× | both 0 | 1.00× | 8 kB, from 0 B |"),
        "{text}"
    );
    // Input 1 makes `fourth` faster, and `second` slower by the most.
    assert!(text.contains("| 1 | second, 2.") && !text.contains("fourth, "), "{text}");
}

#[test]
fn cache_misses_are_a_cause_only_if_counted_with_warm_caches() {
    let said = |calling| {
        let mut record = fake_record(Kind::Variants);
        record.problems[0].calling = calling;
        for cell in &mut record.problems[0].boards[0].cells {
            let misses = if cell.contender == "second" { 90_000 } else { 30_000 };
            cell.counts
                .iter_mut()
                .for_each(|counts| (counts.instructions, counts.first_level_misses) = (1_000_000, misses));
        }
        markdown::render(&Report::of(&record).brief())
    };
    let measured = "The winner has 0.333× the first-level cache misses.";
    assert!(said(None).contains(&format!("{measured} No count explains the gap.")));
    assert!(
        said(Some(Calling::InALoop)).contains(&format!("{measured} The figures point to the first-level"))
    );
}

/// Reads each sentence as a stranger would, and holds it against the times that the report prints.
#[test]
fn every_sentence_on_reversals_agrees_with_the_cells() {
    let mut sentences = 0;
    for record in [fake_record(Kind::Variants), stored(include_str!("../../../reports/reference/run.json"))] {
        for findings in &Report::of(&record).findings {
            let names = Vec::from_iter(findings.run.sound().map(|one| &*one.name));
            let pairs = (0..names.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            for pair in pairs.filter_map(|(first, second)| findings.head_to_head(names[first], names[second]))
            {
                let text = super::verdict::verdict(findings, &pair, pair.names());
                check_reversals(findings, &pair, text.rsplit_once(" Of ").unwrap().1);
                sentences += 1;
            }
        }
    }
    assert!(sentences > 100);
}

fn check_reversals(findings: &Findings<'_>, pair: &HeadToHead<'_>, sentence: &str) {
    let (names, board) = (pair.names(), pair.fit.board);
    // Each place as a sentence names it, with the second's time over the first's.
    let on_input = |input: &str| {
        pair.fit.get(names[1], input).unwrap().time.0 / pair.fit.get(names[0], input).unwrap().time.0
    };
    let mut cells =
        Vec::from_iter(board.inputs.iter().map(|input| (input.name.clone(), on_input(&input.name))));
    for (n, second) in findings.growth(names[1]) {
        let first = findings.growth(names[0]).into_iter().find(|point| point.0 == n);
        let ratio = first.map(|first| second / first.1);
        let is_new = |ratio: &f64| cells.iter().all(|cell| (cell.1 / ratio - 1.0).abs() > 1e-12);
        cells.extend(ratio.filter(is_new).map(|ratio| (grouped(n as u64), ratio)));
    }
    let lead = |side: usize, ratio: f64| if side == 0 { ratio } else { 1.0 / ratio };
    let number = |text: &str| text.split([' ', '×']).next().unwrap().replace(',', "").parse::<f64>().unwrap();
    let (total, clauses) = sentence.trim_end_matches('.').split_once(", ").unwrap();
    let (mut accounted, mut wins, mut admitted) = (0.0, [0; 2], 1.05);
    for clause in clauses.split("; ") {
        let (claim, aside) = clause.trim_end_matches(')').split_once(" (").unwrap_or((clause, ""));
        if let Some((name, count)) = claim.split_once(" wins ") {
            let side = usize::from(name == names[1]);
            let won =
                Vec::from_iter(cells.iter().filter(|cell| lead(side, cell.1) > 1.0).map(|cell| &*cell.0));
            let listed =
                aside.split(", ").flat_map(|part| part.split(" and ")).filter(|word| !word.is_empty());
            let mut places =
                listed.filter(|word| !word.ends_with(" more")).map(|word| word.rsplit(' ').next().unwrap());
            assert!(
                number(count) <= won.len() as f64 && places.all(|place| won.contains(&place)),
                "{sentence}"
            );
            (accounted, wins[side]) = (accounted + number(count), number(count) as usize);
        } else {
            let level = cells.iter().filter(|cell| cell.1.max(1.0 / cell.1) <= 1.05).count();
            assert!(claim.ends_with("too noisy to tell") || number(claim) <= level as f64, "{sentence}");
            admitted = aside.split_once("up to ").map_or(admitted, |(_, lead)| number(lead) * 1.005);
            accounted += number(claim);
        }
    }
    assert!(accounted == number(total) && accounted == cells.len() as f64, "{sentence}: {cells:?}");
    // No reversal in the cells is larger than the sentence admits.
    for side in (0..2).filter(|&side| pair.winner() != Some(side)) {
        let beyond = cells.iter().filter(|cell| lead(side, cell.1) > admitted).count();
        assert!(beyond <= wins[side], "{sentence}: {cells:?}");
    }
}

#[test]
#[ignore = "slow; CI runs it"]
fn equals_are_not_said_to_win_by_turns_on_many_inputs() {
    let announcing = (0..10).filter(|&seed| {
        let machine = FakeMachine::new(seed, 0.05, |_| 1.0);
        let run = race(&machine, &["a", "b"].map(|name| Fake::new(&machine, name, |_| 5.0)), 100, 15);
        let record = Recorder::start(None).finish(Kind::Programs, false, vec![run]);
        terminal::render(&Report::of(&record).brief()).contains("wins")
    });
    assert_eq!(announcing.count(), 0);
}

#[test]
fn the_kernel_is_a_cause_only_beyond_the_noise_of_its_ticks() {
    let blames_the_kernel = |second_millis: f64| {
        let mut record = fake_record(Kind::Programs);
        for cell in &mut record.problems[0].boards[0].cells {
            let millis = if cell.contender == "second" { second_millis } else { 3.0 };
            // The gap must be a clear one, and small enough for half a millisecond to matter.
            cell.times.iter_mut().filter(|_| cell.contender == "second").for_each(|time| time.0 *= 1.08);
            cell.system_times = vec![Nanos(millis * 1e6); cell.times.len()];
        }
        terminal::render(&Report::of(&record).brief()).contains("the time in the kernel")
    };
    assert_eq!([3.5, 6.0].map(blames_the_kernel), [false, true]);
}

#[test]
fn an_input_that_is_ranked_and_swept_has_one_time() {
    let mut record = stored(include_str!("../../../reports/reference/run.json"));
    record.problems.retain(|run| run.name == "token");
    let token = &Report::of(&record).findings[0];
    let ranked = token.fits[0].get("fenwick", &token.run.sweep[0].inputs[0].name).unwrap();
    assert!(token.growth("fenwick").contains(&(100_000.0, ranked.time.0)));
}

#[test]
fn the_lead_and_the_flips_go_by_that_one_time_too() {
    let mut record = stored(include_str!("../../../reports/reference/run.json"));
    record.problems.retain(|run| run.name == "token");
    let sweep = record.problems[0].sweep.iter_mut().find(|board| board.n == Some(100_000)).unwrap();
    let slow = sweep.cells.iter_mut().find(|cell| cell.contender == "btree-buckets").unwrap();
    slow.times.iter_mut().for_each(|time| time.0 /= 1000.0);
    let token = &Report::of(&record).findings[0];
    assert!(token.lead_changes().iter().all(|change| change.1 != "btree-buckets"));
    let places = token.head_to_head("btree-buckets", "fenwick").unwrap().places(token);
    assert!(places.iter().all(|place| place.n != Some(100_000)));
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
