//! Whether a benchmark's own source differs between two sides. If it does, it may measure another job.

use constlab_measure::os::files;
use constlab_revisions::{Built, Checkout};
use std::path::{Path, PathBuf};

/// All the benchmarks of a target share its files, and so the answer.
pub fn differs(own: &Built, checkout: &Checkout) -> bool {
    sources(own).iter().any(|path| {
        // What is outside the repository is the same file on both sides.
        checkout.there(path).is_some_and(|old| own_part(own, path) != own_part(own, &old))
    })
}

/// Its modules and the files that it includes, from the compiler's list beside the executable.
fn sources(built: &Built) -> Vec<PathBuf> {
    let list = files::start_of(&built.executable.with_extension("d"), 1 << 24);
    // Their paths start at the workspace's root, which is at or above the package.
    let found = |name: String| {
        let paths = built.manifest.ancestors().skip(1).map(|folder| folder.join(&name));
        paths.into_iter().find(|path| path.is_file())
    };
    // What a build script has generated is in no revision.
    let generated = built.executable.ancestors().nth(2).unwrap_or(&built.executable);
    let mut paths =
        Vec::from_iter(named_in(&list).filter_map(found).filter(|path| !path.starts_with(generated)));
    paths.push(built.target.src_path.clone());
    paths
}

/// A Makefile's rules that have nothing after the colon.
fn named_in(list: &str) -> impl Iterator<Item = String> {
    list.lines().filter_map(|line| line.strip_suffix(':')).map(|name| name.replace("\\ ", " "))
}

/// In a library, what comes before the first `#[bench]` is the code under test.
fn own_part(built: &Built, path: &Path) -> Vec<u8> {
    let mut bytes = std::fs::read(path).unwrap_or_default();
    // Git may have changed the ends of lines.
    bytes.retain(|&byte| byte != b'\r');
    if !built.target.is_bench() {
        bytes.drain(..memchr::memmem::find(&bytes, b"#[bench]").unwrap_or(bytes.len()));
    }
    bytes
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_compilers_list_names_each_file_once_more() {
        let list =
            "b-1f: benches/b.rs benches/my\\ data\n\nbenches/b.rs:\nbenches/my\\ data:\n\n# env-dep:A=1\n";
        assert_eq!(Vec::from_iter(super::named_in(list)), ["benches/b.rs", "benches/my data"]);
    }
}
