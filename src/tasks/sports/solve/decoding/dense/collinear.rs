//! Decoding that allows three wrong records in the basis.
//!
//! Three relations make each basis record a point in a plane. If all but three of these records
//! are right, those three points lie on one line, which hashing finds in about n² / 3 steps. At
//! 100 sports with one record in six wrong, such a set is about a thousand times likelier than
//! one that is clean. It wins on dense records where values were planted.
//!
//! The sets come from a tree: each node swaps a few records into its parent's basis and keeps
//! fewer relations, so that most swaps are made on a handful of rows.

use super::super::code::Attempt;
use super::lines::Lines;
use super::tableau::Tableau;

/// One level of the tree.
#[derive(Clone, Copy)]
struct Level {
    /// Nodes under each parent.
    nodes: usize,
    /// Swaps that make a node, at 100 sports.
    swaps: usize,
    /// Relations that a node keeps beyond those that its children need.
    slack: usize,
}

/// From the root down. The swaps keep two leaves far enough apart to succeed independently.
const LEVELS: [Level; 4] = [
    Level { nodes: usize::MAX, swaps: 20, slack: 50 },
    Level { nodes: 8, swaps: 10, slack: 20 },
    Level { nodes: 4, swaps: 6, slack: 7 },
    Level { nodes: 3, swaps: 4, slack: 0 },
];

/// Relations that the root keeps beyond those that its children need.
const ROOT_SLACK: usize = 130;

/// A level, fitted to a code.
struct Step {
    nodes: usize,
    swaps: usize,
    keep: usize,
    tableau: Tableau,
}

pub fn collinear(attempt: &mut Attempt) {
    let (code, began) = (attempt.code, attempt.meter.spent());
    let stretch = |count: usize, sports: usize| (count * (100 * sports).isqrt()).div_ceil(100);
    let spare =
        LEVELS.iter().map(|level| stretch(level.swaps, code.columns) + level.slack).sum::<usize>();
    let Some(root) = Tableau::root(attempt, spare + ROOT_SLACK) else { return };
    let Some(mut lines) = Lines::new(code.field, root.basis.len(), root.relations.len()) else {
        return;
    };
    let (mut steps, mut keep) = (Vec::new(), lines.relations());
    for level in LEVELS.iter().rev() {
        let room = root.relations.len() - keep;
        let swaps = stretch(level.swaps, root.basis.len()).min(room);
        keep += level.slack.min(room - swaps);
        steps.push(Step { nodes: level.nodes, swaps, keep, tableau: root.empty() });
        keep += swaps;
        if keep == root.relations.len() {
            break;
        }
    }
    // With few spare records the tree is lower, and soon has little new to try.
    if let Some(top) = steps.last_mut().filter(|top| top.nodes < usize::MAX) {
        top.nodes *= 16;
    }
    attempt.repay(attempt.meter.spent() - began);
    descend(&root, &mut steps, &mut lines, attempt);
}

fn descend(parent: &Tableau, steps: &mut [Step], lines: &mut Lines, attempt: &mut Attempt) {
    let Some((step, below)) = steps.split_last_mut() else {
        if let Some(wrong) = lines.find(parent, attempt) {
            attempt.solve(parent.right(&wrong, 0..parent.relations.len()));
        }
        return;
    };
    for _ in 0..step.nodes {
        if !attempt.running() {
            return;
        }
        step.tableau.branch(parent, step.swaps, step.keep, attempt);
        descend(&step.tableau, below, lines, attempt);
    }
}
