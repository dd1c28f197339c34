//! Shapes of a tree or graph.

use super::Entry;
use crate::format::graph::Edge;
use crate::format::language::GraphRules;
use crate::record::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum GraphShape {
    /// Each vertex hangs from any earlier one.
    Bushy,
    /// Random edges, with no tree among them.
    Scattered,
    Path,
    Star,
    Caterpillar,
    Broom,
    Binary,
    Deep,
    Grid,
    NearPath,
}

use GraphShape::*;

/// A graph with more edges than such a tree gets random ones besides.
pub const TREES: &[Entry<GraphShape>] = &[
    ("path", Path, "A path"),
    ("star", Star, "A star"),
    ("caterpillar", Caterpillar, "A path with a leaf at each vertex"),
    ("broom", Broom, "A path that ends in a star"),
    ("binary", Binary, "A complete binary tree"),
    ("deep", Deep, "A random tree, tall and thin"),
];
pub const GRAPHS: &[Entry<GraphShape>] = &[
    ("grid", Grid, "A square grid"),
    ("near-path", NearPath, "A path with short cuts between near vertices"),
];

impl GraphShape {
    /// A vertex before `child`, which is not 0.
    pub fn parent(self, child: usize, vertices: usize, rng: &mut Rng) -> usize {
        match self {
            Bushy | Scattered => rng.below(child),
            Path | NearPath | Grid => child - 1,
            Star => 0,
            Caterpillar => (child - 1) & !1,
            Broom => (child - 1).min(vertices / 2),
            Binary => (child - 1) / 2,
            Deep => child - 1 - rng.below(child.min(8)),
        }
    }

    pub fn edges(self, rules: GraphRules, vertices: usize, count: usize, rng: &mut Rng) -> Vec<Edge> {
        let edge = |u: usize, v: usize| [u as i64, v as i64];
        let mut edges: Vec<Edge> = Vec::with_capacity(count);
        match self {
            Scattered => {}
            Grid => {
                let side = vertices.min(count / 2).isqrt().max(1);
                let neighbours = (1..vertices).flat_map(|v| {
                    [(v % side > 0).then(|| edge(v - 1, v)), v.checked_sub(side).map(|above| edge(above, v))]
                });
                edges.extend(neighbours.flatten().take(count));
            }
            _ => edges.extend((1..vertices).take(count).map(|v| edge(self.parent(v, vertices, rng), v))),
        }
        let reach = 2 + 2 * count / vertices.max(1);
        while edges.len() < count {
            let u = rng.below(vertices);
            let v = if matches!(self, NearPath | Grid) {
                u.abs_diff(2 + rng.below(reach)) % vertices
            } else {
                rng.below(vertices)
            };
            edges.push(if rules.acyclic { edge(u.min(v), u.max(v)) } else { edge(u, v) });
        }
        edges
    }
}

pub fn shuffle(edges: &mut [Edge], rules: GraphRules, vertices: usize, rng: &mut Rng) {
    let mut labels: Vec<u32> = (0..vertices as u32).collect();
    rng.shuffle(&mut labels);
    for edge in edges.iter_mut() {
        let turned = usize::from(!rules.directed && rng.one_in(2));
        *edge = [edge[turned], edge[1 - turned]].map(|vertex| labels[vertex as usize].into());
    }
    rng.shuffle(edges);
}
