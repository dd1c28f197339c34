//! A bench's closures as routines: one kind borrows its input, and one uses it up.
//!
//! Both drop each answer as soon as it is made, within the time, as a caller's loop would.

use super::{Made, input_of};
use crate::heap::{self, HeapUse};
use crate::problem::Case;
use crate::problem::calls::{Calls, InTurn};
use crate::problem::variant::{AnyAnswer, Routine};
use std::any::Any;
use std::cell::Cell;
use std::fmt::{self, Debug};
use std::hint::black_box;
use std::marker::PhantomData;
use std::rc::Rc;

/// Copies are made this much at a time. If more were freed at once, the allocator would hand the
/// pages back to the kernel within the time, which it does not in a caller's loop.
const COPIED_BYTES: u64 = 64 << 10;

pub struct Compared<A>(A);

impl<A: 'static> Compared<A> {
    pub fn inside(answer: &dyn AnyAnswer) -> &A {
        &(answer as &dyn Any).downcast_ref::<Self>().expect("a bench has one type of answer").0
    }
}

impl<A: Debug> Debug for Compared<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<A: PartialEq + Debug + 'static> AnyAnswer for Compared<A> {
    fn text(&self) -> String {
        format!("{self:?}")
    }

    fn equals(&self, other: &dyn AnyAnswer) -> bool {
        self.0 == *Self::inside(other)
    }
}

pub struct Borrowing<I, SetUp, Call> {
    pub set_up: SetUp,
    pub call: Call,
    /// A call may change what the set-up made.
    pub has_scratch: bool,
    pub input: PhantomData<I>,
}

impl<I: 'static, S: 'static, A, SetUp, Call> Routine for Borrowing<I, SetUp, Call>
where
    A: PartialEq + Debug + 'static,
    SetUp: Fn(&Case) -> S,
    Call: Fn(&mut S, &I) -> A,
{
    fn answer_and_heap(&self, case: &Case) -> (Box<dyn AnyAnswer>, HeapUse) {
        let (answer, used) = heap::used_by(|| {
            let mut state = black_box((self.set_up)(case));
            // A second call is like the timed ones, and shows whether the first left something behind.
            self.has_scratch.then(|| (self.call)(&mut state, input_of(case)));
            heap::forget_allocations();
            (self.call)(&mut state, input_of(case))
        });
        (Box::new(Compared(answer)), used)
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        let ready = cases.iter().map(|case| ((self.set_up)(case), case.shared::<Made<I>>()));
        // The compiler must neither carry a result from one call to the next, nor drop one as unused.
        Box::new(InTurn::new(ready.collect(), |(state, made): &mut (S, Rc<Made<I>>)| {
            drop(black_box((self.call)(black_box(state), black_box(&made.input))))
        }))
    }
}

pub struct Consuming<I, Call> {
    pub call: Call,
    /// If every variant works in place, the answers are the lab's copies, and it frees them itself.
    pub is_all_in_place: Rc<Cell<bool>>,
    pub input: PhantomData<I>,
}

impl<I: Clone + 'static, A: PartialEq + Debug + 'static, Call: Fn(I) -> A> Routine for Consuming<I, Call> {
    fn answer_and_heap(&self, case: &Case) -> (Box<dyn AnyAnswer>, HeapUse) {
        let copy = input_of::<I>(case).clone();
        let (answer, used) = heap::used_by(|| (self.call)(copy));
        (Box::new(Compared(answer)), used)
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        let (_, used) = heap::used_by(|| black_box(Box::new(input_of::<I>(&cases[0]).clone())));
        Box::new(OnCopies {
            call: &self.call,
            originals: cases.iter().map(Case::shared).collect(),
            next: 0,
            most_copies: (COPIED_BYTES / used.peak.0.max(1)).clamp(1, cases.len() as u64),
            copies: Vec::new(),
            kept: self.is_all_in_place.get().then(Vec::new),
        })
    }
}

struct OnCopies<'a, I, A, Call> {
    call: &'a Call,
    originals: Vec<Rc<Made<I>>>,
    next: usize,
    most_copies: u64,
    copies: Vec<I>,
    /// The answers, where dropping them is not timed.
    kept: Option<Vec<Option<A>>>,
}

impl<I: Clone, A, Call: Fn(I) -> A> Calls for OnCopies<'_, I, A, Call> {
    fn refill(&mut self, wanted: u64) -> u64 {
        let calls = wanted.min(self.most_copies);
        if let Some(kept) = &mut self.kept {
            kept.clear();
            kept.resize_with(calls as usize, || None);
        }
        for _ in 0..calls {
            self.copies.push(self.originals[self.next].input.clone());
            self.next = (self.next + 1) % self.originals.len();
        }
        calls
    }

    fn make(&mut self, _calls: u64) {
        let answers = self.copies.drain(..).map(|copy| black_box((self.call)(black_box(copy))));
        match &mut self.kept {
            Some(kept) => answers.zip(kept).for_each(|(answer, place)| *place = Some(answer)),
            None => answers.for_each(drop),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Bench;
    use std::cell::Cell;

    thread_local!(static DROPS: Cell<u32> = const { Cell::new(0) });

    #[derive(Clone, Debug, PartialEq)]
    struct Counted;

    impl Drop for Counted {
        fn drop(&mut self) {
            DROPS.set(DROPS.get() + 1);
        }
    }

    #[test]
    fn dropping_is_timed_for_all_the_variants_of_a_bench_or_for_none() {
        let timed_drops = |bench: Bench<Counted, Counted>| {
            let problem = &bench.as_ref().problems[0];
            let cases = problem.generators[0].cases(&[1], 1);
            Vec::from_iter(problem.variants.iter().map(|variant| {
                let mut calls = variant.prepare(&cases);
                calls.refill(1);
                DROPS.set(0);
                calls.make(1);
                DROPS.get()
            }))
        };
        let in_place = || Bench::new("drop", 1).input("one", |_, _| Counted).variant_in_place("a", |_| {});
        assert_eq!(timed_drops(in_place().variant_in_place("b", |_| {})), [0, 0]);
        assert_eq!(
            timed_drops(in_place().variant("b", Clone::clone).variant_consuming("c", |one| one)),
            [1; 3]
        );
    }
}
