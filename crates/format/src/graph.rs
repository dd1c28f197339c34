//! Finds the edges that break a graph's rules, and replaces them.

use super::language::GraphRules;
use std::collections::HashSet;

/// Two vertices, counted from 0.
pub type Edge = [i64; 2];

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Flaw {
    #[error("is a loop")]
    Loop,
    #[error("is repeated, but the graph must be simple")]
    Repeated,
    #[error("closes a cycle")]
    Cycle,
    #[error("leaves too few edges for the graph to be connected")]
    Wasted,
    #[error("is on a cycle or follows one, but the graph must be acyclic")]
    Backward,
}

/// Disjoint sets of vertices.
pub struct Parts(Vec<u32>);

impl Parts {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices as u32).collect())
    }

    pub fn root(&mut self, vertex: i64) -> i64 {
        let mut at = vertex as usize;
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at as i64
    }

    pub fn hang(&mut self, root: i64, under: i64) {
        self.0[root as usize] = under as u32;
    }

    /// False if the ends were joined already.
    fn join(&mut self, edge: Edge) -> bool {
        let [u, v] = edge.map(|end| self.root(end));
        self.hang(u.max(v), u.min(v));
        u != v
    }
}

/// Everything but directed cycles, which `ranks` finds.
struct Survey {
    flaws: Vec<(usize, Flaw)>,
    /// Joined by the sound edges. Empty unless the rules depend on it.
    parts: Parts,
    /// Each edge's key and index, sorted. Empty unless the graph is simple.
    keys: Vec<(u64, u32)>,
}

fn key(rules: GraphRules, [u, v]: Edge) -> u64 {
    let [u, v] = if rules.directed && !rules.acyclic { [u, v] } else { [u.min(v), u.max(v)] };
    (u as u64) << 32 | v as u64
}

fn survey(rules: GraphRules, vertices: usize, edges: &[Edge]) -> Survey {
    let (mut keys, mut repeated) = (Vec::new(), vec![false; edges.len()]);
    if rules.simple {
        keys.extend(edges.iter().map(|&edge| key(rules, edge)).zip(0..));
        keys.sort_unstable_by_key(|&(key, index)| u128::from(key) << 32 | u128::from(index));
        keys.windows(2)
            .filter(|pair| pair[0].0 == pair[1].0)
            .for_each(|pair| repeated[pair[1].1 as usize] = true);
    }
    let joins_matter = rules.connected || rules.is_forest();
    let mut parts = Parts::new(if joins_matter { vertices } else { 0 });
    let mut spare = (edges.len() + 1).saturating_sub(vertices);
    let flaws = edges.iter().enumerate().filter_map(|(index, &edge)| {
        let flaw = if edge[0] == edge[1] && (rules.simple || rules.acyclic || rules.loopless) {
            Flaw::Loop
        } else if repeated[index] {
            Flaw::Repeated
        } else if !joins_matter || parts.join(edge) {
            return None;
        } else if rules.is_forest() {
            Flaw::Cycle
        } else if spare == 0 {
            Flaw::Wasted
        } else {
            spare -= 1;
            return None;
        };
        Some((index, flaw))
    });
    Survey { flaws: flaws.collect(), parts, keys }
}

/// Each vertex's place in a topological order. Those that a cycle holds up come last.
fn ranks(vertices: usize, edges: &[Edge]) -> Vec<u32> {
    const NONE: u32 = u32::MAX;
    let (mut first_out, mut waiting) = (vec![NONE; vertices], vec![0u32; vertices]);
    let mut targets = Vec::with_capacity(edges.len());
    for &[u, v] in edges.iter().filter(|[u, v]| u != v) {
        let next = std::mem::replace(&mut first_out[u as usize], targets.len() as u32);
        targets.push((v as u32, next));
        waiting[v as usize] += 1;
    }
    let mut ranks: Vec<u32> = (vertices as u32..).take(vertices).collect();
    let mut ready: Vec<usize> = (0..vertices).filter(|&vertex| waiting[vertex] == 0).collect();
    let mut rank = 0;
    while let Some(&vertex) = ready.get(rank) {
        ranks[vertex] = rank as u32;
        rank += 1;
        let mut out = first_out[vertex];
        while let Some(&(target, next)) = targets.get(out as usize) {
            waiting[target as usize] -= 1;
            if waiting[target as usize] == 0 {
                ready.push(target as usize);
            }
            out = next;
        }
    }
    ranks
}

fn is_backward(ranks: &[u32], [u, v]: Edge) -> bool {
    ranks[u as usize] > ranks[v as usize]
}

/// A search from the first vertex. It follows an edge backwards only when it can go no further.
struct Sweep {
    /// When each vertex was reached.
    ranks: Vec<u32>,
    /// The edges that it followed backwards.
    turned: Vec<usize>,
}

/// None unless the graph must be rooted, and has directions that could keep it from that.
fn sweep(rules: GraphRules, vertices: usize, edges: &[Edge]) -> Option<Sweep> {
    let mut touching =
        (rules.rooted && rules.directed && vertices > 0).then(|| vec![Vec::new(); vertices])?;
    (0..)
        .zip(edges)
        .for_each(|(index, edge): (u32, _)| edge.iter().for_each(|&end| touching[end as usize].push(index)));
    let (mut ranks, mut turned, mut rank) = (vec![u32::MAX; vertices], Vec::new(), 0);
    let (mut ahead, mut behind) = (vec![(0, None)], Vec::new());
    while let Some((vertex, against)) = ahead.pop().or_else(|| behind.pop()) {
        if ranks[vertex] == u32::MAX {
            (ranks[vertex], rank) = (rank, rank + 1);
            turned.extend(against);
            for index in touching[vertex].iter().map(|&index| index as usize) {
                match edges[index].map(|end| end as usize) {
                    [u, v] if u == vertex => ahead.push((v, None)),
                    [u, _] => behind.push((u, Some(index))),
                }
            }
        }
    }
    Some(Sweep { ranks, turned })
}

/// A vertex of a connected graph that the first does not reach, though it must.
pub fn unreached(rules: GraphRules, vertices: usize, edges: &[Edge]) -> Option<usize> {
    Some(edges[*sweep(rules, vertices, edges)?.turned.first()?][0] as usize)
}

pub fn first_flaw(rules: GraphRules, vertices: usize, edges: &[Edge]) -> Option<(usize, Flaw)> {
    survey(rules, vertices, edges).flaws.first().copied().or_else(|| {
        let ranks = (rules.directed && rules.acyclic).then(|| ranks(vertices, edges))?;
        Some((edges.iter().position(|&edge| is_backward(&ranks, edge))?, Flaw::Backward))
    })
}

/// Keeps the sound edges in their places. False if the rules allow no graph with this many.
pub fn repair(rules: GraphRules, vertices: usize, edges: &mut [Edge]) -> bool {
    if rules.connected && edges.len() + 1 < vertices {
        return false;
    }
    let Survey { flaws, mut parts, keys } = survey(rules, vertices, edges);
    let ranks = (rules.directed && rules.acyclic).then(|| ranks(vertices, edges));

    let bridges = (1..parts.0.len() as i64).map(|v| [v - 1, v]).filter(|&edge| parts.join(edge));
    let bridges: Vec<Edge> = bridges.take(flaws.len()).collect();
    let bridged: HashSet<&Edge> = bridges.iter().collect();
    let n = vertices as i64;
    let shortest_first = (1..n).flat_map(|gap| (gap..n).flat_map(move |v| [[v - gap, v], [v, v - gap]]));
    let unused = shortest_first.filter(|edge @ &[u, v]| {
        (u < v || rules.directed && !rules.acyclic)
            && !bridged.contains(edge)
            && keys.binary_search_by_key(&key(rules, *edge), |&(key, _)| key).is_err()
    });
    let again = std::iter::repeat([0, 1]).take_while(|_| !rules.simple && n > 1);
    let mut fresh = bridges.iter().copied().chain(unused.chain(again).take_while(|_| !rules.is_forest()));
    for (index, _) in flaws {
        let Some(edge) = fresh.next() else { return false };
        edges[index] = edge;
    }
    let follow = |edges: &mut [Edge], ranks: &[u32]| {
        edges.iter_mut().filter(|edge| is_backward(ranks, **edge)).for_each(|edge| edge.reverse());
    };
    ranks.iter().for_each(|ranks| follow(edges, ranks));
    match sweep(rules, vertices, edges).filter(|sweep| !sweep.turned.is_empty()) {
        Some(Sweep { ranks, .. }) if rules.acyclic => follow(edges, &ranks),
        Some(Sweep { turned, .. }) => turned.into_iter().for_each(|index| edges[index].reverse()),
        None => {}
    }
    true
}
