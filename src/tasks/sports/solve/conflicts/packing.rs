//! Branch and bound for the heaviest independent set, with the bound of its clique relaxation.
//!
//! Give each clique a price. No set weighs more than all the prices, plus each record's weight
//! beyond the prices of its own cliques. The simplex method finds good prices, and records that
//! they show to cost too much are dropped. It proves graphs of a few hundred records; a node costs
//! some twenty pivots on a table of records × cliques.

use super::simplex::Simplex;
use super::{Graph, realise};
use crate::tasks::sports::solve::group::Group;
use crate::tasks::sports::solve::method::{Kind, Method, Outlook, Turn};

/// The most records, and the most entries in the tableau.
const LARGEST: (usize, usize) = (1200, 500_000);
/// Room for the rounding of a bound's sum, which is far smaller.
const MARGIN: f64 = 1e-6;
/// The most pivots in one node, for each record.
const PIVOTS: usize = 20;

pub const PACKING: Kind = Kind {
    name: "clique relaxation",
    random: false,
    share: |group, params| {
        if group.conflicts.is_some() && group.records.len() <= LARGEST.0 {
            64.0 * params.proof_share
        } else {
            0.0
        }
    },
    start: |group, _| {
        let (cliques, nodes) = Default::default();
        let losses = vec![[Loss::default(); 2]; group.records.len()];
        Box::new(Packing { group, cliques, nodes, rooted: false, heaviest: 0, losses })
    },
};

/// A branch that is still to be searched.
struct Node {
    simplex: Simplex,
    /// The records that may be in the set.
    live: Vec<bool>,
    pivots: usize,
    /// The record that the parent branched on, whether it is in, its distance from that, and the
    /// parent's objective.
    origin: Option<(usize, bool, f64, f64)>,
}

/// What branching on a record has taken from the objective, for each unit that its share moved.
#[derive(Clone, Copy, Default)]
struct Loss {
    total: f64,
    count: f64,
}

struct Packing<'g> {
    group: &'g Group,
    cliques: Vec<Vec<u32>>,
    nodes: Vec<Node>,
    /// Whether the root's relaxation is solved.
    rooted: bool,
    /// The weight of the heaviest independent set known.
    heaviest: u64,
    /// For each record, when it is left out and when it is taken.
    losses: Vec<[Loss; 2]>,
}

impl Method for Packing<'_> {
    fn run(&mut self, turn: &mut Turn) -> Outlook {
        let Some(graph) = &self.group.conflicts else { return Outlook::Done };
        let records = graph.weights.len();
        if self.cliques.is_empty() {
            let Some(cliques) = graph.cliques(LARGEST.1 / records, turn.meter) else {
                return Outlook::Done;
            };
            let simplex = Simplex::new(&graph.weights, &cliques);
            self.nodes.push(Node { simplex, live: vec![true; records], pivots: 0, origin: None });
            self.cliques = cliques;
        }
        self.heaviest = self.heaviest.max(turn.best.count);
        while turn.running() {
            let Some(node) = self.nodes.last_mut() else {
                turn.prove(self.heaviest);
                return Outlook::Done;
            };
            turn.meter.spend(node.simplex.work());
            node.pivots += 1;
            let hopeless = self.rooted && node.simplex.objective < self.heaviest as f64 + 0.99;
            let simplex = &mut node.simplex;
            let going = !hopeless
                && node.pivots < PIVOTS * records
                && if self.rooted { simplex.dual_step(&node.live) } else { simplex.primal_step() };
            if !going && let Some(node) = self.nodes.pop() {
                self.branch(graph, node, turn);
            }
        }
        if self.heaviest > turn.best.count { Outlook::Weary } else { Outlook::Hopeful }
    }
}

impl Packing<'_> {
    /// Closes a node whose relaxation is solved, or puts its two children in its place.
    fn branch(&mut self, graph: &Graph, node: Node, turn: &mut Turn) {
        let Node { simplex, mut live, origin, .. } = node;
        if let Some((record, taken, distance, before)) = origin {
            let loss = &mut self.losses[record][usize::from(taken)];
            *loss = Loss {
                total: loss.total + (before - simplex.objective) / distance,
                count: loss.count + 1.0,
            };
        }
        let mut gains: Vec<f64> = graph.weights.iter().map(|&weight| weight as f64).collect();
        let mut bound = MARGIN;
        for (clique, price) in simplex.prices().filter(|(_, price)| price.is_finite()) {
            self.cliques[clique].iter().for_each(|&record| gains[record as usize] -= price);
            bound += price;
        }
        bound += gains
            .iter()
            .zip(&live)
            .filter(|(_, live)| **live)
            .map(|(gain, _)| gain.max(0.0))
            .sum::<f64>();
        turn.meter.spend(10 * live.len() as u64);
        if !std::mem::replace(&mut self.rooted, true) {
            turn.prove(bound as u64);
        }
        let room = bound - (self.heaviest + 1) as f64;
        if room < 0.0 {
            return;
        }
        live.iter_mut().zip(&gains).for_each(|(live, gain)| *live &= room + gain >= 0.0);
        let Some((record, share)) = self.choose(graph, &simplex, &live) else {
            let weight = graph
                .weights
                .iter()
                .zip(&live)
                .filter(|(_, live)| **live)
                .map(|(weight, _)| weight)
                .sum();
            if weight > self.heaviest {
                self.heaviest = weight;
                realise(self.group, &live, turn);
            }
            return;
        };
        for taken in [false, true] {
            let mut live = live.clone();
            live[record] = taken;
            graph.neighbours[record].iter().for_each(|&other| live[other as usize] &= !taken);
            let binding =
                |clique: usize| self.cliques[clique].iter().any(|&record| live[record as usize]);
            let distance = if taken { 1.0 - share } else { share };
            let origin = (distance > 0.01).then_some((record, taken, distance, simplex.objective));
            turn.meter.spend(2 * simplex.work());
            self.nodes.push(Node {
                simplex: simplex.narrowed(&live, binding),
                live,
                pivots: 0,
                origin,
            });
        }
    }

    /// The live record to branch on, with its share. None if no two live records conflict.
    fn choose(&self, graph: &Graph, simplex: &Simplex, live: &[bool]) -> Option<(usize, f64)> {
        let mut shares = vec![0.0; live.len()];
        simplex.shares().for_each(|(record, share)| shares[record] = share.clamp(0.0, 1.0));
        let usual = [0, 1].map(|side| {
            let sum = |part: fn(&Loss) -> f64| {
                self.losses.iter().map(|both| part(&both[side])).sum::<f64>()
            };
            (sum(|loss| loss.total) + 1.0) / (sum(|loss| loss.count) + 1.0)
        });
        let promise = |record: usize| {
            let [out, taken] = [0, 1].map(|side| {
                let loss = self.losses[record][side];
                (loss.total + usual[side]) / (loss.count + 1.0)
            });
            out * shares[record] * (taken * (1.0 - shares[record]) + MARGIN)
        };
        let contested = |&record: &usize| {
            live[record] && graph.neighbours[record].iter().any(|&other| live[other as usize])
        };
        let promises = (0..live.len()).filter(contested).map(|record| (record, promise(record)));
        promises.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(record, _)| (record, shares[record]))
    }
}
