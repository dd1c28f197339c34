//! A bench's closures as routines: one kind borrows a state that lasts, and one is given a fresh one.
//!
//! Both drop each answer as soon as it is made, within the time, as a caller's loop would.

use super::kept_input;
use crate::heap;
use crate::problem::Case;
use crate::problem::answered::{Answered, AnyAnswer, Repeats};
use crate::problem::calls::{Calls, InTurn};
use crate::problem::variant::Routine;
use constlab_measure::record::Calling;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Debug};
use std::hint::black_box;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// States are made this much at a time. If more were freed at once, the allocator would hand the
/// pages back to the kernel within the time, which it does not in a caller's loop.
const BATCH_BYTES: u64 = 64 << 10;

thread_local!(static DROPPED_LATER: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) });

/// Drops a state of [`variant_with_fresh`](crate::Bench::variant_with_fresh) after the clock has stopped.
/// It costs one small allocation.
///
/// ```
/// # use constlab_lab as constlab;
/// let bench = constlab::Bench::new("pop", 1000).input("rising", |_, n| Vec::from_iter(0..n));
/// let bench = bench.variant_with_fresh("vec", |keys| keys.clone(), |mut stack, _| {
///     let top = stack.pop();
///     constlab::drop_later(stack);
///     top
/// });
/// assert_eq!(bench.check(), Ok(()));
/// ```
pub fn drop_later<T: 'static>(state: T) {
    DROPPED_LATER.with_borrow_mut(|states| states.push(Box::new(state)));
}

/// Returns how many there were.
fn drop_now() -> usize {
    DROPPED_LATER.with_borrow_mut(|states| states.drain(..).count())
}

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

impl<A: Debug + 'static> AnyAnswer for Compared<A> {}

fn erased<A: Debug + 'static>(answer: A) -> Box<dyn AnyAnswer> {
    Box::new(Compared(answer))
}

/// What a bench's variants share, since a later one can change how all are called.
pub struct Shared<I> {
    pub calling: Rc<Cell<Calling>>,
    /// It is there once a variant uses up its input.
    pub copy: Cell<Option<Copier<I>>>,
}

type Copier<I> = fn(&I) -> I;

pub struct Borrowing<I, SetUp, Call> {
    pub set_up: SetUp,
    pub call: Call,
    pub shared: Rc<Shared<I>>,
}

impl<I: 'static, S: 'static, A: Debug + 'static, SetUp, Call> Routine for Borrowing<I, SetUp, Call>
where
    SetUp: Fn(&'static I) -> S,
    Call: Fn(&mut S, &'static I) -> A,
{
    fn answered(&self, case: &Case, repeats: Repeats) -> Answered {
        let input = kept_input(case);
        Answered::of(|| (self.set_up)(input), |state| (self.call)(state, input), repeats, erased)
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        let ready = cases.iter().map(kept_input).map(|input| ((self.set_up)(input), input));
        // The compiler must neither carry a result from one call to the next, nor drop one as unused.
        let calls = InTurn::new(ready.collect(), |(state, input): &mut (S, &'static I)| {
            drop(black_box((self.call)(black_box(state), black_box(*input))))
        });
        self.shared.charged_alike(Box::new(calls), cases)
    }
}

pub struct Fresh<I, Make, Call> {
    pub make: Make,
    pub call: Call,
    /// The state is a copy of the input, which is the lab's memory and not the variant's.
    pub is_a_copy: bool,
    pub shared: Rc<Shared<I>>,
}

impl<I: 'static, S: 'static, A: Debug + 'static, Make, Call> Routine for Fresh<I, Make, Call>
where
    Make: Fn(&'static I) -> S,
    Call: Fn(S, &'static I) -> A,
{
    fn answered(&self, case: &Case, repeats: Repeats) -> Answered {
        let input = kept_input(case);
        let mut copy = self.is_a_copy.then(|| (self.make)(input));
        let mut answered = Answered::of(
            || Some(copy.take().unwrap_or_else(|| (self.make)(input))),
            |state| (self.call)(state.take().expect("it is called once"), input),
            Repeats::NONE,
            erased,
        );
        drop_now();
        if repeats.calls > 0 && answered.first_call.time < repeats.time {
            let again = self.answered(case, Repeats::NONE);
            answered.heap.allocations = again.heap.allocations;
            answered.later.push(again.first);
        }
        answered
    }

    fn prepare(&self, cases: &[Case]) -> Box<dyn Calls + '_> {
        let keeps_answers = self.shared.calling.get() == Calling::InPlace;
        let calls = Box::new(OnFreshStates {
            states: States::new(cases, &self.make),
            call: &self.call,
            kept: keeps_answers.then(Vec::new),
        });
        if self.is_a_copy { calls } else { self.shared.charged_alike(calls, cases) }
    }

    fn drop_time(&self, case: &Case) -> Option<Duration> {
        let input = kept_input(case);
        (self.call)((self.make)(input), input);
        if drop_now() > 0 || self.is_a_copy {
            return None;
        }
        let timed = |()| {
            let state = black_box((self.make)(input));
            let start = Instant::now();
            drop(state);
            start.elapsed()
        };
        [(); 2].map(timed).into_iter().min()
    }
}

/// One state for each of the next calls, made from the inputs in turn.
struct States<I: 'static, S, Make> {
    make: Make,
    inputs: Vec<&'static I>,
    next: usize,
    most: u64,
    batch: Vec<(S, &'static I)>,
}

impl<I, S, Make: Fn(&'static I) -> S> States<I, S, Make> {
    fn new(cases: &[Case], make: Make) -> Self {
        let inputs = Vec::from_iter(cases.iter().map(kept_input));
        let (_, used) = heap::used_by(|| black_box(Box::new(make(inputs[0]))));
        let most = (BATCH_BYTES / used.peak.0.max(1)).clamp(1, cases.len() as u64);
        Self { make, inputs, next: 0, most, batch: Vec::new() }
    }

    fn refill(&mut self, wanted: u64) -> u64 {
        let calls = wanted.min(self.most);
        for _ in 0..calls {
            let input = self.inputs[self.next];
            self.batch.push(((self.make)(input), input));
            self.next = (self.next + 1) % self.inputs.len();
        }
        calls
    }
}

struct OnFreshStates<I: 'static, S, A, Make, Call> {
    states: States<I, S, Make>,
    call: Call,
    /// The answers, where dropping them is not timed.
    kept: Option<Vec<Option<A>>>,
}

impl<I, S, A, Make, Call> Calls for OnFreshStates<I, S, A, Make, Call>
where
    Make: Fn(&'static I) -> S,
    Call: Fn(S, &'static I) -> A,
{
    fn refill(&mut self, wanted: u64) -> u64 {
        drop_now();
        if let Some(kept) = &mut self.kept {
            kept.clear();
            kept.resize_with(wanted.min(self.states.most) as usize, || None);
        }
        self.states.refill(wanted)
    }

    fn make(&mut self, _calls: u64) {
        let batch = self.states.batch.drain(..);
        let answers = batch.map(|(state, input)| black_box((self.call)(black_box(state), black_box(input))));
        match &mut self.kept {
            Some(kept) => answers.zip(kept).for_each(|(answer, place)| *place = Some(answer)),
            None => answers.for_each(drop),
        }
    }
}

impl<I: 'static> Shared<I> {
    /// A rival that uses up its input pays for dropping it. So these calls then drop a copy too.
    fn charged_alike<'a>(&self, calls: Box<dyn Calls + 'a>, cases: &[Case]) -> Box<dyn Calls + 'a> {
        match self.copy.get() {
            Some(copy) => Box::new(DroppingCopies { calls, copies: States::new(cases, copy) }),
            None => calls,
        }
    }
}

struct DroppingCopies<'a, I: 'static> {
    calls: Box<dyn Calls + 'a>,
    copies: States<I, I, fn(&I) -> I>,
}

impl<I> Calls for DroppingCopies<'_, I> {
    fn refill(&mut self, wanted: u64) -> u64 {
        let calls = self.calls.refill(wanted.min(self.copies.most));
        self.copies.refill(calls)
    }

    fn make(&mut self, calls: u64) {
        self.calls.make(calls);
        black_box(&mut self.copies.batch).clear();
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

    fn timed_drops<A, M>(bench: Bench<Counted, A, M>) -> Vec<u32> {
        let problem = &bench.lab.problems[0];
        let cases = problem.generators[0].cases(&[1], 1);
        Vec::from_iter(problem.variants.iter().map(|variant| {
            let mut calls = variant.prepare(&cases);
            calls.refill(1);
            DROPS.set(0);
            calls.make(1);
            DROPS.get()
        }))
    }

    fn bench<A: 'static>() -> Bench<Counted, A> {
        Bench::new("drop", 1).input("one", |_, _| Counted)
    }

    #[test]
    fn dropping_the_answer_is_timed_for_all_the_variants_of_a_bench_or_for_none() {
        let in_place = || bench().variant_in_place("a", |_| {});
        assert_eq!(timed_drops(in_place().variant_in_place("b", |_| {})), [0, 0]);
        assert_eq!(timed_drops(in_place().variant("b", Clone::clone)), [1, 1]);
        assert_eq!(timed_drops(bench().unchecked().variant("a", |_| Counted).variant("b", |_| 7)), [1, 0]);
    }

    #[test]
    fn every_rival_of_one_that_uses_up_its_input_drops_a_copy_too() {
        let mixed = bench().variant("a", |_| 0).variant_consuming("b", |_| 0);
        assert_eq!(timed_drops(mixed.variant_with_fresh("c", |_| (), |(), _| 0)), [1; 3]);
    }

    #[test]
    fn a_fresh_state_is_dropped_in_the_time_unless_it_is_dropped_later() {
        let dropping = bench().variant_with_fresh("a", |_| Counted, |state, _| drop(state));
        let both = dropping.variant_with_fresh("b", |_| Counted, |state, _| crate::drop_later(state));
        assert_eq!(timed_drops(both), [1, 0]);
    }
}
