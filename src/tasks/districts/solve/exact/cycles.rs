//! Lists the short cuts of a planar area that part it into two connected sides of given sizes.
//!
//! Such a cut is a simple cycle through the faces. Each step across an edge of a spanning tree
//! carries the people below that edge, with the sign of its direction, so a cycle's steps add up
//! to the people that it encloses. A table has, for each face and number of steps, the least and
//! the most that any way back to the start can add. With it a depth-first walk visits little more
//! than the cycles that fit, at about 10 ns a step.

use super::super::graph::{Graph, NONE};
use super::area::{Area, Found};
use super::embedding::Faces;
use crate::search::Meter;
use crate::sets::DisjointSets;
use crate::tasks::districts::Window;

/// A step across an edge, into the face `to`.
#[derive(Clone, Copy, Default)]
struct Step {
    to: u32,
    edge: u32,
    people: i64,
}

/// Farther from the start than any cycle goes, or on the walk already.
const CLOSED: u32 = u32::MAX / 2;

/// The faces of an area. Those of the graph that meet outside the area are one face here.
pub struct Dual<'a> {
    graph: &'a Graph,
    area: &'a Area,
    /// No cycle counts this node among the people that it encloses.
    root: u32,
    first_step: Vec<u32>,
    steps: Vec<Step>,
    /// The faces that have grown, which the whole graph does not have.
    pub merged: Vec<u32>,
    /// The faces that no more cycles may pass.
    is_spent: Vec<bool>,
    start: u32,
    /// The faces near the start, nearest first, and each face's steps from there.
    ball: Vec<u32>,
    distance: Vec<u32>,
    /// For each number of steps and each face, what a way back to the start can add.
    returns: Vec<Window>,
    walk: Vec<u32>,
}

impl<'a> Dual<'a> {
    /// `largest` is the graph's largest face.
    pub fn new(
        graph: &'a Graph,
        faces: &Faces,
        largest: u32,
        area: &'a Area,
        meter: &mut Meter,
    ) -> Self {
        meter.spend(500 + 25 * graph.edges.len() as u64);
        let mut joined = DisjointSets::new(faces.count);
        let (mut inner, mut merged) = (Vec::new(), Vec::new());
        for (number, (edge, sides)) in (0..).zip(graph.edges.iter().zip(&faces.sides)) {
            if edge.ends.iter().all(|&end| area.has(end)) {
                inner.push(number);
            } else {
                joined.join(sides.map(|face| face as usize));
                merged.push(sides[0]);
            }
        }
        let leader = Vec::from_iter((0..faces.count).map(|face| joined.find(face) as u32));
        merged.iter_mut().for_each(|face| *face = leader[*face as usize]);
        merged.sort_unstable();
        merged.dedup();
        let sides = |edge: u32| faces.sides[edge as usize].map(|face| leader[face as usize]);

        // With the root on the first face to be spent, no later walk can wind around it.
        let first = merged.first().copied().unwrap_or(largest);
        let on_first = inner.iter().find(|&&edge| sides(edge).contains(&first));
        let root = on_first
            .map(|&edge| graph.edges[edge as usize].ends[0])
            .or(area.nodes().next())
            .unwrap_or(0);
        let carried = carried(graph, area, root);
        let mut first_step = vec![0; faces.count + 2];
        inner
            .iter()
            .flat_map(|&edge| sides(edge))
            .for_each(|face| first_step[face as usize + 2] += 1);
        (2..first_step.len()).for_each(|at| first_step[at] += first_step[at - 1]);
        let mut steps = vec![Step::default(); 2 * inner.len()];
        for edge in inner {
            let ([left, right], people) = (sides(edge), carried[edge as usize]);
            for (from, to, people) in [(left, right, people), (right, left, -people)] {
                steps[first_step[from as usize + 1] as usize] = Step { to, edge, people };
                first_step[from as usize + 1] += 1;
            }
        }
        let is_spent = (0..).zip(&leader).map(|(face, &leader)| leader != face).collect();
        let (ball, returns, walk) = Default::default();
        let distance = vec![CLOSED; faces.count];
        Self {
            graph,
            area,
            root,
            first_step,
            steps,
            merged,
            is_spent,
            start: NONE,
            ball,
            distance,
            returns,
            walk,
        }
    }

    fn steps_from(&self, face: u32) -> std::ops::Range<usize> {
        self.first_step[face as usize] as usize..self.first_step[face as usize + 1] as usize
    }

    /// Keeps all later cycles out of `face`. Returns false if they were already.
    pub fn spend(&mut self, face: u32) -> bool {
        !std::mem::replace(&mut self.is_spent[face as usize], true)
    }

    /// Prepares for the cycles through the spent face `start` of at most `longest` steps.
    pub fn start_at(&mut self, start: u32, longest: u32, meter: &mut Meter) {
        let faces = self.distance.len();
        self.ball.drain(..).for_each(|face| self.distance[face as usize] = CLOSED);
        (self.start, self.distance[start as usize]) = (start, 0);
        self.ball.push(start);
        let mut done = 0;
        while let Some(&face) =
            self.ball.get(done).filter(|&&face| self.distance[face as usize] < longest / 2)
        {
            for to in self.steps[self.steps_from(face)].iter().map(|step| step.to as usize) {
                if self.distance[to] == CLOSED && !self.is_spent[to] {
                    self.distance[to] = self.distance[face as usize] + 1;
                    self.ball.push(to as u32);
                }
            }
            done += 1;
        }
        self.returns.resize(
            self.returns.len().max(faces * (longest as usize + 1)),
            Window { lo: 0, hi: 0 },
        );
        let mut entries = 0;
        for left in 0..longest {
            let row = left as usize * faces;
            self.returns[row + start as usize] = Window { lo: 0, hi: 0 };
            for &face in self.ball[1..]
                .iter()
                .take_while(|&&f| self.distance[f as usize] <= left.min(longest - left))
            {
                let mut span = Window { lo: i64::MAX, hi: i64::MIN };
                for step in &self.steps[self.steps_from(face)] {
                    if self.distance[step.to as usize] < left {
                        let rest = self.returns[row - faces + step.to as usize];
                        span = Window {
                            lo: span.lo.min(rest.lo + step.people),
                            hi: span.hi.max(rest.hi + step.people),
                        };
                    }
                }
                self.returns[row + face as usize] = span;
                entries += 1;
            }
        }
        meter.spend(50 + 20 * self.ball.len() as u64 + 12 * entries);
    }

    /// Calls `found` with the people, the length and the nodes of each cycle through the start
    /// that has at most `longest` steps and encloses a number of people in one of `targets`, which
    /// are all above 0. Stops, with false, when `found` gives false or `meter` passes `limit`.
    pub fn cycles(
        &mut self,
        longest: u32,
        targets: &[Window],
        (meter, limit): (&mut Meter, u64),
        found: Found,
    ) -> bool {
        self.walk.clear();
        longest == 0 || self.walk_on(self.start, 0, longest - 1, targets, (meter, limit), found)
    }

    /// Goes on from `face`, with `left` steps to spare after the next.
    fn walk_on(
        &mut self,
        face: u32,
        people: i64,
        left: u32,
        targets: &[Window],
        (meter, limit): (&mut Meter, u64),
        found: Found,
    ) -> bool {
        meter.spend(22);
        for at in self.steps_from(face) {
            let step = self.steps[at];
            let (to, people) = (step.to as usize, people + step.people);
            let distance = self.distance[to];
            if distance > left {
                continue;
            }
            let rest = self.returns[left as usize * self.distance.len() + to];
            if !targets.iter().any(|t| (people + rest.lo <= t.hi) & (people + rest.hi >= t.lo)) {
                continue;
            }
            self.walk.push(step.edge);
            let goes_on = if step.to == self.start {
                meter.spend(100 + 12 * self.graph.len() as u64);
                found(people, self.walk.len() as i64, self.enclosed(), meter)
            } else {
                self.distance[to] = CLOSED;
                let goes_on =
                    self.walk_on(step.to, people, left - 1, targets, (meter, limit), found);
                self.distance[to] = distance;
                goes_on
            };
            self.walk.pop();
            if !goes_on {
                return false;
            }
        }
        meter.spent() < limit && !meter.halted()
    }

    /// The side of the walk that has not the root.
    fn enclosed(&self) -> Area {
        let mut is_crossed = vec![false; self.graph.edges.len()];
        self.walk.iter().for_each(|&edge| is_crossed[edge as usize] = true);
        let outside = self.area.reached(self.graph, self.root, |edge| !is_crossed[edge as usize]);
        self.area.without(&outside)
    }
}

/// For each edge of a spanning tree of `area`, the people below it: positive if its first end is
/// the lower one. Other edges have 0.
fn carried(graph: &Graph, area: &Area, root: u32) -> Vec<i64> {
    let (mut seen, mut order, mut done) = (Area::of(graph, [root]), vec![(root, 0, NONE)], 0);
    while let Some(&(node, ..)) = order.get(done) {
        for half in graph.around(node) {
            if area.has(half.to) && !seen.has(half.to) {
                seen.add(half.to);
                order.push((half.to, done, half.edge));
            }
        }
        done += 1;
    }
    let (mut below, mut carried) = (vec![0; order.len()], vec![0; graph.edges.len()]);
    for (at, &(node, parent, edge)) in order.iter().enumerate().skip(1).rev() {
        let people = below[at] + graph.node(node).people;
        below[parent] += people;
        carried[edge as usize] =
            if graph.edges[edge as usize].ends[0] == node { people } else { -people };
    }
    carried
}
