//! The tracer's loop: sleep, stop the threads that run, take their stacks, let them go on.

mod log;
mod ptrace;
mod steps;
mod thread;
mod unwind;

use crate::samples::{Entry, State};
use anyhow::{Context, Result};
use constlab_measure::record::Rng;
use log::Log;
use ptrace::{Event, ThreadId};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::fs::File;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use thread::{Stopped, Thread};

const SHORTEST_MEAN_PAUSE: Duration = Duration::from_micros(250);
/// The pauses grow with the time so far, so that the log of a long run stays small.
const PAUSES_IN_TIME_SO_FAR: u32 = 2000;

/// One sample in so many is followed step by step.
const SAMPLES_A_STEPPING: u32 = 24;
/// Stepping may take this much longer than the program itself has run.
const STEPPING_ALLOWANCE: Duration = Duration::from_secs(1);

struct Tracer<'a> {
    program: ThreadId,
    threads: BTreeMap<ThreadId, Thread>,
    log: Log<'a>,
    /// Threads that have been started but not yet seen, or have begun to exit. They cannot be sampled.
    in_transit: i32,
    /// The processor time of the threads that have begun to exit.
    spent: Duration,
    ended: Option<ExitStatus>,
    /// The samples that found the program running its own code.
    running: u32,
    stepping: Duration,
}

pub fn trace(command: &mut Command, time_limit: Duration, log: &File) -> Result<Infallible> {
    let program = ptrace::spawn(command).context("the program could not be started under ptrace")?;
    let mut tracer = Tracer {
        program,
        threads: BTreeMap::new(),
        log: Log::new(log),
        in_transit: 0,
        spent: Duration::ZERO,
        ended: None,
        running: SAMPLES_A_STEPPING / 2,
        stepping: Duration::ZERO,
    };
    tracer.threads.insert(program, Thread::new(program, SHORTEST_MEAN_PAUSE));
    ptrace::resume(program, 0);

    // Pauses of a fixed length could keep step with a loop, and the runs of a short program would
    // all be stopped at the same places. Exponential ones make every moment as likely.
    let mut rng = Rng::new(program as u64);
    let mut clock = Duration::ZERO;
    let status = loop {
        if let Some(status) = tracer.ended {
            break status;
        } else if clock > time_limit {
            tracer.log.write(&Entry::OutOfTime)?;
            // The supervisor kills what is left.
            break ExitStatus::default();
        }
        let mean = SHORTEST_MEAN_PAUSE.max(clock / PAUSES_IN_TIME_SO_FAR);
        let uniform = (rng.bits() as f64 + 1.0) / 2f64.powi(64);
        let start = Instant::now();
        std::thread::sleep(mean.mul_f64(-uniform.ln()));
        clock += tracer.sample_all(start)?;
    };
    ptrace::end_as(status)
}

impl Tracer<'_> {
    /// Returns the time that has passed for the program since the pause began.
    fn sample_all(&mut self, pause_began: Instant) -> Result<Duration> {
        let pause = pause_began.elapsed();
        // While a thread begins or ends, the others wait for it, or for the tracer, and the program is not idle.
        let mut is_idle = self.in_transit <= 0;
        // A thread that stands still already would answer this request only at the next one.
        while self.ended.is_none()
            && let Some((id, event)) = ptrace::poll()?
        {
            self.handle(id, event, pause)?;
            is_idle = false;
        }
        // When all wait, the program is waiting where its work is done, not where a watchdog sleeps.
        let busiest = self.threads.iter().max_by_key(|(_, thread)| thread.last_time()).map(|(&id, _)| id);
        for (&id, thread) in &mut self.threads {
            let is_asleep = thread.is_asleep();
            is_idle &= is_asleep;
            if Some(id) != busiest && is_asleep {
                thread.note_rest(&mut self.log)?
            } else {
                thread.ask_to_stop()
            }
        }
        let mut stops = Vec::new();
        while self.ended.is_none()
            && (self.threads.is_empty() || self.threads.values().any(Thread::is_asked))
            && let Some((id, event)) = ptrace::wait()?
        {
            let stop = self.handle(id, event, pause)?;
            is_idle &= stop.is_some();
            stops.extend(stop);
        }
        // A thread that waits for another is no part of the program's time.
        let (asleep, mut counted): (Vec<_>, Vec<_>) = stops.into_iter().partition(Stopped::is_asleep);
        let mut passed = counted.iter().map(|stop| stop.ran).max().unwrap_or_default();
        if counted.is_empty() {
            passed = pause_began.elapsed();
            let waiting = asleep.into_iter().find(|stop| Some(stop.thread) == busiest && is_idle);
            let slept =
                |stop: Stopped| Stopped { weight: passed.saturating_sub(stop.ran + stop.queued), ..stop };
            counted.extend(waiting.map(slept));
        }
        for Stopped { stack, weight, state, steps, .. } in counted {
            self.log.write(&Entry::Sample { stack, nanos: weight.as_nanos() as u64, state })?;
            if !steps.is_empty() {
                self.log.write(&Entry::Steps(steps))?;
            }
        }
        Ok(passed)
    }

    fn handle(&mut self, id: ThreadId, event: Event, pause: Duration) -> Result<Option<Stopped>> {
        let (mut stopped, mut signal) = (None, 0);
        match event {
            Event::Stopped => match self.threads.get_mut(&id) {
                Some(thread) if thread.is_asked() => stopped = thread.sample(pause, &mut self.log)?,
                Some(_) => {}
                // A new thread or process starts with a stop.
                None => {
                    self.in_transit -= 1;
                    self.threads.insert(id, Thread::new(id, SHORTEST_MEAN_PAUSE));
                }
            },
            Event::Signal(sent) => signal = sent,
            Event::Started => self.in_transit += 1,
            Event::Replaced { former } => {
                self.threads.remove(&former);
                self.threads.insert(id, Thread::new(id, SHORTEST_MEAN_PAUSE));
            }
            Event::Exiting => {
                self.in_transit += 1;
                if let Some(mut thread) = self.threads.remove(&id) {
                    thread.note_rest(&mut self.log)?;
                    self.spent += thread.last_time();
                }
            }
            Event::Ended { status, time } => {
                self.in_transit -= 1;
                self.threads.remove(&id);
                if id == self.program {
                    self.ended = Some(status);
                    self.log_exit(time)?;
                }
                return Ok(None);
            }
        }
        match stopped.as_mut().map_or(Ok(None), |stop| self.step_if_due(stop))? {
            Some(event) => drop(self.handle(id, event, pause)?),
            None => ptrace::resume(id, signal),
        }
        Ok(stopped)
    }

    /// Returns the event that cut the stepping short, if one did.
    fn step_if_due(&mut self, stop: &mut Stopped) -> Result<Option<Event>> {
        // Other threads would run on meanwhile, unsampled.
        let is_alone = self.threads.len() == 1 && matches!(stop.state, State::Running);
        let Some(thread) = self.threads.get_mut(&stop.thread).filter(|_| is_alone) else { return Ok(None) };
        self.running += 1;
        if !self.running.is_multiple_of(SAMPLES_A_STEPPING)
            || self.stepping > thread.last_time() + STEPPING_ALLOWANCE
        {
            return Ok(None);
        }
        let start = Instant::now();
        let (steps, event) = steps::take(stop.thread, &mut thread.unwinder)?;
        thread.pass_over();
        (stop.steps, self.stepping) = (steps, self.stepping + start.elapsed());
        Ok(event)
    }

    /// A process cannot be stopped while its memory is taken back, so that time is what is left over.
    fn log_exit(&mut self, whole_time: Duration) -> Result<()> {
        if self.spent.is_zero() {
            return Ok(());
        }
        let nanos = whole_time.saturating_sub(self.spent).as_nanos() as u64;
        self.log.write(&Entry::Sample { stack: Vec::new(), nanos, state: State::Exit })
    }
}
