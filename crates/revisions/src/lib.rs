//! Builds a cargo project's benches again: at another revision, with other settings, or in other code layouts.
//!
//! A side is what the user would get by checking a revision out and typing the same command. So every
//! build is that command, an [`Invocation`], with as little changed as can be.
//!
//! ```no_run
//! use constlab_revisions::{Invocation, Layouts, Revision};
//!
//! let today = Invocation::here(&["--bench".into(), "parse".into()])?;
//! let (project, new) = (today.metadata()?, today.build(Layouts::Several)?);
//! let checkout = Revision::find(&project.workspace_root, "main")?.check_out(&today, &project, &new[0])?;
//! let old = checkout.invocation.build(Layouts::Several)?;
//! println!("{:?} against {:?}", new[0].layouts, old[0].layouts);
//! # anyhow::Ok(())
//! ```
//!
//! | Module | Job |
//! |:--|:--|
//! | `invocation`, `metadata` | A `cargo bench` command, and what Cargo says of its project |
//! | [`cargo`] | The command that started the running bench |
//! | `build` | A command's executables, in each layout |
//! | [`stand_in`] | The lab as Cargo's compiler wrapper and runner, which shows it what Cargo does |
//! | `revision`, `checkout` | A git revision, and a repository of its own to build it in |
//! | `todays_bench` | Today's bench in a revision that lacks it |
//! | `settings` | `--build NAME=SETTINGS` |

mod build;
pub mod cargo;
mod checkout;
mod invocation;
mod metadata;
mod revision;
mod settings;
pub mod stand_in;
mod todays_bench;

pub use build::{Built, Layouts, ONE_LAYOUT};
pub use checkout::Checkout;
pub use invocation::{Invocation, Surroundings};
pub use metadata::{Metadata, Target};
pub use revision::Revision;
pub use settings::Build;
