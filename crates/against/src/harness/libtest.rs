//! `#[bench]`. It has no flag for its time, which is from a third of a second to three.

use super::{Harness, Process, Reading, Readings, listed_or_failure};
use anyhow::Result;
use constlab_measure::record::Failure;
use constlab_revisions::Built;

pub const VARIABLE: &str = "RUST_TEST_NOCAPTURE";

pub struct Libtest;

impl Harness for Libtest {
    fn name(&self) -> &'static str {
        "#[bench]"
    }

    fn list(&self, built: &Built, filter: Option<&str>) -> Result<Result<Vec<String>, Failure>> {
        listed_or_failure(
            &Process::first(built).launch(["--bench", "--list"].into_iter().chain(filter)).run()?,
        )
    }

    fn time<'a>(&'a self, process: Process<'a>, names: Vec<&'a str>) -> Readings<'a> {
        let time = move |name| Ok((name, process.read(&["--bench", "--nocapture", "--exact", name], parse)?));
        Box::new(names.into_iter().map(time))
    }
}

/// From `test NAME ... bench:       1,234.56 ns/iter (+/- 7.80)`.
fn parse(printed: &str) -> Option<Reading> {
    let Some((before, _)) = printed.rsplit_once(" ns/iter (+/- ") else {
        return printed.contains("... ignored").then(|| Reading::LeftOut("it is marked #[ignore]".into()));
    };
    Some(Reading::of_nanos(before.rsplit(' ').next()?.replace(',', "").parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_with_or_without_a_fraction() {
        for (figure, nanos) in [("      1,234.00", 1234.0), ("  12", 12.0), ("1,000,000,000", 1e9)] {
            let printed =
                format!("\nrunning 1 test\ntest a::b ... bench: {figure} ns/iter (+/- 7) = 8 MB/s\n");
            assert!(matches!(parse(&printed), Some(Reading::Time(time)) if time.0 == nanos));
        }
        assert!(matches!(parse("test a ... ignored, slow\n"), Some(Reading::LeftOut(_))));
    }
}
