//! Counting the connected components of a graph, as a problem for constlab.

mod solvers;

use constlab::{Generator, InputError, Problem, Reader, Rng, Spec, Variant};

pub struct Graph {
    vertices: usize,
    edges: Vec<(usize, usize)>,
}

pub struct Components;

impl Problem for Components {
    type Case = Graph;
    type Answer = usize;

    fn spec() -> Spec {
        Spec::new("components", "Count the connected components of a graph", 100_000).one_case_a_file()
    }

    fn variants() -> Vec<Variant<Self>> {
        vec![
            Variant::of::<solvers::Search>(),
            Variant::of::<solvers::UnionFind<false>>(),
            Variant::of::<solvers::UnionFind<true>>(),
        ]
    }

    fn generators() -> Vec<Generator<Self>> {
        vec![
            Generator::new("random", "Typical: as many random edges as vertices", |rng, n| Graph {
                vertices: n,
                edges: (0..n).map(|_| (rng.below(n), rng.below(n))).collect(),
            }),
            Generator::new(
                "shuffled-path",
                "Cache misses: one path through the vertices in random order",
                shuffled_path,
            ),
        ]
    }

    fn size(graph: &Graph) -> usize {
        graph.vertices
    }

    fn read_case(reader: &mut Reader<'_>) -> Result<Graph, InputError> {
        let vertices = reader.size()?;
        let mut edges = Vec::new();
        for _ in 0..reader.number("the number of edges", 0..=u32::MAX)? {
            let mut vertex = || reader.number("a vertex", 1..=vertices).map(|vertex| vertex - 1);
            edges.push((vertex()?, vertex()?));
        }
        Ok(Graph { vertices, edges })
    }

    fn case_text(graph: &Graph) -> String {
        let edges: String =
            graph.edges.iter().map(|(from, to)| format!("{} {}\n", from + 1, to + 1)).collect();
        format!("{} {}\n{edges}", graph.vertices, graph.edges.len())
    }

    /// Repaints one end's whole component for each edge.
    fn oracle(graph: &Graph) -> usize {
        let mut colours: Vec<_> = (0..graph.vertices).collect();
        for &(from, to) in &graph.edges {
            let (old, new) = (colours[from], colours[to]);
            colours.iter_mut().filter(|colour| **colour == old).for_each(|colour| *colour = new);
        }
        std::collections::HashSet::<usize>::from_iter(colours).len()
    }
}

fn shuffled_path(rng: &mut Rng, n: usize) -> Graph {
    let mut order: Vec<_> = (0..n).collect();
    rng.shuffle(&mut order);
    Graph { vertices: n, edges: order.windows(2).map(|pair| (pair[0], pair[1])).collect() }
}
