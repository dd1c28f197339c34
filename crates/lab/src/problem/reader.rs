//! Reads judge-format text strictly, as people really save it, in constant memory.

use constlab_measure::os::files::decoded;
use constlab_measure::record::text::{excerpt, is_space};
use constlab_measure::record::units::grouped;
use constlab_variants::common::digits;
use std::io::{self, Read};
use std::num::IntErrorKind;
use std::ops::RangeInclusive;

/// Small enough to stay in cache: reading a whole file would page-fault once every 4 KB.
const BUFFER_BYTES: usize = 1 << 15;
const LONGEST_NUMBER_BYTES: usize = 1000;
const LONGEST_WORD_BYTES: usize = 1 << 26;

/// Why an input was refused, and where.
///
/// ```
/// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
/// let error = sum!().solve("sum", "1\n2\n20 x\n").unwrap_err();
/// assert!(error.starts_with("case 1, line 3: "));
/// ```
#[derive(Debug)]
pub struct InputError {
    case: Option<usize>,
    line: usize,
    cause: String,
}

impl std::fmt::Display for InputError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(case) = self.case {
            write!(f, "case {case}, ")?;
        }
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for InputError {}

/// Says why a case of this size is refused, if it is.
pub(crate) type SizeCheck<'a> = &'a dyn Fn(usize) -> Option<String>;

/// The words of an input, for [`Problem::read_case`](crate::Problem::read_case).
///
/// Any white space separates words. Errors carry the case and the line.
///
/// ```
/// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
/// assert_eq!(sum!().solve("sum", "\u{feff}1\r\n2\t20\r\n22").unwrap(), "42\n");
/// ```
pub struct Reader<'a> {
    source: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    exhausted: bool,
    /// In the text that has left the buffer. Lines are counted only in bulk, or for an error.
    line_breaks: LineBreaks,
    pub(crate) case: Option<usize>,
    size_check: SizeCheck<'a>,
}

#[derive(Clone, Copy, Default)]
struct LineBreaks {
    feeds: usize,
    returns: usize,
}

impl LineBreaks {
    fn after(self, text: &[u8]) -> Self {
        let feeds = self.feeds + bytecount::count(text, b'\n');
        // Carriage returns end lines only in a file that has no line feeds.
        Self { feeds, returns: if feeds == 0 { self.returns + bytecount::count(text, b'\r') } else { 0 } }
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: impl Read + 'a, size_check: SizeCheck<'a>) -> Self {
        Self {
            source: Box::new(decoded(bytes)),
            buffer: vec![0; BUFFER_BYTES],
            at: 0,
            end: 0,
            exhausted: false,
            line_breaks: LineBreaks::default(),
            case: None,
            size_check,
        }
    }

    /// Reads the size of a case, and checks it against the problem's and the variant's limits.
    ///
    /// Do not reserve memory for it: the rest of the file may not be there.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(read_case: |reader| Ok(vec![1; reader.size()?]));
    /// assert_eq!(lab.solve("sum", "1\n5\n").unwrap(), "5\n");
    /// assert!(lab.solve("sum", "1\n0\n").unwrap_err().contains("n is 0"));
    /// ```
    pub fn size(&mut self) -> Result<usize, InputError> {
        let size = self.number("n", 0..=u64::MAX)?;
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        self.check_size(size)?;
        Ok(size)
    }

    /// Reads a whole number within `range`. `what` names it in an error.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(read_case: |reader| Ok(vec![reader.number("a digit", 0..=9)?]));
    /// assert!(lab.solve("sum", "1\n10\n").unwrap_err().contains("a digit"));
    /// ```
    pub fn number<T>(&mut self, what: &str, range: RangeInclusive<T>) -> Result<T, InputError>
    where
        T: TryFrom<i128> + TryInto<i128> + Copy,
    {
        self.named_number(|| what.to_owned(), range)
    }

    /// Reads `count` numbers that fit a `u32`, much faster than one by one.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(read_case: |reader| reader.values(3));
    /// assert_eq!(lab.solve("sum", "1\n1 2 3\n").unwrap(), "6\n");
    /// ```
    pub fn values(&mut self, count: usize) -> Result<Vec<u32>, InputError> {
        let mut values = Vec::with_capacity(count.min(BUFFER_BYTES));
        while values.len() < count {
            let what = || format!("value {} of {}", grouped(values.len() as u64 + 1), grouped(count as u64));
            values.push(self.named_number(what, 0..=u32::MAX)?);
            self.at += digits::scan(&self.buffer[self.at..self.end], &mut values, count);
        }
        Ok(values)
    }

    /// Reads one word. `what` names it in an error.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(read_case: |reader| Ok(reader.word("the text")?.bytes().map(u32::from).collect()));
    /// assert_eq!(lab.solve("sum", "1\nAB\n").unwrap(), "131\n");
    /// ```
    pub fn word(&mut self, what: &str) -> Result<String, InputError> {
        self.required_word(|| what.to_owned(), LONGEST_WORD_BYTES)
    }

    /// An error at the word that was read last.
    ///
    /// ```
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(read_case: |reader| {
    ///     let values = reader.values(2)?;
    ///     if values.is_sorted() { Ok(values) } else { Err(reader.error("the values must rise")) }
    /// });
    /// assert_eq!(lab.solve("sum", "1\n2 1\n").unwrap_err(), "case 1, line 2: the values must rise");
    /// ```
    pub fn error(&self, cause: impl Into<String>) -> InputError {
        let LineBreaks { feeds, returns } = self.line_breaks.after(&self.buffer[..self.at]);
        InputError { case: self.case, line: 1 + feeds.max(returns), cause: cause.into() }
    }

    pub(crate) fn check_size(&self, size: usize) -> Result<(), InputError> {
        (self.size_check)(size).map_or(Ok(()), |cause| Err(self.error(cause)))
    }

    pub(crate) fn expect_end(&mut self) -> Result<(), InputError> {
        self.skip_space()?;
        match self.take_word(LONGEST_NUMBER_BYTES)?.as_str() {
            "" => Ok(()),
            word => Err(self.error(format!(
                "data after the last case: {}; check the number of cases and each n",
                quoted(word)
            ))),
        }
    }

    fn named_number<T>(
        &mut self,
        what: impl Fn() -> String,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: TryFrom<i128> + TryInto<i128> + Copy,
    {
        let word = self.required_word(&what, LONGEST_NUMBER_BYTES)?;
        let [least, most] = [*range.start(), *range.end()].map(|end| end.try_into().unwrap_or(i128::MAX));
        let number = match word.parse::<i128>().map_err(|error| *error.kind()) {
            Ok(number) => number,
            Err(IntErrorKind::PosOverflow) => i128::MAX,
            Err(IntErrorKind::NegOverflow) => i128::MIN,
            Err(_) => {
                return Err(self.error(format!(
                    "{} is {}, which is not a whole number in plain digits",
                    what(),
                    quoted(&word)
                )));
            }
        };
        let fault = match T::try_from(number) {
            Ok(value) if (least..=most).contains(&number) => return Ok(value),
            _ if number > most => format!("too large; the most is {most}"),
            _ if least == 0 => "negative".to_owned(),
            _ => format!("too small; the least is {least}"),
        };
        Err(self.error(format!("{} is {}, which is {fault}", what(), excerpt(&word, 40))))
    }

    fn required_word(&mut self, what: impl Fn() -> String, most_bytes: usize) -> Result<String, InputError> {
        let lines_skipped = self.skip_space()?;
        let word = self.take_word(most_bytes)?;
        if word.is_empty() {
            let error = self.error(format!("the input ends before {}", what()));
            return Err(InputError { line: error.line - lines_skipped, ..error });
        }
        Ok(word)
    }

    /// Returns the line feeds that it passed.
    fn skip_space(&mut self) -> Result<usize, InputError> {
        let mut lines = 0;
        while let Some(character) = self.peek()?.filter(|&character| is_space(character)) {
            lines += usize::from(character == '\n');
            self.at += character.len_utf8();
        }
        Ok(lines)
    }

    fn take_word(&mut self, most_bytes: usize) -> Result<String, InputError> {
        let mut word = String::with_capacity(16);
        while let Some(character) = self.peek()?.filter(|&character| !is_space(character)) {
            if word.len() >= most_bytes {
                return Err(
                    self.error(format!("the word {} is longer than {most_bytes} bytes", quoted(&word)))
                );
            }
            word.push(character);
            self.at += character.len_utf8();
        }
        Ok(word)
    }

    #[inline]
    fn peek(&mut self) -> Result<Option<char>, InputError> {
        match self.buffer[self.at..self.end].first() {
            Some(&byte @ 1..=0x7f) => Ok(Some(char::from(byte))),
            _ => self.peek_past_ascii(),
        }
    }

    fn peek_past_ascii(&mut self) -> Result<Option<char>, InputError> {
        while self.end - self.at < char::MAX_LEN_UTF8 && !self.exhausted {
            self.refill().map_err(|error| self.error(format!("cannot read the input: {error}")))?;
        }
        let ahead = &self.buffer[self.at..self.end.min(self.at + char::MAX_LEN_UTF8)];
        let Some(chunk) = ahead.utf8_chunks().next() else { return Ok(None) };
        match chunk.valid().chars().next() {
            None | Some('\0') => Err(self.error(format!(
                "byte 0x{:02X} is not text in UTF-8, or in UTF-16 with a byte-order mark; save the file as UTF-8",
                ahead[0]
            ))),
            character => Ok(character),
        }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.line_breaks = self.line_breaks.after(&self.buffer[..self.at]);
        self.buffer.copy_within(self.at..self.end, 0);
        (self.at, self.end) = (0, self.end - self.at);
        let read = self.source.read(&mut self.buffer[self.end..])?;
        self.end += read;
        self.exhausted = read == 0;
        Ok(())
    }
}

fn quoted(word: &str) -> String {
    format!("{:?}", excerpt(word, 40))
}
