//! The input and output of an exported variant. It trusts its input, as a submission may.

use super::solver::Solver;
use super::{digits, memory};
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

/// Reading the whole input would page-fault once every 4 KB.
const BUFFER_BYTES: usize = 1 << 16;

pub fn answer_all<S: Solver<Case = [u32]>>(input: impl Read, output: impl Write) -> io::Result<()>
where
    S::Answer: Display,
{
    memory::keep_freed_pages();
    let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
    let mut output = BufWriter::new(output);
    let mut values = Vec::new();
    for _ in 0..number(&mut input)? {
        let n = number(&mut input)? as usize;
        values.clear();
        values.reserve(n);
        while values.len() < n {
            values.push(number(&mut input)?);
            input.consume(digits::scan(input.buffer(), &mut values, n));
        }
        writeln!(output, "{}", S::solve(&values))?;
    }
    output.flush()
}

fn number(input: &mut impl BufRead) -> io::Result<u32> {
    let mut value = None;
    for byte in input.bytes() {
        match byte? {
            digit @ b'0'..=b'9' => value = Some(value.unwrap_or(0) * 10 + u32::from(digit - b'0')),
            _ if value.is_some() => break,
            _ => {}
        }
    }
    value.ok_or(io::ErrorKind::UnexpectedEof.into())
}
