//! A district's number, and the place in it where that can be written largest.
//!
//! The search is Agafonkin's "polylabel", which quarters the most promising cell. The crates that
//! have it fit a circle; this fits the text's own box, and can keep within a view.

use std::collections::BinaryHeap;

use super::lines::simplified;
use super::view::{Bounds, common, middle, sides};
use crate::map::outline::{Ring, area};
use crate::map::shapes::{Point, bounds};

/// The smallest type, in pixels. It prints at about 8 points.
pub(super) const SMALLEST: f64 = 11.;

/// A longer name is cut.
const MOST_LETTERS: usize = 14;

/// The search ends when it could gain less than this factor, or after so many cells.
const WORTHWHILE: f64 = 1.04;
const MOST_CELLS: usize = 2000;

/// A place for a label.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub centre: Point,
    /// The size of the largest type that fits there, in km.
    pub room: f64,
}

#[derive(Clone)]
pub(super) struct Label {
    pub text: String,
    /// Half its width and height, in sizes of its type.
    pub reach: [f64; 2],
    /// The district, roughly, in units of `reach`.
    rings: Vec<Ring>,
    /// The best place in the whole district, if that has an area.
    pub spot: Option<Spot>,
}

/// What the map calls each district: its label, without the words with which all of them begin.
pub(super) fn texts(labels: &[String]) -> Vec<String> {
    let first = labels.first().map_or("", String::as_str);
    let starts = first.rmatch_indices(' ').map(|(at, _)| &first[..=at]);
    let mut shared = starts.filter(|start| labels.iter().all(|label| label.starts_with(start)));
    let skipped = shared.next().filter(|_| labels.len() > 1).map_or(0, str::len);
    let cut = |text: &str| match text.chars().count() > MOST_LETTERS {
        true => text.chars().take(MOST_LETTERS - 1).chain(['…']).collect(),
        false => text.to_string(),
    };
    labels.iter().map(|label| cut(&label[skipped..])).collect()
}

impl Label {
    pub fn new(text: String, rings: &[Ring]) -> Self {
        let width = |letter: char| match letter {
            '0'..='9' => 0.57,
            'm' | 'w' | 'M' | 'W' => 0.95,
            'A'..='Z' => 0.75,
            _ if letter.is_ascii() => 0.62,
            _ => 1.,
        };
        let reach = [text.chars().map(width).sum::<f64>() / 2. + 0.12, 0.58];
        let slack = rings.iter().map(|ring| area(ring)).sum::<f64>().abs().sqrt() / 200.;
        let rough = rings.iter().map(|ring| simplified(ring, slack)).filter(|ring| ring.len() > 3);
        let rings = rough.map(|ring| ring.iter().map(|&point| shrunk(point, reach)).collect());
        let mut label = Self { text, reach, rings: rings.collect(), spot: None };
        label.spot = label.search([[f64::MIN; 2], [f64::MAX; 2]]);
        label
    }

    /// The best place in a `window`.
    pub fn spot_in(&self, window: Bounds) -> Option<Spot> {
        let (spot, window) = (self.spot?, window.map(|corner| shrunk(corner, self.reach)));
        if to_edge(shrunk(spot.centre, self.reach), window) >= spot.room {
            return Some(spot);
        }
        self.search(window)
    }

    /// The place for type of this `size`, from its `spot` in a `window` as far toward the middle as
    /// it fits well. A long name has the same room in many places.
    pub fn centred(&self, spot: Spot, size: f64, window: Bounds) -> Point {
        let (from, window) =
            (shrunk(spot.centre, self.reach), window.map(|at| shrunk(at, self.reach)));
        let Some(to) = self.middle(window) else { return spot.centre };
        let mut places = [1., 0.75, 0.5, 0.25]
            .into_iter()
            .map(|part| [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis])));
        let fits = |&place: &Point| {
            self.room(place).min(to_edge(place, window)) >= size.max(0.85 * spot.room)
        };
        places.find(fits).map_or(spot.centre, |place| grown(place, self.reach))
    }

    /// The middle of what a `window` shows of the largest part.
    fn middle(&self, window: Bounds) -> Option<Point> {
        let largest = self.rings.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
        common(bounds(largest), window).map(middle)
    }

    fn search(&self, window: Bounds) -> Option<Spot> {
        let extent = common(bounds(self.rings.iter().flatten()), window)?;
        let room = |point| self.room(point).min(to_edge(point, window));
        let centre = self.middle(window).unwrap_or(middle(extent));
        let mut best = Spot { centre, room: room(centre) };
        let mut cells = vec![(middle(extent), sides(extent)[0].max(sides(extent)[1]) / 2.)];
        // The bits of positive numbers sort as the numbers do.
        let mut promising = BinaryHeap::from([(f64::MAX.to_bits(), 0)]);
        while let Some((promise, cell)) = promising.pop() {
            if f64::from_bits(promise) <= best.room * WORTHWHILE || cells.len() > MOST_CELLS {
                break;
            }
            let ([x, y], half) = (cells[cell].0, cells[cell].1 / 2.);
            for [east, north] in [[-half, -half], [half, -half], [-half, half], [half, half]] {
                let centre = [x + east, y + north];
                let room = room(centre);
                if room > best.room.max(best.room * WORTHWHILE) {
                    best = Spot { centre, room };
                }
                if room + half > 0. {
                    promising.push(((room + half).to_bits(), cells.len()));
                }
                cells.push((centre, half));
            }
        }
        let centre = grown(best.centre, self.reach);
        (best.room > 0.).then_some(Spot { centre, room: best.room })
    }

    /// Half the side of the largest square around a point that no ring enters; negative outside.
    fn room(&self, [x, y]: Point) -> f64 {
        let (mut least, mut is_inside) = (f64::MAX, false);
        for side in self.rings.iter().flat_map(|ring| ring.windows(2)) {
            let [ax, ay] = [side[0][0] - x, side[0][1] - y];
            let [dx, dy] = [side[1][0] - side[0][0], side[1][1] - side[0][1]];
            is_inside ^= (side[0][1] > y) != (side[1][1] > y) && ax - ay / dy * dx > 0.;
            // A square first touches a side at its end, or with one of its own corners.
            for along in [0., (ay - ax) / (dx - dy), -(ax + ay) / (dx + dy)] {
                if (0.0..=1.).contains(&along) {
                    least = least.min((ax + along * dx).abs().max((ay + along * dy).abs()));
                }
            }
        }
        if is_inside { least } else { -least }
    }
}

fn shrunk(point: Point, reach: [f64; 2]) -> Point {
    [0, 1].map(|axis| point[axis] / reach[axis])
}

fn grown(point: Point, reach: [f64; 2]) -> Point {
    [0, 1].map(|axis| point[axis] * reach[axis])
}

fn to_edge([x, y]: Point, [least, most]: Bounds) -> f64 {
    (x - least[0]).min(most[0] - x).min(y - least[1]).min(most[1] - y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_goes_into_the_widest_arm_and_stays_in_view() {
        // A U, whose middle is outside it, with arms 2 and 4 wide.
        let corners =
            [(0, 0), (10, 0), (10, 10), (6, 10), (6, 1), (2, 1), (2, 10), (0, 10), (0, 0)];
        let label = Label::new("12".into(), &[corners.map(|(x, y)| [x.into(), y.into()]).to_vec()]);
        let width = |spot: Spot| 2. * spot.room * label.reach[0];
        let spot = label.spot.unwrap();
        assert!((spot.centre[0] - 8.).abs() < 0.2 && (3.6..=4.).contains(&width(spot)));
        let spot = label.spot_in([[-5., 0.], [5., 10.]]).unwrap();
        assert!((spot.centre[0] - 1.).abs() < 0.1 && (1.8..=2.).contains(&width(spot)));
        assert!(label.spot_in([[3., 2.], [5., 9.]]).is_none());
    }

    #[test]
    fn words_that_all_labels_begin_with_are_left_off_the_map() {
        let texts = |labels: [&str; 2]| texts(&labels.map(String::from));
        assert_eq!(texts(["House District 1", "House District 12"]), ["1", "12"]);
        assert_eq!(
            texts(["North Shore", "Northwest Highlands"]),
            ["North Shore", "Northwest Hig…"]
        );
    }
}
