//! The instructions of the hot loops, beside their source.

use super::place;
use crate::record::{Loop, Profile};
use constlab_measure::record::units::percent;
use constlab_pages::lines::{brief_name, code, fixed_table};
use constlab_report::document::{Block, shown};

pub fn of_loops(profile: &Profile) -> Vec<Block> {
    let section = |hot: &Loop| {
        let width = hot.vector_bits().map_or("scalar".to_owned(), |bits| format!("{bits}-bit vectors"));
        let title =
            format!("In {}: {} of the time, {width}", brief_name(&hot.function), percent(hot.share()));
        let mut table = fixed_table()
            .figures(["Time", "Address"])
            .code("Instruction")
            .figures(["Bits", "Line"])
            .code("Source");
        // The source may be missing, as in a library's loop.
        table.name_column = 2;
        let mut last = None;
        for one in &hot.instructions {
            let is_new = last.replace(&one.line) != Some(&one.line);
            let (file, number, text) = one.line.as_ref().filter(|_| is_new).cloned().unwrap_or_default();
            table.push([
                shown((one.share > 0.0).then(|| percent(one.share))),
                format!("{:x}", one.address),
                one.text.clone(),
                shown(one.vector_bits),
                shown((number > 0).then(|| place(profile, &file, number))),
                code(&text),
            ]);
        }
        [Block::heading(3, title), table.into_block()]
    };
    profile.loops.iter().flat_map(section).collect()
}
