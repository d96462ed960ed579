//! The blend of criteria that guides one local search. Plans themselves are compared exactly.
//!
//! The blend is drawn at random for each try, since no one blend suits all maps and stages.

use rand::Rng;

use super::graph::Graph;
use super::instance::{Criterion, Instance, Role};
use super::limits::{self, LimitPrices};
use super::plan::District;
use super::price::{Price, between};
use super::terms::{Draft, Nature, Part, Term};
use crate::search::Stream;

/// The least and the most that one step of a measure costs, in usual moves: if it ranks before the
/// first smooth measure, and if after.
const EARLY_STEP: [f32; 2] = [5., 50.];
const LATE_STEP: [f32; 2] = [0.05, 1.];

/// The same for a usual change of a later smooth measure.
const LATE_SMOOTH: [f32; 2] = [0.005, 0.2];

/// The least and the most by which a limit's price is multiplied for one try.
const AROUND_PRICE: [f32; 2] = [0.6, 2.];

/// What breaking a rule costs. No temperature allows it.
const FORBIDDEN: f32 = 1e7;

/// How often a flat term is asked for more: while that would gain at once, and to make room.
const STRETCH: f64 = 0.6;
const STRETCH_FOR_ROOM: f64 = 0.1;

/// How often a flat measure that ranks after another is left to fall.
const NEGLECT: f64 = 0.3;

/// What one criterion asks of a local search.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub term: &'a dyn Term,
    pub role: Role,
    /// For each unit of its amount. A flat term has its own.
    pub price: Price,
    /// The amount to reach, or to keep.
    pub aim: Option<i64>,
    /// When the plans of a run are compared: the rank in which it counts, and its weight there.
    pub rank: usize,
    pub weight: f64,
    /// The most that these districts may have, and the weight of a miss.
    pub limit: Option<(i64, f64)>,
}

pub struct Costs<'a> {
    /// For each unit of an edge's weight, and the rank in which that counts.
    pub edge: f32,
    pub edge_rank: usize,
    /// The weight of a usual border on the map.
    usual_weight: f32,
    /// What the first smooth measure adds to a usual move, for each weight and for each person.
    per_weight: f32,
    pub per_person: f32,
    pub briefs: Vec<Brief<'a>>,
}

/// The districts that are to be drawn again, as they are now.
pub struct Standing<'a> {
    pub labels: Vec<u32>,
    pub districts: Vec<&'a District>,
    /// Those of the whole plan.
    pub totals: &'a [i64],
}

/// What a blend is made for.
#[derive(Clone, Copy)]
pub struct Occasion<'a, 'o> {
    pub instance: &'a Instance,
    pub graph: &'o Graph,
    pub districts: usize,
    pub standing: Option<&'o Standing<'o>>,
    pub prices: &'o LimitPrices,
    /// Whether room under a limit is worth its price.
    pub values_room: bool,
}

impl<'a> Costs<'a> {
    /// The weight of the cut, and nothing else.
    pub const CUT: Self = Self {
        edge: 1.,
        edge_rank: 0,
        usual_weight: 1.,
        per_weight: 0.,
        per_person: 0.,
        briefs: Vec::new(),
    };

    pub fn new(occasion: Occasion<'a, '_>, rng: &mut Stream) -> Self {
        let instance = occasion.instance;
        let mut costs = Self {
            edge_rank: instance.weight_rank,
            usual_weight: instance.usual_weight,
            ..Self::CUT
        };
        for (at, Criterion { term, role }) in instance.criteria.iter().enumerate() {
            if at == instance.weight_rank {
                costs.edge = occasion.strength(at, rng);
            } else if at != instance.cut_rank {
                let brief = match *role {
                    Role::Ranked => occasion.ranked(at, rng),
                    Role::Limit(most) => occasion.limited(at, most, rng),
                    Role::Rule => occasion.brief(at, FORBIDDEN),
                };
                match term.nature() {
                    Nature::Borders if at == instance.smooth_rank => costs.per_weight = 1.,
                    Nature::People if at == instance.smooth_rank => {
                        costs.per_person = brief.price.now
                    }
                    _ => {}
                }
                costs.briefs.push(brief);
            }
        }
        costs
    }

    /// The scale of temperatures and prices, where a usual node has so many `people` and a usual
    /// edge such a `weight`.
    pub fn of_usual_move(&self, people: f32, weight: f32) -> f32 {
        (self.edge + self.per_weight) * weight + self.per_person * people
    }

    /// The same for transfers, which price each move alone but for the edges that it cuts. So cut
    /// edges stand in for every term of borders, and cost at least `least`.
    pub fn of_transfers(&self, Part { graph, districts, .. }: Part, least: f32) -> Self {
        let (borders, briefs): (Vec<Brief>, _) =
            self.briefs.iter().partition(|own| own.term.nature() == Nature::Borders);
        let more = borders.iter().map(|own| own.price.now * own.term.usual(graph, districts));
        let edge = (self.edge + more.sum::<f32>() / self.usual_weight).max(least);
        Self { edge, per_weight: 0., briefs, ..*self }
    }

    /// What the cheapest split costs, if splits or the like count.
    pub fn of_split(&self) -> Option<f32> {
        let stepwise = self.briefs.iter().filter(|own| own.term.nature() == Nature::Steps);
        stepwise.map(|own| own.price.now).min_by(f32::total_cmp)
    }

    /// The same for parts that are no districts yet: only regions count.
    pub fn of_regions(&self) -> Self {
        let briefs = self.briefs.iter().filter(|own| own.term.draft() == Some(Draft::AlongRegions));
        let briefs = briefs.map(|own| Brief { aim: None, limit: None, rank: 0, ..*own }).collect();
        Self { edge_rank: 1, briefs, ..Self::CUT }
    }

    pub fn rules(&self) -> impl Iterator<Item = &'a dyn Term> {
        self.briefs.iter().filter(|brief| brief.role == Role::Rule).map(|brief| brief.term)
    }
}

impl<'a> Occasion<'a, '_> {
    fn term(&self, at: usize) -> &'a dyn Term {
        &*self.instance.criteria[at].term
    }

    /// What a usual change of a ranked measure costs, in usual moves.
    fn strength(&self, at: usize, rng: &mut Stream) -> f32 {
        let mut draw = |[least, most]: [f32; 2]| between(least, most, rng);
        match self.term(at).nature() {
            Nature::Threshold => 1.,
            _ if at == self.instance.smooth_rank => 1.,
            Nature::Steps if at < self.instance.smooth_rank => draw(EARLY_STEP) / (1 + at) as f32,
            Nature::Steps => draw(LATE_STEP),
            Nature::Borders | Nature::People => draw(LATE_SMOOTH),
        }
    }

    /// Turns usual moves for a usual change into a price for each unit of the amount.
    fn price(&self, at: usize, strength: f32) -> f32 {
        strength * self.instance.usual_weight / self.term(at).usual(self.graph, self.districts)
    }

    fn brief(&self, at: usize, strength: f32) -> Brief<'a> {
        let (price, role) = (self.price(at, strength), self.instance.criteria[at].role);
        let (rank, weight) = (if role == Role::Ranked { at } else { 0 }, price.into());
        Brief {
            term: self.term(at),
            role,
            price: Price::fixed(price),
            aim: None,
            rank,
            weight,
            limit: None,
        }
    }

    /// The amount of the districts as they are, and that of the whole plan.
    fn present(&self, at: usize) -> Option<[i64; 2]> {
        let (term, Standing { labels, districts, totals }) = (self.term(at), self.standing?);
        let part = Part { graph: self.graph, labels, districts: self.districts };
        let own = match term.is_of_worst() {
            true => districts.iter().map(|district| district.parts[at]).max()?,
            false => term.tracker(part, None)?.amount(),
        };
        Some([own, totals[at]])
    }

    /// An amount below `own`, with this `chance`.
    fn stretched(&self, at: usize, own: i64, chance: f64, rng: &mut Stream) -> i64 {
        let next = |rng| self.term(at).next_aim(self.graph, self.districts, Some(own), rng);
        if rng.random_bool(chance) { next(rng).unwrap_or(own) } else { own }
    }

    fn ranked(&self, at: usize, rng: &mut Stream) -> Brief<'a> {
        let (term, brief) = (self.term(at), self.brief(at, self.strength(at, rng)));
        if term.nature() != Nature::Threshold || at > 0 && rng.random_bool(NEGLECT) {
            return brief;
        }
        let aim = match self.present(at) {
            None if at > 0 => None,
            None => term.next_aim(self.graph, self.districts, None, rng),
            Some([own, whole]) if term.is_of_worst() && own < whole => Some(whole),
            Some([own, _]) => Some(self.stretched(at, own, STRETCH, rng)),
        };
        Brief { aim, ..brief }
    }

    fn limited(&self, at: usize, most: i64, rng: &mut Stream) -> Brief<'a> {
        let (term, present, worth) = (self.term(at), self.present(at), self.prices.0[at]);
        let most = match present {
            Some([own, whole]) if !term.is_of_worst() => most.saturating_sub(whole - own),
            _ => most,
        };
        let has_reward = self.values_room && !term.is_of_worst();
        let aim = match present {
            None => most,
            Some([own, _]) if term.nature() != Nature::Threshold => own.max(most),
            Some([own, _]) if own > most => self.stretched(at, own, STRETCH, rng).max(most),
            Some([own, _]) if has_reward && (own == most || rng.random()) => {
                self.stretched(at, own, STRETCH_FOR_ROOM, rng)
            }
            Some(_) => most,
        };
        let brief = self.brief(at, worth.now * between(AROUND_PRICE[0], AROUND_PRICE[1], rng));
        Brief {
            price: Price { most: brief.price.now.max(self.price(at, worth.most)), ..brief.price },
            aim: Some(aim),
            rank: self.instance.smooth_rank,
            weight: if has_reward { self.price(at, worth.now).into() } else { 0. },
            limit: Some((most, limits::weight(self.instance, at))),
            ..brief
        }
    }
}
