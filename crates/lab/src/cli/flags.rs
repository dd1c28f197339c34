//! A command line, read with getopts as libtest reads its own: clap would be a sixth of a bench's build.

use anyhow::{Context, Result, anyhow, ensure};
use std::ffi::OsString;

/// The flags that were given, and the words that are no flags.
pub struct Flags(getopts::Matches);

impl Flags {
    /// None if the help was asked for, which is then printed.
    pub fn read(mut declared: getopts::Options, usage: &str, words: &[OsString]) -> Result<Option<Self>> {
        declared.optflag("h", "help", "Print this help");
        let given = declared.parse(words).map_err(|error| anyhow!("{error}; --help lists the flags"))?;
        if given.opt_present("help") {
            return super::print(declared.usage(usage).replace("-n N ", "--n N")).map(|_| None);
        }
        Ok(Some(Self(given)))
    }

    pub fn words(&self) -> &[String] {
        &self.0.free
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.opt_present(flag)
    }

    pub fn text(&self, flag: &str) -> Option<String> {
        self.0.opt_str(flag)
    }

    /// For a flag that may be given several times.
    pub fn all(&self, flag: &str) -> Vec<String> {
        self.0.opt_strs(flag)
    }

    pub fn value<T>(&self, flag: &str, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
        let parsed =
            |text: String| parse(&text).with_context(|| format!("invalid value {text:?} for --{flag}"));
        self.text(flag).map(parsed).transpose()
    }

    /// Refuses `flag` together with any of `others`.
    pub fn exclude(&self, flag: &str, others: &[&str]) -> Result<()> {
        for other in others {
            ensure!(!(self.has(flag) && self.has(other)), "--{flag} cannot be used with --{other}");
        }
        Ok(())
    }
}
