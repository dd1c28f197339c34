//! Tells whether two runs of a bench had the same inputs.
//!
//! An input may be of any type, and only one that is `Debug` can be looked into. Generic code
//! cannot ask whether it is, but `bench_main!` sees the concrete type.

use super::{Bench, Made, input_of};
use crate::problem::Case;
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

impl<I: Debug + 'static, A> Probe<'_, Bench<I, A>> {
    /// Lets the lab look into the inputs.
    pub fn fingerprint_inputs(&self) {
        self.0.lab.problems[0].fingerprinter.set(Some(fingerprinter::<I>()));
    }
}

/// What `Probe` does for anything else.
pub trait Opaque {
    /// Nothing.
    fn fingerprint_inputs(&self) {}
}

impl<T> Opaque for Probe<'_, T> {}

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
