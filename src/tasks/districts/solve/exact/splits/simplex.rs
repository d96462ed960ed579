//! A packing program: the most columns that fit in the rows' capacities, taken in fractions.
//!
//! This is the revised simplex method on a dense inverse, so that columns can be added as it goes.
//! It only suggests prices. Bounds are worked out afresh from those, so rounding here can weaken
//! one but never falsify it.

use crate::search::Meter;

/// Numbers nearer to 0 than this are taken as 0.
const TINY: f64 = 1e-7;

/// The entries of a column: a row, and what the column takes of it.
pub type Entries = Vec<(usize, f64)>;

pub struct Packing {
    columns: Vec<Entries>,
    /// The inverse of the basis, row by row.
    inverse: Vec<f64>,
    /// For each row of it, the basic column, or none for a slack, and its value.
    basic: Vec<Option<usize>>,
    values: Vec<f64>,
    pub prices: Vec<f64>,
}

impl Packing {
    /// The capacities are made slightly uneven, so that few pivots tie.
    pub fn new(capacities: &[f64]) -> Self {
        let rows = capacities.len();
        let uneven = |row: usize| capacities[row] + 1e-6 * (row as f64 * 0.618_033_988_7).fract();
        Self {
            columns: Vec::new(),
            inverse: (0..rows * rows).map(|at| f64::from(at % (rows + 1) == 0)).collect(),
            basic: vec![None; rows],
            values: (0..rows).map(uneven).collect(),
            prices: vec![0.; rows],
        }
    }

    pub fn add(&mut self, column: Entries) {
        self.columns.push(column);
    }

    /// The columns that are taken, each with its fraction.
    pub fn taken(&self) -> impl Iterator<Item = (usize, f64)> {
        let basic = self.basic.iter().zip(&self.values).filter(|own| *own.1 > 1e3 * TINY);
        basic.filter_map(|(column, &value)| Some(((*column)?, value)))
    }

    /// Pivots to the optimum, or until the meter stops.
    pub fn solve(&mut self, meter: &mut Meter) {
        let entries = self.columns.iter().map(Vec::len).sum::<usize>();
        while meter.running() && self.pivot().is_some() {
            meter.spend((200 + entries + 2 * self.columns.len() + self.inverse.len() / 4) as u64);
        }
    }

    /// Brings in the column or the slack that gains most, if any gains.
    fn pivot(&mut self) -> Option<()> {
        let rows = self.prices.len();
        let dot = |row: &[f64], column: &Entries| -> f64 {
            column.iter().map(|&(at, entry)| row[at] * entry).sum()
        };
        let slacks = self.prices.iter().map(|price| -price);
        let gains = slacks.chain(self.columns.iter().map(|column| 1. - dot(&self.prices, column)));
        let gaining = gains.enumerate().filter(|own| own.1 > TINY);
        let (entering, gain) = gaining.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (column, slack) = (entering.checked_sub(rows), vec![(entering, 1.)]);
        let entries = column.map_or(&slack, |column| &self.columns[column]);
        let direction = Vec::from_iter(self.inverse.chunks(rows).map(|row| dot(row, entries)));
        let room = |&row: &usize| self.values[row] / direction[row];
        let falling = (0..rows).filter(|&row| direction[row] > 10. * TINY);
        let leaving = falling.min_by(|a, b| room(a).total_cmp(&room(b)))?;

        let step = room(&leaving);
        let pivot =
            self.inverse[leaving * rows..][..rows].iter().map(|own| own / direction[leaving]);
        let pivot = Vec::from_iter(pivot);
        let add = |row: &mut [f64], factor: f64| {
            row.iter_mut().zip(&pivot).for_each(|(entry, other)| *entry += factor * other);
        };
        for (at, row) in self.inverse.chunks_mut(rows).enumerate() {
            if direction[at].abs() > TINY * TINY {
                add(row, -direction[at]);
                self.values[at] -= direction[at] * step;
            }
        }
        add(&mut self.prices, gain);
        self.inverse[leaving * rows..][..rows].copy_from_slice(&pivot);
        (self.basic[leaving], self.values[leaving]) = (column, step);
        Some(())
    }
}
