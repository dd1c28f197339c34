//! The words of an input, line by line.

use constlab_measure::record::text::is_space;

/// Blank lines and extra spaces are passed over. A line ends in LF, CRLF or CR.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    text: &'a str,
    at: usize,
    pub line: usize,
    /// The line of the last word taken.
    pub word_line: usize,
    /// Whether a word has been taken from this line.
    started: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 1, word_line: 1, started: false }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    /// No more words than this are left.
    pub fn most_left(&self) -> usize {
        (self.text.len() - self.at).div_ceil(2)
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next word of the line that has been started, or else of the next that has one.
    #[inline]
    pub fn word(&mut self) -> Option<&'a str> {
        self.skip_spaces();
        if !self.started {
            let line = self.line;
            while self.skip_line_end() {
                self.skip_spaces();
            }
            if self.is_at_end() {
                self.line = line;
            }
        }
        let start = self.at;
        self.word_line = self.line;
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b'!'..=b'~') => self.at += 1,
                None | Some(b' ' | b'\n') => break,
                Some(_) if self.skip_if(|character| !is_space(character)) => {}
                Some(_) => break,
            }
        }
        self.started |= self.at > start;
        (self.at > start).then(|| &self.text[start..self.at])
    }

    /// From here on, `word` does not pass a blank line.
    pub fn stay_on_line(&mut self) {
        self.started = true;
    }

    /// Fails with the word that is left over. A line that holds nothing may be missing.
    #[inline]
    pub fn end_line(&mut self) -> Result<(), &'a str> {
        self.skip_spaces();
        if !self.skip_line_end()
            && self.started
            && let Some(word) = self.word()
        {
            return Err(word);
        }
        self.started = false;
        Ok(())
    }

    #[inline]
    fn skip_spaces(&mut self) {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b' ') => self.at += 1,
                None | Some(b'!'..=b'~' | b'\n' | b'\r') => return,
                Some(_) if self.skip_if(is_space) => {}
                Some(_) => return,
            }
        }
    }

    #[inline]
    fn skip_line_end(&mut self) -> bool {
        self.at += match self.text.as_bytes()[self.at..] {
            [b'\r', b'\n', ..] => 2,
            [b'\n' | b'\r', ..] => 1,
            _ => return false,
        };
        self.line += 1;
        true
    }

    #[cold]
    fn skip_if(&mut self, wanted: fn(char) -> bool) -> bool {
        let character = self.text[self.at..].chars().next().filter(|&character| wanted(character));
        self.at += character.map_or(0, char::len_utf8);
        character.is_some()
    }
}
