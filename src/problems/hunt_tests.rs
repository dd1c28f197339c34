//! The search, on costs that are counted rather than timed.

use anyhow::Result;
use constlab_format::{Format, Generated};
use constlab_lab::games::Token;
use constlab_lab::problem::{Case, Lab};
use constlab_measure::engine::Placement;
use constlab_measure::engine::input_source::{Draft, InputSource, Recipes};
use constlab_measure::record::Rng;
use constlab_programs::search::hunt::search::{self, Cost, Gain, Plan};
use constlab_programs::setup::{Setup, SetupRequest};
use std::collections::{HashMap, HashSet, VecDeque};
use std::rc::Rc;
use std::time::Duration;

struct Counted {
    steps_of: fn(&[u32]) -> usize,
    noise: Option<Rng>,
    best: Vec<u32>,
}

impl Cost for Counted {
    fn is_exact(&self) -> bool {
        self.noise.is_none()
    }

    fn measure(&mut self, draft: &Draft, _: Placement) -> Result<f64> {
        let values = draft.get::<Vec<Case>>()[0].get::<Token>();
        let noise = self.noise.as_mut().map_or(100, |noise| noise.range(70..=130));
        Ok((values.len() + (self.steps_of)(values)) as f64 * f64::from(noise))
    }

    fn keep_best(&mut self, draft: &Draft, _gain: f64) -> Result<()> {
        self.best = draft.get::<Vec<Case>>()[0].get::<Token>().clone();
        Ok(())
    }
}

fn search(
    steps_of: fn(&[u32]) -> usize,
    noisy: bool,
    only_sample: bool,
    seed: u64,
) -> (Option<Gain>, Vec<u32>) {
    let mut cost = Counted { steps_of, noise: noisy.then(|| Rng::new(seed)), best: Vec::new() };
    let plan =
        Plan { n: Some(3000), seed, time: Duration::from_secs(1 << 20), steps: Some(1500), only_sample };
    let lab = Lab::built_in();
    let problems = crate::commands::Problems::of(&lab);
    let setup =
        Setup::open(&problems, &SetupRequest { problem: Some("token".into()), ..SetupRequest::default() })
            .unwrap();
    let source = setup.source().unwrap();
    let found =
        search::search(source, source.starts(plan.n, seed).unwrap(), false, &mut cost, &plan).unwrap();
    (found.gain, cost.best)
}

fn pattern(values: &[u32]) -> usize {
    100 * values.windows(3).filter(|window| *window == [6, 1, 13]).count()
}

fn climbs(values: &[u32]) -> usize {
    values.chunk_by(|one, next| one < next).map(|climb| climb.len() * climb.len() / 20).sum()
}

fn collisions(values: &[u32]) -> usize {
    let mut chains = HashMap::<u32, usize>::new();
    HashSet::<&u32>::from_iter(values)
        .into_iter()
        .for_each(|value| *chains.entry(value % 512).or_default() += 1);
    chains.values().map(|length| length * length / 2).sum()
}

#[test]
fn it_finds_planted_weaknesses_that_sampling_does_not() {
    let gain = |gain| if let Some(Gain::Exact(gain)) = gain { gain } else { 1.0 };
    for (index, weakness) in [pattern, climbs, collisions].into_iter().enumerate() {
        let (found, sampled) =
            (gain(search(weakness, false, false, 1).0), gain(search(weakness, false, true, 1).0));
        assert!(found >= 2.0 && found > 1.5 * sampled, "weakness {index}: {found} against {sampled}");
    }
}

/// The steps of a model program, on the numbers of an input.
struct Model(Rc<Format>, fn(&[usize]) -> usize);

impl Cost for Model {
    fn is_exact(&self) -> bool {
        true
    }

    fn measure(&mut self, draft: &Draft, _: Placement) -> Result<f64> {
        let text = String::from_utf8(self.0.text(draft.get()))?;
        let numbers: Vec<usize> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        Ok((numbers.len() + self.1(&numbers)) as f64)
    }

    fn keep_best(&mut self, _: &Draft, _gain: f64) -> Result<()> {
        Ok(())
    }
}

/// The edges that Bellman-Ford with a queue looks at.
fn relaxations(numbers: &[usize]) -> usize {
    let mut edges = vec![Vec::new(); numbers[0] + 1];
    for &[u, v, weight] in numbers[2..].as_chunks().0 {
        edges[u].push((v, weight));
        edges[v].push((u, weight));
    }
    let (mut distances, mut is_queued) = (vec![usize::MAX; edges.len()], vec![false; edges.len()]);
    let (mut queue, mut steps) = (VecDeque::from([1]), 0);
    distances[1] = 0;
    while let Some(u) = queue.pop_front() {
        (is_queued[u], steps) = (false, steps + edges[u].len());
        for &(v, weight) in &edges[u] {
            if distances[u] + weight < distances[v] {
                distances[v] = distances[u] + weight;
                queue.extend((!std::mem::replace(&mut is_queued[v], true)).then_some(v));
            }
        }
    }
    steps
}

#[test]
fn a_recipe_is_found_that_no_generator_comes_near() {
    let format = Rc::new(Format::parse("n: 2..1500, m: 0..1500\ngraph n m, w: 1..10^6").unwrap());
    let plan =
        Plan { n: None, seed: 1, time: Duration::from_secs(1 << 20), steps: Some(500), only_sample: false };
    let mut model = Model(format.clone(), relaxations);
    let source = Generated(format.clone());
    let found = search::search(&source, source.starts(None, 1).unwrap(), false, &mut model, &plan).unwrap();
    let recipe = format.make(found.origin.trim_start_matches("a mutant of "), None, 1).unwrap();
    assert!(
        model.measure(&recipe, Placement::default()).unwrap() > 5.0 * found.generator_cost,
        "{}",
        found.origin
    );
}

#[test]
fn a_seed_repeats_the_search() {
    assert_eq!(search(climbs, false, false, 2).1, search(climbs, false, false, 2).1);
}

#[test]
#[ignore = "slow; CI runs it"]
fn noise_is_no_gain_and_hides_none() {
    for seed in 0..5 {
        assert!(
            !matches!(search(|_| 0, true, false, seed).0, Some(Gain::Measured(gain)) if gain.is_above_one())
        );
    }
    assert!(matches!(search(climbs, true, false, 1).0, Some(Gain::Measured(gain)) if gain.low() > Some(2.0)));
}
