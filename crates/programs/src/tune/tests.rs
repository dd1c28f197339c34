use super::knobs::{Candidate, Grid, Knobs};
use super::search::{Claim, Search, Trials};
use super::trials::Cost;
use super::*;
use constlab_measure::record::units::Bytes;

/// Candidates whose times are known, and a budget of so many builds.
struct Known<F> {
    time: F,
    builds_left: usize,
}

impl<F: Fn(&[usize]) -> f64> Known<F> {
    fn ratio(&self, over: &Candidate, under: &Candidate) -> Option<Ratio> {
        let is_sound = !self.has_failed(over) && !self.has_failed(under);
        is_sound.then(|| {
            let (estimate, factor) = ((self.time)(over) / (self.time)(under), f64::exp(0.01));
            Ratio::within(estimate, Some((estimate / factor, estimate * factor)))
        })
    }
}

impl<F: Fn(&[usize]) -> f64> Trials for Known<F> {
    fn room(&self, _: &Candidate) -> usize {
        self.builds_left
    }

    fn screen(&mut self, leader: &Candidate, challengers: &[Candidate]) -> Result<Vec<Option<Ratio>>> {
        self.builds_left = self.builds_left.checked_sub(challengers.len()).expect("it keeps to the budget");
        Ok(challengers.iter().map(|one| self.ratio(leader, one)).collect())
    }

    fn weigh(&mut self, with: &Candidate, without: &Candidate, _: Claim) -> Result<Option<Ratio>> {
        Ok(self.ratio(without, with))
    }

    fn has_failed(&self, candidate: &Candidate) -> bool {
        (self.time)(candidate).is_nan()
    }
}

/// The winner among these parameters and three pragmas, which are bundled.
fn winner(parameters: &[usize], builds: usize, time: impl Fn(&[usize]) -> f64) -> Candidate {
    let sizes = [parameters, &[2; 3]].concat();
    let grid = Grid {
        original: vec![0; sizes.len()],
        conditional: sizes.len()..sizes.len(),
        sizes,
        parameters: parameters.len(),
        edits: parameters.len()..parameters.len(),
        likely: 0,
        bundles: vec![vec![1; 3]],
    };
    let (mut search, mut trials) = (Search::new(&grid), Known { time, builds_left: builds });
    search.run(&mut trials).unwrap();
    search.prune(&mut trials).unwrap();
    search.leader
}

#[test]
fn the_best_of_forty_values_is_found_with_fewer_builds() {
    for best in 0..40 {
        assert_eq!(winner(&[40], 24, |one| 5.0 + one[0].abs_diff(best) as f64), [best, 0, 0, 0]);
    }
}

#[test]
fn a_short_list_is_tried_whole_even_with_few_builds() {
    for best in 0..5 {
        assert_eq!(winner(&[5], 5, |one| if one[0] == best { 1.0 } else { 2.0 }), [best, 0, 0, 0]);
    }
}

#[test]
fn pragmas_that_only_work_together_stay_and_the_idle_one_goes() {
    assert_eq!(winner(&[], 20, |one| if one[0] + one[2] == 2 { 1.0 } else { 3.0 }), [1, 0, 1]);
}

#[test]
fn spare_time_finds_a_combination_that_no_single_turn_leads_to() {
    assert_eq!(winner(&[4, 4], 40, |one| if one[..2] == [2, 3] { 1.0 } else { 2.0 }), [2, 3, 0, 0, 0]);
    assert_eq!(winner(&[4], 40, |one| if one[..2] == [2, 1] { 1.0 } else { 2.0 }), [2, 1, 0, 0]);
}

/// Screening gives no intervals, and there is time to weigh only the claims that it `heeds`.
struct Hurried<F> {
    known: Known<F>,
    heeds: fn(Claim) -> bool,
}

impl<F: Fn(&[usize]) -> f64> Trials for Hurried<F> {
    fn room(&self, leader: &Candidate) -> usize {
        self.known.room(leader)
    }

    fn screen(&mut self, leader: &Candidate, others: &[Candidate]) -> Result<Vec<Option<Ratio>>> {
        let gains = self.known.screen(leader, others)?.into_iter();
        Ok(gains.map(|gain| Some(Ratio::within(gain?.estimate, None))).collect())
    }

    fn weigh(&mut self, with: &Candidate, without: &Candidate, claim: Claim) -> Result<Option<Ratio>> {
        Ok(self.known.ratio(without, with).filter(|_| (self.heeds)(claim)))
    }

    fn has_failed(&self, _: &Candidate) -> bool {
        false
    }
}

#[test]
fn a_gain_that_seems_large_is_weighed_however_late_it_is() {
    let grid = Grid {
        sizes: vec![2; 2],
        parameters: 2,
        edits: 2..2,
        likely: 0,
        conditional: 2..2,
        original: vec![0; 2],
        bundles: Vec::new(),
    };
    let time = |one: &[usize]| [1.5, 1.0][one[0]] * [1.5, 1.0][one[1]];
    let mut search = Search::new(&grid);
    let mut trials = Hurried { known: Known { time, builds_left: 9 }, heeds: |claim| claim.is_urgent };
    search.run(&mut trials).unwrap();
    search.prune(&mut trials).unwrap();
    assert_eq!(search.leader, [1, 1]);
}

#[test]
fn with_one_build_the_likely_edits_go_together_and_none_stays_unweighed() {
    let grid = Grid {
        sizes: vec![2; 3],
        parameters: 0,
        edits: 0..3,
        likely: 2,
        conditional: 3..3,
        original: vec![0; 3],
        bundles: Vec::new(),
    };
    let time = |one: &[usize]| 9.0 - 4.0 * one[0] as f64 - one[1] as f64;
    let mut search = Search::new(&grid);
    let mut trials = Hurried { known: Known { time, builds_left: 1 }, heeds: |_| false };
    search.run(&mut trials).unwrap();
    assert_eq!(search.leader, [1, 1, 0]);
    search.prune(&mut trials).unwrap();
    assert_eq!((search.leader, search.unproven), (vec![1, 0, 0], vec![(vec![1, 1, 0], 1)]));
}

#[test]
fn neither_a_failure_nor_a_tiny_gain_wins() {
    assert_eq!(winner(&[3], 40, |one| [1.0, f64::NAN, 0.99][one[0]]), [0; 4]);
}

#[test]
fn only_a_new_worst_time_or_far_more_memory_is_a_fault() {
    let cost = |millis, megabytes| Cost {
        time: Duration::from_millis(millis),
        peak: Some(Bytes::from_judge_megabytes(megabytes)),
    };
    let fault = |new: Cost, worst| new.fault_beside(cost(50, 20), Duration::from_millis(worst));
    assert!(matches!(fault(cost(500, 20), 200), Some(Fault::Slower(_))));
    assert!(matches!(fault(cost(10, 160), 200), Some(Fault::Larger(_))));
    assert!(fault(cost(500, 20), 900).is_none() && fault(cost(90, 60), 10).is_none());
}

pub fn source(name: &str, text: &str) -> Source {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), text).unwrap();
    Source::open(folder.path().join(name).to_str().unwrap()).unwrap().unwrap()
}

/// The text with the last setting of every pragma.
fn with_every_pragma(name: &str, text: &str, may_change_floats: bool) -> String {
    let source = source(name, text);
    let knobs = Knobs::of(&source, &[], may_change_floats).unwrap();
    String::from_utf8(knobs.text(&knobs.grid().sizes.iter().map(|size| size - 1).collect())).unwrap()
}

#[test]
fn floating_point_results_are_risked_only_on_request() {
    let [careful, bold] = [false, true].map(|may| with_every_pragma("a.c", "int main() {}", may));
    assert!(!careful.contains("fast") && !careful.contains("fma"), "{careful}");
    assert!(bold.contains("fast-math"), "{bold}");
}

#[test]
fn pragmas_follow_the_macros_that_configure_the_headers() {
    let text = with_every_pragma("a.cpp", "// Mine\n#define NDEBUG\n#if 1\n#include <map>\n#endif\n", false);
    assert!(text.starts_with("// Mine\n#define NDEBUG\n#pragma GCC optimize(\""), "{text}");
    assert!(text.ends_with("\")\n#if 1\n#include <map>\n#endif\n"), "{text}");
}

#[test]
fn only_a_real_request_names_a_cpu_feature() {
    let cpp = r#"// #pragma GCC target("no")
        #pragma GCC target("avx2,tune=native", "bmi") // "no"
        #pragma GCC optimize("O3")
        #define FAST __attribute__((target("lzcnt")))
        __attribute__((always_inline, target("fma"))) int f() { return target("no"); }
        [[gnu::target("popcnt")]] int g();"#;
    assert_eq!(pragmas::features_of(&source("a.cpp", cpp)), ["avx2", "bmi", "lzcnt", "fma", "popcnt"]);
    let rust = r#"#[target_feature(enable = "avx2,fma")] fn f() { let enable = "no"; }"#;
    assert_eq!(pragmas::features_of(&source("a.rs", rust)), ["avx2", "fma"]);
}

#[test]
fn only_a_rust_body_that_loops_and_may_be_a_closure_is_wrapped() {
    let text = "fn a() { /* for */ } const fn b() { loop {} } async fn c() { loop {} } fn d() {@ loop {} }
        fn e(v: &[u8]) {@ print!(\"{}\", v.iter().count()) } fn main() {@}";
    let source = source("a.rs", &text.replace('@', ""));
    let edited = String::from_utf8(source.edited(pragmas::edits(&source, "", "avx2"))).unwrap();
    let marked =
        edited.replace(" crate::with_cpu_features(#[inline(always)] move || {", "@").replace("}) ", "");
    assert!(marked.starts_with(text), "{edited}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_source_with_every_pragma_still_builds() {
    let sources = [
        ("a.cpp", include_str!("../../../../tests/programs/tune/vector.cpp")),
        ("a.rs", include_str!("../../../../tests/programs/tune/vector.rs")),
    ];
    for (name, text) in sources {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), with_every_pragma(name, text, true)).unwrap();
        let (compiler, flags) = if name == "a.rs" { ("rustc", "--edition=2021") } else { ("g++", "-Werror") };
        if which::which(compiler).is_ok() || std::env::var_os("CI").is_some() {
            let built =
                std::process::Command::new(compiler).args([name, flags]).current_dir(&folder).output();
            let built = built.unwrap();
            assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        }
    }
}
