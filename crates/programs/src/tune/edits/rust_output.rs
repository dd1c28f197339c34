//! Rust's `print!` and `println!` write to one buffer, which is emptied when it is full and when `main` ends.
//!
//! Nothing else may write to the output, and the program must end by leaving `main`.

use super::{Cures, SourceEdit, pragmas};
use crate::parameters::{Edit, Source};
use crate::syntax::{Kind, Node};
use crate::tune::code::{Doubt, among};
use constlab_profile::record::Cause;

const PRELUDE: &str = r#"#[allow(unused_macros)]
macro_rules! print { ($($all:tt)*) => { $crate::BufferedOutput::print(format_args!($($all)*)) } }
#[allow(unused_macros)]
macro_rules! println {
    () => { print!("\n") };
    ($($all:tt)*) => { print!("{}\n", format_args!($($all)*)) };
}
static BUFFERED_OUTPUT: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::new(Vec::new());
struct BufferedOutput;
impl BufferedOutput {
    fn print(text: std::fmt::Arguments) {
        let mut buffer = BUFFERED_OUTPUT.lock().unwrap();
        std::io::Write::write_fmt(&mut *buffer, text).unwrap();
        if buffer.len() >= 1 << 16 {
            std::io::Write::write_all(&mut std::io::stdout().lock(), &buffer).unwrap();
            buffer.clear();
        }
    }
}
impl Drop for BufferedOutput {
    fn drop(&mut self) {
        let rest = std::mem::take(&mut *BUFFERED_OUTPUT.lock().unwrap());
        std::io::Write::write_all(&mut std::io::stdout().lock(), &rest).unwrap();
    }
}

"#;

/// Names, and the doubt that each raises.
const OBSTACLES: [(&str, &str); 4] = [
    ("stdout Stdout Command File OpenOptions libc asm BufferedOutput", "may write to the output too"),
    ("exit abort", "ends the program with output still in the buffer"),
    ("thread_local", "may print after `main`"),
    ("Display Debug Formatter", "may print in the middle of a print"),
];

pub fn find(source: &Source) -> Option<SourceEdit> {
    let syntax = &source.syntax;
    let named = |names: &'static str| {
        syntax.all(Kind::Mention).filter(move |word| among(syntax.text(&word.bytes), names))
    };
    let is_outermost =
        |body: &&Node| syntax.around(Kind::Scope, &body.bytes).all(|scope| scope.bytes == body.bytes);
    let main = syntax.all(Kind::Body).filter(is_outermost).find(|body| syntax.name(body) == "main")?;
    let lines: Vec<_> = named("print println").map(|word| source.line_at(word.bytes.start)).collect();
    lines.first()?;

    let doubt = |node: &Node, reason: String| Doubt { line: source.line_at(node.bytes.start), reason };
    let after = |word: &Node| source.text[syntax.next_code(word.bytes.end)..].first().copied();
    // `#[derive(Debug)]` prints nothing of its own.
    let is_derived =
        |word: &Node| syntax.text(&word.bytes) == "Debug" && matches!(after(word), Some(b',' | b')'));
    let by_name = OBSTACLES.iter().flat_map(|&(names, reason)| {
        named(names)
            .filter(|word| !is_derived(word))
            .map(move |word| doubt(word, format!("`{}` {reason}", syntax.text(&word.bytes))))
    });
    let is_other = |word: &&Node| {
        let before = source.text[..word.bytes.start].trim_ascii_end();
        match after(word) {
            Some(b'!') => before.ends_with(b"::"),
            next => next != Some(b'(') || before.ends_with(b"!"),
        }
    };
    let others = named("print println")
        .filter(is_other)
        .map(|word| doubt(word, "another macro of that name is used".to_owned()));
    let unseen = syntax
        .all(Kind::Include)
        .chain(syntax.all(Kind::Foreign))
        .map(|node| doubt(node, "code that is not in this file may print".to_owned()));
    let queries = syntax.all(Kind::String).filter(|text| syntax.text(&text.bytes).starts_with("\"?"));
    let queries =
        queries.map(|text| doubt(text, "the `?` suggests that the problem is interactive".to_owned()));

    let guard = "\n    let _output = BufferedOutput;".to_owned();
    let edits = vec![
        Edit::insert(pragmas::place(source), PRELUDE.to_owned()),
        Edit::insert(main.bytes.start + 1, guard),
    ];
    let change = by_name.chain(others).chain(unseen).chain(queries).next().map_or(Ok(edits), Err);
    Some(SourceEdit {
        title: "buffer the output".to_owned(),
        lines,
        cures: Cures::Harmlessly(&[Cause::Flushing]),
        change: change.into(),
    })
}
