//! What libtest's own benches take, since `cargo test`, nextest and CI scripts pass it to every bench.

use super::flags::Flags;
use super::{Status, print};
use crate::problem::suite;
use crate::rank::Request;
use anyhow::Result;
use constlab_measure::record::text::printable;

/// Flags without a value that change nothing here.
const IDLE_FLAGS: [&str; 4] = ["nocapture", "no-capture", "show-output", "include-ignored"];

pub fn declare(flags: &mut getopts::Options) {
    flags.optflagmulti("", "bench", "Measure. `cargo bench` passes this");
    flags.optflag("", "test", "Only check each variant on small cases, as `cargo test --benches` does");
    flags.optflag("", "ignored", "Do nothing, since no benchmark is ignored");
    flags.optmulti("", "skip", "Leave out the variants that have this in their PROBLEM/VARIANT", "FILTER");
    let idle = "Taken as libtest takes it, and of no effect";
    flags.optflagmulti("q", "quiet", idle);
    IDLE_FLAGS.iter().for_each(|flag| _ = flags.optflag("", flag, idle));
    ["format", "color", "test-threads"].iter().for_each(|flag| _ = flags.optopt("", flag, idle, "VALUE"));
}

pub fn is_testing(flags: &Flags) -> bool {
    flags.has("test") || !flags.has("bench")
}

/// Checks the variants in this process. A test runner reports a crash or a hang by itself.
pub fn test(requests: &[Request<'_>]) -> Result<Status> {
    let mut passed = 0;
    let mut failed = 0;
    for request in requests {
        for variant in &request.variants {
            let name = format!("{}/{}", request.problem.spec.name, variant.name());
            let line = match suite::run(request.problem, variant) {
                Ok(_) => {
                    passed += 1;
                    format!("test {name} ... ok")
                }
                Err(failure) => {
                    failed += 1;
                    format!("test {name} ... FAILED: {failure}")
                }
            };
            print(printable(&line) + "\n")?;
        }
    }
    print(format!(
        "\ntest result: {}. {passed} passed; {failed} failed\n",
        if failed == 0 { "ok" } else { "FAILED" }
    ))?;
    Ok(Status::finding_if(failed > 0))
}
