//! A document as one page with nothing to fetch. Its script only adds to what it shows without one.

use super::document::Block;
use anyhow::Result;
use minijinja::value::{Serde, Value};
use minijinja::{AutoEscape, Environment};
use serde::Serialize;

pub fn render(blocks: &[Block]) -> Result<String> {
    #[derive(Serialize)]
    struct Page<'a> {
        blocks: &'a [Block],
        style: &'a str,
        script: &'a str,
    }
    fill(
        include_str!("page.html"),
        &Page { blocks, style: include_str!("page.css"), script: include_str!("page.js") },
    )
}

/// Fills a template, escaping every value for HTML, which suits SVG too.
pub fn fill(template: &str, values: &impl Serialize) -> Result<String> {
    let mut environment = Environment::new();
    environment.set_auto_escape_callback(|_| AutoEscape::Html);
    Ok(environment.render_str(template, Value::from(Serde(values)))? + "\n")
}
