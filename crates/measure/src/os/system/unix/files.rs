//! Files on Unix.

use std::fs::{File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

pub fn permissions(mode: u32) -> Option<Permissions> {
    Some(Permissions::from_mode(mode))
}

/// Makes `target` appear as `name`.
pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, name)
}

/// Waits for whoever else has locked it. The lock lasts until the result is dropped.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    File::open(folder).and_then(|folder| folder.lock().map(|()| folder))
}

/// Changes whenever the file does, even if its date is set back.
pub fn change_stamp(path: &Path) -> io::Result<[i64; 3]> {
    path.metadata().map(|metadata| [metadata.ino() as i64, metadata.ctime(), metadata.ctime_nsec()])
}

/// None on a file system that has no size to report.
pub fn bytes_free(folder: &Path) -> io::Result<Option<u64>> {
    let disk = rustix::fs::statvfs(folder)?;
    Ok((disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize)))
}

/// A program's output is as it wrote it.
pub fn mend_line_ends(_output: &Path) -> io::Result<()> {
    Ok(())
}
