//! A report before it has a format. All strings but a chart's are plain text, which each renderer
//! escapes, so no section can forget to.

use crate::console::printable;
use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", content = "body", rename_all = "lowercase")]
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
    /// Closed until the reader opens it. It holds no charts.
    Folded {
        title: String,
        blocks: Vec<Block>,
    },
}

#[derive(Serialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Entry>>,
}

#[derive(Serialize)]
pub struct Column {
    pub title: String,
    pub is_figure: bool,
}

#[derive(Serialize)]
pub struct Entry {
    pub text: String,
    /// A step of the heat map's scale.
    pub heat: Option<usize>,
    pub is_strong: bool,
}

#[derive(Serialize)]
pub struct Chart {
    pub file: String,
    pub title: String,
    pub svg: String,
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

    /// None for no items.
    pub fn list(items: impl IntoIterator<Item = String>) -> Option<Self> {
        let items: Vec<_> = items.into_iter().map(|item| printable(&item)).collect();
        (!items.is_empty()).then_some(Self::List(items))
    }
}

impl Table {
    pub fn new() -> Self {
        Self { columns: Vec::new(), rows: Vec::new() }
    }

    pub fn texts<'a>(self, titles: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_columns(titles, false)
    }

    /// Columns that are aligned to the right.
    pub fn figures<'a>(self, titles: impl IntoIterator<Item = &'a str>) -> Self {
        self.with_columns(titles, true)
    }

    fn with_columns<'a>(mut self, titles: impl IntoIterator<Item = &'a str>, is_figure: bool) -> Self {
        self.columns.extend(titles.into_iter().map(|title| Column { title: printable(title), is_figure }));
        self
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Entry>>) {
        let mut row: Vec<_> = row.into_iter().map(Into::into).collect();
        row.resize_with(self.columns.len(), || String::new().into());
        self.rows.push(row);
    }

    /// Without the columns in which nothing was measured.
    pub fn into_block(mut self) -> Block {
        for index in (0..self.columns.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| row[index].text.is_empty()) {
                self.columns.remove(index);
                self.rows.iter_mut().for_each(|row| drop(row.remove(index)));
            }
        }
        Block::Table(self)
    }
}

impl From<String> for Entry {
    fn from(text: String) -> Self {
        Self { text: printable(&text), heat: None, is_strong: false }
    }
}

/// Empty for a figure that was not measured.
pub fn shown(figure: Option<impl ToString>) -> String {
    figure.map(|figure| figure.to_string()).unwrap_or_default()
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
