//! The two files that DOMjudge adds to the format.

use crate::package::description::{Description, parse_file, seconds};
use anyhow::{Context, Result};
use std::path::Path;
use std::time::Duration;

/// It may hold the problem's name and time limit.
pub const SETTINGS: &str = "domjudge-problem.ini";
const TIME_LIMIT: &str = ".timelimit";
/// Keys that bear on no verdict.
const DESCRIPTIVE: &str = "allow_submit allow_judge points color externalid short-name probid";

/// As in DOMjudge, `problem.yaml` wins over the settings, and they over `.timelimit`.
pub fn add(folder: &Path, description: &mut Description) -> Result<()> {
    if folder.join(SETTINGS).is_file() {
        parse_file(&folder.join(SETTINGS), |text| add_settings(text, description))?;
    }
    if folder.join(TIME_LIMIT).is_file() {
        let limit = parse_file(&folder.join(TIME_LIMIT), time_limit)?;
        offer(limit, TIME_LIMIT, description);
    }
    Ok(())
}

fn add_settings(text: &str, description: &mut Description) -> Result<()> {
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.starts_with([';', '#']));
    let mut others = Vec::new();
    for (key, value) in lines.filter_map(|line| line.split_once('=')) {
        let value = match value.trim().split_at_checked(1) {
            Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
            _ => value.split(';').next(),
        };
        match (&*key.trim().to_lowercase(), value.unwrap_or_default().trim()) {
            (_, "") => {}
            ("timelimit", value) => offer(time_limit(value).context("timelimit")?, SETTINGS, description),
            ("name", value) => drop(description.title.get_or_insert(value.to_owned())),
            (key, _) => others.push(key.to_owned()),
        }
    }
    description.note_unused_keys(SETTINGS, others, DESCRIPTIVE);
    Ok(())
}

fn time_limit(text: &str) -> Result<Duration> {
    seconds("the limit", text.trim().parse().unwrap_or(f64::NAN))
}

fn offer(limit: Duration, file: &str, description: &mut Description) {
    if *description.time_limit.get_or_insert(limit) != limit {
        description.unused.push(format!("the differing time limit in {file}"));
    }
}
