//! Which of the files that a compiler saw are the user's.

use crate::record::Source;
use constlab_measure::os::files;
use std::io::Read;
use std::path::Path;

/// Where compilers, their libraries and Cargo's dependencies live.
const TOOLCHAIN_FOLDERS: [&str; 10] = [
    "/usr/include/",
    "/usr/local/include/",
    "/usr/lib/",
    "/include/c++/",
    "/lib/gcc/",
    "/lib/clang/",
    "/rustlib/",
    "/rustc/",
    "/registry/src/",
    "/git/checkouts/",
];
const LONGEST_SOURCE_BYTES: u64 = 16 << 20;

/// The lab's variants count as the user's, and the rest of the lab does not. They come from the
/// copy in this executable, which is still right when the checkout has changed or gone.
pub fn find(compilers_path: &str) -> Option<Source> {
    let path = files::normalized(Path::new(compilers_path));
    if let Ok(inside) = path.strip_prefix(constlab_variants::FOLDER) {
        let name = files::with_slashes(inside);
        let (_, text) = constlab_variants::sources().into_iter().find(|(file, _)| *file == name)?;
        return Some(Source { file: format!("variants/{name}"), text: text.to_owned() });
    }
    let crates = files::folder_of(Path::new(env!("CARGO_MANIFEST_DIR")));
    if path.starts_with(crates) || path.starts_with(crates.with_file_name("src")) {
        return None;
    }
    let is_toolchains = TOOLCHAIN_FOLDERS.iter().any(|folder| path.to_string_lossy().contains(folder));
    if is_toolchains || !path.is_absolute() || !path.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    files::decoded(files::open(&path).ok()?).take(LONGEST_SOURCE_BYTES).read_to_end(&mut bytes).ok()?;
    let shown = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(&path);
    Some(Source { file: shown.display().to_string(), text: String::from_utf8_lossy(&bytes).into_owned() })
}
