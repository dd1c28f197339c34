//! A report before it has a format. All strings but a chart's are plain text, which each renderer
//! escapes, so no section can forget to.

use constlab_measure::record::CollectVec;
use constlab_measure::record::text::printable;
use constlab_measure::record::units::{Bytes, Nanos, events, times};
use constlab_measure::stats::Ratio;

pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Text(String),
    Warning(String),
    List(Vec<String>),
    Table(Table),
    Chart(Chart),
    /// A command to copy.
    Command(String),
    /// `(text, file)`, for files in the run's own folder.
    Links(Vec<(&'static str, &'static str)>),
    /// Closed until the reader opens it.
    Folded {
        title: String,
        blocks: Vec<Block>,
    },
    /// On the page only: the reader picks two names, and sees the blocks of that pair.
    Picker {
        names: Vec<String>,
        pairs: Vec<Pair>,
    },
}

pub struct Pair {
    /// Indices of names, in the order picked.
    pub places: (usize, usize),
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Entry>>,
    /// The column that says what a row is about. It stays in view, and the page's filter reads it.
    pub name_column: usize,
    /// Its rows are of different things, so the page neither sorts nor filters them.
    pub is_fixed: bool,
}

pub struct Column {
    pub title: String,
    pub is_figure: bool,
    /// Source text, whose spacing counts.
    pub is_code: bool,
}

#[derive(Default)]
pub struct Entry {
    pub text: String,
    /// What the page sorts it by.
    pub value: Option<f64>,
    /// What a name means. The terminal leaves it out.
    pub meaning: String,
    /// A step of the heat map's scale.
    pub heat: Option<usize>,
    pub is_strong: bool,
}

pub struct Chart {
    pub file: String,
    pub title: String,
    pub svg: String,
    /// It takes the page's whole width.
    pub is_wide: bool,
}

impl Block {
    pub fn heading(level: usize, text: impl AsRef<str>) -> Self {
        Self::Heading { level, text: printable(text.as_ref()) }
    }

    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(printable(text.as_ref()))
    }

    pub fn warning(text: impl AsRef<str>) -> Self {
        Self::Warning(printable(text.as_ref()))
    }

    /// None for no blocks.
    pub fn folded(title: impl AsRef<str>, blocks: Vec<Self>) -> Option<Self> {
        (!blocks.is_empty()).then(|| Self::Folded { title: printable(title.as_ref()), blocks })
    }

    pub fn charts(&self) -> Vec<&Chart> {
        match self {
            Self::Chart(chart) => vec![chart],
            Self::Folded { blocks, .. } => blocks.iter().flat_map(Self::charts).collect_vec(),
            _ => Vec::new(),
        }
    }

    /// None for no items.
    pub fn list(items: impl IntoIterator<Item = String>) -> Option<Self> {
        let items = items.into_iter().map(|item| printable(&item)).collect_vec();
        (!items.is_empty()).then_some(Self::List(items))
    }
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn texts<'a>(self, titles: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_columns(titles, false)
    }

    /// The column that names each row, where it is not the first.
    pub fn names(self, title: &str) -> Self {
        Self { name_column: self.columns.len(), ..self }.texts([title])
    }

    /// A column of source text, which also names each row.
    pub fn code(self, title: &str) -> Self {
        let mut table = self.names(title);
        table.columns[table.name_column].is_code = true;
        table
    }

    /// Columns that are aligned to the right.
    pub fn figures<'a>(self, titles: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_columns(titles, true)
    }

    fn with_columns<'a>(mut self, titles: impl IntoIterator<Item = &'a str>, is_figure: bool) -> Self {
        self.columns.extend(titles.into_iter().map(|title| Column {
            title: printable(title),
            is_figure,
            is_code: false,
        }));
        self
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Entry>>) {
        let mut row = row.into_iter().map(Into::into).collect_vec();
        row.resize_with(self.columns.len(), Entry::default);
        self.rows.push(row);
    }

    /// Without the columns in which nothing was measured.
    pub fn into_block(mut self) -> Block {
        for index in (0..self.columns.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| row[index].text.is_empty()) {
                self.columns.remove(index);
                self.name_column -= usize::from(index < self.name_column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(index)));
            }
        }
        Block::Table(self)
    }
}

impl Entry {
    pub fn figure(text: impl AsRef<str>, value: f64) -> Self {
        Self { value: Some(value), ..text.as_ref().into() }
    }

    pub fn count(count: u64) -> Self {
        Self::figure(events(count), count as f64)
    }

    /// A ratio that has no interval, such as one of two counts.
    pub fn times(ratio: f64) -> Self {
        Self::figure(times(ratio), ratio)
    }

    pub fn meaning(self, meaning: &str) -> Self {
        Self { meaning: printable(meaning), ..self }
    }
}

impl From<&str> for Entry {
    fn from(text: &str) -> Self {
        Self { text: printable(text), ..Self::default() }
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        (*text).into()
    }
}

impl From<Nanos> for Entry {
    fn from(time: Nanos) -> Self {
        Self::figure(time.to_string(), time.0)
    }
}

impl From<Bytes> for Entry {
    fn from(bytes: Bytes) -> Self {
        Self::figure(bytes.to_string(), bytes.0 as f64)
    }
}

impl From<Ratio> for Entry {
    fn from(ratio: Ratio) -> Self {
        Self::figure(ratio.to_string(), ratio.estimate)
    }
}

/// Empty for a figure that was not measured.
impl<T: Into<Entry>> From<Option<T>> for Entry {
    fn from(figure: Option<T>) -> Self {
        figure.map(Into::into).unwrap_or_default()
    }
}

/// Empty for a figure that was not measured.
pub fn shown(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}
