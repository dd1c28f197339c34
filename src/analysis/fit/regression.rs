//! Robust regression of values on sums of effects.
//!
//! It minimises Huber's loss: squares for small residuals, which is efficient, and absolute values
//! for large ones, so that an interrupted run cannot drag the result. Each step is a weighted
//! least-squares problem, which conjugate gradients solve in time linear in the data.

const MOST_STEPS: usize = 40;
const MOST_GRADIENT_STEPS: usize = 100;
/// A step that moves no effect by this much is the last. The values are logarithms of times.
const SETTLED: f64 = 5e-5;

/// Says that `value` is about the sum of some effects. A prior is one with a single effect.
pub struct Observation {
    pub value: f64,
    pub effects: Vec<usize>,
    /// Beyond this, a residual is an outlier.
    pub bend: f64,
    pub weight: f64,
}

impl Observation {
    fn sum(&self, effects: &[f64]) -> f64 {
        self.effects.iter().map(|&effect| effects[effect]).sum()
    }
}

/// Improves `effects` until they fit. One that no observation names stays as it is.
pub fn fit(observations: &[&Observation], effects: &mut [f64]) {
    for _ in 0..MOST_STEPS {
        let (mut pull, mut weights) = (vec![0.0; effects.len()], Vec::with_capacity(observations.len()));
        for observation in observations {
            let residual = observation.value - observation.sum(effects);
            let weight = observation.weight * (observation.bend / residual.abs()).min(1.0);
            observation.effects.iter().for_each(|&effect| pull[effect] += weight * residual);
            weights.push(weight);
        }
        let step = solve(observations, &weights, pull);
        effects.iter_mut().zip(&step).for_each(|(effect, step)| *effect += step);
        if step.iter().all(|step| step.abs() < SETTLED) {
            break;
        }
    }
}

/// The step that cancels `pull` in the normal equations, which their diagonal preconditions.
fn solve(observations: &[&Observation], weights: &[f64], mut pull: Vec<f64>) -> Vec<f64> {
    let size = pull.len();
    let spread = |amount: &dyn Fn(&Observation) -> f64| {
        let mut totals = vec![0.0; size];
        for (observation, weight) in observations.iter().zip(weights) {
            let amount = weight * amount(observation);
            observation.effects.iter().for_each(|&effect| totals[effect] += amount);
        }
        totals
    };
    let diagonal = spread(&|_| 1.0);
    let scaled = |pull: &[f64]| -> Vec<f64> {
        pull.iter()
            .zip(&diagonal)
            .map(|(pull, &weight)| if weight > 0.0 { pull / weight } else { 0.0 })
            .collect()
    };
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(one, other)| one * other).sum::<f64>();

    let (mut step, mut direction) = (vec![0.0; size], scaled(&pull));
    let mut error = dot(&pull, &direction);
    let enough = (error * 1e-4).max(1e-18);
    for _ in 0..MOST_GRADIENT_STEPS {
        if error <= enough {
            break;
        }
        let response = spread(&|observation| observation.sum(&direction));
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
