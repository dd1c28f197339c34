//! A run's folder. Writing to it replaces only what an earlier run wrote.

pub mod scrub;

use super::document::Chart;
use super::{CHART_FOLDER, Report, TITLE};
use anyhow::{Context, Result};
use constlab_measure::os::console::{tell, warn};
use constlab_measure::os::files::{self, Staged, start_of};
use constlab_measure::os::users_files::Given;
use constlab_measure::record::Record;
use std::io::Read;
use std::path::{Path, PathBuf};

pub const RECORD: &str = "run.json";
pub const CSV: &str = "cells.csv";
pub const PAGE: &str = "index.html";
pub const MARKDOWN: &str = "report.md";
const SUMMARY: &str = "summary.md";
/// In every chart that the lab has written.
const CHART_MARK: &str = "class=\"constlab-chart\"";
const SEAL_START: &str = "<!-- constlab ";
/// Where a run goes if one of its files would replace the user's.
const ASIDE_FOLDER: &str = "constlab";

/// `path` is a record, or the folder that holds one.
pub fn record_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RECORD) } else { path.to_owned() }
}

pub fn load(path: &Path) -> Result<Record> {
    let path = record_at(path);
    Record::read(&files::read_decoded(&path)?).with_context(|| path.display().to_string())
}

/// Fails now, rather than after a long run, if nothing can be written there.
pub fn prepare(folder: &Path) -> Result<()> {
    let writable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    writable.map(drop).with_context(|| format!("cannot write to {}", folder.display()))
}

/// Each is named relative to its folder.
pub type Files = Vec<(PathBuf, Vec<u8>)>;

impl Report<'_> {
    /// The record, the `pages` that are made from it, and the `summary` of any comparison.
    pub fn write(
        &self,
        pages: fn(&Report<'_>) -> Result<Files>,
        summary: Option<String>,
        folder: &Path,
        given: &Given,
    ) -> Result<()> {
        let record = scrub::record(self.record)?;
        let mut files = pages(&Report::of(&record))?;
        files.push((RECORD.into(), record.to_json()?));
        files.extend(
            summary.map(|text| (SUMMARY.into(), (text.clone() + &seal(SUMMARY.as_ref(), &text)).into())),
        );
        write_files(&files, folder, given)
    }
}

pub fn chart_file(chart: &Chart) -> (PathBuf, Vec<u8>) {
    let svg = scrub::text(&chart.svg);
    (Path::new(CHART_FOLDER).join(&chart.file), (svg.clone() + &seal(chart.file.as_ref(), &svg)).into())
}

/// The last line of a chart or a summary. It no longer fits once the user renames or edits the file.
fn seal(name: &Path, svg: &str) -> String {
    let content = name.as_os_str().as_encoded_bytes().chain(svg.as_bytes());
    format!("{SEAL_START}{} -->\n", files::digest(content).expect("memory can be read"))
}

fn is_as_the_lab_wrote_it(chart: &Path) -> bool {
    let (text, name) =
        (std::fs::read_to_string(chart).unwrap_or_default(), chart.file_name().unwrap_or_default());
    text.rfind(SEAL_START).is_some_and(|end| text[end..] == seal(name.as_ref(), &text[..end]))
}

/// All of the files are written, or none. Each is named relative to `folder`.
pub fn write_files(files: &[(PathBuf, Vec<u8>)], folder: &Path, given: &Given) -> Result<()> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    prepare(folder)?;
    let _turn = files::take_turn(folder);
    let is_users = |path: &PathBuf| given.contains(path) || path.exists() && !is_the_labs(path);
    if let Some(users) = files.iter().map(|(name, _)| folder.join(name)).find(is_users) {
        let aside = folder.join(ASIDE_FOLDER);
        warn(format_args!(
            "{} is not the lab's to replace, so the run goes to {}",
            users.display(),
            aside.display()
        ));
        return write_files(files, &aside, given);
    }
    let staged = files.iter().map(|(name, content)| Staged::new(&folder.join(name), &content[..]));
    staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Staged::put_in_place)?;
    let has = |wanted: &str| files.iter().any(|(name, _)| name == Path::new(wanted));
    tell(format_args!("wrote {}", folder.join(if has(PAGE) { PAGE } else { RECORD }).display()));

    // Pages and a summary belong to the record beside them.
    for name in [PAGE, MARKDOWN, CSV].into_iter().filter(|name| has(RECORD) && !has(name)) {
        let stale = folder.join(name);
        if stale.exists() && !is_users(&stale) {
            std::fs::remove_file(stale)?;
        }
    }
    let summary = has(RECORD).then(|| folder.join(SUMMARY));
    let charts =
        folder.join(CHART_FOLDER).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for path in charts.chain(summary) {
        if files.iter().all(|(name, _)| folder.join(name) != path)
            && !is_users(&path)
            && is_as_the_lab_wrote_it(&path)
        {
            std::fs::remove_file(&path)?;
        }
    }
    Ok(())
}

/// Every release has started each of its files in these ways.
fn is_the_labs(path: &Path) -> bool {
    let start = if path.is_file() { start_of(path, 512) } else { return false };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("json") => {
            start.starts_with(r#"{"format":"#) && start.contains(r#""started_unix_seconds":"#)
                || load(path).is_ok()
        }
        Some("html") => start.contains(&format!("{TITLE}</title>")),
        Some("md") => start.starts_with(&format!("# {TITLE}\n")) || is_as_the_lab_wrote_it(path),
        Some("csv") => start.is_empty() || start.starts_with("problem,board,n,contender,input,status,"),
        Some("svg") => start.contains(CHART_MARK),
        _ => false,
    }
}
