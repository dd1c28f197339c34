//! Reading files in constant memory, and writing them so that none is ever half there.

use super::process::interrupt;
use super::system;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use tempfile::NamedTempFile;

/// UTF-8 text from bytes that may start with the byte-order mark of UTF-8 or UTF-16.
pub fn decoded(bytes: impl Read) -> impl Read {
    #[cfg(feature = "encodings")]
    let bytes =
        encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    bytes
}

/// For reading. An error names the file.
pub fn open(path: &Path) -> Result<BufReader<File>> {
    Ok(BufReader::with_capacity(1 << 16, File::open(path).with_context(|| path.display().to_string())?))
}

/// In hexadecimal.
pub fn sha256(mut content: impl Read) -> Result<String> {
    let mut hasher = Hasher(hmac_sha256::Hash::new());
    io::copy(&mut content, &mut hasher)?;
    Ok(hasher.in_hexadecimal())
}

struct Hasher(hmac_sha256::Hash);

impl Hasher {
    fn in_hexadecimal(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl io::Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The first half of the SHA-256, by which the lab knows a text.
pub fn digest(content: impl Read) -> Result<String> {
    Ok(sha256(content)?[..32].to_owned())
}

/// Byte for byte.
pub fn have_same_content(one: &Path, other: &Path) -> Result<bool> {
    let (mut one, mut other) = (open(one)?, open(other)?);
    loop {
        let (ones, others) = (one.fill_buf()?, other.fill_buf()?);
        let length = ones.len().min(others.len());
        if length == 0 || ones[..length] != others[..length] {
            return Ok(ones.is_empty() && others.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}

/// Whether it holds nothing but white space.
pub fn is_blank(path: &Path) -> Result<bool> {
    Ok(open(path)?.bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii_whitespace())))
}

/// The first bytes of a file, as text. Empty if it cannot be read.
pub fn start_of(path: &Path, most_bytes: u64) -> String {
    part_of(path, 0, most_bytes)
}

/// The last bytes of a file, as text. Empty if it cannot be read.
pub fn end_of(path: &Path, most_bytes: u64) -> String {
    part_of(path, path.metadata().map_or(0, |metadata| metadata.len()).saturating_sub(most_bytes), most_bytes)
}

fn part_of(path: &Path, start: u64, most_bytes: u64) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(start))?;
        file.take(most_bytes).read_to_end(&mut bytes)
    });
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The same for every name of a file, links included.
pub fn identity(path: &Path) -> Option<file_id::FileId> {
    file_id::get_file_id(path).ok()
}

/// Absolute and without links, in a form that other programs take.
pub fn real(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// With `/` between its parts, whatever the system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// As `chmod`, where the system has modes.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    system::permissions(mode).map_or(Ok(()), |permissions| std::fs::set_permissions(path, permissions))
}

/// Without `..`, and without asking the file system, where the file may not be.
pub fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            component => normal.push(component),
        }
    }
    normal
}

/// Makes the folder, and those above it, unless they are there.
pub fn made_folder(folder: &Path) -> Result<&Path> {
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make {}", folder.display()))
        .map(|()| folder)
}

pub fn write_script(path: &Path, text: &str) -> Result<()> {
    write_atomically(path, text.as_bytes())?;
    Ok(set_mode(path, 0o755)?)
}

/// Where the lab keeps what it can make again.
pub fn cache_folder() -> Result<PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = named.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(base.context("there is no folder for the cache; set XDG_CACHE_HOME")?.join("constlab"))
}

/// For a bare name, that is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Commands that write to one folder take turns, each until it drops this. Where there are no locks,
/// the result is worth more than the turn.
pub fn take_turn(folder: &Path) -> Option<File> {
    system::lock_folder(folder).ok()
}

/// New content for a file, written beside it and ready to take its place.
pub struct Staged {
    path: PathBuf,
    /// None if the content has already gone where it belongs.
    file: Option<NamedTempFile>,
}

impl Staged {
    /// It keeps the permissions of the file that it replaces.
    pub fn new(path: &Path, content: impl Read) -> Result<Self> {
        Self::like(path, path, content)
    }

    /// It gets the permissions of `model`, if there is such a file.
    pub fn like(model: &Path, path: &Path, mut content: impl Read) -> Result<Self> {
        // Ctrl-C must not leave the staged file behind.
        interrupt::catch_signals()?;
        let mut stage = || {
            // A link stays, and what it points to is replaced.
            let path = real(path).unwrap_or(path.to_owned());
            if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
                io::copy(&mut content, &mut File::create(&path)?)?;
                return anyhow::Ok(Self { path, file: None });
            }
            let folder = folder_of(&path);
            std::fs::create_dir_all(folder)?;
            let kept = model.metadata().ok().map(|metadata| metadata.permissions());
            let mut builder = tempfile::Builder::new();
            if let Some(usual) = system::permissions(0o666) {
                builder.permissions(kept.clone().unwrap_or(usual));
            }
            let mut file = builder.tempfile_in(folder)?;
            // The umask has no say in those that are kept.
            kept.map_or(Ok(()), |kept| file.as_file().set_permissions(kept))?;
            io::copy(&mut content, file.as_file_mut())?;
            file.as_file().sync_all()?;
            Ok(Self { path, file: Some(file) })
        };
        stage().with_context(|| format!("cannot write {}", path.display()))
    }

    /// Replaces the file in one step.
    pub fn put_in_place(self) -> Result<()> {
        let placed = self.file.map(|file| file.persist(&self.path)).transpose();
        placed.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Replaces `path` in one step, creating its folder and keeping its permissions.
pub fn write_atomically(path: &Path, content: impl Read) -> Result<()> {
    Staged::new(path, content)?.put_in_place()
}

/// All of a file, as `decoded` gives it.
pub fn read_decoded(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    decoded(open(path)?).read_to_end(&mut text).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text)
}
