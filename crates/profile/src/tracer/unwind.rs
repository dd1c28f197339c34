//! Walks a stopped thread's stack, by the tables that compilers write for exceptions (`.eh_frame`).
//! So the program needs no frame pointers, and is built as a judge builds it.

use super::log::Log;
use super::ptrace::ThreadId;
use anyhow::Result;
use framehop::x86_64::{CacheX86_64, UnwindRegsX86_64, UnwinderX86_64};
use framehop::{ExplicitModuleSectionInfo, FrameAddress, Module, Unwinder as _};
use object::{Object, ObjectSection, ObjectSegment, ReadCache};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// Of a deeper stack, only this many of the innermost and outermost calls are kept.
const INNER_CALLS: usize = 96;
const OUTER_CALLS: usize = 32;
const WORD: u64 = 8;
const PAGE: u64 = 4096;

pub struct Unwinder {
    thread: ThreadId,
    tables: UnwinderX86_64<Vec<u8>>,
    rules: CacheX86_64,
    mappings: Vec<Mapping>,
    memory: Memory,
    /// The outermost calls of the last stack that was too deep to keep.
    outer_calls: Vec<Return>,
}

/// Code in the thread's memory.
struct Mapping {
    addresses: Range<u64>,
    module: usize,
    /// What was added to the file's addresses when it was loaded.
    shift: u64,
}

/// A return address, and where on the stack it lies.
#[derive(Clone, Copy)]
struct Return {
    slot: u64,
    address: u64,
}

impl Unwinder {
    pub fn new(thread: ThreadId) -> Self {
        let file = File::open(format!("/proc/{thread}/mem")).ok();
        Self {
            thread,
            tables: UnwinderX86_64::new(),
            rules: CacheX86_64::new(),
            mappings: Vec::new(),
            memory: Memory { file, start: 0, bytes: Vec::new() },
            outer_calls: Vec::new(),
        }
    }

    /// Modules and the addresses within them, innermost first.
    pub fn stack(&mut self, registers: &libc::user_regs_struct, log: &mut Log) -> Result<Vec<(usize, u64)>> {
        let mut addresses = self.walk(registers);
        if addresses.iter().any(|&address| self.locate(address).is_none()) && self.find_new_code(log)? {
            self.outer_calls.clear();
            addresses = self.walk(registers);
        }
        addresses.dedup();
        Ok(addresses.into_iter().map_while(|address| self.locate(address)).collect())
    }

    fn walk(&mut self, registers: &libc::user_regs_struct) -> Vec<u64> {
        self.memory.bytes.clear();
        let mut state = UnwindRegsX86_64::new(registers.rip, registers.rsp, registers.rbp);
        let mut at = FrameAddress::from_instruction_pointer(registers.rip);
        let mut calls: Vec<Return> = Vec::new();
        let mut outer = std::collections::VecDeque::new();
        while let Some(call) = self.step(&mut at, &mut state) {
            if calls.len() < INNER_CALLS {
                calls.push(call);
                // Walking a million frames takes as long as a hundred pauses, so it is done only
                // when the outer calls have changed.
                if calls.len() == INNER_CALLS && self.outer_calls_hold() {
                    outer.extend(self.outer_calls.iter().filter(|outer| outer.slot > call.slot));
                    break;
                }
            } else {
                outer.push_back(call);
                if outer.len() > OUTER_CALLS {
                    outer.pop_front();
                }
            }
        }
        if outer.len() == OUTER_CALLS {
            self.outer_calls = outer.iter().copied().collect();
        }
        std::iter::once(registers.rip).chain(calls.iter().chain(&outer).map(|call| call.address)).collect()
    }

    fn step(&mut self, at: &mut FrameAddress, state: &mut UnwindRegsX86_64) -> Option<Return> {
        let before = state.sp();
        let mut read = |address| self.memory.word(address).ok_or(());
        let address = self.tables.unwind_frame(*at, state, &mut self.rules, &mut read).ok()??;
        *at = FrameAddress::from_return_address(address)?;
        // A walk that must move up the stack cannot go on for ever.
        (state.sp() > before).then(|| Return { slot: state.sp().wrapping_sub(WORD), address })
    }

    fn outer_calls_hold(&mut self) -> bool {
        !self.outer_calls.is_empty()
            && self.outer_calls.iter().all(|call| self.memory.word(call.slot) == Some(call.address))
    }

    /// Enough bytes for any one instruction.
    pub fn code(&mut self, address: u64) -> Vec<u8> {
        [address, address + WORD]
            .into_iter()
            .filter_map(|at| self.memory.word(at))
            .flat_map(u64::to_ne_bytes)
            .collect()
    }

    /// The module of an address, and the address within it.
    pub fn locate(&self, address: u64) -> Option<(usize, u64)> {
        let mapping = self.mappings.iter().find(|mapping| mapping.addresses.contains(&address))?;
        Some((mapping.module, address.wrapping_sub(mapping.shift)))
    }

    /// True if the program has loaded code since the last look.
    fn find_new_code(&mut self, log: &mut Log) -> Result<bool> {
        let known = self.mappings.len();
        let maps = std::fs::read(format!("/proc/{}/maps", self.thread)).unwrap_or_default();
        for (addresses, offset, path) in String::from_utf8_lossy(&maps).lines().filter_map(parse_code_mapping)
        {
            if self.mappings.iter().all(|mapping| mapping.addresses != addresses) {
                let shift = self.load_tables(Path::new(path), &addresses, offset).unwrap_or(addresses.start);
                self.mappings.insert(0, Mapping { addresses, module: log.module(Path::new(path))?, shift });
            }
        }
        Ok(self.mappings.len() > known)
    }

    /// Returns the file's shift. None for code that has no file, where frame pointers are followed.
    fn load_tables(&mut self, path: &Path, addresses: &Range<u64>, offset: u64) -> Option<u64> {
        let data = ReadCache::new(File::open(path).ok()?);
        let file = object::File::parse(&data).ok()?;
        // Two segments can share a page, and the one with the code is the later.
        let segment = file.segments().filter(|segment| segment.file_range().0 / PAGE * PAGE == offset);
        let segment = segment.max_by_key(|segment| segment.permissions().executable())?;
        let first_address = segment.address() / PAGE * PAGE;
        let span = |name| file.section_by_name(name).map(|part| part.address()..part.address() + part.size());
        let bytes = |name| Some(file.section_by_name(name)?.data().ok()?.to_vec());
        let sections = ExplicitModuleSectionInfo {
            base_svma: 0,
            text_svma: span(".text"),
            got_svma: span(".got"),
            eh_frame_svma: span(".eh_frame"),
            eh_frame: bytes(".eh_frame"),
            eh_frame_hdr_svma: span(".eh_frame_hdr"),
            eh_frame_hdr: bytes(".eh_frame_hdr"),
            ..Default::default()
        };
        let shift = addresses.start.wrapping_sub(first_address);
        self.tables.add_module(Module::new(String::new(), addresses.clone(), shift, sections));
        Some(shift)
    }
}

/// The addresses, file offset and path in a line of proc_pid_maps(5), if it may be executed.
fn parse_code_mapping(line: &str) -> Option<(Range<u64>, u64, &str)> {
    let hexadecimal = |text| u64::from_str_radix(text, 16).ok();
    let fields: Vec<_> = line.splitn(6, ' ').collect();
    let [addresses, permissions, offset, _, _, path] = fields[..] else { return None };
    let (start, end) = addresses.split_once('-').filter(|_| permissions.contains('x'))?;
    Some((hexadecimal(start)?..hexadecimal(end)?, hexadecimal(offset)?, path.trim_start()))
}

/// The thread's memory, through a window that saves a system call for each word.
struct Memory {
    file: Option<File>,
    start: u64,
    bytes: Vec<u8>,
}

impl Memory {
    fn word(&mut self, address: u64) -> Option<u64> {
        self.in_window(address).or_else(|| {
            self.start = address / PAGE * PAGE;
            self.bytes.resize(2 * PAGE as usize, 0);
            let length = self.file.as_ref()?.read_at(&mut self.bytes, self.start).unwrap_or(0);
            self.bytes.truncate(length);
            self.in_window(address)
        })
    }

    fn in_window(&self, address: u64) -> Option<u64> {
        let bytes = self.bytes.get(address.checked_sub(self.start)? as usize..)?;
        Some(u64::from_ne_bytes(*bytes.first_chunk()?))
    }
}
