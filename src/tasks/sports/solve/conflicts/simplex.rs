//! The linear relaxation of an independent set, on a dense tableau.
//!
//! Each clique may hold one record in all. The tableau only suggests a price for each clique:
//! bounds are worked out afresh from those, so rounding here can weaken one but never falsify it.

use crate::tasks::sports::solve::algebra::{Kernel, Lanes, run};

/// Numbers nearer to 0 than this are taken as 0.
const TINY: f64 = 1e-7;
/// Rows are padded to a multiple of this, and sums along them go in as many strands.
const STRANDS: usize = 8;

/// Each basic variable is its value less its row times the others, which are 0. The variables are
/// the records, and after them each clique's slack.
#[derive(Clone)]
pub struct Simplex {
    records: usize,
    stride: usize,
    entries: Vec<f64>,
    basic: Vec<usize>,
    values: Vec<f64>,
    others: Vec<usize>,
    /// What a unit of each column's variable takes from the objective.
    costs: Vec<f64>,
    pub objective: f64,
}

impl Simplex {
    /// Weights and capacities are slightly uneven, so that few pivots tie.
    pub fn new(weights: &[u64], cliques: &[Vec<u32>]) -> Self {
        let (records, stride) = (weights.len(), weights.len().next_multiple_of(STRANDS));
        let uneven = |at: usize| 1.0 + 1e-5 * (at as f64 * 0.618_033_988_7).fract();
        let mut entries = vec![0.0; cliques.len() * stride];
        for (row, clique) in entries.chunks_mut(stride).zip(cliques) {
            clique.iter().for_each(|&record| row[record as usize] = 1.0);
        }
        Self {
            records,
            stride,
            entries,
            basic: (records..records + cliques.len()).collect(),
            values: (0..cliques.len()).map(uneven).collect(),
            others: (0..records).collect(),
            costs: weights
                .iter()
                .enumerate()
                .map(|(at, &weight)| -(weight as f64) * uneven(at))
                .collect(),
            objective: 0.0,
        }
    }

    /// The work of a pivot or a copy.
    pub fn work(&self) -> u64 {
        (200 + self.entries.len() / 4) as u64
    }

    /// A copy with no column for a record that is not `live`, and no row for a clique that is not
    /// `binding`.
    pub fn narrowed(&self, live: &[bool], binding: impl Fn(usize) -> bool) -> Self {
        let columns: Vec<usize> =
            (0..self.others.len()).filter(|&at| !dead(live, self.others[at])).collect();
        let needed = |&row: &usize| self.basic[row].checked_sub(self.records).is_none_or(&binding);
        let rows: Vec<usize> = (0..self.basic.len()).filter(needed).collect();
        let stride = columns.len().max(1).next_multiple_of(STRANDS);
        let mut entries = Vec::with_capacity(rows.len() * stride);
        for (at, &row) in rows.iter().enumerate() {
            let row = self.row(row);
            entries.extend(columns.iter().map(|&column| row[column]));
            entries.resize((at + 1) * stride, 0.0);
        }
        Self {
            stride,
            entries,
            basic: rows.iter().map(|&row| self.basic[row]).collect(),
            values: rows.iter().map(|&row| self.values[row]).collect(),
            others: columns.iter().map(|&column| self.others[column]).collect(),
            costs: columns.iter().map(|&column| self.costs[column]).collect(),
            ..*self
        }
    }

    /// Each record that is basic, with its value.
    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        self.basic
            .iter()
            .copied()
            .zip(self.values.iter().copied())
            .filter(|&(at, _)| at < self.records)
    }

    /// Each clique that is full, with its price.
    pub fn prices(&self) -> impl Iterator<Item = (usize, f64)> {
        let columns = self.others.iter().zip(&self.costs);
        columns.filter_map(|(at, cost)| Some((at.checked_sub(self.records)?, cost.max(0.0))))
    }

    /// One pivot of the primal method, which raises the objective. False at the optimum.
    pub fn primal_step(&mut self) -> bool {
        let least = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
        let entering = self.costs.iter().copied().enumerate().min_by(least);
        let Some((column, _)) = entering.filter(|&(_, cost)| cost < -TINY) else { return false };
        let rows = (0..self.basic.len()).filter(|&row| self.row(row)[column] > 100.0 * TINY);
        let leaving =
            rows.map(|row| (row, (self.values[row] + TINY) / self.row(row)[column])).min_by(least);
        leaving.map(|(row, _)| run(Pivot { simplex: self, row, column })).is_some()
    }

    /// One pivot of the dual method with steepest edges, which lowers the objective toward a
    /// solution where only `live` records have a share. False when that is reached.
    pub fn dual_step(&mut self, live: &[bool]) -> bool {
        run(DualStep { simplex: self, live })
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.stride..][..self.stride]
    }
}

#[inline(always)]
fn dead(live: &[bool], variable: usize) -> bool {
    live.get(variable) == Some(&false)
}

struct DualStep<'a> {
    simplex: &'a mut Simplex,
    live: &'a [bool],
}

impl Kernel for DualStep<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let Self { simplex, live } = self;
        let (mut leaving, mut steepest) = (None, 0.0);
        for (row, (&value, &variable)) in simplex.values.iter().zip(&simplex.basic).enumerate() {
            let outside = value < -TINY || value > TINY && dead(live, variable);
            if outside && value * value > steepest {
                let mut strands = [0.0; STRANDS];
                for piece in simplex.row(row).as_chunks::<STRANDS>().0 {
                    (0..STRANDS).for_each(|at| strands[at] += piece[at] * piece[at]);
                }
                let slope = value * value / (1.0 + strands.iter().sum::<f64>());
                if slope > steepest {
                    (leaving, steepest) = (Some(row), slope);
                }
            }
        }
        let Some(row) = leaving else { return false };
        let (sign, mut entering, mut ratio) = (simplex.values[row].signum(), None, f64::MAX);
        for (column, (&entry, &cost)) in simplex.row(row).iter().zip(&simplex.costs).enumerate() {
            let (entry, cost) = (sign * entry, cost.max(0.0) + TINY);
            if (entry > 100.0 * TINY) & (cost < ratio * entry)
                && !dead(live, simplex.others[column])
            {
                (entering, ratio) = (Some(column), cost / entry);
            }
        }
        let Some(column) = entering else { return false };
        Pivot { simplex, row, column }.run::<L>();
        true
    }
}

struct Pivot<'a> {
    simplex: &'a mut Simplex,
    row: usize,
    column: usize,
}

impl Kernel for Pivot<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { simplex, row, column } = self;
        let (mut pivot, stride) = (simplex.row(row).to_vec(), simplex.stride);
        let inverse = 1.0 / std::mem::replace(&mut pivot[column], 1.0);
        pivot.iter_mut().for_each(|entry| *entry *= inverse);
        let step = simplex.values[row] * inverse;
        let costs = (&mut simplex.costs[..], &mut simplex.objective);
        for (entries, value) in
            simplex.entries.chunks_exact_mut(stride).zip(&mut simplex.values).chain([costs])
        {
            let factor = entries[column];
            if factor.abs() > TINY * TINY {
                for (entry, &other) in entries.iter_mut().zip(&pivot) {
                    *entry -= factor * other;
                }
                entries[column] = -factor * inverse;
                *value -= factor * step;
            }
        }
        simplex.entries[row * stride..][..stride].copy_from_slice(&pivot);
        simplex.values[row] = step;
        std::mem::swap(&mut simplex.basic[row], &mut simplex.others[column]);
    }
}
