//! The ways to add a function to a bench.

use super::Bench;
use super::answers::{AnyType, Unseen};
use super::routines::{Borrowing, Fresh};
use crate::problem::variant::State;
use constlab_measure::record::Calling;
use std::fmt::Debug;

impl<I: 'static, A: Debug + 'static> Bench<I, A> {
    /// Adds a function to rank. The first one is trusted, so make it the plainest. Its answer may borrow from
    /// the input.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("half", 1000)
    ///     .input("negative", |_, n| -(n as i32))
    ///     .variant("divide", |x| x / 2)
    ///     .variant("shift", |x| x >> 1);
    /// assert!(bench.check().unwrap_err().contains("it answered -1, but divide answered 0"));
    /// ```
    pub fn variant(self, name: impl AsRef<str>, call: impl Fn(&'static I) -> A + 'static) -> Self {
        self.borrowing(name, State::None, |_| (), move |(), input| call(input))
    }

    /// Adds a function that needs something built first. `set_up` is outside the time and the
    /// instruction count, and its own time is shown beside them. Its memory counts in the peak heap.
    /// What it builds may borrow from the input.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// use std::collections::HashSet;
    /// let bench = constlab::Bench::new("contains", 1000)
    ///     .input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.below(50))))
    ///     .variant("scan", |keys| keys.contains(&7))
    ///     .variant_with("hash", |keys| HashSet::<_>::from_iter(keys.clone()), |set, _| set.contains(&7));
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_with<S: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&S, &'static I) -> A + 'static,
    ) -> Self {
        self.borrowing(name, State::Built, set_up, move |state, input| call(state, input))
    }

    /// Like [`variant_with`](Self::variant_with), but a call may change what `set_up` made, such as a
    /// buffer to use again. Every call must give the same answer.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("words", 1000)
    ///     .input("spaced", |_, n| "a ".repeat(n))
    ///     .variant("count", |text| text.split(' ').count())
    ///     .variant_with_scratch("never cleared", |text| (text.split(' '), Vec::new()), |(split, words), _| {
    ///         words.extend(split.clone());
    ///         words.len()
    ///     });
    /// assert!(bench.check().unwrap_err().contains("its first call answered 2, and a later one 4"));
    /// ```
    pub fn variant_with_scratch<S: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&mut S, &'static I) -> A + 'static,
    ) -> Self {
        self.borrowing(name, State::Scratch, set_up, call)
    }

    /// Adds a function that changes or uses up a state, such as one that removes keys from a set. `make`
    /// builds a state before every call, outside the time and the counts. The call owns it, and so pays for
    /// dropping it, unless it hands it to [`drop_later`](crate::drop_later).
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// use std::collections::BTreeSet;
    /// let bench = constlab::Bench::new("remove", 1000)
    ///     .input("rising", |_, n| Vec::from_iter(0..n))
    ///     .variant("known", |keys| keys.len())
    ///     .variant_with_fresh("tree", |keys| BTreeSet::from_iter(keys), |mut set, keys| {
    ///         keys.iter().filter(|key| set.remove(key)).count()
    ///     });
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_with_fresh<S: 'static>(
        self,
        name: impl AsRef<str>,
        make: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(S, &'static I) -> A + 'static,
    ) -> Self {
        self.fresh(name, make, call)
    }

    /// Adds a function that uses up its input. Each call gets a clone, made outside the time. It pays
    /// for dropping that, so its rivals are then charged for dropping one too.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("median", 1000)
    ///     .input("falling", |_, n| Vec::from_iter((0..n).rev()))
    ///     .variant("known", |values| values.len() / 2)
    ///     .variant_consuming("select", |mut values| {
    ///         let middle = values.len() / 2;
    ///         *values.select_nth_unstable(middle).1
    ///     });
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_consuming(self, name: impl AsRef<str>, call: impl Fn(I) -> A + 'static) -> Self
    where
        I: Clone,
    {
        self.consuming(name, call)
    }
}

impl<I: Clone + PartialEq + Debug + 'static> Bench<I, I> {
    /// Adds a function that changes its input, such as a sort. Each call gets a clone, made outside
    /// the time, and the changed clone is its answer.
    ///
    /// ```
    /// # use constlab_lab as constlab;
    /// let bench = constlab::Bench::new("sort", 1000)
    ///     .input("random", |rng, n| Vec::from_iter((0..n).map(|_| rng.bits())))
    ///     .variant_in_place("stable", |values| values.sort())
    ///     .variant_in_place("unstable", |values| values.sort_unstable());
    /// assert_eq!(bench.check(), Ok(()));
    /// ```
    pub fn variant_in_place(self, name: impl AsRef<str>, change: impl Fn(&mut I) + 'static) -> Self {
        self.fingerprinted().on_a_copy(name, move |mut input| {
            change(&mut input);
            input
        })
    }
}

/// The same methods, for variants that each have their own type of answer.
impl<I: 'static> Bench<I, (), AnyType> {
    pub fn variant<R: 'static>(
        self,
        name: impl AsRef<str>,
        call: impl Fn(&'static I) -> R + 'static,
    ) -> Self {
        self.borrowing(name, State::None, |_| (), move |(), input| Unseen(call(input)))
    }

    pub fn variant_with<S: 'static, R: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&S, &'static I) -> R + 'static,
    ) -> Self {
        self.borrowing(name, State::Built, set_up, move |state, input| Unseen(call(state, input)))
    }

    pub fn variant_with_scratch<S: 'static, R: 'static>(
        self,
        name: impl AsRef<str>,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&mut S, &'static I) -> R + 'static,
    ) -> Self {
        self.borrowing(name, State::Scratch, set_up, move |state, input| Unseen(call(state, input)))
    }

    pub fn variant_with_fresh<S: 'static, R: 'static>(
        self,
        name: impl AsRef<str>,
        make: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(S, &'static I) -> R + 'static,
    ) -> Self {
        self.fresh(name, make, move |state, input| Unseen(call(state, input)))
    }

    pub fn variant_consuming<R: 'static>(self, name: impl AsRef<str>, call: impl Fn(I) -> R + 'static) -> Self
    where
        I: Clone,
    {
        self.consuming(name, move |input| Unseen(call(input)))
    }

    pub fn variant_in_place(self, name: impl AsRef<str>, change: impl Fn(&mut I) + 'static) -> Self
    where
        I: Clone,
    {
        self.on_a_copy(name, move |mut input| {
            change(&mut input);
            Unseen(input)
        })
    }
}

impl<I: 'static, A, M> Bench<I, A, M> {
    fn borrowing<S: 'static, R: Debug + 'static>(
        self,
        name: impl AsRef<str>,
        state: State,
        set_up: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(&mut S, &'static I) -> R + 'static,
    ) -> Self {
        let shared = self.with_an_answer_to_drop();
        self.add(name, state, Borrowing { set_up, call, shared })
    }

    fn fresh<S: 'static, R: Debug + 'static>(
        self,
        name: impl AsRef<str>,
        make: impl Fn(&'static I) -> S + 'static,
        call: impl Fn(S, &'static I) -> R + 'static,
    ) -> Self {
        let shared = self.with_an_answer_to_drop();
        self.add(name, State::None, Fresh { make, call, is_a_copy: false, shared })
    }

    fn consuming<R: Debug + 'static>(self, name: impl AsRef<str>, call: impl Fn(I) -> R + 'static) -> Self
    where
        I: Clone,
    {
        self.shared.calling.set(Calling::OwningTheInput);
        self.shared.copy.set(Some(I::clone));
        self.on_a_copy(name, call)
    }

    fn on_a_copy<R: Debug + 'static>(self, name: impl AsRef<str>, call: impl Fn(I) -> R + 'static) -> Self
    where
        I: Clone,
    {
        let shared = self.shared.clone();
        let call = move |copy: I, _: &'static I| call(copy);
        self.add(name, State::None, Fresh { make: I::clone, call, is_a_copy: true, shared })
    }

    /// Only while every variant works in place is no answer dropped in the time.
    fn with_an_answer_to_drop(&self) -> std::rc::Rc<super::Shared<I>> {
        if self.shared.calling.get() == Calling::InPlace {
            self.shared.calling.set(Calling::InALoop);
        }
        self.shared.clone()
    }
}
