//! The installed command, used as people use it.

mod as_a_judge;
mod compare;
mod export;
mod format;
mod hunt;
mod input;
mod judging;
mod layers;
mod package_rules;
mod packages;
mod page;
mod profile;
mod race;
mod report;
mod solve;
mod stress;
mod support;
mod tune;
mod users_files;
