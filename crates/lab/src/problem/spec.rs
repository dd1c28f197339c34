//! A problem's name, sizes and limits.

use constlab_measure::record::units::Bytes;
use constlab_measure::record::{CollectVec, Contrast, JudgeLimits, Question};
use std::ops::RangeInclusive;
use std::time::Duration;

/// A problem's name, sizes and limits. Only [`Spec::new`] is needed; the rest have defaults.
///
/// ```
/// # use constlab_lab as constlab;
/// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
/// let lab = sum!(spec: constlab::Spec::new("sum", "Add up an array", 1000).one_case_a_file());
/// assert_eq!(lab.solve("sum", "2\n20 22\n").unwrap(), "42\n");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Spec {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub title: &'static str,
    #[doc(hidden)]
    pub usual_n: usize,
    #[doc(hidden)]
    pub quick_n: usize,
    #[doc(hidden)]
    pub accepted_n: RangeInclusive<usize>,
    #[doc(hidden)]
    pub oracle_max_n: usize,
    #[doc(hidden)]
    pub boundary_sizes: &'static [usize],
    #[doc(hidden)]
    pub sweep_sizes: Vec<usize>,
    /// The user named those sizes, so a full run goes through them all.
    #[doc(hidden)]
    pub is_sweep_chosen: bool,
    #[doc(hidden)]
    pub counts_cases: bool,
    #[doc(hidden)]
    pub judge_n: RangeInclusive<usize>,
    #[doc(hidden)]
    pub judge_most_cases: usize,
    #[doc(hidden)]
    pub judge_total_n: usize,
    #[doc(hidden)]
    pub judge_limits: Option<JudgeLimits>,
    #[doc(hidden)]
    pub questions: Vec<Question>,
    /// The variant that follows the published solution. A report opens with the lead over it.
    #[doc(hidden)]
    pub published: Option<&'static str>,
}

impl Spec {
    /// A problem that is ranked at size `usual_n`, which is also the judge's bound unless
    /// [`Spec::judge_bounds`] says otherwise. `title` is one line.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(spec: constlab::Spec::new("total", "Add up an array", 10));
    /// assert!(lab.solve("total", "1\n1001\n").unwrap_err().contains("total takes n from 1 to 1,000"));
    /// ```
    pub fn new(name: &'static str, title: &'static str, usual_n: usize) -> Self {
        Self {
            name,
            title,
            usual_n,
            quick_n: usual_n.div_ceil(20),
            accepted_n: 1..=usual_n.saturating_mul(100),
            oracle_max_n: usual_n.min(50),
            boundary_sizes: &[],
            sweep_sizes: super::sweep_sizes().collect_vec(),
            is_sweep_chosen: false,
            counts_cases: true,
            judge_n: 1..=usual_n,
            judge_most_cases: 1000,
            judge_total_n: usual_n,
            judge_limits: None,
            questions: Vec::new(),
            published: None,
        }
    }

    /// The size of a quick run: one at which the slowest variant takes a few milliseconds.
    /// By default a twentieth of the usual size.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000);
    /// assert_eq!(spec.clone().quick_n(50), spec);
    /// ```
    pub fn quick_n(self, quick_n: usize) -> Self {
        Self { quick_n, ..self }
    }

    /// The sizes that the lab reads and generates. By default 1 to 100 times the usual size.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(spec: constlab::Spec::new("sum", "Add up an array", 1000).accepted_n(2..=9));
    /// assert!(lab.solve("sum", "1\n1\n7\n").unwrap_err().contains("takes n from 2 to 9"));
    /// ```
    pub fn accepted_n(self, accepted_n: RangeInclusive<usize>) -> Self {
        Self { accepted_n, ..self }
    }

    /// The largest case that the oracle answers in milliseconds. By default 50.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000);
    /// assert_eq!(spec.clone().oracle_max_n(50), spec);
    /// ```
    pub fn oracle_max_n(self, oracle_max_n: usize) -> Self {
        Self { oracle_max_n, ..self }
    }

    /// Large sizes at which some variant changes its form, for `verify` to compare variants at.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000);
    /// assert_ne!(spec.clone().boundary_sizes(&[255, 256]), spec);
    /// ```
    pub fn boundary_sizes(self, boundary_sizes: &'static [usize]) -> Self {
        Self { boundary_sizes, ..self }
    }

    /// A file holds one case. By default it starts with the number of its cases.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(spec: constlab::Spec::new("sum", "Add up an array", 1000).one_case_a_file());
    /// assert_eq!(lab.solve("sum", "1\n7\n").unwrap(), "7\n");
    /// ```
    pub fn one_case_a_file(self) -> Self {
        Self { counts_cases: false, ..self }
    }

    /// The judge's bounds on each case's size, on the cases in a file, and on their total size.
    /// By default 1 to the usual size, 1,000 cases, and the usual size.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000);
    /// assert_eq!(spec.clone().judge_bounds(1..=1000, 1000, 1000), spec);
    /// ```
    pub fn judge_bounds(self, n: RangeInclusive<usize>, most_cases: usize, total_n: usize) -> Self {
        Self { judge_n: n, judge_most_cases: most_cases, judge_total_n: total_n, ..self }
    }

    /// The judge's time limit, and its memory limit in MiB. By default there are none.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000);
    /// assert_ne!(spec.clone().judge_limits(std::time::Duration::from_secs(2), 256), spec);
    /// ```
    pub fn judge_limits(self, time: Duration, megabytes: u64) -> Self {
        let limits = JudgeLimits { time: time.into(), memory: Bytes::from_judge_megabytes(megabytes) };
        Self { judge_limits: Some(limits), ..self }
    }

    /// A design question for the report to answer, from `(setting, first, second)` triples that
    /// name two variants which differ in that choice. With two triples the report also says
    /// whether the setting changes the answer.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// # #[macro_use] mod sum { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/sum.rs")); }
    /// let lab = sum!(spec: constlab::Spec::new("sum", "Add up an array", 1000)
    ///     .question("One pass or halves?", &[("as it is", "fold", "halves")]));
    /// assert!(lab.check().unwrap_err().contains("there is no variant \"halves\""));
    /// ```
    pub fn question(mut self, title: &str, contrasts: &[(&str, &str, &str)]) -> Self {
        let contrasts = contrasts
            .iter()
            .map(|&(setting, first, second)| Contrast {
                setting: setting.into(),
                first: first.into(),
                second: second.into(),
            })
            .collect_vec();
        self.questions.push(Question { title: title.into(), sides: None, contrasts });
        self
    }

    /// What the first and the second variants of the last question stand for, in plain words, such
    /// as "the array of structs". Without this, the report uses the variants' names alone.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let spec = constlab::Spec::new("sum", "Add up an array", 1000)
    ///     .question("One pass or halves?", &[("as it is", "fold", "halves")]);
    /// assert_ne!(spec.clone().sides("one pass", "divide and conquer"), spec);
    /// ```
    pub fn sides(mut self, first: &str, second: &str) -> Self {
        if let Some(question) = self.questions.last_mut() {
            question.sides = Some([first.into(), second.into()]);
        }
        self
    }

    #[doc(hidden)]
    pub fn most_cases_a_file(&self) -> usize {
        if self.counts_cases { self.judge_most_cases } else { 1 }
    }

    /// The sizes of the cases in the largest file that the judge allows.
    #[doc(hidden)]
    pub fn judge_file_sizes(&self) -> Vec<usize> {
        let starts = (0..self.judge_total_n).step_by((*self.judge_n.end()).max(1));
        let sizes = starts.map(|start| (self.judge_total_n - start).min(*self.judge_n.end()));
        sizes.filter(|size| self.judge_n.contains(size)).take(self.most_cases_a_file()).collect_vec()
    }
}
