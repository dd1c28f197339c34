//! Which frames are the user's.

use crate::record::Source;
use crate::trace::Frame;
use std::collections::{BTreeSet, HashMap};

/// Gives the file at a compiler's path, if it is the user's.
pub type FindSource<'a> = &'a dyn Fn(&str) -> Option<Source>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnLine {
    source: usize,
    pub number: u32,
}

pub struct OwnCode {
    sources: Vec<Source>,
    /// The lines of each source.
    texts: Vec<Vec<String>>,
    by_path: HashMap<String, usize>,
}

impl OwnCode {
    pub fn among<'a>(frames: impl Iterator<Item = &'a Frame>, find_source: FindSource) -> Self {
        let paths: BTreeSet<_> = frames.filter_map(|frame| Some(&frame.place.as_ref()?.0)).collect();
        let mut own = Self { sources: Vec::new(), texts: Vec::new(), by_path: HashMap::new() };
        for (path, source) in paths.into_iter().filter_map(|path| Some((path, find_source(path)?))) {
            // Several paths can lead to one file.
            let index = own.sources.iter().position(|known| known.file == source.file).unwrap_or_else(|| {
                own.texts.push(source.text.lines().map(str::to_owned).collect());
                own.sources.push(source);
                own.sources.len() - 1
            });
            own.by_path.insert(path.clone(), index);
        }
        own
    }

    pub fn line(&self, frame: &Frame) -> Option<OwnLine> {
        let (path, number) = frame.place.as_ref().filter(|(_, number)| *number > 0)?;
        Some(OwnLine { source: *self.by_path.get(path)?, number: *number })
    }

    pub fn file(&self, line: OwnLine) -> &str {
        &self.sources[line.source].file
    }

    /// Empty past the end of the file, where `#line` can point.
    pub fn text(&self, line: OwnLine) -> &str {
        self.texts[line.source].get(line.number as usize - 1).map_or("", String::as_str)
    }

    pub fn into_sources(self) -> Vec<Source> {
        self.sources
    }
}
