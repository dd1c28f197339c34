//! A stack as the flame graph shows it.

use super::own_code::OwnCode;
use crate::record::Call;
use crate::trace::{Frame, Kernel};

/// `frames` are innermost first. Of a library's inlined functions, only the one that the user
/// called is kept: an iterator can be twenty deep.
pub fn calls(frames: &[&Frame], kernel: Option<&Kernel>, own: &OwnCode) -> Vec<Call> {
    let lines: Vec<_> = frames.iter().map(|frame| own.line(frame)).collect();
    let mut calls = Vec::new();
    let mut push = |call: Call| match calls.iter().position(|earlier| *earlier == call) {
        Some(recursion) => calls.truncate(recursion + 1),
        None => calls.push(call),
    };
    match lines.iter().position(Option::is_some).zip(lines.iter().rposition(Option::is_some)) {
        None => without_source(frames).rev().for_each(|frame| push(Call::Library(frame.function.clone()))),
        Some((innermost, outermost)) => {
            for depth in (0..=outermost).rev() {
                let function = frames[depth].function.clone();
                if let Some(line) = lines[depth] {
                    push(Call::Own(function));
                    if depth == innermost {
                        push(Call::Line(own.file(line).to_owned(), line.number));
                    }
                } else if lines[depth + 1].is_some() || (depth < innermost && !frames[depth].is_inlined) {
                    push(Call::Library(function));
                }
            }
        }
    }
    calls.extend(kernel.map(|kernel| Call::Kernel(kernel.name())));
    calls
}

/// The frames worth showing of a stack with none of the user's: those from `main` inwards.
pub fn without_source<'a>(frames: &'a [&'a Frame]) -> impl DoubleEndedIterator<Item = &'a Frame> {
    let end = frames.iter().rposition(|frame| frame.function == "main").map_or(frames.len(), |main| main + 1);
    frames[..end].iter().copied().filter(|frame| !frame.is_inlined)
}
