//! Builds a cargo project's bench again: at another revision, with other settings, or in other code layouts.
//!
//! ```
//! let build: constlab_revisions::Build = "native=target-cpu=native,lto=fat".parse().unwrap();
//! assert_eq!(build.name, "native");
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | [`cargo`] | What Cargo knows of the running bench, and its builds |
//! | `revision` | A copy of a git revision's files |
//! | `settings` | `--build NAME=SETTINGS` |

pub mod cargo;
mod revision;
mod settings;

pub use revision::Revision;
pub use settings::Build;
