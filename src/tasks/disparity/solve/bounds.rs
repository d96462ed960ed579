//! The windows that are proved to hold no plan, and the bound on D that follows.
//!
//! A window that holds no plan rules out every window inside it, so what is known is a
//! staircase. The bound is the least ratio among its corners.

use super::Span;

#[derive(Clone)]
pub(super) struct Bounds {
    /// The span of the best plan.
    pub best: Span,
    /// The narrowest windows that are not refuted, in rising order of both ends. The span of
    /// every plan holds one of them.
    open: Vec<Span>,
}

impl Bounds {
    /// With no plan yet, and only the `even` window around the mean known to lie in every span.
    pub fn new(even: Span) -> Self {
        Self { best: Span { lo: 0, hi: 1 }, open: vec![even] }
    }

    /// The narrowest windows that might hold a better plan.
    pub fn open(&self) -> impl Iterator<Item = Span> {
        self.open.iter().copied().filter(|window| window.beats(self.best))
    }

    /// No plan has a lower ratio than this window.
    pub fn least(&self) -> Span {
        self.open().min_by(|a, b| a.compare(*b)).unwrap_or(self.best)
    }

    /// The bound's window with `margin` on both sides, as far as a better plan could reach.
    pub fn around(&self, margin: u64) -> Span {
        let least = self.least();
        let reach = Span { lo: self.best.lo_for(least.hi), hi: self.best.hi_for(least.lo) };
        least.widened(margin).and(reach)
    }

    /// Notes that no plan fits `window`. A `hi` of `u64::MAX` stands for no upper limit.
    pub fn refute(&mut self, window: Span) {
        let inside = |open: &Span| window.lo <= open.lo && open.hi <= window.hi;
        let Some(from) = self.open.iter().position(inside) else { return };
        let to = from + self.open[from..].iter().take_while(|open| inside(open)).count();
        let below = Span { lo: window.lo - 1, hi: self.open[from].hi };
        let above = Span { lo: self.open[to - 1].lo, hi: window.hi.saturating_add(1) };
        let new = [
            (self.open[..from].last().map_or(0, |open| open.lo) < below.lo).then_some(below),
            (self.open.get(to).map_or(u64::MAX, |open| open.hi) > above.hi).then_some(above),
        ];
        self.open.splice(from..to, new.into_iter().flatten());
    }

    /// Raises the bound by one step with a quick test, which is false only of windows that hold
    /// no plan. Returns false if the test allows the bound's own window.
    pub fn tighten(&mut self, mut allows: impl FnMut(Span) -> bool) -> bool {
        let mut window = self.least();
        if !window.beats(self.best) || allows(window) {
            return false;
        }
        let reach = self.best.hi.saturating_mul(2);
        for (down, up) in [(1, 1), (0, 1), (1, 0)] {
            let from = window;
            let wider =
                |by: u64| Span { lo: from.widened(by * down).lo, hi: from.widened(by * up).hi };
            let (mut refuted, mut allowed) = (0, reach);
            while allowed - refuted > 1 {
                let by = ((refuted + allowed) / 2).min(4 * refuted + 1);
                *(if allows(wider(by)) { &mut allowed } else { &mut refuted }) = by;
            }
            window = wider(refuted);
        }
        self.refute(window);
        true
    }
}
