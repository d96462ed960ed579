//! Self-driving rides, from the qualification round of Hash Code 2018: cars take rides on a grid,
//! each within its window of time, and earn their lengths.
//!
//! It shows a move that works out its change before it touches the state, and a hint for what the
//! score cannot see: a route that drives less without a rider will soon have room for another.
//!
//!     cargo run --release --example rides -- gen rides city -o city.in
//!     cargo run --release --example rides -- solve rides city.in -o city.out --verbose

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ansmith::rand::Rng;
use ansmith::*;

/// How many rides are listed as likely to follow each ride.
const NEAR: usize = 200;

/// What a step without a rider is taken to cost, as a hint.
const EMPTY_STEP: f64 = 0.1;

/// In the auction, leaving a ride out costs its length divided by this.
const LEAVING_OUT: i64 = 14;

pub struct Rides;

impl Task for Rides {
    fn name(&self) -> &'static str {
        "rides"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn families(&self) -> &'static [Family] {
        const { &[Family::new("city", "3,000 rides for 80 cars", practice_city)] }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let rows = numbers.next("the rows", 1..=10_000)?;
        let columns = numbers.next("the columns", 1..=10_000)?;
        let cars = numbers.next("the cars", 1..=1000)? as usize;
        let count = numbers.next("the rides", 1..=10_000)?;
        let mut next = |what, most| numbers.next(what, 0..=most).map(|number| number as i64);
        let [bonus, _] = [next("the bonus", 10_000)?, next("the steps", 1_000_000_000)?];
        let mut rides = Vec::new();
        for _ in 0..count {
            let from = [next("a row", rows)?, next("a column", columns)?];
            let to = [next("a row", rows)?, next("a column", columns)?];
            let (length, earliest) = (distance(from, to), next("a start", 1_000_000_000)?);
            let last_start = next("a finish", 1_000_000_000)? - length;
            let last_start = if last_start < earliest { -1 } else { last_start };
            rides.push(Ride { from, to, length, earliest, last_start });
        }
        numbers.finish()?;
        Ok(Box::new(City { rides, cars, bonus }))
    }
}

fn practice_city(random: &mut Stream) -> Vec<u8> {
    let mut text = "1000 1000 80 3000 10 25000\n".to_string();
    for _ in 0..3000 {
        let [a, b, x, y] = [(); 4].map(|()| random.random_range(0..1000));
        let earliest = random.random_range(0..20_000);
        let latest = earliest + distance([a, b], [x, y]) + random.random_range(0..3000);
        text += &format!("{a} {b} {x} {y} {earliest} {latest}\n");
    }
    text.into()
}

fn distance(a: [i64; 2], b: [i64; 2]) -> i64 {
    (a[0] - b[0]).abs() + (a[1] - b[1]).abs()
}

struct Ride {
    from: [i64; 2],
    to: [i64; 2],
    length: i64,
    earliest: i64,
    /// −1 if the ride can never be in time.
    last_start: i64,
}

struct City {
    rides: Vec<Ride>,
    cars: usize,
    bonus: i64,
}

/// A car at some point of its route, with what it has earned, and driven empty, so far.
#[derive(Clone, Copy, Default)]
struct Car {
    last_ride: Option<usize>,
    at: [i64; 2],
    time: i64,
    earned: i64,
    empty: i64,
}

/// For each ride, some that could follow it, each with the least time lost in between, least first.
type Followers = [Vec<(i32, u32)>];

impl City {
    /// The car after it has taken a ride, and whether that was in time.
    fn drive(&self, car: Car, number: usize) -> (Car, bool) {
        let ride = &self.rides[number];
        let gap = distance(car.at, ride.from);
        let start = ride.earliest.max(car.time + gap);
        let (in_time, time) = (start <= ride.last_start, start + ride.length);
        let pay = ride.length + if start == ride.earliest { self.bonus } else { 0 };
        let earned = car.earned + if in_time { pay } else { 0 };
        let empty = car.empty + gap;
        (Car { last_ride: Some(number), at: ride.to, time, earned, empty }, in_time)
    }

    fn drive_all(&self, car: Car, rides: &[usize]) -> Car {
        rides.iter().fold(car, |car, &ride| self.drive(car, ride).0)
    }

    fn score(&self, routes: &[Vec<usize>]) -> i64 {
        routes.iter().map(|route| self.drive_all(Car::default(), route).earned).sum()
    }

    fn read_answer(&self, answer: &[u8]) -> Result<Vec<Vec<usize>>, Fault> {
        let (mut numbers, count) = (Numbers::new(answer), self.rides.len());
        let (mut routes, mut taken) = (vec![Vec::new(); self.cars], vec![false; count]);
        for route in &mut routes {
            for _ in 0..numbers.next("a car's count of rides", 0..=count as u64)? {
                let ride = numbers.index("a ride", count)?;
                if std::mem::replace(&mut taken[ride], true) {
                    return Err(numbers.fault(format!("ride {ride} is taken twice")));
                }
                route.push(ride);
            }
        }
        numbers.finish().map(|()| routes)
    }

    fn followers(&self, first: &Ride) -> Vec<(i32, u32)> {
        let (mut near, mut too_far) = (Vec::new(), i32::MAX);
        for (number, ride) in (0..).zip(&self.rides) {
            let gap = distance(first.to, ride.from);
            let loss = gap.max(ride.earliest - first.last_start - first.length) as i32;
            if loss < too_far && first.earliest + first.length + gap <= ride.last_start {
                near.push((loss, number));
            }
            if near.len() == 2 * NEAR {
                too_far = near.select_nth_unstable(NEAR).1.0;
                near.truncate(NEAR);
            }
        }
        near.sort_unstable();
        near
    }

    /// A price for each ride and the ride that bought it, from an auction (Bertsekas, 1988) in which
    /// each bids for a follower. One that many want is dear, and goes to the ride that needs it most.
    fn auction(&self, followers: &Followers) -> Vec<(i64, Option<usize>)> {
        let mut lots = vec![(0, None); self.rides.len()];
        let mut bidders = Vec::from_iter(0..lots.len());
        while let Some(bidder) = bidders.pop() {
            // A ride that buys itself is left out.
            let mut best = (self.rides[bidder].length / LEAVING_OUT + lots[bidder].0, bidder);
            let mut second = best.0 + 1000;
            for &(loss, ride) in followers[bidder].iter().take(50) {
                let cost = (i64::from(loss) + lots[ride as usize].0, ride as usize);
                if cost.1 != bidder {
                    (best, second) = (best.min(cost), second.min(best.max(cost).0));
                }
            }
            lots[best.1].0 += second - best.0 + 1;
            bidders.extend(lots[best.1].1.replace(bidder));
        }
        lots
    }

    /// The car that is free first takes the ride for which it loses least, counting its price.
    fn greedy(&self, lots: &[(i64, Option<usize>)]) -> Vec<Vec<usize>> {
        let mut waiting = Vec::from_iter(0..self.rides.len());
        let (mut routes, mut cars) = (vec![Vec::new(); self.cars], vec![Car::default(); self.cars]);
        let mut queue = BinaryHeap::from_iter((0..self.cars).map(|number| Reverse((0, number))));
        while let Some(Reverse((_, number))) = queue.pop() {
            let car = cars[number];
            let losses = waiting.iter().enumerate().filter_map(|(index, &ride)| {
                let ((after, in_time), (price, buyer)) = (self.drive(car, ride), lots[ride]);
                let price = price - 2 * i64::from(buyer == car.last_ride);
                in_time.then_some((after.time - after.earned + price, index))
            });
            if let Some((_, index)) = losses.min() {
                routes[number].push(waiting[index]);
                cars[number] = self.drive(car, waiting.remove(index)).0;
                queue.push(Reverse((cars[number].time, number)));
            }
        }
        routes
    }
}

impl Problem for City {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        Ok(Grade::new(Value::whole(self.score(&self.read_answer(answer)?))))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let followers = Vec::from_iter(self.rides.iter().map(|ride| self.followers(ride)));
        let routes = match search.start() {
            Some(answer) => self.read_answer(answer)?,
            None => self.greedy(&self.auction(&followers)),
        };
        anneal(search, Fleet::new(self, &followers, &routes))
    }
}

/// The state: a route for each car, in which every ride is in time.
#[derive(Clone)]
struct Fleet<'a> {
    city: &'a City,
    followers: &'a Followers,
    mean_length: i64,
    routes: Vec<Vec<usize>>,
    /// Each car before its first ride, and after each.
    logs: Vec<Vec<Car>>,
    stops: Vec<Stop>,
    /// Scratch space for a move: its new routes, and the waiting rides that they take.
    splices: Vec<Splice>,
    added: Vec<usize>,
}

/// Where a ride stands.
#[derive(Clone, Copy)]
struct Stop {
    /// If it is taken: its car, and its index in the route.
    place: Option<(u16, u16)>,
    /// The latest start that keeps it, and the rest of its route, in time.
    deadline: i64,
}

/// A new route for `car`: its first `kept` rides, some that were waiting, and the tail of a route.
#[derive(Clone)]
struct Splice {
    car: usize,
    kept: usize,
    added: std::ops::Range<usize>,
    tail: (usize, usize),
    /// The car just before that tail.
    head: Car,
}

impl<'a> Fleet<'a> {
    fn new(city: &'a City, followers: &'a Followers, routes: &[Vec<usize>]) -> Self {
        let waiting = |ride: &Ride| Stop { place: None, deadline: ride.last_start };
        let length: i64 = city.rides.iter().map(|ride| ride.length).sum();
        let mut fleet = Self {
            city,
            followers,
            mean_length: length / city.rides.len() as i64,
            routes: vec![Vec::new(); city.cars],
            logs: vec![vec![Car::default()]; city.cars],
            stops: city.rides.iter().map(waiting).collect(),
            splices: Vec::new(),
            added: Vec::new(),
        };
        fleet.set_routes(routes.iter().cloned().enumerate().collect());
        fleet
    }

    /// Gives some cars new routes, without any ride that would be late.
    fn set_routes(&mut self, routes: Vec<(usize, Vec<usize>)>) {
        let rides = &self.city.rides;
        for &ride in routes.iter().flat_map(|(car, _)| &self.routes[*car]) {
            self.stops[ride] = Stop { place: None, deadline: rides[ride].last_start };
        }
        for (car, mut route) in routes {
            let log = &mut self.logs[car];
            log.truncate(1);
            route.retain(|&ride| {
                let (after, in_time) = self.city.drive(log[log.len() - 1], ride);
                log.extend(in_time.then_some(after));
                in_time
            });
            let mut latest_end = i64::MAX;
            for (index, &ride) in route.iter().enumerate().rev() {
                let deadline = rides[ride].last_start.min(latest_end - rides[ride].length);
                self.stops[ride] = Stop { place: Some((car as u16, index as u16)), deadline };
                latest_end = deadline - distance(log[index].at, rides[ride].from);
            }
            self.routes[car] = route;
        }
    }

    /// A ride for `head` to take next: mostly one of the nearest that fit. It may be another car's,
    /// if that car is not much later than `head` when it is left without it.
    fn follower(&self, head: Car, turn: &mut Turn) -> Option<usize> {
        let is_free = |ride: usize| match self.stops[ride].place {
            None => !self.added.contains(&ride),
            Some((car, index)) => {
                self.logs[car as usize][index as usize].time < head.time + self.mean_length
                    && self.splices.iter().all(|splice| splice.car != car as usize)
            }
        };
        let fits =
            |loss, ride: usize| head.time + loss <= self.stops[ride].deadline && is_free(ride);
        let Some(last) = head.last_ride else {
            let ride = turn.below(self.stops.len());
            return fits(distance(head.at, self.city.rides[ride].from), ride).then_some(ride);
        };
        let near = self.followers[last].iter().map(|&(loss, ride)| (loss, ride as usize));
        let mut fitting = near.filter(|&(loss, ride)| fits(loss.into(), ride));
        fitting.nth(turn.below(3) * turn.below(4)).map(|(_, ride)| ride)
    }

    /// An ejection chain. A route is cut, and its head takes a near ride. If that ride is another
    /// car's, the rest of that route comes with it, and the other car's head goes on in the same
    /// way. After `links` such steps, the last head takes what it can reach of the first tail.
    fn chain(&mut self, links: usize, turn: &mut Turn) {
        let first = turn.below(self.routes.len());
        let cut = turn.below(self.routes[first].len() + 1);
        let open = |car: usize, kept: usize, added: usize| Splice {
            car,
            kept,
            added: added..added,
            tail: (first, cut),
            head: self.logs[car][kept],
        };
        self.added.clear();
        self.splices.clear();
        self.splices.push(open(first, cut, 0));
        for _ in 0..links {
            let last = self.splices.len() - 1;
            let Some(ride) = self.follower(self.splices[last].head, turn) else { return };
            if let Some((car, index)) = self.stops[ride].place {
                self.splices[last].tail = (car.into(), index.into());
                self.splices.push(open(car.into(), index.into(), self.added.len()));
            } else {
                self.added.push(ride);
                self.splices[last].added.end += 1;
                self.splices[last].head = self.city.drive(self.splices[last].head, ride).0;
            }
        }
        let Splice { head, tail, .. } = self.splices.last_mut().unwrap();
        let arrival = |ride: usize| head.time + distance(head.at, self.city.rides[ride].from);
        let is_missed = |&&ride: &&usize| arrival(ride) > self.stops[ride].deadline;
        tail.1 += self.routes[first][cut..].iter().take_while(is_missed).count();
        self.try_splices(turn);
    }

    fn try_splices(&mut self, turn: &mut Turn) {
        let tail = |splice: &Splice| &self.routes[splice.tail.0][splice.tail.1..];
        let (mut change, mut saved) = (0, 0);
        for splice in &self.splices {
            let old = self.logs[splice.car].last().unwrap();
            let new = self.city.drive_all(splice.head, tail(splice));
            (change, saved) = (change + new.earned - old.earned, saved + old.empty - new.empty);
        }
        if turn.accept_with_hint(change as f64, EMPTY_STEP * saved as f64) {
            let routes = self.splices.iter().map(|splice| {
                let head = &self.routes[splice.car][..splice.kept];
                (splice.car, [head, &self.added[splice.added.clone()], tail(splice)].concat())
            });
            self.set_routes(routes.collect());
        }
    }
}

impl Model for Fleet<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![
            Move::new("one link", |fleet, turn| fleet.chain(1, turn)),
            Move::new("two links", |fleet, turn| fleet.chain(2, turn)),
            Move::new("long chain", |fleet, turn| fleet.chain(3 + turn.below(3), turn)),
        ]
    }

    fn score(&self) -> f64 {
        self.city.score(&self.routes) as f64
    }

    fn answer(&self) -> Vec<u8> {
        let line = |route: &Vec<usize>| {
            let rides = String::from_iter(route.iter().map(|ride| format!(" {ride}")));
            format!("{}{rides}\n", route.len())
        };
        String::from_iter(self.routes.iter().map(line)).into()
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Rides])
}
