//! Runs a compiler, and links its output once for each code layout.

use super::diagnostics::{compile_error, compiler, ensure_fair};
use super::{Compiler, Layouts};
use anyhow::{Context, Result};
use constlab_measure::os::layouts;
use constlab_measure::os::machine::on_all_cores;
use constlab_measure::os::process::Finished;
use constlab_measure::os::scratch;
use constlab_measure::os::system::TRAITS;
use constlab_measure::record::Failure;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Linked into a program, to shift its heap by the length of `layouts::PADDING_VARIABLE`. It is C and C++
/// alike, and includes nothing, so that it compiles at once.
const HEAP_SHIFT: &str = r#"
#ifdef __cplusplus
extern "C"
#endif
char *getenv(const char *);
static void *volatile padding;
__attribute__((constructor)) static void shift_heap(void) {
    const char *text = getenv("CONSTLAB_PADDING");
    if (text) padding = __builtin_malloc(__builtin_strlen(text));
}
"#;

/// One program for a compiler that links.
pub struct Job<'a> {
    pub compiler: Compiler,
    pub tool: Vec<String>,
    /// The sources, after the arguments that say what they are.
    pub sources: Vec<OsString>,
    pub flags: Vec<String>,
    pub folder: &'a Path,
}

impl Job<'_> {
    /// The executable of each layout, or a compile error.
    pub fn run(&self, wanted: Layouts) -> Result<Result<Vec<PathBuf>, Failure>> {
        if wanted == Layouts::Balanced
            && TRAITS.has_layouts
            && let Some(executables) = self.link_layouts()?
        {
            return Ok(Ok(executables));
        }
        let options =
            if matches!(self.compiler, Compiler::Rustc) { TRAITS.rustc_options } else { TRAITS.gcc_options };
        let inputs = Vec::from_iter(options.iter().map(OsString::from).chain(self.sources.iter().cloned()));
        let name = format!("program{}", std::env::consts::EXE_SUFFIX);
        let failure = compile_error(&self.compile(&inputs, &name)?, self.folder)?;
        Ok(failure.map_or(Ok(vec![self.folder.join(name)]), Err))
    }

    fn compile(&self, inputs: &[OsString], output: &str) -> Result<Finished> {
        let mut words: Vec<_> = self.tool.iter().map(OsString::from).chain(inputs.iter().cloned()).collect();
        words.extend(["-o".into(), self.folder.join(output).into()]);
        // Libraries must follow the source.
        words.extend(self.flags.iter().map(OsString::from));
        compiler(words).run()
    }

    /// None if any step fails. A plain build then either works, or says what is wrong with the source.
    fn link_layouts(&self) -> Result<Option<Vec<PathBuf>>> {
        let in_folder = |name: &str| self.folder.join(name);
        std::fs::write(in_folder("heap.c"), HEAP_SHIFT).with_context(scratch::cannot_write)?;
        let mut inputs = self.sources.clone();
        let is_rustc = matches!(self.compiler, Compiler::Rustc);
        if !is_rustc {
            inputs.push("-c".into());
            let compiled = self.compile(&inputs, "program.o")?;
            if compiled.failure().is_some() {
                ensure_fair(&compiled, self.folder)?;
                return Ok(None);
            }
            inputs = vec![in_folder("program.o").into()];
        }
        let for_linker = |argument: OsString| {
            if is_rustc { [OsString::from("-Clink-arg="), argument].into_iter().collect() } else { argument }
        };
        inputs.push(for_linker(in_folder("heap.c").into()));
        let scripts = layouts::linker_scripts(self.folder)?;
        // rustc names its temporary files after the output, so each layout has a folder.
        let name = |layout: usize| format!("{layout}/program");
        let link = |&layout: &usize| {
            std::fs::create_dir(in_folder(&layout.to_string()))?;
            let mut inputs = inputs.clone();
            inputs.push(for_linker(OsString::from_iter(["-T".as_ref(), scripts[layout].as_os_str()])));
            self.compile(&inputs, &name(layout))
        };
        for linked in on_all_cores(&Vec::from_iter(0..scripts.len()), link) {
            if linked?.failure().is_some() {
                return Ok(None);
            }
        }
        let executables: Vec<_> = (0..scripts.len()).map(|layout| in_folder(&name(layout))).collect();
        Ok(layouts::are_shifted(&executables).then_some(executables))
    }
}
