//! Files on Windows.

use super::checked;
use std::fs::{self, File, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_BASIC_INFO, FILE_FLAG_DELETE_ON_CLOSE, FileBasicInfo, GetDiskFreeSpaceExW,
    GetFileInformationByHandleEx,
};

/// There are no modes. The user's own folders, the temporary one too, are private as they are.
pub fn permissions(_mode: u32) -> Option<Permissions> {
    None
}

/// Makes `target` appear as `name`. It is a copy, since a link needs a privilege.
pub fn link(target: &Path, name: &Path) -> io::Result<()> {
    if target.is_file() {
        return fs::copy(target, name).map(drop);
    }
    fs::create_dir(name)?;
    target.read_dir()?.flatten().try_for_each(|entry| link(&entry.path(), &name.join(entry.file_name())))
}

/// Waits for whoever else has locked it. A folder takes no lock, so a temporary file stands for it.
pub fn lock_folder(folder: &Path) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    file_id::get_file_id(folder)?.hash(&mut hasher);
    let path = std::env::temp_dir().join(format!("constlab-{:x}.lock", hasher.finish()));
    loop {
        match File::options()
            .append(true)
            .create(true)
            .share_mode(0)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE)
            .open(&path)
        {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => {
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            opened => return opened,
        }
    }
}

/// Changes whenever the file does, even if its date is set back.
pub fn change_stamp(path: &Path) -> io::Result<[i64; 3]> {
    let (file, mut times) = (File::open(path)?, FILE_BASIC_INFO::default());
    let size = size_of_val(&times) as u32;
    // SAFETY: the handle is open, and the call writes no more than the size that it is given.
    checked(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size)
    })?;
    Ok([times.CreationTime, times.LastWriteTime, times.ChangeTime])
}

pub fn bytes_free(folder: &Path) -> io::Result<Option<u64>> {
    let (name, mut free) = (Vec::from_iter(folder.as_os_str().encode_wide().chain([0])), 0);
    // SAFETY: the name ends with a zero, and the last two arguments may be null.
    checked(unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) })?;
    Ok(Some(free))
}

/// Most runtimes turn each `\n` that a program prints into `\r\n`. This turns them back.
pub fn mend_line_ends(output: &Path) -> io::Result<()> {
    // The text only shrinks, so the writer never overtakes the reader.
    let mut reader = BufReader::with_capacity(1 << 16, File::open(output)?);
    let mut writer = BufWriter::with_capacity(1 << 16, File::options().write(true).open(output)?);
    let (mut length, mut holds_return) = (0, false);
    while let bytes @ [_, ..] = reader.fill_buf()? {
        let mut kept = Vec::with_capacity(bytes.len() + 1);
        for &byte in bytes {
            kept.extend((holds_return && byte != b'\n').then_some(b'\r'));
            holds_return = byte == b'\r';
            kept.extend((!holds_return).then_some(byte));
        }
        let read = bytes.len();
        reader.consume(read);
        writer.write_all(&kept)?;
        length += kept.len() as u64;
    }
    writer.write_all(if holds_return { b"\r" } else { b"" })?;
    writer.into_inner()?.set_len(length + u64::from(holds_return))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_return_before_a_line_feed_goes_wherever_a_buffer_ends() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (folder.path().join("output"), "a\r\n\r\r\nb\r".repeat(50_000) + "c\r");
        std::fs::write(&path, format!("12345{text}")).unwrap();
        super::mend_line_ends(&path).unwrap();
        assert!(std::fs::read_to_string(path).unwrap() == format!("12345{}", text.replace("\r\n", "\n")));
    }
}
