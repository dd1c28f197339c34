//! One bench target on every side: its benchmarks are the contenders of one board.

use crate::harness::{self, Harness, Listing, Process, Reading, Threads};
use crate::source;
use anyhow::Result;
use constlab_measure::engine::timing::{Job, Run};
use constlab_measure::engine::{Goal, Placement};
use constlab_measure::os::console::{stage, tell};
use constlab_measure::record::text::{counted, listed_briefly};
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{
    Board, Cell, ContenderInfo, Counterpart, Failure, Input, ProblemRun, Sample, Verdict,
};
use constlab_revisions::{Built, Checkout};
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

/// A benchmark whose briefest run takes longer cannot have enough rounds.
const RUN_LIMIT: Duration = Duration::from_secs(20);
/// One that once ran in time, on any side, and now takes this many limits, has hung.
const HANG_LIMITS: u32 = 3;

pub struct Side<'a> {
    /// None for the working tree.
    pub name: Option<&'a str>,
    pub built: &'a Built,
    /// An older side has one.
    pub checkout: Option<&'a Checkout>,
}

impl Side<'_> {
    fn contender(&self, benchmark: &str) -> String {
        self.name.map_or(benchmark.to_owned(), |side| format!("{benchmark}@{side}"))
    }
}

/// One benchmark on one side.
struct Entry {
    benchmark: String,
    side: usize,
    info: ContenderInfo,
    /// What a run of it takes, without the start of its process.
    cost: Duration,
}

/// A benchmark that is timed in the working tree and on another side.
pub struct Pair {
    /// Their places on the board. The working tree's is first.
    pub cells: [usize; 2],
    /// Of one round.
    pub cost: Duration,
    /// Its process takes longer to start than it does to run, so it had better share one.
    pub shares_processes: bool,
}

pub struct Suite<'a> {
    name: String,
    harness: Box<dyn Harness>,
    threads: Threads,
    sides: Vec<Side<'a>>,
    /// By their contenders' names.
    entries: HashMap<String, Entry>,
    /// Those names, in the harness's order.
    order: Vec<String>,
    pub start_up: Duration,
    pub board: Board,
}

impl<'a> Suite<'a> {
    pub fn new(name: String, harness: Box<dyn Harness>, sides: Vec<Side<'a>>) -> Self {
        // A benchmark makes its own input, which has no name.
        let board = Board { inputs: vec![Input::default()], ..Board::default() };
        Self {
            name,
            harness,
            threads: Threads::default(),
            sides,
            entries: HashMap::new(),
            order: Vec::new(),
            start_up: Duration::ZERO,
            board,
        }
    }

    pub fn has_one_layout(&self) -> bool {
        self.sides.iter().any(|side| side.built.layouts.len() == 1)
    }

    /// Runs each benchmark once on each side, which shows what fails and what a run costs.
    pub fn survey(&mut self, own: Listing, filters: &[String], notes: &mut Vec<String>) -> Result<()> {
        self.start_up = own.start_up;
        let mut remarks = BTreeMap::<String, Vec<String>>::new();
        let title = format!(
            "{}: trying {} of {}",
            self.name,
            counted(own.names.len(), "benchmark"),
            self.harness.name()
        );
        let bar = stage(title, own.names.len() * self.sides.len());
        let mut shared = Vec::new();
        for side in 1..self.sides.len() {
            shared.push((side, self.shared_with(side, &own.names, filters, &mut remarks)?));
        }
        // The working tree goes last, so that it is known what should run in time.
        for (side, names) in shared.into_iter().chain([(0, Vec::from_iter(&own.names))]) {
            let is_compared = |name: &&&String| {
                side > 0
                    || self.sides[1..].iter().any(|other| self.entries.contains_key(&other.contender(name)))
            };
            let names = Vec::from_iter(names.iter().filter(is_compared).map(|name| name.as_str()));
            let limit = if side == 0 { HANG_LIMITS * RUN_LIMIT } else { RUN_LIMIT };
            let (mut readings, mut start) = (Vec::new(), Instant::now());
            let process =
                Process { limit, threads: self.threads.clone(), ..Process::first(self.sides[side].built) };
            for reading in bar.over(self.harness.time(process, names)) {
                readings.push((reading?, std::mem::replace(&mut start, Instant::now()).elapsed()));
            }
            let readings =
                readings.into_iter().map(|((name, reading), took)| (name.to_owned(), reading, took));
            for (index, (name, reading, took)) in Vec::from_iter(readings).into_iter().enumerate() {
                let cost = if index == 0 { took.saturating_sub(self.start_up) } else { took };
                match reading {
                    Reading::LeftOut(why) => {
                        remarks.entry(format!("Left out, since {why}")).or_default().push(name)
                    }
                    _ if side > 0 && reading.is_time_out() => {
                        let why =
                            format!("Left out, since their briefest run takes over {}", Nanos::from(limit));
                        remarks.entry(why).or_default().push(name);
                    }
                    _ => self.enter(name, side, reading, cost),
                }
            }
        }
        self.mark_changed_sources();
        for (remark, mut names) in remarks {
            names.dedup();
            notes.push(format!("{}: {remark}: {}.", self.name, listed_briefly(&names)));
        }
        Ok(())
    }

    /// Those of the working tree's benchmarks that another side has too.
    fn shared_with<'n>(
        &self,
        side: usize,
        own: &'n [String],
        filters: &[String],
        remarks: &mut BTreeMap<String, Vec<String>>,
    ) -> Result<Vec<&'n String>> {
        let (built, name) = (self.sides[side].built, self.sides[side].name.unwrap_or_default());
        let is_alike = harness::of(built)?.is_some_and(|other| other.name() == self.harness.name());
        let listed = is_alike.then(|| harness::list(&*self.harness, built, filters)).transpose()?;
        let (theirs, lack) = match listed {
            Some(Ok(listing)) => (listing.names, format!("Not in {name}")),
            Some(Err(failure)) => (Vec::new(), format!("Not listed by {name} ({failure})")),
            None => (Vec::new(), format!("With another harness in {name}")),
        };
        let (shared, added): (Vec<_>, Vec<_>) = own.iter().partition(|one| theirs.contains(one));
        let removed = Vec::from_iter(theirs.iter().filter(|one| !own.contains(one)));
        for (what, names) in [(lack, added), (format!("Only in {name}"), removed)] {
            if !names.is_empty() {
                remarks.insert(format!("{what}, and so not compared"), names.into_iter().cloned().collect());
            }
        }
        Ok(shared)
    }

    fn enter(&mut self, benchmark: String, side: usize, reading: Reading, cost: Duration) {
        let Side { name, built, checkout } = self.sides[side];
        let counterpart = name.map(|_| Counterpart {
            variant: benchmark.clone(),
            is_older: checkout.is_some(),
            source_differs: false,
        });
        let name = self.sides[side].contender(&benchmark);
        let info = ContenderInfo {
            name: name.clone(),
            counterpart,
            layouts: built.layouts.len(),
            ..Default::default()
        };
        let mut entry = Entry { benchmark, side, info, cost };
        if let Some(run) = entry.take(reading, 0) {
            let mut cell = Cell { contender: name.clone(), ..Cell::default() };
            cell.add(0, run.layout, run.sample);
            self.board.cells.push(cell);
        }
        self.order.push(name.clone());
        self.entries.insert(name, entry);
    }

    fn mark_changed_sources(&mut self) {
        let own = self.sides[0].built;
        let differs = self.sides.iter().filter_map(|side| side.checkout).any(|old| source::differs(own, old));
        for counterpart in self.entries.values_mut().filter_map(|entry| entry.info.counterpart.as_mut()) {
            counterpart.source_differs = differs && counterpart.is_older;
        }
    }

    pub fn pairs(&self) -> Vec<Pair> {
        let cells = self.board.cells.iter().enumerate();
        let places =
            HashMap::<&str, usize>::from_iter(cells.clone().map(|(place, cell)| (&*cell.contender, place)));
        let pair = |(place, cell): (usize, &Cell)| {
            let other = Some(&self.entries[&cell.contender]).filter(|entry| entry.side > 0)?;
            let cells = [*places.get(&*other.benchmark)?, place];
            let cost = other.cost + self.entries[&other.benchmark].cost;
            let shares_processes = self.harness.shares_processes() && 2 * self.start_up > cost;
            let cost = if shares_processes { cost } else { cost + 2 * self.start_up };
            Some(Pair { cells, cost, shares_processes })
        };
        cells.filter_map(pair).collect()
    }

    pub fn job<'j>(&'j mut self, goal: &'j Goal) -> Job<'j> {
        let Self { harness, threads, sides, entries, board, .. } = self;
        let runner = Box::new(move |cells: &[&Cell], placement| {
            round(&**harness, threads, sides, entries, cells, placement)
        });
        Job { board, goal, runner }
    }

    pub fn finish(mut self) -> ProblemRun {
        let entries = self.order.iter().filter_map(|name| self.entries.remove(name));
        ProblemRun {
            name: self.name,
            title: format!("Benchmarks of {}", self.harness.name()),
            harness: Some(self.harness.name().to_owned()),
            is_unchecked: true,
            contenders: entries.map(|entry| entry.info).collect(),
            boards: vec![self.board],
            ..ProblemRun::default()
        }
    }
}

/// Each side times one benchmark and waits for the others, so that a pair meets the same moment of the machine.
fn round(
    harness: &dyn Harness,
    threads: &Threads,
    sides: &[Side<'_>],
    entries: &mut HashMap<String, Entry>,
    cells: &[&Cell],
    placement: Placement,
) -> Result<Vec<Option<Run>>> {
    // The cells come shuffled, and the first of them decides which side goes first.
    let mut wanted: Vec<(usize, Vec<&str>)> = Vec::new();
    for entry in cells.iter().map(|cell| &entries[&cell.contender]) {
        match wanted.iter_mut().find(|(side, _)| *side == entry.side) {
            Some((_, names)) => names.push(&entry.benchmark),
            None => wanted.push((entry.side, vec![&entry.benchmark])),
        }
    }
    let start = |(side, mut names): (usize, Vec<_>)| {
        names.sort();
        let process = Process {
            built: sides[side].built,
            placement,
            limit: HANG_LIMITS * RUN_LIMIT,
            threads: threads.clone(),
        };
        (&sides[side], harness.time(process, names))
    };
    let mut running = Vec::from_iter(wanted.into_iter().map(start));
    let mut readings = HashMap::new();
    let mut goes_on = true;
    while std::mem::take(&mut goes_on) {
        for (side, side_readings) in &mut running {
            if let Some((name, reading)) = side_readings.next().transpose()? {
                readings.insert(side.contender(name), reading);
                goes_on = true;
            }
        }
    }
    drop(running);
    let run = |cell: &&Cell| {
        entries.get_mut(&cell.contender)?.take(readings.remove(&cell.contender)?, placement.layout)
    };
    Ok(cells.iter().map(run).collect())
}

impl Entry {
    /// None if it has failed, which it then remembers.
    fn take(&mut self, reading: Reading, layout: usize) -> Option<Run> {
        let failure = match reading {
            Reading::Time(time) => {
                return Some(Run {
                    sample: Sample { time, ..Sample::default() },
                    layout: layout % self.info.layouts,
                });
            }
            Reading::Failed(failure) => failure,
            Reading::LeftOut(why) => {
                Failure::new(Verdict::RuntimeError, format!("it had a time once, but now {why}"))
            }
        };
        tell(format_args!("  {} failed: {failure}", self.info.name));
        self.info.failure = Some(failure);
        None
    }
}
