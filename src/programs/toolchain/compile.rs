//! Runs a compiler, and links its output once for each code layout.

use super::Language;
use crate::os::layouts::{self, HEAP_SHIFT};
use crate::os::machine::on_all_cores;
use crate::os::process::{Finished, Launch, Limits};
use crate::os::scratch;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub struct Build<'a> {
    pub tool: Vec<String>,
    /// The sources, after the arguments that say what they are.
    pub source: Vec<OsString>,
    pub flags: Vec<String>,
    pub folder: &'a Path,
}

impl Build<'_> {
    pub fn run(&self, inputs: &[OsString], output: &str) -> Result<Finished> {
        let mut words: Vec<_> = self.tool.iter().map(OsString::from).chain(inputs.iter().cloned()).collect();
        words.extend(["-o".into(), self.folder.join(output).into()]);
        // Libraries must follow the source.
        words.extend(self.flags.iter().map(OsString::from));
        Launch::new(words, Limits::COMPILER).run()
    }

    /// None if any step fails. A plain build then either works, or says what is wrong with the source.
    pub fn link_layouts(&self, language: Language) -> Result<Option<Vec<PathBuf>>> {
        let in_folder = |name: &str| self.folder.join(name);
        std::fs::write(in_folder("heap.c"), HEAP_SHIFT).with_context(scratch::cannot_write)?;
        let mut inputs = self.source.clone();
        if language != Language::Rust {
            inputs.push("-c".into());
            if self.run(&inputs, "program.o")?.failure().is_some() {
                return Ok(None);
            }
            inputs = vec![in_folder("program.o").into()];
        }
        let for_linker = |argument: OsString| match language {
            Language::Rust => [OsString::from("-Clink-arg="), argument].into_iter().collect(),
            _ => argument,
        };
        // rustc names its temporary files after the output, so each layout has a folder.
        let scripts = layouts::linker_flags(self.folder)?.into_iter().enumerate();
        let links: Vec<_> =
            scripts.map(|(index, script)| (index, format!("{index}/program"), script)).collect();
        for linked in on_all_cores(&links, |(index, name, script)| {
            std::fs::create_dir(in_folder(&index.to_string()))?;
            self.run(
                &[&inputs[..], &[in_folder("heap.c").into(), script.clone()].map(for_linker)].concat(),
                name,
            )
        }) {
            if linked?.failure().is_some() {
                return Ok(None);
            }
        }
        let executables: Vec<_> = links.iter().map(|(_, name, _)| in_folder(name)).collect();
        Ok(layouts::are_shifted(&executables).then_some(executables))
    }
}
