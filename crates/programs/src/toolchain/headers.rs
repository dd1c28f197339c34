//! `bits/stdc++.h`, which contest programs include and Clang's own library lacks.

use anyhow::Result;
use constlab_measure::os::files;
use std::path::PathBuf;

const HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits cmath compare complex concepts cstdarg cstddef cstdint cstdio cstdlib cstring ctime deque \
    forward_list fstream functional initializer_list iomanip iostream iterator limits list map memory mutex numbers \
    numeric optional queue random ranges regex set span sstream stack stdexcept string string_view thread tuple \
    type_traits unordered_map unordered_set utility valarray variant vector";

/// To be searched last. It stays as it is from run to run, so that cached builds stay good.
pub fn folder() -> Result<PathBuf> {
    let folder = constlab_measure::os::files::cache_folder()?.join("include");
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let path = folder.join("bits/stdc++.h");
    let text = String::from_iter(HEADERS.split(' ').map(include));
    if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
        files::write_atomically(&path, text.as_bytes())?;
    }
    Ok(folder)
}
