//! Finds out whether a bench's inputs can be shown, and its answers compared.
//!
//! Either may be of any type. Only an input that is `Debug` can be told from another run's, and only an answer
//! with `PartialEq` needs no rule. Generic code cannot ask for those traits, but `bench_main!` sees the types.

use super::{Bench, Made, input_of};
use crate::problem::{Case, Lab};
use constlab_measure::record::fingerprint;
use std::any::TypeId;
use std::fmt::Debug;

pub type Fingerprinter = fn(&Case) -> String;

pub(super) fn fingerprinter<I: Debug + 'static>() -> Fingerprinter {
    |case| fingerprint::of_debug(input_of::<I>(case))
}

/// For the commonest types, wherever the bench is declared.
pub(super) fn if_plain<I: 'static>() -> Option<Fingerprinter> {
    fn if_same<I: 'static, Known: Debug + 'static>() -> Option<Fingerprinter> {
        (TypeId::of::<Made<I>>() == TypeId::of::<Made<Known>>()).then(fingerprinter::<Known>)
    }
    macro_rules! among {
        ($($known:ty),*) => { None$(.or_else(if_same::<I, $known>).or_else(if_same::<I, Vec<$known>>))* };
    }
    among!(u8, u32, u64, usize, i32, i64, f32, f64, String)
}

/// Whatever `bench_main!` was given. An inherent method goes before a trait's, if its bounds hold.
pub struct Probe<'a, T>(pub &'a T);

impl<I: Debug + 'static, A, M> Probe<'_, Bench<I, A, M>> {
    /// Lets the lab look into the inputs.
    pub fn fingerprint_inputs(&self) {
        self.0.lab.problems[0].fingerprinter.set(Some(fingerprinter::<I>()));
    }
}

impl<I, A: PartialEq + 'static, M> Probe<'_, Bench<I, A, M>> {
    /// Lets the lab compare the answers.
    pub fn compare_answers(&self) {
        self.0.compare_with_equality();
    }
}

impl<'a, I, A, M> Probe<'a, Bench<I, A, M>> {
    /// The lab of that one bench.
    pub fn lab(&self) -> &'a Lab {
        &self.0.lab
    }
}

/// What `Probe` does for anything else.
pub trait Opaque<'a, T> {
    /// Nothing.
    fn fingerprint_inputs(&self) {}

    /// Nothing.
    fn compare_answers(&self) {}

    /// The lab that it is.
    fn lab(&self) -> &'a Lab
    where
        T: AsRef<Lab>;
}

impl<'a, T> Opaque<'a, T> for Probe<'a, T> {
    fn lab(&self) -> &'a Lab
    where
        T: AsRef<Lab>,
    {
        self.0.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug)]
    struct Shown(usize);
    struct Hidden;

    #[test]
    fn a_variant_that_is_only_called_auto_keeps_its_vote() {
        let bench = Bench::new("a", 3).input("n", |_, n| n).variant("auto", |&n| n);
        assert!(!bench.lab.problems[0].variants[0].is_auto());
    }

    #[test]
    fn inputs_are_known_where_they_can_be_shown() {
        fn fingerprint<I, A>(bench: &Bench<I, A>) -> Option<String> {
            let problem = &bench.lab.problems[0];
            problem.fingerprinter.get().map(|of| of(&problem.generators[0].cases(&[3], 1)[0]))
        }
        let shown = |add| Bench::new("a", 3).input("n", move |_, n| Shown(n + add)).variant("v", |one| one.0);
        let (probed, hidden) = (shown(0), Bench::new("a", 3).input("n", |_, _| Hidden).variant("v", |_| 0));
        assert_eq!(fingerprint(&probed), None);
        Probe(&probed).fingerprint_inputs();
        Probe(&hidden).fingerprint_inputs();
        assert_eq!(fingerprint(&probed), fingerprint(&shown(0).fingerprinted()));
        assert_ne!(fingerprint(&probed), fingerprint(&shown(1).fingerprinted()));
        assert_eq!(fingerprint(&hidden), None);
        assert!(fingerprint(&Bench::<_, ()>::new("a", 3).input("n", |_, n| vec![n])).is_some());
    }
}
