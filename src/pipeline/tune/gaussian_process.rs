//! A Gaussian process: a smooth guess at the score of any setting, with its uncertainty, from the
//! noisy scores of some. See Rasmussen and Williams, "Gaussian Processes for Machine Learning",
//! chapters 2 and 5.
//!
//! A score is taken to be the sum of five parts: a smooth function of all parameters together, one
//! of each parameter alone, a quirk of its candidate, the luck of its round's cases and seeds, and
//! noise. The sizes of these, and how fast the functions bend, are fitted to the scores.
//!
//! A fit costs the cube of the number of scores. The one factorisation that it needs is too little
//! to take a crate of linear algebra for.

/// A setting, with each parameter as a share of its range.
pub(super) type Point = Vec<f64>;

/// One candidate's mean score in one round.
pub(super) struct Observation {
    pub point: Point,
    pub candidate: usize,
    pub round: usize,
    pub trials: f64,
    pub score: f64,
}

/// The logarithms of what is fitted: four variances, each beside that of the function of all
/// parameters, and then for each parameter the distance over which the functions bend.
#[derive(Clone)]
pub(super) struct Kernel {
    logs: Vec<f64>,
    /// For each parameter, whether a value between two others is like them.
    ordered: Vec<bool>,
}

const ALONE: usize = 0;
const QUIRK: usize = 1;
const LUCK: usize = 2;
const NOISE: usize = 3;
const LENGTHS: usize = 4;

/// What each of these is likely to be before any score is seen, and within what factor's logarithm.
fn prior(at: usize) -> (f64, f64) {
    let (likely, spread): (f64, f64) = match at {
        ALONE => (1., 1.5),
        QUIRK => (0.002, 1.5),
        LUCK => (0.05, 2.5),
        NOISE => (0.05, 2.5),
        _ => (0.28, 0.7),
    };
    (likely.ln(), spread)
}

impl Kernel {
    pub fn new(ordered: Vec<bool>) -> Self {
        Self { logs: (0..LENGTHS + ordered.len()).map(|at| prior(at).0).collect(), ordered }
    }

    /// Moves each of its numbers a step towards what explains the observations best.
    pub fn improve(&mut self, seen: &[Observation], step: f64) {
        let mut best = Model::new(self, seen).misfit;
        for at in 0..self.logs.len() {
            for direction in [1., -1.] {
                let mut other = self.clone();
                other.logs[at] += direction * step * prior(at).1;
                let misfit = Model::new(&other, seen).misfit;
                if misfit < best {
                    (*self, best) = (other, misfit);
                    break;
                }
            }
        }
    }

    fn surprise(&self) -> f64 {
        let each = self.logs.iter().enumerate().map(|(at, log)| (log - prior(at).0) / prior(at).1);
        each.map(|deviations| deviations * deviations / 2.).sum()
    }
}

/// The guess, given some observations.
pub(super) struct Model<'a> {
    seen: &'a [Observation],
    ordered: Vec<bool>,
    /// The kernel's numbers, no longer as logarithms.
    sizes: Vec<f64>,
    /// The rows of the Cholesky factor of the observations' covariances.
    factor: Vec<Vec<f64>>,
    /// The guess is `level`, and so much of each observation's likeness.
    weights: Vec<f64>,
    level: f64,
    /// The variance of the function of all parameters.
    scale: f64,
    /// The negative logarithm of the kernel's chance, but for a constant.
    misfit: f64,
}

/// A guess at one point.
pub(super) struct Guess {
    pub point: Point,
    pub mean: f64,
    variance: f64,
    /// What each observation, made or planned, tells of the point.
    told: Vec<f64>,
}

impl<'a> Model<'a> {
    pub fn new(kernel: &Kernel, seen: &'a [Observation]) -> Self {
        let sizes = Vec::from_iter(kernel.logs.iter().map(|log| log.exp()));
        let (ordered, factor, weights) = (kernel.ordered.clone(), Vec::new(), Vec::new());
        let mut model =
            Self { seen, ordered, sizes, factor, weights, level: 0., scale: 0., misfit: 0. };
        for (at, new) in seen.iter().enumerate() {
            let covariance = |old: &Observation| {
                let quirk = if old.candidate == new.candidate { model.sizes[QUIRK] } else { 0. };
                let luck = if old.round == new.round { model.sizes[LUCK] } else { 0. };
                model.likeness(&old.point, &new.point) + quirk + luck
            };
            let mut row = model.forward(seen[..at].iter().map(covariance).collect());
            let own = covariance(new) - dot(&row, &row);
            row.push((own.max(0.) + model.noise(new.trials)).sqrt());
            model.factor.push(row);
        }
        let count = seen.len() as f64;
        let ones = model.forward(vec![1.; seen.len()]);
        let scores = model.forward(seen.iter().map(|one| one.score).collect());
        model.level = dot(&ones, &scores) / dot(&ones, &ones);
        let mut rest =
            Vec::from_iter(scores.iter().zip(&ones).map(|(y, one)| y - model.level * one));
        model.scale = (dot(&rest, &rest) / count).max(f64::MIN_POSITIVE);
        let diagonal = model.factor.iter().filter_map(|row| row.last()).map(|entry| entry.ln());
        model.misfit = count / 2. * model.scale.ln() + diagonal.sum::<f64>() + kernel.surprise();
        for (at, row) in model.factor.iter().enumerate().rev() {
            rest[at] /= row[at];
            (0..at).for_each(|before| rest[before] -= row[before] * rest[at]);
        }
        Self { weights: rest, ..model }
    }

    /// The guess at `point`.
    pub fn mean(&self, point: &[f64]) -> f64 {
        self.level + dot(&self.likenesses(point), &self.weights)
    }

    /// The same for a candidate that has been seen, with its quirk.
    pub fn mean_of(&self, seen: &Observation) -> f64 {
        let own =
            self.seen.iter().zip(&self.weights).filter(|(one, _)| one.candidate == seen.candidate);
        self.mean(&seen.point) + self.sizes[QUIRK] * own.map(|(_, weight)| weight).sum::<f64>()
    }

    pub fn guess(&self, point: Point) -> Guess {
        let likenesses = self.likenesses(&point);
        let mean = self.level + dot(&likenesses, &self.weights);
        let told = self.forward(likenesses);
        Guess { variance: self.likeness(&point, &point) - dot(&told, &told), mean, told, point }
    }

    /// The standard deviation of the guess's difference from `other`, which is what a round measures.
    pub fn doubt(&self, guess: &Guess, other: &Guess) -> f64 {
        let shared = self.likeness(&guess.point, &other.point) - dot(&guess.told, &other.told);
        (self.scale * (guess.variance + other.variance - 2. * shared).max(0.)).sqrt()
    }

    /// Lessens the uncertainty of all `guesses` by what so many trials of one of them will tell.
    pub fn plan(&self, guesses: &mut [Guess], chosen: usize, trials: f64) {
        let (point, told) = (guesses[chosen].point.clone(), guesses[chosen].told.clone());
        let spread = (guesses[chosen].variance.max(0.) + self.noise(trials)).sqrt();
        for guess in guesses {
            let news = (self.likeness(&guess.point, &point) - dot(&guess.told, &told)) / spread;
            guess.variance -= news * news;
            guess.told.push(news);
        }
    }

    /// With a floor that keeps the factor sound where scores have no noise.
    fn noise(&self, trials: f64) -> f64 {
        self.sizes[NOISE] / trials + 1e-8
    }

    fn likenesses(&self, point: &[f64]) -> Vec<f64> {
        self.seen.iter().map(|one| self.likeness(&one.point, point)).collect()
    }

    /// The covariance of the smooth parts, from Matérn's kernel of order 5/2 for each parameter.
    fn likeness(&self, a: &[f64], b: &[f64]) -> f64 {
        let (mut product, mut sum) = (1., 0.);
        for (at, (a, b)) in a.iter().zip(b).enumerate() {
            let distance = if self.ordered[at] { (a - b).abs() } else { f64::from(a != b) };
            let far = 5f64.sqrt() * distance / self.sizes[LENGTHS + at];
            let alike = (1. + far + far * far / 3.) * (-far).exp();
            (product, sum) = (product * alike, sum + alike);
        }
        product + self.sizes[ALONE] * sum / a.len() as f64
    }

    /// Divides by the factor, or by as many of its rows as there are.
    fn forward(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (at, row) in self.factor.iter().enumerate() {
            values[at] = (values[at] - dot(&row[..at], &values[..at])) / row[at];
        }
        values
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rounds of three points on a parabola, each round raised by its own luck.
    fn parabola(rounds: usize) -> Vec<Observation> {
        let observe = |at: usize| {
            let (x, round) = ((at * 7 % 24) as f64 / 23., at / 3);
            let score = (round % 3) as f64 - (x - 0.3).powi(2);
            Observation { point: vec![x], candidate: at, round, trials: 1., score }
        };
        (0..3 * rounds).map(observe).collect()
    }

    #[test]
    fn a_rounds_luck_is_told_apart_from_the_function() {
        let (seen, mut kernel) = (parabola(8), Kernel::new(vec![true]));
        (0..12).for_each(|_| kernel.improve(&seen, 0.5));
        let model = Model::new(&kernel, &seen);
        for x in [0.05, 0.5, 0.9] {
            let fall = model.mean(&[0.3]) - model.mean(&[x]);
            assert!((fall - (x - 0.3f64).powi(2)).abs() < 0.01, "{x}: {fall}");
        }
    }

    #[test]
    fn a_planned_trial_leaves_the_variance_that_a_real_one_does() {
        let (mut seen, mut kernel) = (parabola(2), Kernel::new(vec![true]));
        (kernel.logs[QUIRK], kernel.logs[LUCK]) = (-50., -50.);
        let model = Model::new(&kernel, &seen);
        let mut guesses = [0.7, 0.75].map(|x| model.guess(vec![x]));
        model.plan(&mut guesses, 0, 2.);
        seen.push(Observation { point: vec![0.7], candidate: 9, round: 9, trials: 2., score: 0. });
        let real = Model::new(&kernel, &seen).guess(vec![0.75]);
        assert!((guesses[1].variance - real.variance).abs() < 1e-9);
    }
}
