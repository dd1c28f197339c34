//! The `constlab` command.

constlab::cli_main!(constlab::Lab::built_in());
