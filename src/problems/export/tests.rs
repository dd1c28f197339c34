use super::code_for;

const TOOLS: &str = "//! Tools.

use std::collections::{BTreeSet, VecDeque};
use std::fmt::{self, Write};

const LIMIT: u32 = 7;

/// Größe.
pub struct Used(VecDeque<u8>);

impl Used {
    // Nothing calls it.
    pub fn idle(&self) -> Idle {
        Idle(BTreeSet::new())
    }

    pub fn called(&self) {
        // Not super::elsewhere::Thing.
        println!(\"{LIMIT}\");
    }
}

impl fmt::Display for Used {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('x')
    }
}

pub struct Idle(BTreeSet<u8>);

impl Default for Idle {
    fn default() -> Self {
        Self(BTreeSet::new())
    }
}

#[cfg(test)]
mod tests {}
";

#[test]
fn keeps_what_is_used_with_its_comments_and_nothing_else() {
    let root = "use crate::variants::common::tools::{self, Idle};\n\npub fn run(it: tools::Used) {\n    it.called();\n}\n";
    let files =
        [("common/tools.rs", TOOLS), ("game/elsewhere.rs", "pub struct Thing;"), ("game/root.rs", root)];
    let expected = "pub mod game {
pub mod root {
use crate::common::tools;

pub fn run(it: tools::Used) {
\tit.called();
}
} // mod root
} // mod game

pub mod common {
pub mod tools {
//! Tools.

use std::collections::VecDeque;
use std::fmt::{self, Write};

const LIMIT: u32 = 7;

/// Größe.
pub struct Used(VecDeque<u8>);

impl Used {
\tpub fn called(&self) {
\t\t// Not super::elsewhere::Thing.
\t\tprintln!(\"{LIMIT}\");
\t}
}

impl fmt::Display for Used {
\tfn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
\t\tf.write_char('x')
\t}
}
} // mod tools
} // mod common
";
    assert_eq!(code_for(&files, &["game::root::run"]).unwrap(), expected);
}

#[test]
fn says_why_it_cannot_export() {
    let error =
        |text| format!("{:#}", code_for(&[("game/root.rs", text)], &["game::root::run"]).unwrap_err());
    assert_eq!(error("fn walk() {}"), "variants/ has no item game::root::run");
    assert_eq!(error("use super::*; fn run() {}"), "cannot export `use super::*`: import each item by name");
    assert!(error("fn run(").starts_with("cannot export variants/game/root.rs: "));
}
