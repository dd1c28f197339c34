//! From addresses in files of code to functions and lines, inlined ones included.

use super::instructions::Instructions;
use super::names;
use crate::record::Loop;
use crate::trace::{Address, Frame, Listing, Site};
use addr2line::gimli::{self, EndianSlice, RunTimeEndian};
use object::{CompressionFormat, Object, ObjectSection, ObjectSymbol, ReadCache, SymbolKind};
use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Where distributions install the symbols that they strip from their libraries.
const DEBUG_FOLDER: &str = "/usr/lib/debug/.build-id";
/// Code that a compiler made of several lines has none. It gets one from up to this many bytes before it.
const LOOK_BACK: u64 = 128;
/// Code with less of the time is not listed.
const LISTED_SHARE: f64 = 0.03;

type Elf<'a> = object::File<'a, &'a ReadCache<File>>;
type LineTables<'a> = addr2line::Context<EndianSlice<'a, RunTimeEndian>>;

/// How an address relates to the instruction that took the time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Exact,
    /// It follows a call.
    Return,
    /// An interrupt found it next to run. A processor finishes a slow instruction before it takes one.
    Next,
}

/// The instruction that took a sample's time.
#[derive(Clone, Copy, Default)]
pub struct Culprit {
    /// It, and the one that was next to run.
    pub at: [Address; 2],
    pub is_division: bool,
}

/// The distinct addresses that were seen, each with the number of its site.
#[derive(Default)]
pub struct Addresses {
    modules: Vec<PathBuf>,
    sites: HashMap<(usize, u64, Role), usize>,
}

impl Addresses {
    pub fn module(&mut self, path: &Path) -> usize {
        self.modules.iter().position(|known| known == path).unwrap_or_else(|| {
            self.modules.push(path.to_owned());
            self.modules.len() - 1
        })
    }

    pub fn site(&mut self, module: usize, address: u64, role: Role) -> usize {
        let next = self.sites.len();
        *self.sites.entry((module, address, role)).or_insert(next)
    }

    /// `heat` gives a site's share of the time. Hot code that has line tables is listed.
    pub fn resolve(&self, heat: impl Fn(usize) -> f64) -> (Vec<(Site, Culprit)>, Vec<Listing>) {
        let (mut resolved, mut listings) = (vec![Default::default(); self.sites.len()], Vec::new());
        for (number, path) in self.modules.iter().enumerate() {
            let mut wanted = self.sites.iter().filter(|((module, ..), _)| *module == number).peekable();
            if wanted.peek().is_none() {
                continue;
            }
            let data = File::open(path).ok().map(ReadCache::new);
            let elf = data.as_ref().and_then(|data| Elf::parse(data).ok());
            let (mut module, mut stretches) = (Module::new(path, elf.as_ref()), HashMap::<_, f64>::new());
            for (&(_, next, role), &site) in wanted {
                let (address, is_division) = module.culprit(next, role);
                let culprit = Culprit { at: [(number, address), (number, next)], is_division };
                resolved[site] = (module.frames(address), culprit);
                if heat(site) > 0.0
                    && module.lines.is_some()
                    && let Some(stretch) = module.function_at(address).and_then(|code| code.stretch(address))
                {
                    *stretches.entry(stretch).or_default() += heat(site);
                }
            }
            let hot = stretches.into_iter().filter(|&(_, share)| share >= LISTED_SHARE);
            listings
                .extend(hot.filter_map(|((stretch, is_loop), _)| module.listing(number, &stretch, is_loop)));
        }
        (resolved, listings)
    }
}

struct Module<'a> {
    /// Stands for a function that has no name.
    label: String,
    /// In order of address.
    symbols: Vec<(Range<u64>, String)>,
    lines: Option<LineTables<'a>>,
    code: Option<(u64, &'a [u8])>,
    /// By the address of their function.
    decoded: HashMap<u64, Instructions>,
    readable_names: HashMap<String, String>,
}

impl<'a> Module<'a> {
    fn new(path: &Path, elf: Option<&Elf<'a>>) -> Self {
        let name = path.file_name().map_or("generated code".into(), |name| name.to_string_lossy());
        let mut symbols = elf.map(functions).unwrap_or_default();
        symbols.extend(elf.and_then(separate_functions).unwrap_or_default());
        // Of several names for one function, the last is used, and the shortest is the public one.
        symbols.sort_by_key(|(addresses, name)| (addresses.start, std::cmp::Reverse(name.len())));
        let text = elf.and_then(|elf| elf.section_by_name(".text"));
        Self {
            label: format!("[{}]", name.trim_matches(['[', ']'])),
            symbols,
            lines: elf.and_then(line_tables),
            code: text.and_then(|text| Some((text.address(), text.data().ok()?))),
            decoded: HashMap::new(),
            readable_names: HashMap::new(),
        }
    }

    fn symbol(&self, address: u64) -> Option<&(Range<u64>, String)> {
        let after = self.symbols.partition_point(|(addresses, _)| addresses.start <= address);
        self.symbols[..after].last().filter(|(addresses, _)| addresses.contains(&address))
    }

    /// An address within the instruction that took the time, and whether that is a division.
    fn culprit(&mut self, address: u64, role: Role) -> (u64, bool) {
        match role {
            Role::Exact => (address, false),
            Role::Return => (address.saturating_sub(1), false),
            Role::Next => self.function_at(address).map_or((address, false), |code| code.culprit(address)),
        }
    }

    fn function_at(&mut self, address: u64) -> Option<&Instructions> {
        let (Range { start, end }, (base, code)) = (self.symbol(address)?.0.clone(), self.code?);
        let code = code.get(start.checked_sub(base)? as usize..(end - base) as usize)?;
        Some(self.decoded.entry(start).or_insert_with(|| Instructions::decode(code, start)))
    }

    fn listing(&mut self, module: usize, stretch: &Range<u64>, is_loop: bool) -> Option<Listing> {
        let instructions = self.function_at(stretch.start)?.listing(stretch)?;
        let sites: Vec<_> = instructions.iter().map(|one| self.frames(one.address)).collect();
        sites.iter().flatten().find(|frame| frame.place.is_some())?;
        let function = sites.first()?.last()?.function.clone();
        Some(Listing { module, code: Loop { function, is_loop, instructions }, sites })
    }

    fn frames(&mut self, address: u64) -> Site {
        let symbol = self.symbol(address).cloned();
        let mut frames = self.inlined(address).unwrap_or_default();
        if let Some((function, _)) = &symbol
            && let [innermost @ Frame { place: None, .. }, ..] = &mut frames[..]
        {
            let before = (function.start.max(address.saturating_sub(LOOK_BACK))..address).rev();
            let mut nearby = before.filter_map(|address| self.inlined(address)).flatten();
            innermost.place =
                nearby.find_map(|near| near.place.filter(|_| near.function == innermost.function));
        }
        let outermost = frames.pop();
        let place = outermost.as_ref().and_then(|frame| frame.place.clone());
        // The symbol has the whole path of the name, which line tables alone leave out.
        let function = symbol.map(|(_, name)| name).or(outermost.map(|frame| frame.function));
        frames.push(Frame { function: function.unwrap_or_default(), place, is_inlined: false });
        for frame in &mut frames {
            let known = self.readable_names.entry(std::mem::take(&mut frame.function));
            let name = known.or_insert_with_key(|symbol| names::readable(symbol));
            let path = frame.place.as_ref().filter(|_| frame.is_inlined).map_or("", |(path, _)| path);
            frame.function = if name.is_empty() { self.label.clone() } else { names::in_module(name, path) };
        }
        frames
    }

    fn inlined(&self, address: u64) -> Option<Site> {
        let mut found = self.lines.as_ref()?.find_frames(address).skip_all_loads().ok()?;
        let mut frames = Site::new();
        while let Some(frame) = found.next().ok()? {
            let function = frame.function.and_then(|name| Some(name.raw_name().ok()?.into_owned()));
            let place = frame.location.and_then(|place| Some((place.file?.to_owned(), place.line?)));
            frames.push(Frame { function: function.unwrap_or_default(), place, is_inlined: true });
        }
        Some(frames)
    }
}

fn functions(elf: &Elf) -> Vec<(Range<u64>, String)> {
    let symbols = elf.symbols().chain(elf.dynamic_symbols());
    symbols
        .filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0)
        .filter_map(|symbol| {
            Some((
                symbol.address()..symbol.address().checked_add(symbol.size())?,
                symbol.name().ok()?.to_owned(),
            ))
        })
        .collect()
}

fn separate_functions(elf: &Elf) -> Option<Vec<(Range<u64>, String)>> {
    let (first, rest) = elf.build_id().ok()??.split_first()?;
    let rest: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
    let data = ReadCache::new(File::open(format!("{DEBUG_FOLDER}/{first:02x}/{rest}.debug")).ok()?);
    Some(functions(&Elf::parse(&data).ok()?))
}

fn line_tables<'a>(elf: &Elf<'a>) -> Option<LineTables<'a>> {
    let load = |id: gimli::SectionId| {
        let bytes = match elf.section_by_name(id.name()).map(|section| section.compressed_data()) {
            None => &[][..],
            Some(Ok(section)) if section.format == CompressionFormat::None => section.data,
            Some(_) => return Err(()),
        };
        Ok(EndianSlice::new(bytes, RunTimeEndian::default()))
    };
    addr2line::Context::from_dwarf(gimli::Dwarf::load(load).ok()?).ok()
}
