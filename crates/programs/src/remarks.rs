//! What only the source adds to a profile: the compiler's word on its loops, and `tune`'s edits.

use super::parameters::Source;
use super::toolchain::Toolchain;
use super::tune::edits;
use anyhow::Result;
use constlab_measure::os::files::start_of;
use constlab_measure::os::scratch;
use constlab_profile::analysis::HOT_SHARE;
use constlab_profile::record::{Cause, Finding, Line, Loop, Profile};
use std::collections::BTreeMap;

const LONGEST_REMARKS: u64 = 1 << 24;

pub fn add_to(profile: &mut Profile, source: &Source, toolchain: &Toolchain) -> Result<()> {
    let is_own = |file: &str| std::path::Path::new(file).file_name() == source.path.file_name();
    let lines_of = |hot: &Loop| {
        Vec::from_iter(
            hot.instructions
                .iter()
                .filter_map(|one| one.line.as_ref().filter(|line| is_own(&line.0)).map(|line| line.1)),
        )
    };
    let scalar = profile.loops.iter().filter(|hot| {
        hot.is_loop
            && hot.vector_bits().is_none()
            && hot.instructions.iter().all(|one| !one.text.starts_with("call"))
    });
    let loops: Vec<_> = scalar.map(lines_of).collect();
    let around = |line: &Line| loops.iter().find(|lines| lines.contains(&line.line));
    let is_open = |line: &&mut Line| {
        line.causes.is_empty() && line.share >= HOT_SHARE && is_own(&line.file) && around(line).is_some()
    };
    let unexplained: Vec<_> = profile.lines.iter_mut().filter(is_open).collect();
    let mut reasons =
        if unexplained.is_empty() { BTreeMap::new() } else { not_vectorised(source, toolchain)? };
    for line in unexplained {
        let mut earlier = reasons.range(..=line.line).rev();
        let found = earlier.find(|(start, _)| around(line).is_some_and(|lines| lines.contains(start)));
        // Only a loop's hottest line gets its remark.
        let found = found.map(|(&start, _)| start).and_then(|start| reasons.remove_entry(&start));
        let evidence =
            found.map(|(start, reason)| format!("of the loop on line {start}, the compiler says: {reason}"));
        line.causes.extend(evidence.map(|evidence| Finding { cause: Cause::NotVectorised, evidence }));
    }
    if profile.sources.iter().all(|one| is_own(&one.file)) {
        let found = edits::find(source, toolchain, profile, &[])?.unwrap_or_default();
        let advised: Vec<_> = found.into_iter().filter(|edit| edit.is_advisable(profile)).collect();
        profile.edits =
            advised.iter().filter(|edit| edit.change.is_proven()).map(|edit| edit.title.clone()).collect();
        profile.suggestions = advised.iter().filter_map(|edit| edit.suggestion()).collect();
    }
    Ok(())
}

/// Why not, by the line of each loop. Empty for a compiler that does not say.
fn not_vectorised(source: &Source, toolchain: &Toolchain) -> Result<BTreeMap<u32, String>> {
    let (folder, path) = (scratch::folder()?, std::path::absolute(&source.path)?);
    let [code, remarks] = ["code", "remarks"].map(|name| folder.path().join(name).display().to_string());
    let to_file = format!("-fopt-info-vec-missed={remarks}");
    let options: &[&str] = match source.language.has_preprocessor() {
        true => &["-S", "-o", &code, &to_file],
        false => &["--emit=asm", "-o", &code, "-Cdebuginfo=1", "-Cremark=loop-vectorize"],
    };
    let finished = toolchain.examine(&path, source.language, options)?;
    let said = start_of(remarks.as_ref(), LONGEST_REMARKS) + &finished.messages();
    Ok(reasons(&said, &path.file_name().unwrap_or_default().to_string_lossy()))
}

/// GCC names the loop on one line, and may give its reason on the next. LLVM gives both at once.
fn reasons(remarks: &str, file: &str) -> BTreeMap<u32, String> {
    let lines: Vec<_> = remarks.lines().chain([""]).collect();
    let reason = |line: &str| {
        Some(line.split_once("not vectorized: ")?.1.split(": ").next()?.trim_end_matches('.').to_owned())
    };
    let remark = |pair: &[&str]| {
        let number = pair[0].split_once(&format!("/{file}:"))?.1.split(':').next()?.parse().ok()?;
        match pair[0].ends_with("couldn't vectorize loop") {
            true => Some((number, reason(pair[1]).unwrap_or("couldn't vectorize loop".to_owned()))),
            false => Some((number, reason(pair[0]).filter(|_| pair[0].contains("loop-vectorize"))?)),
        }
    };
    lines.windows(2).rev().filter_map(remark).collect()
}
