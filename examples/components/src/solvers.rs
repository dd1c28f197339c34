//! The variants.

use crate::Graph;
use constlab::{About, Complexity, Solver};

pub struct Search;

impl Solver for Search {
    type Case = Graph;
    type Answer = usize;
    const ABOUT: About = About::new("search", "Depth-first search over adjacency lists", Complexity::LINEAR);

    fn solve(graph: &Graph) -> usize {
        let mut neighbours = vec![Vec::new(); graph.vertices];
        for &(from, to) in &graph.edges {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let (mut seen, mut stack, mut components) = (vec![false; graph.vertices], Vec::new(), 0);
        for start in 0..graph.vertices {
            components += usize::from(!seen[start]);
            stack.push(start);
            while let Some(vertex) = stack.pop() {
                if !std::mem::replace(&mut seen[vertex], true) {
                    stack.extend(&neighbours[vertex]);
                }
            }
        }
        components
    }
}

pub struct UnionFind<const BY_SIZE: bool>;

impl<const BY_SIZE: bool> Solver for UnionFind<BY_SIZE> {
    type Case = Graph;
    type Answer = usize;
    const ABOUT: About = if BY_SIZE {
        About::new(
            "by-size",
            "Union-find that hangs the smaller tree under the larger",
            Complexity::new("O(n α(n))", 1.0),
        )
        .parent("union-find", "unite by size")
    } else {
        About::new("union-find", "Union-find with path halving", Complexity::N_LOG_N)
            .parent("search", "union-find for adjacency lists")
    };

    fn solve(graph: &Graph) -> usize {
        let mut parents: Vec<_> = (0..graph.vertices).collect();
        let mut sizes = vec![1u32; if BY_SIZE { graph.vertices } else { 0 }];
        let mut components = graph.vertices;
        for &(from, to) in &graph.edges {
            let (mut lower, mut upper) = (root(&mut parents, from), root(&mut parents, to));
            if lower == upper {
                continue;
            }
            if BY_SIZE {
                if sizes[lower] > sizes[upper] {
                    (lower, upper) = (upper, lower);
                }
                sizes[upper] += sizes[lower];
            }
            parents[lower] = upper;
            components -= 1;
        }
        components
    }
}

fn root(parents: &mut [usize], mut vertex: usize) -> usize {
    while parents[vertex] != vertex {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    vertex
}
