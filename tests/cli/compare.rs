//! `compare`, on changed copies of a stored record.

use crate::support::{Desk, Ran, fixture, has};
use serde_json::{Value, json};

fn compare(flags: &str, change: impl FnOnce(&mut Value)) -> Ran {
    let (desk, mut new) = (Desk::new(), fixture());
    change(&mut new);
    desk.write("old.json", fixture().to_string());
    desk.write("new.json", new.to_string());
    desk.run(&format!("compare old.json new.json {flags}"))
}

fn cells(record: &mut Value) -> impl Iterator<Item = &mut Value> {
    record["problems"][0]["boards"][0]["cells"].as_array_mut().unwrap().iter_mut()
}

fn fenwick_cells(record: &mut Value) -> impl Iterator<Item = &mut Value> {
    cells(record).filter(|cell| cell["contender"] == "fenwick")
}

fn slow_down(times: &mut Value, factor: f64) {
    times.as_array_mut().unwrap().iter_mut().for_each(|time| *time = json!(time.as_f64().unwrap() * factor));
}

fn add_instructions(record: &mut Value) {
    for cell in fenwick_cells(record) {
        cell["counts"]["instructions"] = json!(cell["counts"]["instructions"].as_u64().unwrap() * 11 / 10);
    }
}

#[test]
fn instructions_are_the_sharp_test() {
    compare("", |_| {}).expect(0).says("0 regressions in 4 times and 4 instruction counts");
    compare("", add_instructions).expect(1).says("token/fenwick at n = 2,500: 10.0% more instructions");
    compare("--threshold 11", add_instructions).expect(0);
}

#[test]
fn time_counts_only_beyond_the_machines_drift() {
    compare("", |new| fenwick_cells(new).for_each(|cell| slow_down(&mut cell["times"], 3.0)))
        .expect(1)
        .says("takes 3.00× the time");
    compare("", |new| fenwick_cells(new).for_each(|cell| slow_down(&mut cell["times"], 1.1))).expect(0);
    compare("", |new| cells(new).for_each(|cell| slow_down(&mut cell["times"], 3.0)))
        .expect(1)
        .says("takes 3.00× the time, and the yardstick 1.00×");
    compare("", |new| {
        fenwick_cells(new)
            .for_each(|cell| ["times", "yardstick"].iter().for_each(|field| slow_down(&mut cell[field], 3.0)))
    })
    .expect(0)
    .says("this may be drift");
}

#[test]
fn a_new_failure_is_a_regression() {
    compare("", |new| {
        new["problems"][0]["contenders"][0]["failure"] = json!({"verdict": "wrong-answer", "detail": "x"})
    })
    .expect(1)
    .says("now fails");
}

#[test]
fn unlike_things_are_named_and_not_compared() {
    let renamed = |new: &mut Value| {
        *new = serde_json::from_str(&new.to_string().replace("\"fenwick\"", "\"other\"")).unwrap()
    };
    compare("", renamed).expect(0).says("token/fenwick: removed").says("token/other: added");
    compare("", |new| new["machine"]["compiler"] = json!("rustc 9")).expect(0).says("the compiler differs");
    let other_flags = |new: &mut Value| {
        add_instructions(new);
        new["machine"]["flags"] = json!("-C opt-level=1");
    };
    compare("", other_flags).expect(2).says("the compiler's flags differ").says("There is no verdict");
    let other_inputs = |new: &mut Value| {
        add_instructions(new);
        new["problems"][0]["boards"][0]["inputs"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|input| input["digest"] = json!("0"));
    };
    compare("", other_inputs).expect(2).says("nothing was compared");
}

#[test]
fn records_of_format_2_compare() {
    let (desk, text) = (Desk::new(), include_str!("../fixtures/format-2.json"));
    let mut new: Value = serde_json::from_str(text).unwrap();
    cells(&mut new).for_each(|cell| slow_down(&mut cell["times"], 10.0));
    desk.write("old.json", text);
    desk.write("new.json", new.to_string());
    desk.run("compare old.json old.json").expect(0).says("0 regressions");
    desk.run("compare old.json new.json").expect(1).says("takes 10.0× the time");
    desk.run("compare new.json old.json").expect(0).says("Improvements");
}

#[test]
fn a_damaged_or_newer_record_is_refused() {
    compare("", |new| new["format"] = json!(4)).expect(2).says("new.json: its format is 4, which is newer");
    compare("", |new| *new = json!([1])).expect(2).says("damaged");
    for (field, value) in
        [("times", json!([])), ("times", json!([-1.0])), ("input", json!("unknown")), ("peak", json!("big"))]
    {
        compare("", |new| cells(new).next().unwrap()[field] = value).expect(2).says("damaged");
    }
    let desk = Desk::new();
    desk.write("cut.json", &fixture().to_string()[..500]);
    desk.run("report cut.json").expect(2).says("cut.json: this is no run record, or it is damaged");
}

#[test]
fn two_unknown_cpus_are_not_taken_for_the_same() {
    let (desk, mut record) = (Desk::new(), fixture());
    record["machine"]["cpu"] = json!("unknown");
    desk.write("counted.json", record.to_string());
    desk.run("compare counted.json counted.json").expect(0).says("in 0 times and 4 instruction counts");
    cells(&mut record).for_each(|cell| cell["counts"] = json!(null));
    desk.write("timed.json", record.to_string());
    desk.run("compare timed.json timed.json").expect(2).says("unknown CPU").says("nothing was compared");
}

#[test]
fn a_record_of_format_1_compares_with_a_new_one() {
    if !has("valgrind") {
        return;
    }
    let desk = Desk::new();
    desk.run("rank token --quick --seconds 0.2 --variant fenwick --generator small --out new").expect(0);
    // Builds with other flags get no verdict, and the fixture's is a release build.
    let (mut old, new) = (fixture(), serde_json::from_str::<Value>(&desk.read("new/run.json")).unwrap());
    old["machine"]["flags"] = new["machine"]["flags"].clone();
    desk.write("old.json", old.to_string());
    let ran = desk.run("compare old.json new --threshold 10000 --time-threshold 10000").expect(0);
    ran.says("and 1 instruction count").says("the old run was measured the older way");
}
