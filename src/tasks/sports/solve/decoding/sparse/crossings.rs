//! The values of the unknowns at which many pairs of forms agree.
//!
//! With one unknown, each pair names a value, and the commonest wins. With two, each pair is a
//! line; each of the likeliest lines is taken in turn, which leaves one unknown along it.

use super::form::{DECOY, Form, SLOPES, VALUE};
use crate::Meter;
use crate::tasks::sports::solve::algebra::{
    Kernel, Lanes, Montgomery, Ring, WIDEST, cofactors, cross, multiply, run,
};

/// The chance with which a wrong core may pass, and cost a full spread.
const FALSE_ALARM: f64 = 3e-3;
/// The lines that are taken in turn.
const LINES: usize = 20;
const SLOTS: usize = 4096;

/// The differences of pairs of forms that should be equal, the likeliest first.
pub struct Crossings {
    field: Ring,
    pub gaps: Vec<Form>,
    /// The place of the latest crossing with each hash.
    seen: Box<[u16; SLOTS]>,
}

impl Crossings {
    pub fn new(field: Ring) -> Self {
        Self { field, gaps: Vec::new(), seen: Box::new([0; SLOTS]) }
    }

    /// Values of the unknowns at which more gaps are 0 than chance would have it.
    pub fn agreed(&mut self, meter: &mut Meter) -> Option<[u32; 2]> {
        let (field, [_, second]) = (self.field, SLOPES);
        if self.gaps.iter().all(|gap| gap.0[second] == 0) {
            return Some([root(field, &self.gaps, meter)?, 0]);
        }
        self.gaps.truncate(SLOTS / 4);
        let (montgomery, mut from) = (Montgomery::new(field), 0);
        loop {
            let at = run(Lines { crossings: self, from, meter })?;
            let line = self.gaps[at];
            let gaps: Vec<Form> =
                self.gaps.iter().map(|&gap| along(field, montgomery, line, gap)).collect();
            if let Some(first) = root(field, &gaps, meter) {
                let rest = field.sub(0, line.at(field, [first, 0]));
                return Some([first, field.mul(rest, field.inverse(line.0[second]))]);
            }
            from = at + 1;
        }
    }
}

/// A gap with the second unknown eliminated by that of `line`, up to a factor.
#[inline(always)]
fn along(field: Ring, montgomery: Montgomery, line: Form, gap: Form) -> Form {
    gap.times(montgomery, line.0[SLOPES[1]]).minus(field, line.times(montgomery, gap.0[SLOPES[1]]))
}

/// The value of the first unknown at which more gaps are 0 than chance would have it.
fn root(field: Ring, gaps: &[Form], meter: &mut Meter) -> Option<u32> {
    let prime = f64::from(field.0);
    let chance = |pairs: usize, agreeing: usize| {
        (1..=agreeing).fold(1.0, |chance, count| chance * pairs as f64 / prime / count as f64)
    };
    let (sloping, level): (Vec<Form>, Vec<Form>) =
        gaps.iter().partition(|gap| gap.0[SLOPES[0]] != 0);
    let inverses =
        field.inverses(&sloping.iter().map(|gap| field.0 - gap.0[SLOPES[0]]).collect::<Vec<_>>());
    let roots = sloping
        .iter()
        .zip(inverses)
        .map(|(gap, inverse)| [VALUE, DECOY].map(|at| field.mul(gap.0[at], inverse)));
    let mut roots: Vec<[u32; 2]> = roots.collect();
    roots.sort_unstable();
    roots.dedup();
    meter.spend(300 + 70 * gaps.len() as u64);
    let commonest = roots.chunk_by(|a, b| a[0] == b[0]).max_by_key(|same| same.len());
    let crossing = commonest.filter(|same| prime * chance(roots.len(), same.len()) < FALSE_ALARM);
    let closed = level.iter().filter(|gap| gap.0[VALUE] == 0 && gap.0[DECOY] != 0).count();
    crossing.map(|same| same[0][0]).or((chance(level.len(), closed) < FALSE_ALARM).then_some(0))
}

/// Looks for the first line `from` some place on that two later ones cross at one point.
struct Lines<'a, 'm> {
    crossings: &'a mut Crossings,
    from: usize,
    meter: &'a mut Meter<'m>,
}

impl Kernel for Lines<'_, '_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Option<usize> {
        let Crossings { field, gaps, seen } = self.crossings;
        let (field, montgomery, width) =
            (*field, Montgomery::new(*field), gaps.len().next_multiple_of(WIDEST));
        let [values, firsts, seconds] = [VALUE, SLOPES[0], SLOPES[1]].map(|part| {
            (0..width).map(|at| gaps.get(at).map_or(0, |gap| gap.0[part])).collect::<Vec<u32>>()
        });
        let (mut points, mut slopes, mut inverses) =
            (values.clone(), firsts.clone(), seconds.clone());
        for (at, &line) in gaps
            .iter()
            .enumerate()
            .take(LINES)
            .skip(self.from)
            .filter(|(_, line)| line.0[SLOPES[1]] != 0)
        {
            points.copy_from_slice(&values);
            slopes.copy_from_slice(&firsts);
            cross::<L>(montgomery, field.0 - seconds[at], &mut points, values[at], &seconds);
            cross::<L>(montgomery, field.0 - seconds[at], &mut slopes, firsts[at], &seconds);
            cofactors::<L>(montgomery, &slopes, &mut inverses);
            multiply::<L>(montgomery, &mut points, &inverses);
            self.meter.spend(200 + 4 * width as u64);
            for (later, &point) in points[..gaps.len()].iter().enumerate().skip(at + 1) {
                let earlier =
                    usize::from(std::mem::replace(&mut seen[point as usize % SLOTS], later as u16));
                if points[earlier.min(width - 1)] == point && earlier < later {
                    let a = along(field, montgomery, line, gaps[earlier]).0[DECOY];
                    let b = along(field, montgomery, line, gaps[later]).0[DECOY];
                    if montgomery.mul(a, slopes[later]) != montgomery.mul(b, slopes[earlier]) {
                        return Some(at);
                    }
                }
            }
        }
        None
    }
}
