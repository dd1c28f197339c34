//! Outside programs as contenders: languages, builds, checkers and packages, and racing and tuning them.

pub mod built_in;
pub mod calibrate;
mod checker;
mod contender;
mod distinct;
mod generators;
mod matrix;
mod package;
pub mod parameters;
pub mod profiles;
pub mod race;
mod reference_audit;
mod remarks;
pub mod search;
pub mod searches;
pub mod setup;
mod syntax;
mod test_folder;
pub mod toolchain;
pub mod tune;
pub mod words;

/// Where the lab keeps what it can make again.
fn cache_folder() -> anyhow::Result<std::path::PathBuf> {
    let named =
        std::env::var_os("XDG_CACHE_HOME").map(std::path::PathBuf::from).filter(|path| path.is_absolute());
    let base = named.or_else(|| Some(std::env::home_dir()?.join(".cache")));
    Ok(anyhow::Context::context(base, "there is no folder for the cache; set XDG_CACHE_HOME")?
        .join("constlab"))
}
