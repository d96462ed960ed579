//! What is joined before any search, because every valid plan has it in one district.

use super::columns::Joining;
use super::graph::{Clusters, Edge, Graph, NONE};

/// The graph to search, and the node of each unit. A district has at least `least` people. A step
/// that would leave fewer nodes than `districts` is skipped: no plan is valid then.
pub fn reduce(mut graph: Graph, least: i64, districts: usize) -> (Graph, Clusters) {
    let mut units = Clusters { of: graph.all().collect(), count: graph.len() };
    if let Some(tied) = tied(&graph).filter(|tied| tied.count >= districts) {
        (graph, units) = (graph.contracted(&tied), tied);
    }
    let hosts = enclaves(&graph, least);
    if (districts..graph.len()).contains(&hosts.count) {
        // An enclave touches nothing but its host, so no two edges become one.
        let between = graph.edges.iter().zip(0..).filter_map(|(edge, number)| {
            let ends = edge.ends.map(|end| hosts.of[end as usize]);
            (ends[0] != ends[1]).then_some((Edge { ends, ..*edge }, number))
        });
        graph = graph.with_edges(&hosts, between);
        units = Clusters { of: units.spread(&hosts.of), count: hosts.count };
    }
    graph.nodes.iter_mut().for_each(|node| node.size = 1);
    (graph, units)
}

/// The neighbours that a rule puts in one district, if there is such a rule.
fn tied(graph: &Graph) -> Option<Clusters> {
    let columns = &graph.columns;
    let ties = || columns.marks.iter().filter(|marks| marks.joining == Joining::Always);
    ties().next()?;
    Some(graph.pieces(|a, b| ties().any(|marks| marks.of[a] != NONE) && columns.agree(a, b)))
}

/// Joins to each articulation point the pieces beyond it that have fewer than `least` people, and
/// its own marks. Such a piece holds no district, so every valid plan has it in that point's.
fn enclaves(graph: &Graph, least: i64) -> Clusters {
    #[derive(Clone, Copy)]
    struct Subtree {
        found: u32,
        low: u32,
        parent: u32,
        people: i64,
        is_alike: bool,
    }
    let unseen = Subtree { found: NONE, low: NONE, parent: NONE, people: 0, is_alike: true };
    let (mut tree, mut order) = (vec![unseen; graph.len()], Vec::with_capacity(graph.len()));
    // A root inside an enclave would hide it, and a unit with many neighbours is seldom in one.
    let hub = graph.all().max_by_key(|&node| graph.around(node).len());
    for root in hub.into_iter().chain(graph.all()) {
        let mut stack = Vec::from_iter((tree[root as usize].found == NONE).then_some((root, 0)));
        while let Some((node, next)) = stack.pop() {
            let own = &mut tree[node as usize];
            if next == 0 {
                (own.found, own.low) = (order.len() as u32, order.len() as u32);
                own.people = graph.node(node).people;
                order.push(node);
            }
            if let Some(half) = graph.around(node).get(next) {
                stack.push((node, next + 1));
                match tree[half.to as usize].found {
                    NONE => {
                        tree[half.to as usize].parent = node;
                        stack.push((half.to, 0));
                    }
                    found => tree[node as usize].low = tree[node as usize].low.min(found),
                }
            } else if own.parent != NONE {
                own.is_alike &= graph.columns.agree(node as usize, own.parent as usize);
                let Subtree { low, people, is_alike, parent, .. } = *own;
                let above = &mut tree[parent as usize];
                (above.low, above.people) = (above.low.min(low), above.people + people);
                above.is_alike &= is_alike;
            }
        }
    }
    let mut host = Vec::from_iter(graph.all());
    for node in order {
        let Subtree { low, parent, people, is_alike, .. } = tree[node as usize];
        if parent != NONE {
            let is_enclave = low >= tree[parent as usize].found && people < least && is_alike;
            if is_enclave || host[parent as usize] != parent {
                host[node as usize] = host[parent as usize];
            }
        }
    }
    graph.pieces(|a, b| host[a] == host[b])
}
