//! Runs a child process under limits. Nothing that it starts outlives the run, or the lab.
//!
//! Each run goes through a supervisor, a fresh copy of this executable. A child's peak memory
//! starts at its parent's, so the parent must be small; and a separate process can still clean up
//! when the lab itself is killed.

mod finished;
pub mod interrupt;
mod limits;
mod private_folder;
pub mod supervisor;
pub mod turns;

pub use super::system::on_one_core;
pub use finished::Finished;
pub use limits::Limits;
pub use private_folder::GivenFile;
pub use supervisor::{Exit, Look, Order, Remains, Resources};

use super::{scratch, system};
use crate::record::{CollectVec, from_json};
use anyhow::{Context, Result, anyhow, ensure};
use std::ffi::OsString;
use std::io::PipeReader;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use supervisor::Usage;
use tempfile::TempDir;
use turns::Start;

/// In `file_io`, these name the standard streams.
const STANDARD_STREAMS: [&str; 2] = ["stdin", supervisor::OUTPUT];

/// A run that is about to start.
pub struct Launch<'a> {
    pub words: Vec<OsString>,
    pub limits: Limits,
    /// None takes a variable away.
    pub environment: Vec<(OsString, Option<OsString>)>,
    /// The process gets a copy, so that it cannot spoil the input for anyone else.
    pub input: Option<&'a Path>,
    /// It runs in a private folder that holds only these. With None, it runs in the current folder.
    pub private_files: Option<Vec<GivenFile>>,
    /// It runs there instead.
    pub folder: Option<&'a Path>,
    /// Its input is NAME.in in a private folder, and its output NAME.out. `INPUT,OUTPUT` names both in full.
    pub file_io: Option<&'a str>,
    pub cores: Cores,
}

/// Where a process may run.
#[derive(Clone, Copy, PartialEq)]
pub enum Cores {
    All,
    /// The one that the lab is on.
    One,
}

/// The lab's file, from which it starts copies of itself.
pub fn own_executable() -> Result<OsString> {
    // Once Cargo has built the file again, Linux calls the running one deleted.
    static FIRST: std::sync::OnceLock<PathBuf> = std::sync::OnceLock::new();
    let current = std::env::current_exe().context("cannot find this program's own file")?;
    let first = FIRST.get_or_init(|| current.clone());
    Ok(if *first == current || first.exists() { first.into() } else { current.into() })
}

impl<'a> Launch<'a> {
    /// With this file as its input.
    pub fn reading(self, input: &'a Path) -> Self {
        Self { input: Some(input), ..self }
    }

    /// Runs it in a private folder, and adds these to what that holds.
    pub fn given(mut self, files: &[GivenFile]) -> Self {
        self.private_files.get_or_insert_default().extend_from_slice(files);
        self
    }

    /// In the current folder, with empty standard input.
    pub fn new(words: impl IntoIterator<Item = impl Into<OsString>>, limits: Limits) -> Self {
        let words = words.into_iter().map(Into::into).collect_vec();
        Self {
            words,
            limits,
            environment: Vec::new(),
            input: None,
            private_files: None,
            folder: None,
            file_io: None,
            cores: Cores::All,
        }
    }

    /// Adds to the environment that it inherits.
    pub fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.push((name.into(), Some(value.into())));
        self
    }

    /// An error is the lab's or the machine's. How the process ended is in the result.
    pub fn run(self) -> Result<Finished> {
        self.start(None)?.finish()
    }

    /// The process is ended as soon as the other end of `lifeline` is closed. Whoever holds that end must
    /// watch for interrupts.
    pub fn run_while_open(self, lifeline: &PipeReader) -> Result<Finished> {
        self.start_watching(None, lifeline)?.finish()
    }

    /// `start` is for a run that takes turns.
    fn start(self, start: Option<Start>) -> Result<Started> {
        self.start_watching(start, interrupt::catch_signals()?)
    }

    fn start_watching(self, start: Option<Start>, lifeline: &PipeReader) -> Result<Started> {
        interrupt::check()?;
        let folder = scratch::folder()?;
        let (mut private, temporary) = (PathBuf::new(), folder.path().join("tmp"));
        let mut supervisor = Command::new(own_executable()?);
        // What a compiler or Valgrind leaves there, when it is killed, goes with the folder.
        std::fs::create_dir(&temporary).with_context(scratch::cannot_write)?;
        supervisor.env(system::TRAITS.temporary_variable, temporary);

        let names = self.input_and_output();
        let names = names.each_ref().map(String::as_str);
        let is_named = |name: &str| !STANDARD_STREAMS.contains(&name);
        if self.private_files.is_some() || self.file_io.is_some() {
            let reserved = names.into_iter().filter(|name| is_named(name)).collect_vec();
            private = private_folder::make(
                folder.path(),
                self.private_files.as_deref().unwrap_or_default(),
                &reserved,
            )?;
            supervisor.current_dir(&private).env("PWD", &private);
        }
        if let Some(folder) = self.folder {
            supervisor.current_dir(folder).env("PWD", folder);
        }
        let [copy, answer] =
            names.map(|name| if is_named(name) { &private } else { folder.path() }.join(name));
        if let Some(input) = self.input {
            std::fs::copy(input, &copy).with_context(scratch::cannot_write)?;
        }
        for (name, value) in &self.environment {
            match value {
                Some(value) => supervisor.env(name, value),
                None => supervisor.env_remove(name),
            };
        }
        let input = self.input.filter(|_| !is_named(names[0])).map(|_| copy.clone());
        let has_one_core = start == Some(Start::AtOnce) || self.cores == Cores::One;
        let order = Order {
            limits: self.limits,
            input,
            folder: folder.path().to_owned(),
            cores: if has_one_core { system::this_core() } else { system::all_cores() },
            start,
        };
        // Ctrl-C must not kill it before it has cleaned up.
        let supervisor = system::shield(&mut supervisor)
            .arg(supervisor::FLAG)
            .arg(serde_json::to_string(&order)?)
            .args(&self.words)
            .stdin(lifeline.try_clone()?)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start a supervisor")?;
        Ok(Started { supervisor, folder, limits: self.limits, input: copy, output: answer })
    }

    fn input_and_output(&self) -> [String; 2] {
        match self.file_io.map(|name| (name, name.split_once(','))) {
            Some((_, Some((input, output)))) => [input, output].map(str::to_owned),
            Some((name, None)) => ["in", "out"].map(|extension| format!("{name}.{extension}")),
            None => STANDARD_STREAMS.map(str::to_owned),
        }
    }
}

/// A run that is under way.
struct Started {
    supervisor: Child,
    folder: TempDir,
    limits: Limits,
    input: PathBuf,
    output: PathBuf,
}

impl Started {
    fn has_ended(&mut self) -> bool {
        !matches!(self.supervisor.try_wait(), Ok(None))
    }

    fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn finish(self) -> Result<Finished> {
        let Self { supervisor, folder, limits, input, output } = self;
        let ended = supervisor.wait_with_output().context("cannot wait for a supervisor")?;
        interrupt::check()?;
        scratch::ensure_room(folder.path())?;
        if input != output {
            let _ = std::fs::remove_file(input);
        }
        let said = String::from_utf8_lossy(&ended.stderr);
        ensure!(ended.status.success(), "a supervisor failed ({}): {said}", ended.status);
        let usage: Result<Usage, String> = from_json(&ended.stdout)?;
        let usage = usage.map_err(|message| anyhow!(message))?;
        let finished = Finished { usage, limits, output, folder: Arc::new(folder) };
        system::mend_line_ends(finished.output().path()).with_context(scratch::cannot_write)?;
        Ok(finished)
    }
}
