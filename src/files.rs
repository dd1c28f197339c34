//! Writes files so that none is ever half there.

use anyhow::{Context, Result};
use std::fs::Permissions;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Replaces `path` in one step, creating its folder.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let write = || {
        // A device, a pipe or a link is the user's to keep: write through it.
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return anyhow::Ok(std::fs::write(path, &content)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(content.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
