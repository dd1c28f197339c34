//! Has Cargo build a command's benches, in each code layout.

use crate::stand_in::{ASIDE, OPTIONS, ORDERS, RUNNER_FLAG};
use crate::{Invocation, Metadata, Surroundings, Target};
use anyhow::{Context, Result};
use constlab_measure::os::process::{interrupt, own_executable};
use constlab_measure::os::{files, layouts, machine, scratch, system};
use constlab_measure::record::{CollectVec, parse_json};
use serde::Deserialize;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};

/// A record's note, where several layouts were wanted.
pub const ONE_LAYOUT: &str = "The linker could not move the code, so there is one layout, and a gap may be luck in where the code landed.";
const WRAPPER: &str = "RUSTC_WRAPPER";

#[derive(Clone, Copy, PartialEq)]
pub enum Layouts {
    One,
    /// Where the system's linker can make them.
    Several,
}

/// One executable that `cargo bench` would run.
#[derive(Clone)]
pub struct Built {
    pub target: Target,
    /// Its package's.
    pub manifest: PathBuf,
    pub executable: PathBuf,
    /// The same code at other addresses, or else the executable alone.
    pub layouts: Vec<PathBuf>,
    /// Its profile and features, wherever they were set, as Cargo hands them to the compiler.
    pub options: Option<String>,
    /// As Cargo would start it.
    pub surroundings: Surroundings,
}

impl Invocation {
    /// Builds what the command would run, and runs none of it.
    pub fn build(&self, layouts: Layouts) -> Result<Vec<Built>> {
        let folder = scratch::folder()?;
        let scripts = match layouts {
            Layouts::Several if system::TRAITS.has_layouts => layouts::linker_scripts(folder.path())?,
            _ => Vec::new(),
        };
        match self.build_with(&scripts) {
            // The script that links each layout cannot stand for every kind of linker.
            Err(error) if !scripts.is_empty() && error.to_string().contains("link") => self.build_with(&[]),
            built => built,
        }
    }

    fn build_with(&self, scripts: &[PathBuf]) -> Result<Vec<Built>> {
        let built = self.ask_cargo(scripts, false)?;
        // What Cargo had built before has not been through the wrapper. Cargo builds it again if it is
        // missing. It may be this very executable, which only Linux keeps track of when it is moved.
        let is_unseen = |one: &&Built| one.options.is_none() || !scripts.is_empty() && one.layouts.len() == 1;
        let unseen = built.iter().filter(is_unseen).filter(|_| cfg!(target_os = "linux"));
        let aside = unseen.map(|one| Aside::put(&one.executable)).collect::<Result<Vec<_>>>()?;
        if aside.is_empty() { Ok(built) } else { self.ask_cargo(scripts, true) }
    }

    fn ask_cargo(&self, scripts: &[PathBuf], is_up_to_date: bool) -> Result<Vec<Built>> {
        let linker = scripts.first().map(|script| script.with_file_name("link-each"));
        linker.iter().try_for_each(|linker| files::write_script(linker, include_str!("link.sh")))?;
        let users_wrapper = self.surroundings.get(WRAPPER).filter(|wrapper| !wrapper.is_empty());
        let orders = json!({
            "wrapper": users_wrapper.map(|wrapper| wrapper.to_string_lossy()),
            "options": self.compiler_options,
            "linker": linker.as_ref().map(|linker| linker.to_string_lossy()),
            "is_up_to_date": is_up_to_date,
        });
        let lab = own_executable()?.to_string_lossy().into_owned();
        let mut wrapped = self.clone();
        wrapped.surroundings.set(ORDERS, orders.to_string());
        wrapped.surroundings.set(WRAPPER, &lab);
        // A runner of the user's for this machine would go before one for any. Cargo splits this at spaces.
        let host_runner = format!("CARGO_TARGET_{}_RUNNER", machine::TARGET.to_uppercase().replace('-', "_"));
        if !lab.contains(char::is_whitespace) {
            wrapped.surroundings.set(&host_runner, format!("{lab} {RUNNER_FLAG}"));
        }
        let runner = format!("target.'cfg(all())'.runner={}", json!([lab, RUNNER_FLAG]));

        let mut words = vec!["bench", "--message-format=json-render-diagnostics", "--config", &runner];
        words.extend(self.arguments.iter().map(String::as_str).chain(["--", "--list"]));
        let output = wrapped.cargo(&words)?.output();
        let lines = files::open(output.path())?.lines().map_while(Result::ok);
        let messages = lines.filter_map(|line| parse_json(line.as_bytes()).ok()).collect_vec();
        let benches =
            messages.iter().filter(|one| one["profile"]["test"] == true && one["executable"].is_string());
        let mut built = benches.map(|one| Built::of(one, &messages, scripts)).collect::<Result<Vec<_>>>()?;
        for name in [ORDERS, WRAPPER, &host_runner] {
            built.iter_mut().for_each(|one| one.surroundings.remove(name));
        }
        // Cargo names them as they are done.
        built.sort_by(|one, other| {
            (&one.manifest, &one.executable).cmp(&(&other.manifest, &other.executable))
        });
        Ok(built)
    }

    /// The same command, building in a folder of its own, so that nothing of the user's is replaced. With
    /// a `seed`, that folder starts as a copy of what the seed was built with, which spares the dependencies.
    pub(crate) fn apart(&self, folder: &Path, seed: Option<(&Metadata, &Built)>) -> Result<Self> {
        if let Some((project, built)) = seed.filter(|_| !folder.exists()) {
            let staged = tempfile::tempdir_in(files::made_folder(files::folder_of(folder))?)?;
            let deps = files::folder_of(&built.executable);
            if let Ok(profile) = files::folder_of(deps).strip_prefix(&project.target_directory) {
                for part in [".fingerprint", "build", "deps"].map(|part| profile.join(part)) {
                    copy_keeping_times(&project.target_directory.join(&part), &staged.path().join(part))?;
                }
            }
            std::fs::rename(staged.path(), folder)?;
        }
        let mut apart = self.clone();
        // Other sources or settings may need another lock file.
        apart.arguments.retain(|flag| flag != "--locked");
        apart
            .arguments
            .iter_mut()
            .filter(|flag| *flag == "--frozen")
            .for_each(|flag| *flag = "--offline".into());
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            apart.surroundings.set(name, files::made_folder(folder)?);
        }
        Ok(apart)
    }
}

impl Built {
    /// `artifact` is one of Cargo's `messages`.
    fn of(artifact: &Value, messages: &[Value], scripts: &[PathBuf]) -> Result<Self> {
        let executable = PathBuf::deserialize(&artifact["executable"])?;
        let report =
            messages.iter().map(|one| &one["surroundings"]).find(|one| one[0] == artifact["executable"]);
        let report = report.context("the `runner` in Cargo's configuration hides how a bench is started")?;
        let environment = Vec::<(OsString, OsString)>::deserialize(&report[2])?;

        let time = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let is_current = |path: &PathBuf| time(path) >= time(&executable);
        let options = Some(executable.with_added_extension(OPTIONS)).filter(is_current);
        let names = scripts.iter().filter_map(|script| script.file_name());
        let shifted =
            names.map(|name| executable.with_added_extension(name).with_added_extension("out")).collect_vec();
        let has_layouts = shifted.iter().all(is_current) && layouts::are_shifted(&shifted);
        Ok(Self {
            target: Target::deserialize(&artifact["target"])?,
            manifest: PathBuf::deserialize(&artifact["manifest_path"])?,
            layouts: if has_layouts { shifted } else { vec![executable.clone()] },
            options: options.map(std::fs::read_to_string).transpose()?,
            surroundings: Surroundings { folder: PathBuf::deserialize(&report[1])?, environment },
            executable,
        })
    }
}

/// An executable that is out of Cargo's sight. It goes back unless Cargo has made another.
struct Aside(PathBuf);

impl Aside {
    fn put(executable: &Path) -> Result<Self> {
        std::fs::rename(executable, executable.with_added_extension(ASIDE))?;
        Ok(Self(executable.to_owned()))
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        let aside = self.0.with_added_extension(ASIDE);
        _ = if self.0.exists() { std::fs::remove_file(aside) } else { std::fs::rename(aside, &self.0) };
    }
}

/// Cargo tells what is up to date by the times of files.
fn copy_keeping_times(from: &Path, to: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        interrupt::check()?;
        let copy = to.join(entry.path().strip_prefix(from)?);
        files::made_folder(files::folder_of(&copy))?;
        std::fs::copy(entry.path(), &copy)?;
        // Windows has copied the time too, and would not set it through this handle.
        let time = entry.metadata()?.modified()?;
        if copy.metadata()?.modified()? != time {
            std::fs::File::open(&copy)?.set_modified(time)?;
        }
    }
    Ok(())
}
