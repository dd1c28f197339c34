//! How a game hands its variants to the lab, without knowing the lab.

use super::solver::Solver;

/// Receives each variant of a game whose answer is `A`.
pub trait Visitor<A> {
    fn visit<S: Solver<Case = [u32], Answer = A>>(&mut self);
}

/// Declares each variant's module and lists it, so that a variant takes one line.
macro_rules! registry {
    (answer: $answer:ty; $($module:ident::$solver:ident,)*) => {
        $(mod $module;)*

        /// The plainest first, and `auto` last.
        pub fn each_variant(visitor: &mut impl crate::variants::common::registry::Visitor<$answer>) {
            $(visitor.visit::<$module::$solver>();)*
        }
    };
}
pub(crate) use registry;
