//! Tests that start this executable again in another role: as a bench, a faulty lab or a user's program.

/// A trial for each of these functions, under its own name.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || { $test(); Ok(()) })),*]
    };
}

mod actor;
mod bench;
#[path = "../support/desk.rs"]
mod desk;
mod planted;
mod portable;
mod revisions;

use constlab_measure::os::process::supervisor;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    if arguments.first().is_some_and(|flag| flag == supervisor::FLAG) {
        supervisor::main(&arguments[1..]).unwrap();
        return ExitCode::SUCCESS;
    }
    if let Some(role) = actor::role() {
        actor::play(&role);
        return ExitCode::SUCCESS;
    }
    revisions::play().or_else(bench::play).or_else(planted::play).unwrap_or_else(|| {
        let trials = [bench::trials(), planted::trials(), portable::trials(), revisions::trials()]
            .into_iter()
            .flatten();
        libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials.collect()).exit_code()
    })
}
