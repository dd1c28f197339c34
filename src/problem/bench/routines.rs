//! A bench's closures as routines: one kind borrows its input, and one uses it up.

use super::input_of;
use crate::model::units::Bytes;
use crate::problem::Case;
use crate::problem::calls::{Calls, Repeated};
use crate::problem::variant::{AnyAnswer, Routine};
use crate::sys::heap;
use std::any::Any;
use std::fmt::Debug;
use std::hint::black_box;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

/// Copies for a batch are made for no longer than this, which also bounds their memory.
const LONGEST_REFILL: Duration = Duration::from_millis(10);

struct Compared<A>(A);

impl<A: PartialEq + Debug + 'static> AnyAnswer for Compared<A> {
    fn text(&self) -> String {
        format!("{:?}", self.0)
    }

    fn equals(&self, other: &dyn AnyAnswer) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| self.0 == other.0)
    }
}

pub struct Borrowing<I, SetUp, Call> {
    pub set_up: SetUp,
    pub call: Call,
    pub input: PhantomData<I>,
}

impl<I: 'static, S: 'static, A, SetUp, Call> Routine for Borrowing<I, SetUp, Call>
where
    A: PartialEq + Debug + 'static,
    SetUp: Fn(&I) -> S,
    Call: Fn(&S, &I) -> A,
{
    fn answer_and_peak(&self, case: &Case) -> (Box<dyn AnyAnswer>, Bytes) {
        let input = input_of(case);
        let (answer, peak) = heap::peak_during(|| (self.call)(&black_box((self.set_up)(input)), input));
        (Box::new(Compared(answer)), peak)
    }

    fn prepare<'a>(&'a self, cases: &'a [Case]) -> Box<dyn Calls + 'a> {
        let ready: Vec<_> = cases.iter().map(input_of).map(|input| ((self.set_up)(input), input)).collect();
        // The compiler must neither carry a result from one call to the next, nor drop one as unused.
        let call =
            |(state, input): &(S, &I)| drop(black_box((self.call)(black_box(state), black_box(input))));
        match <[_; 1]>::try_from(ready) {
            // A loop over one case would show in a call of a nanosecond.
            Ok([only]) => Box::new(Repeated(move || call(&only))),
            Err(all) => Box::new(Repeated(move || all.iter().for_each(call))),
        }
    }
}

pub struct Consuming<I, Call> {
    pub call: Call,
    pub input: PhantomData<I>,
}

impl<I: Clone + 'static, A: PartialEq + Debug + 'static, Call: Fn(I) -> A> Routine for Consuming<I, Call> {
    fn answer_and_peak(&self, case: &Case) -> (Box<dyn AnyAnswer>, Bytes) {
        let copy = input_of::<I>(case).clone();
        let (answer, peak) = heap::peak_during(|| (self.call)(copy));
        (Box::new(Compared(answer)), peak)
    }

    fn prepare<'a>(&'a self, cases: &'a [Case]) -> Box<dyn Calls + 'a> {
        let originals = cases.iter().map(input_of).collect();
        Box::new(OnCopies { call: &self.call, originals, copies: Vec::new(), answers: Vec::new() })
    }
}

struct OnCopies<'a, I, A, Call> {
    call: &'a Call,
    originals: Vec<&'a I>,
    copies: Vec<I>,
    /// Often the copies themselves, so freeing them is no more timed than making them.
    answers: Vec<Option<A>>,
}

impl<I: Clone, A, Call: Fn(I) -> A> Calls for OnCopies<'_, I, A, Call> {
    fn refill(&mut self, wanted: u64) -> u64 {
        self.answers.clear();
        let (start, mut calls) = (Instant::now(), 0);
        while calls == 0 || calls < wanted && start.elapsed() < LONGEST_REFILL {
            self.copies.extend(self.originals.iter().copied().cloned());
            calls += 1;
        }
        // Writing the places now keeps their page faults out of the time.
        self.answers.resize_with(self.copies.len(), || None);
        calls
    }

    fn make(&mut self, _calls: u64) {
        for (copy, answer) in self.copies.drain(..).zip(&mut self.answers) {
            *answer = Some((self.call)(black_box(copy)));
            black_box(answer);
        }
    }
}
