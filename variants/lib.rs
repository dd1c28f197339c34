//! The games' solvers and cores, and the `Solver` trait behind which every variant sits.
//!
//! The solvers paste into a judge: one thread, `std` only, and editions 2021 and 2024.
//!
//! ```
//! use constlab_variants::common::digits;
//!
//! let mut values = Vec::new();
//! digits::scan(format!("20 22{:99}", "").as_bytes(), &mut values, usize::MAX);
//! assert_eq!(values, [20, 22]);
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | [`common`] | The trait, vector paths, and what both games share |
//! | `split`, `token` | A game's variants, one to a file, and their `parts`. They need the feature `games` |
//!
//! `README.md` has their family tree, and an index of their parts.
// Indices are positions in the game, as in the docs.
#![allow(clippy::needless_range_loop)]

// The solvers name each other from here, so that `export` can tell their paths from `std`'s.
extern crate self as variants;

#[clippy::msrv = "1.82"]
#[cfg_attr(not(feature = "games"), allow(unused, reason = "only the games use some of these"))]
pub mod common;
#[clippy::msrv = "1.82"]
#[cfg(feature = "games")]
pub mod split;
#[clippy::msrv = "1.82"]
#[cfg(feature = "games")]
pub mod token;

/// Where the compiler read this crate, and so how a profile's line tables name its files.
pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// Each of the games' files by its path in this folder, with its text, for `export` and for profiles.
pub fn sources() -> Vec<(String, &'static str)> {
    #[cfg(not(feature = "games"))]
    return Vec::new();
    #[cfg(feature = "games")]
    {
        use include_dir::{Dir, include_dir};
        static COMMON: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/common");
        static SPLIT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/split");
        static TOKEN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/token");
        let mut folders = vec![("common", &COMMON), ("split", &SPLIT), ("token", &TOKEN)];
        let mut files = Vec::new();
        while let Some((top, folder)) = folders.pop() {
            folders.extend(folder.dirs().map(|inner| (top, inner)));
            for file in folder.files() {
                files.extend(
                    file.contents_utf8().map(|text| (format!("{top}/{}", file.path().display()), text)),
                );
            }
        }
        files
    }
}
