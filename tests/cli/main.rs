//! The installed command, used as people use it.

mod compare;
mod export;
mod format;
mod hunt;
mod input;
mod packages;
mod judging;
mod layers;
mod profile;
mod race;
mod report;
mod solve;
mod stress;
mod support;
mod users_files;
mod tune;
