//! Criterion, from 0.3.3 on. One process times many benchmarks, since it runs the set-up of them all.

use super::criterion_session::{Event, Session};
use super::{Harness, Process, Reading, Readings, listed_or_failure};
use anyhow::Result;
use constlab_measure::os::scratch;
use constlab_measure::record::Failure;
use constlab_revisions::Built;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

/// About what `--quick` takes. A benchmark that is set to take longer gets that flag.
const QUICK_TIME: Duration = Duration::from_millis(200);
/// The names go into one argument, and Windows allows 32 kB for them all.
const LONGEST_FILTER: usize = 24_000;

/// How a benchmark is kept short. Each version of criterion knows these from some point on.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Pace {
    /// From 0.5. A group's own times go before these flags.
    #[default]
    Milliseconds,
    /// From 0.4. It ignores a group's times, and ends at its first look, after 0.1 s.
    Quick,
    Seconds,
}

impl Pace {
    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Milliseconds => &["--warm-up-time=0.002", "--measurement-time=0.008", "--sample-size=10"],
            Self::Quick => &["--quick", "--significance-level=0.99"],
            Self::Seconds => &["--warm-up-time=1", "--measurement-time=1", "--sample-size=10"],
        }
    }
}

/// One target's, for all of its sides, which must go at the same pace.
#[derive(Default)]
pub struct Criterion {
    /// The briefest that every side knows.
    pace: Cell<Pace>,
    /// The benchmarks that take longer at that pace than with `--quick`.
    long: RefCell<HashSet<String>>,
}

impl Harness for Criterion {
    fn name(&self) -> &'static str {
        "criterion"
    }

    fn list(&self, built: &Built, filter: Option<&str>) -> Result<Result<Vec<String>, Failure>> {
        let home = scratch::folder()?;
        let mut last_failure = None;
        for pace in [Pace::Milliseconds, Pace::Quick, Pace::Seconds] {
            if pace < self.pace.get() {
                continue;
            }
            let words = ["--bench", "--list"].iter().chain(pace.flags()).copied().chain(filter);
            let launch = Process::first(built).launch(words).with_variable("CRITERION_HOME", home.path());
            match listed_or_failure(&launch.run()?)? {
                Ok(names) => {
                    self.pace.set(pace);
                    return Ok(Ok(names));
                }
                Err(failure) => last_failure = Some(failure),
            }
        }
        Ok(Err(last_failure.expect("the slowest pace is always tried")))
    }

    fn time<'a>(&'a self, process: Process<'a>, names: Vec<&'a str>) -> Readings<'a> {
        let mut run = Run { criterion: self, process, left: names, session: None };
        Box::new(std::iter::from_fn(move || run.next().transpose()))
    }

    fn shares_processes(&self) -> bool {
        true
    }
}

impl Criterion {
    fn pace_of(&self, name: &str) -> Pace {
        if self.long.borrow().contains(name) { Pace::Quick } else { self.pace.get() }
    }
}

/// Goes through some benchmarks, in as few processes as it can.
struct Run<'a> {
    criterion: &'a Criterion,
    process: Process<'a>,
    left: Vec<&'a str>,
    /// With its pace, and the names that it has yet to time.
    session: Option<(Session, Pace, Vec<&'a str>)>,
}

impl<'a> Run<'a> {
    fn next(&mut self) -> Result<Option<(&'a str, Reading)>> {
        loop {
            let (mut session, pace, mut names) = match self.session.take() {
                Some((session, _, names)) if names.is_empty() => {
                    session.finish()?;
                    continue;
                }
                Some(open) => open,
                None if self.left.is_empty() => return Ok(None),
                None => self.start()?,
            };
            // Only the first run may change a pace, or the sides of a round would have different ones.
            let may_be_long = pace == Pace::Milliseconds && self.process.placement.round == 0;
            let (name, reading, goes_on) = match session
                .next(self.process.limit, may_be_long.then_some(QUICK_TIME))?
            {
                Event::Measured(name, reading) => (Some(name), reading, true),
                Event::Ended(name, reading) => (name, reading, false),
                Event::TooLong { name, group } => {
                    let is_long =
                        |one: &&&str| **one == name || group.as_ref().is_some_and(|group| is_in(one, group));
                    let long = Vec::from_iter(names.iter().filter(is_long).map(|&one| one.to_owned()));
                    anyhow::ensure!(!long.is_empty(), "criterion ran {name}, which it was not asked for");
                    self.criterion.long.borrow_mut().extend(long);
                    continue;
                }
            };
            // What ends a process outside any benchmark keeps the next from being timed.
            let at = name.and_then(|name| names.iter().position(|&one| one == name));
            let name = at.or((!goes_on).then_some(0)).map(|at| names.remove(at));
            self.left.retain(|&one| Some(one) != name);
            self.session = goes_on.then_some((session, pace, names));
            if let Some(name) = name {
                return Ok(Some((name, reading)));
            }
        }
    }

    fn start(&self) -> Result<(Session, Pace, Vec<&'a str>)> {
        let pace = self.criterion.pace_of(self.left[0]);
        let (mut names, mut patterns) = (Vec::new(), String::new());
        for &name in self.left.iter().filter(|name| self.criterion.pace_of(name) == pace) {
            if patterns.len() < LONGEST_FILTER {
                patterns += &format!("|{}", escaped(name));
                names.push(name);
            }
        }
        let filter = format!("^(?:{})$", &patterns[1..]);
        let words = ["--bench"].iter().chain(pace.flags()).copied().chain([&*filter]);
        Ok((Session::start(&self.process, words.map(str::to_owned).collect())?, pace, names))
    }
}

fn is_in(name: &str, group: &str) -> bool {
    name.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'))
}

/// For a regular expression. Older versions refuse an escape that is not needed.
fn escaped(name: &str) -> String {
    let piece = |character: char| {
        let escape = r"\.+*?()|[]{}^$".contains(character).then_some('\\');
        escape.into_iter().chain([character])
    };
    name.chars().flat_map(piece).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_matches_only_itself() {
        assert_eq!(super::escaped("Vec<u8>/sort (1.5 kB)"), r"Vec<u8>/sort \(1\.5 kB\)");
    }
}
