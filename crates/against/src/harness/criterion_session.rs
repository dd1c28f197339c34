//! One process of criterion's, through the protocol that it has for cargo-criterion.
//!
//! Criterion connects to a port on this machine, and sends its raw samples there in CBOR. It then analyses
//! nothing and writes no file, and after each benchmark it waits to be told to go on.

use super::{Process, Reading, SET_UP_LIMIT};
use anyhow::{Context, Result, anyhow, ensure};
use constlab_measure::os::process::{Finished, interrupt};
use constlab_measure::os::scratch;
use constlab_measure::record::units::Nanos;
use constlab_measure::record::{Failure, Verdict};
use serde_json::{Value, json};
use std::io::{ErrorKind, PipeWriter, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub const PORT_VARIABLE: &str = "CARGO_CRITERION_PORT";
/// A name and a version of three bytes. Criterion's reply also has its protocol's version and format.
const HELLO: &[u8] = b"cargo-criterion\x01\x01\x00";
const REPLY_BYTES: usize = "Criterion".len() + 3 + 2 + 2;
const LONGEST_MESSAGE: usize = 64 << 20;
/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(200);

pub enum Event {
    Measured(String, Reading),
    /// The benchmark has announced more time than it may take. Its group is named if that is the cause.
    TooLong {
        name: String,
        group: Option<String>,
    },
    /// The process is gone, perhaps within a benchmark.
    Ended(Option<String>, Reading),
}

/// Dropping it ends the process.
pub struct Session {
    /// None if the process ended before it connected.
    stream: Option<TcpStream>,
    is_waiting: bool,
    /// The process runs for as long as this pipe is open.
    lifeline: Option<PipeWriter>,
    process: Option<JoinHandle<Result<Finished>>>,
}

impl Session {
    pub fn start(process: &Process<'_>, arguments: Vec<String>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot listen for criterion")?;
        let address = listener.local_addr()?;
        let (watched, lifeline) = std::io::pipe()?;
        let (built, placement, threads) = (process.built.clone(), process.placement, process.threads.clone());
        let run = move || {
            // Without this, criterion asks Cargo for the target folder each time.
            let home = scratch::folder()?;
            // The session has the limits, since the process also waits for the other sides.
            let process = Process { built: &built, placement, limit: Duration::from_secs(86_400), threads };
            let launch = process.launch(arguments).with_variable(PORT_VARIABLE, address.port().to_string());
            let finished = launch.with_variable("CRITERION_HOME", home.path()).run_while_open(&watched)?;
            process.threads.note(placement, &finished);
            Ok(finished)
        };
        let process = std::thread::spawn(move || {
            let finished = run();
            // Wakes the session, if nothing else has connected.
            _ = TcpStream::connect(address);
            finished
        });
        let mut session =
            Self { stream: None, is_waiting: false, lifeline: Some(lifeline), process: Some(process) };
        let deadline = Instant::now() + SET_UP_LIMIT;
        listener.set_nonblocking(true)?;
        let mut stream = loop {
            interrupt::check()?;
            match listener.accept() {
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error.into()),
                Err(_) if Instant::now() > deadline => return Ok(session),
                Err(_) => std::thread::sleep(Duration::from_micros(500)),
                Ok((stream, _)) => break stream,
            }
        };
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        _ = stream.write_all(HELLO);
        session.stream = Some(stream);
        if session.read(REPLY_BYTES, deadline)?.is_none_or(|reply| !reply.starts_with(b"Criterion")) {
            session.stream = None;
        }
        Ok(session)
    }

    /// Lets the process run to the end of its next benchmark, which may take up to `limit`. With
    /// `longest`, it stops at one that plans to take longer.
    pub fn next(&mut self, limit: Duration, longest: Option<Duration>) -> Result<Event> {
        let is_too_long =
            |nanos: &Value| longest.is_some_and(|most| nanos.as_f64() > Some(Nanos::from(most).0));
        let (mut running, mut deadline) = (None, Instant::now() + SET_UP_LIMIT);
        self.go_on();
        while let Some((kind, body)) = self.receive(deadline)? {
            let (name, group) = (name_of(&body["id"]), body["id"]["group_id"].as_str().map(str::to_owned));
            match &*kind {
                "BeginningBenchmark" => (running, deadline) = (Some(name), Instant::now() + limit),
                "Warmup" if is_too_long(&body["nanos"]) => return Ok(Event::TooLong { name, group }),
                "MeasurementStart" if is_too_long(&body["estimate_ns"]) => {
                    // With one iteration to a sample, the benchmark is slow, whatever its group asks for.
                    let group = group.filter(|_| body["iter_count"] != body["sample_count"]);
                    return Ok(Event::TooLong { name, group });
                }
                "MeasurementComplete" => return Ok(Event::Measured(name, self.reading(&body, deadline)?)),
                "FinishedBenchmarkGroup" => self.send(&json!("Continue")),
                _ => {}
            }
        }
        if Instant::now() > deadline {
            let allowed = Nanos::from(if running.is_some() { limit } else { SET_UP_LIMIT });
            let failure = Failure::new(Verdict::TimeLimit, format!("it ran for more than {allowed}"));
            return Ok(Event::Ended(running, Reading::Failed(failure)));
        }
        let left_out = Reading::LeftOut("criterion lists it, but does not run it".into());
        Ok(Event::Ended(running, self.wait(deadline)?.failure().map_or(left_out, Reading::Failed)))
    }

    /// Lets the process end by itself, since a bench may have files to remove.
    pub fn finish(mut self) -> Result<()> {
        while let Event::Measured(..) = self.next(SET_UP_LIMIT, None)? {}
        Ok(())
    }

    /// The mean over all the samples, so that a rare cost counts.
    fn reading(&mut self, body: &Value, deadline: Instant) -> Result<Reading> {
        let sum =
            |key: &str| body[key].as_array().into_iter().flatten().filter_map(Value::as_f64).sum::<f64>();
        self.is_waiting = true;
        self.send(&json!({ "ScaleForMachines": { "values": [sum("times") / sum("iters").max(1.0)] } }));
        let (_, scaled) = self.receive(deadline)?.unwrap_or_default();
        Ok(match (scaled["unit"].as_str(), scaled["scaled_values"][0].as_f64()) {
            (Some("ns"), Some(nanos)) => Reading::of_nanos(nanos),
            (unit, _) => {
                Reading::LeftOut(format!("it measures {}, and no time", unit.unwrap_or("something")))
            }
        })
    }

    fn go_on(&mut self) {
        if std::mem::take(&mut self.is_waiting) {
            self.send(&json!("Continue"));
        }
    }

    /// If the process has gone, the next read shows that.
    fn send(&mut self, message: &Value) {
        let mut body = Vec::new();
        ciborium::into_writer(message, &mut body).expect("memory can be written");
        if let Some(stream) = &mut self.stream {
            _ = stream.write_all(&[&(body.len() as u32).to_be_bytes()[..], &body].concat());
        }
    }

    /// A message's kind and its fields. None at the end of the stream, or of the time.
    fn receive(&mut self, deadline: Instant) -> Result<Option<(String, Value)>> {
        let Some(length) = self.read(4, deadline)? else { return Ok(None) };
        let length = length.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
        ensure!(length <= LONGEST_MESSAGE, "criterion sent a message of {length} bytes");
        let Some(body) = self.read(length, deadline)? else { return Ok(None) };
        let message: serde_json::Map<String, Value> =
            ciborium::from_reader(&body[..]).context("criterion sent a message that the lab cannot read")?;
        Ok(message.into_iter().next())
    }

    fn read(&mut self, count: usize, deadline: Instant) -> Result<Option<Vec<u8>>> {
        let Some(stream) = &mut self.stream else { return Ok(None) };
        let (mut bytes, mut filled) = (vec![0; count], 0);
        while filled < count {
            interrupt::check()?;
            // Criterion writes a length and a body apart, and the body would wait 40 ms for a delayed reply.
            #[cfg(target_os = "linux")]
            std::os::linux::net::TcpStreamExt::set_quickack(stream, true)?;
            let is_early =
                |kind| [ErrorKind::WouldBlock, ErrorKind::TimedOut, ErrorKind::Interrupted].contains(&kind);
            match stream.read(&mut bytes[filled..]) {
                Ok(more) if more > 0 => filled += more,
                Err(error) if is_early(error.kind()) && Instant::now() <= deadline => {}
                _ => return Ok(None),
            }
        }
        Ok(Some(bytes))
    }

    /// For a process that has closed its connection, and so is ending.
    fn wait(&mut self, deadline: Instant) -> Result<Finished> {
        while self.process.as_ref().is_some_and(|thread| !thread.is_finished()) && Instant::now() <= deadline
        {
            interrupt::check()?;
            std::thread::sleep(Duration::from_micros(200));
        }
        self.lifeline = None;
        self.process.take().context("it has ended")?.join().map_err(|_| anyhow!("its thread panicked"))?
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.lifeline = None;
        // Nothing of it may run beside the next measurement.
        _ = self.process.take().map(JoinHandle::join);
    }
}

/// As criterion lists it.
fn name_of(id: &Value) -> String {
    let parts = ["group_id", "function_id", "value_str"].into_iter().filter_map(|key| id[key].as_str());
    Vec::from_iter(parts).join("/")
}
