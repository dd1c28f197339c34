//! What Linux and macOS share.

mod family;
mod files;
mod signals;

pub use family::{Family, exit_of, own_resources};
pub use files::{bytes_free, change_stamp, link, lock_folder, mend_line_ends, permissions};
pub use signals::{catch_signals, exit_at_once, is_told_to_stop, shield};
