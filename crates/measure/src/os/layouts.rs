//! The same code at different addresses.
//!
//! Where a hot loop falls within a 64-byte line can halve or double its speed, and any edit
//! elsewhere in the program moves it. Functions start at multiples of 16 bytes, so four links put
//! every loop in each place of a line that it can have. The loader moves code by whole pages only, and the
//! place within a page matters too, so the four also differ in that.

use super::files::write_atomically;
use anyhow::Result;
use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

const LINE_BYTES: usize = 64;
/// A quarter of a page, a line, and a quarter of a line.
const STEP_BYTES: usize = 1024 + LINE_BYTES + 16;
const SHIFTS: [usize; 4] = [0, STEP_BYTES, 2 * STEP_BYTES, 3 * STEP_BYTES];

/// Its length shifts the stack, as any variable's does, and a process shifts its heap by as much.
pub const PADDING_VARIABLE: &str = "CONSTLAB_PADDING";

/// Writes a linker script for each layout into `folder`. A linker takes one after `-T`.
/// GNU ld and lld both take these.
pub fn linker_scripts(folder: &Path) -> Result<Vec<PathBuf>> {
    anyhow::ensure!(super::system::TRAITS.has_layouts, "only Linux's linkers can shift the code");
    let written = |shift: &usize| {
        // The padding holds `.fini` only so that it counts as code, and shares the code's segment.
        let script = format!(
            "SECTIONS {{ .padding : {{ KEEP(*(.fini)) . = ALIGN({LINE_BYTES}); . += {shift}; }} }} INSERT BEFORE .text;\n"
        );
        let path = folder.join(format!("shift-{shift}.ld"));
        write_atomically(&path, script.as_bytes()).map(|()| path)
    };
    SHIFTS.iter().map(written).collect()
}

/// Whether the code did move. It does not if any of it asks for 64-byte alignment, as a static libc does.
pub fn are_shifted(executables: &[PathBuf]) -> bool {
    // The low byte of the entry point's address, in a little-endian ELF header.
    let place = |path: &PathBuf| {
        let mut header = [0; 25];
        std::fs::File::open(path).ok()?.read_exact(&mut header).ok()?;
        header.starts_with(b"\x7fELF").then_some(usize::from(header[24]) % LINE_BYTES)
    };
    executables.iter().map(place).collect::<Option<HashSet<_>>>().is_some_and(|places| places.len() > 1)
}
