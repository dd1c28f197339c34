//! Every time as libtest prints a benchmark's.

use super::Report;
use constlab_measure::record::text::printable;
use constlab_measure::record::units::grouped;

impl Report<'_> {
    /// A line for each variant on each input at the main size. The ± is one run's standard deviation.
    pub fn bencher(&self) -> String {
        let mut lines = String::new();
        for findings in &self.findings {
            for one in findings.fits.iter().take(1).flat_map(|fit| fit.all()) {
                let name = format!("{}/{}/{}", findings.run.name, one.cell.contender, one.cell.input);
                let deviation = one.standard_error().unwrap_or(0.0) * (one.cell.timed_runs() as f64).sqrt();
                let [time, spread] =
                    [one.time.0, one.time.0 * deviation].map(|nanos| grouped(nanos.round() as u64));
                lines += &format!("test {} ... bench: {time:>11} ns/iter (+/- {spread})\n", printable(&name));
            }
        }
        lines
    }
}
