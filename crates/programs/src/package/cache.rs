//! Keeps what is made from packages, outside them.
//!
//! An entry is named by a hash of all that it is made from, so it is never out of date, only
//! unused. It is a file or folder `KEY` and a receipt `KEY.json`. The receipt is locked while the
//! entry is made and is written last, so a second run waits for the first, and what an interrupted
//! run left is made again. Tests and solutions may be secret, so only its owner can enter the cache.

use anyhow::{Context, Result};
use constlab_measure::os::{files, system};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const UNUSED_DAYS_KEPT: u32 = 14;
const KEY_DIGITS: usize = 32;
const OWNER_ONLY: u32 = 0o700;

/// A folder of entries.
pub struct Cache {
    folder: PathBuf,
}

/// An entry's name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key(String);

#[derive(Serialize, Deserialize)]
struct Receipt<T> {
    value: T,
    /// To notice a file that was since changed or removed.
    files: Vec<(PathBuf, Stamp)>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    bytes: u64,
    modified: SystemTime,
}

impl Key {
    /// The lab's version is an ingredient too.
    pub fn of(ingredients: &impl Serialize) -> Result<Self> {
        files::digest(&serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), ingredients))?[..]).map(Self)
    }
}

impl Cache {
    /// Opens or makes it, and removes what has long been unused.
    pub fn of_user() -> Result<Self> {
        Self::at(constlab_measure::os::files::cache_folder()?)
    }

    fn at(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).and_then(|()| files::set_mode(&folder, OWNER_ONLY)).with_context(
            || format!("cannot make the cache {}; name another place in XDG_CACHE_HOME", folder.display()),
        )?;
        let cache = Self { folder };
        cache.remove_unused()?;
        Ok(cache)
    }

    /// Where the entry's file or folder is.
    pub fn place(&self, key: &Key) -> PathBuf {
        self.folder.join(&key.0)
    }

    /// What `make` returned, now or in an earlier run. It is given the entry's place, which is empty.
    pub fn entry<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        make: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<T> {
        let place = self.place(key);
        let path = place.with_extension("json");
        let cannot_write = || format!("cannot write to the cache {}", self.folder.display());
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .with_context(cannot_write)?;
        file.lock().with_context(cannot_write)?;
        // Windows lets no other handle read a locked file.
        let mut text = Vec::new();
        file.read_to_end(&mut text)?;
        if let Ok(receipt) = serde_json::from_slice::<Receipt<T>>(&text)
            && receipt
                .files
                .iter()
                .all(|(name, then)| stamp(&self.folder.join(name)).is_ok_and(|now| now == *then))
        {
            if age(&path) > DAY {
                file.set_modified(SystemTime::now())?;
            }
            return Ok(receipt.value);
        }
        file.set_len(0).and_then(|()| file.rewind())?;
        remove(&place).with_context(cannot_write)?;
        let value = make(&place).inspect_err(|_| drop(remove(&place)))?;
        let receipt = Receipt { value, files: self.stamps(&place)? };
        file.write_all(&serde_json::to_vec(&receipt)?).with_context(cannot_write)?;
        Ok(receipt.value)
    }

    fn stamps(&self, place: &Path) -> Result<Vec<(PathBuf, Stamp)>> {
        let files =
            walkdir::WalkDir::new(place).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        files
            .map(|file| Ok((file.path().strip_prefix(&self.folder)?.to_owned(), stamp(file.path())?)))
            .collect()
    }

    /// Looks once a day. An entry in use had its receipt's date renewed within the last day.
    fn remove_unused(&self) -> Result<()> {
        let last_look = self.folder.join("swept");
        if last_look.exists() && age(&last_look) < DAY {
            return Ok(());
        }
        fs::write(last_look, "")
            .with_context(|| format!("cannot write to the cache {}", self.folder.display()))?;
        for receipt in fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path()) {
            let key = receipt.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
            let is_key =
                |key: &str| key.len() == KEY_DIGITS && key.bytes().all(|byte| byte.is_ascii_hexdigit());
            if key.is_some_and(is_key) && age(&receipt) > DAY * UNUSED_DAYS_KEPT {
                // Another run may be removing it too.
                let _ = remove(&receipt.with_extension("")).and_then(|()| remove(&receipt));
            }
        }
        Ok(())
    }
}

/// Changes whenever the file does, even if its date is set back.
pub fn version(path: &Path) -> Result<impl Serialize + use<>> {
    Ok((stamp(path)?, system::change_stamp(path)?))
}

fn stamp(path: &Path) -> std::io::Result<Stamp> {
    let metadata = path.metadata()?;
    Ok(Stamp { bytes: metadata.len(), modified: metadata.modified()? })
}

fn age(path: &Path) -> Duration {
    stamp(path).ok().and_then(|stamp| stamp.modified.elapsed().ok()).unwrap_or_default()
}

fn remove(path: &Path) -> std::io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering};

    /// Asks for one entry, and gives the number of times that it has been made.
    fn ask(folder: &Path, made: &AtomicUsize) -> usize {
        let make = |place: &Path| {
            File::create_new(place)?.write_all(b"whole")?;
            Ok(made.fetch_add(1, Ordering::SeqCst) + 1)
        };
        Cache::at(folder.to_owned()).unwrap().entry(&Key::of(&"test").unwrap(), make).unwrap()
    }

    #[test]
    fn runs_at_the_same_time_make_an_entry_once() {
        let folder = tempfile::tempdir().unwrap();
        let made = AtomicUsize::new(0);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| assert_eq!(ask(folder.path(), &made), 1));
            }
        });
    }

    #[test]
    fn an_unfinished_damaged_or_long_unused_entry_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let made = AtomicUsize::new(0);
        let cache = Cache::at(folder.path().to_owned()).unwrap();
        let key = Key::of(&"test").unwrap();
        let unfinished = cache.entry::<usize>(&key, |place| {
            fs::write(place, "ha")?;
            anyhow::bail!("interrupted")
        });
        assert!(unfinished.is_err() && !cache.place(&key).exists());
        assert_eq!([ask(folder.path(), &made), ask(folder.path(), &made)], [1, 1]);
        fs::write(cache.place(&key), "cut").unwrap();
        assert_eq!(ask(folder.path(), &made), 2);
        let users = folder.path().join("notes.json");
        fs::write(&users, "").unwrap();
        for old in [cache.place(&key).with_extension("json"), folder.path().join("swept"), users.clone()] {
            File::options()
                .write(true)
                .open(old)
                .unwrap()
                .set_modified(SystemTime::now() - DAY * 15)
                .unwrap();
        }
        assert_eq!(ask(folder.path(), &made), 3);
        assert!(users.exists());
    }
}
