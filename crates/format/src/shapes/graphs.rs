//! Shapes of a tree or graph.

use super::Entry;
use crate::graph::Edge;
use crate::language::GraphRules;
use constlab_measure::record::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum GraphShape {
    /// Each vertex hangs from any earlier one.
    Bushy,
    /// Random edges, with no tree among them.
    Scattered,
    Path,
    Star,
    /// With this many leaves at each vertex of a path.
    Caterpillar(u32),
    /// Its handle has this many percent of the vertices.
    Broom(u32),
    /// A complete tree, with this many children to a vertex.
    Wide(u32),
    /// Each vertex hangs from one of this many before it.
    Deep(u32),
    /// This many paths from one vertex.
    Spider(u32),
    /// What joining this many equal trees at a time gives.
    Binomial(u32),
    Grid,
    NearPath,
    /// A grid of this width. Its kinds of edge are the rungs, the rails and the rest.
    Strip(u32),
    /// Layers of this width. The kinds are one edge to each vertex, and the others from the layer before.
    Layers(u32),
    /// A path, and short cuts that pass up to this many vertices.
    Skips(u32),
    /// A path through this many percent of the vertices, edges from each of those to a hub, and edges
    /// from the hub to the rest.
    Hub(u32),
}

/// An edge, and what its weight goes by.
#[derive(Clone, Copy)]
pub struct Line {
    pub edge: Edge,
    /// Below `KINDS`. For most shapes, 0 is an edge of the tree and 1 any other.
    pub kind: u8,
    /// Among the edges of its kind, in the order in which the shape has them.
    pub index: u32,
}

pub const KINDS: usize = 3;

/// How a shape's edges are written down: each word of `LISTINGS` that is given.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Listing([bool; LISTINGS.len()]);

pub const LISTINGS: [&str; 6] =
    ["shuffled", "labels-shuffled", "labels-reversed", "edges-shuffled", "edges-reversed", "turned"];

use GraphShape::*;

/// A graph with more edges than such a tree gets random ones besides.
pub const TREES: &[Entry<GraphShape>] = &[
    ("path", Path, "A path"),
    ("star", Star, "A star"),
    ("caterpillar", Caterpillar(1), "A path with a leaf at each vertex"),
    ("broom", Broom(50), "A path that ends in a star"),
    ("binary", Wide(2), "A complete binary tree"),
    ("deep", Deep(8), "A random tree, tall and thin"),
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
            Star => 0,
            Caterpillar(leaves) => (child - 1) - (child - 1) % (leaves as usize + 1),
            Broom(percent) => (child - 1).min(vertices * percent as usize / 100),
            Wide(children) => (child - 1) / children as usize,
            Deep(reach) => child - 1 - rng.below(child.min(reach as usize)),
            Spider(legs) | Layers(legs) => child.saturating_sub(legs as usize),
            Binomial(base) => {
                let mut powers =
                    std::iter::successors(Some(base as usize), |power| power.checked_mul(base as usize));
                child - powers.find_map(|power| Some(child % power).filter(|&rest| rest > 0)).unwrap_or(child)
            }
            _ => child - 1,
        }
    }

    pub fn edges(self, rules: GraphRules, vertices: usize, count: usize, rng: &mut Rng) -> Vec<Line> {
        let (mut lines, mut counts) = (Vec::with_capacity(count), [0; KINDS]);
        // True while more are wanted.
        let mut add = |u: usize, v: usize, kind: u8| {
            let (edge, index) =
                (if rules.acyclic { [u.min(v), u.max(v)] } else { [u, v] }, &mut counts[usize::from(kind)]);
            if lines.len() < count {
                lines.push(Line { edge: edge.map(|end| end as i64), kind, index: *index });
                *index += 1;
            }
            count - lines.len()
        };
        let hub = if let Hub(percent) = self { vertices * percent as usize / 100 } else { 0 };
        let width =
            if let Strip(width) = self { width as usize } else { vertices.min(count / 2).isqrt().max(1) };
        let mut left = count;
        for v in 1..vertices {
            left = match self {
                _ if left == 0 => break,
                Scattered => break,
                Grid | Strip(_) => {
                    let has_both_ways = self != Grid && rules.directed && !rules.acyclic;
                    let rung = (v % width > 0).then(|| add(v - 1, v, 0));
                    let rung = rung.map(|left| if has_both_ways { add(v, v - 1, 0) } else { left });
                    v.checked_sub(width).map(|above| add(above, v, 1)).or(rung).unwrap_or(left)
                }
                Hub(_) if v > hub => add(hub, v, 2),
                Hub(_) if v == hub => add(v - 1, hub, 1),
                // Spokes are left out where the tree needs all the edges.
                Hub(_) if rules.connected && left <= vertices - v => add(v - 1, v, 0),
                Hub(_) => add(v - 1, v, 0).min(add(v - 1, hub, 1)),
                _ => add(self.parent(v, vertices, rng), v, 0),
            };
        }
        let reach = if let Skips(reach) = self { reach as usize } else { 2 + 2 * count / vertices.max(1) };
        for _ in 0..left {
            let u = rng.below(vertices);
            match self {
                NearPath | Grid => add(u, u.abs_diff(2 + rng.below(reach)) % vertices, 1),
                Skips(_) | Strip(_) => {
                    add(u.saturating_sub(2 + rng.below(reach)), u, 1 + u8::from(self == Strip(width as u32)))
                }
                Layers(width) => {
                    let layer = u.saturating_sub(1) / width as usize * width as usize;
                    add(layer.saturating_sub(rng.below(width as usize)), u, 1)
                }
                Hub(_) => add(hub, (hub + 1 + u % (vertices - hub)).min(vertices - 1), 2),
                _ => add(u, rng.below(vertices), 1),
            };
        }
        lines
    }
}

impl Listing {
    /// Labels, the order of edges and, where they have no direction, their ends.
    pub const SHUFFLED: Self = Self([true, false, false, false, false, false]);

    pub fn with(mut self, word: &str) -> Option<Self> {
        self.0[LISTINGS.iter().position(|&known| known == word)?] = true;
        Some(self)
    }

    pub fn apply(self, lines: &mut [Line], rules: GraphRules, vertices: usize, rng: &mut Rng) {
        let Self([shuffled, labels_shuffled, labels_reversed, edges_shuffled, edges_reversed, turned]) = self;
        let mut labels: Vec<u32> = (0..vertices as u32).collect();
        // Programs mostly start from the first vertex, so it keeps its place in the shape.
        let moved = labels.get_mut(usize::from(rules.rooted || !shuffled)..).unwrap_or_default();
        if labels_reversed {
            moved.reverse();
        }
        if shuffled || labels_shuffled {
            rng.shuffle(moved);
        }
        for Line { edge, .. } in lines.iter_mut() {
            let first = usize::from(turned != (shuffled && !rules.directed && rng.one_in(2)));
            *edge = [edge[first], edge[1 - first]].map(|vertex| labels[vertex as usize].into());
        }
        if edges_reversed {
            lines.reverse();
        }
        if shuffled || edges_shuffled {
            rng.shuffle(lines);
        }
    }
}
