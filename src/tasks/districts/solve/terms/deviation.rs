//! The largest deviation from the ideal. It needs no tracker: an aim narrows the windows.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Members, Nature, Part, Term, Tracker};
use crate::search::Stream;
use crate::tasks::districts::Window;
use crate::tasks::districts::solve::graph::Graph;
use crate::tasks::districts::solve::instance::{Home, Instance};
use crate::tasks::districts::solve::price::between;

/// The least share of the present deviation that an aim may be.
const BOLDEST: f32 = 0.05;

pub struct Deviation {
    /// The people and the seats of the whole map.
    pub people: u64,
    pub seats: u64,
    /// The amount for a deviation as large as the ideal. Amounts are rounded up.
    pub whole: i64,
}

impl Deviation {
    /// The ideal of so many `seats`, times the seats of the map.
    fn share(&self, seats: u64) -> u128 {
        u128::from(self.people) * u128::from(seats)
    }
}

impl Term for Deviation {
    fn nature(&self) -> Nature {
        Nature::Threshold
    }

    fn count(&self, district: &Members) -> i64 {
        let share = self.share(district.seats);
        let off = (district.people as u128 * u128::from(self.seats)).abs_diff(share);
        (BigInt::from(off) * self.whole)
            .div_ceil(&share.into())
            .to_i64()
            .unwrap_or(i64::MAX)
            .min(1 << 62)
    }

    fn usual(&self, graph: &Graph, districts: usize) -> f32 {
        self.whole as f32 * districts as f32 / graph.len() as f32
    }

    fn tracker<'g>(&self, _: Part<'g, '_>, _: Option<i64>) -> Option<Box<dyn Tracker + 'g>> {
        None
    }

    fn is_of_worst(&self) -> bool {
        true
    }

    /// The least amount whose windows can hold the people, and the largest node.
    fn bound(&self, Instance { graph, districts, homes, .. }: &Instance) -> Option<i64> {
        let largest = graph.nodes.iter().map(|node| node.people).max()?;
        let has_room = |most: i64| {
            let each = homes[..*districts].chunk_by(|a, b| a == b);
            let windows = Vec::from_iter(
                each.filter_map(|same| Some((self.window(same[0], most)?, same.len()))),
            );
            let all = Window::sum(windows.iter().map(|(window, count)| window.times(*count)));
            all.holds(self.people as i64)
                && windows.iter().all(|(window, _)| !window.is_empty())
                && windows.iter().any(|(window, _)| window.hi >= largest)
        };
        let (mut low, mut high) = (0, 1 << 62);
        while low < high {
            let middle = i64::midpoint(low, high);
            (low, high) = if has_room(middle) { (low, middle) } else { (middle + 1, high) };
        }
        Some(low)
    }

    fn next_aim(&self, _: &Graph, _: usize, present: Option<i64>, rng: &mut Stream) -> Option<i64> {
        let Some(present) = present else { return Some(0) };
        Some(((present as f64 * f64::from(between(BOLDEST, 1., rng))) as i64).min(present - 1))
    }

    fn window(&self, home: Home, most: i64) -> Option<Window> {
        let share = BigInt::from(self.share(home.seats));
        let reach = (&share * most).div_floor(&self.whole.into());
        let seats = BigInt::from(self.seats);
        let ends = [(&share - &reach).div_ceil(&seats), (share + reach).div_floor(&seats)];
        let [lo, hi] = ends.map(|end| end.clamp(0.into(), self.people.into()).to_i64());
        Some(Window { lo: lo?, hi: hi? })
    }
}
