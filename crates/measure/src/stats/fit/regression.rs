//! Robust regression of values on sums of effects.
//!
//! It minimises Huber's loss: squares for small residuals, which is efficient, and absolute values
//! for large ones, so that an interrupted run cannot drag the result. Each step is a weighted
//! least-squares problem, which conjugate gradients solve in time linear in the data.

const MOST_STEPS: usize = 40;
const MOST_GRADIENT_STEPS: usize = 100;
/// A step that moves no effect by this much is the last. The values are logarithms of times.
const SETTLED: f64 = 5e-5;

/// Effect 0 stays 0, and fills the places that an observation does not need.
pub const FIRST_EFFECT: usize = 1;

/// Says that `value` is about the sum of some effects. A prior is one with a single effect.
#[derive(Clone, Copy)]
pub struct Observation {
    value: f64,
    effects: [usize; 4],
    /// Beyond this, a residual is an outlier.
    bend: f64,
    weight: f64,
}

impl Observation {
    pub fn new(value: f64, some_effects: &[usize], bend: f64, weight: f64) -> Self {
        let mut effects = [0; 4];
        effects[..some_effects.len()].copy_from_slice(some_effects);
        Self { value, effects, bend, weight }
    }

    /// What these effects leave unexplained, as an observation of a single effect.
    pub fn residual_of(&self, effects: &[f64]) -> Self {
        Self::new(self.value - self.sum(effects), &[FIRST_EFFECT], self.bend, self.weight)
    }

    #[inline(always)]
    fn sum(&self, effects: &[f64]) -> f64 {
        let [a, b, c, d] = self.effects;
        effects[a] + effects[b] + effects[c] + effects[d]
    }

    #[inline(always)]
    fn add_to(&self, totals: &mut [f64], amount: f64) {
        for &effect in &self.effects {
            if effect >= FIRST_EFFECT {
                totals[effect] += amount;
            }
        }
    }
}

/// Improves `effects` until they fit. One that no observation names stays as it is.
pub fn fit(observations: &[Observation], effects: &mut [f64]) {
    for _ in 0..MOST_STEPS {
        let (mut pull, mut weighted) = (vec![0.0; effects.len()], observations.to_vec());
        for observation in &mut weighted {
            let residual = observation.value - observation.sum(effects);
            observation.weight *= (observation.bend / residual.abs()).min(1.0);
            observation.add_to(&mut pull, observation.weight * residual);
        }
        let step = solve(&weighted, pull);
        effects.iter_mut().zip(&step).for_each(|(effect, step)| *effect += step);
        if step.iter().all(|step| step.abs() < SETTLED) {
            break;
        }
    }
}

/// The step that cancels `pull` in the normal equations, which their diagonal preconditions.
fn solve(observations: &[Observation], mut pull: Vec<f64>) -> Vec<f64> {
    let size = pull.len();
    let mut diagonal = vec![0.0; size];
    observations.iter().for_each(|observation| observation.add_to(&mut diagonal, observation.weight));
    let scaled = |pull: &[f64]| -> Vec<f64> {
        pull.iter()
            .zip(&diagonal)
            .map(|(pull, &weight)| if weight > 0.0 { pull / weight } else { 0.0 })
            .collect()
    };
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f64>();

    let (mut step, mut direction) = (vec![0.0; size], scaled(&pull));
    let mut error = dot(&pull, &direction);
    let enough = (error * 1e-3).max(1e-18);
    for _ in 0..MOST_GRADIENT_STEPS {
        if error <= enough {
            break;
        }
        let mut response = vec![0.0; size];
        for observation in observations {
            observation.add_to(&mut response, observation.weight * observation.sum(&direction));
        }
        let length = error / dot(&direction, &response);
        for effect in 0..size {
            step[effect] += length * direction[effect];
            pull[effect] -= length * response[effect];
        }
        let steepest = scaled(&pull);
        let earlier = std::mem::replace(&mut error, dot(&pull, &steepest));
        direction.iter_mut().zip(steepest).for_each(|(old, new)| *old = new + error / earlier * *old);
    }
    step
}
