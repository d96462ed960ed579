//! Streaming videos, from the qualification round of Hash Code 2017: put videos into caches of
//! limited room, so that requests are served sooner.
//!
//! It shows a table that holds the change of every simple move, so that a try costs a few reads,
//! and a score that is finer than the contest's own.
//!
//!     cargo run --release --example videos -- gen videos network -o network.in
//!     cargo run --release --example videos -- solve videos network.in -o network.out --verbose

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ansmith::rand::{Rng, seq::index::sample};
use ansmith::*;

pub struct Videos;

impl Task for Videos {
    fn name(&self) -> &'static str {
        "videos"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn families(&self) -> &'static [Family] {
        const { &[Family::new("network", "2,000 videos for 30 caches", practice_network)] }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let videos = numbers.next("the videos", 1..=10_000)? as usize;
        let endpoints = numbers.next("the endpoints", 1..=1000)? as usize;
        let requests = numbers.next("the requests", 1..=1_000_000)?;
        let caches = numbers.next("the caches", 1..=1000)? as usize;
        let room = numbers.next("a cache's room", 1..=500_000)? as i64;
        let sizes = (0..videos).map(|_| Ok(numbers.next("a size", 1..=1_000_000)? as i64));
        let sizes = sizes.collect::<Result<_, Fault>>()?;
        let mut links = vec![Vec::new(); endpoints];
        for links in &mut links {
            let far = numbers.next("an endpoint's delay", 0..=4000)? as i64;
            for _ in 0..numbers.next("its links", 0..=caches as u64)? {
                let cache = numbers.index("a cache", caches)?;
                links.push(Link { cache, saving: far - numbers.next("a delay", 0..=4000)? as i64 });
            }
            links.sort_by_key(|link| (link.cache, Reverse(link.saving)));
            links.dedup_by_key(|link| link.cache);
            links.retain(|link| link.saving > 0);
            links.sort_by_key(|link| Reverse(link.saving));
        }
        let mut wishes = vec![BTreeMap::new(); videos];
        for _ in 0..requests {
            let video = numbers.index("a video", videos)?;
            let endpoint = numbers.index("an endpoint", endpoints)?;
            *wishes[video].entry(endpoint).or_default() +=
                numbers.next("a count", 1..=10_000)? as i64;
        }
        numbers.finish()?;
        let asked = wishes.iter().flat_map(BTreeMap::values).sum();
        let wishes = wishes.into_iter().map(Vec::from_iter).collect();
        Ok(Box::new(Network { sizes, caches, room, links, wishes, asked }))
    }
}

fn practice_network(random: &mut Stream) -> Vec<u8> {
    let mut text = "2000 40 20000 30 5000\n".to_string();
    (0..2000).for_each(|_| text += &format!("{} ", random.random_range(1..=500)));
    for _ in 0..40 {
        text += &format!("\n{} 5", random.random_range(300..=2000));
        for cache in sample(random, 30, 5) {
            text += &format!("\n{cache} {}", random.random_range(1..300));
        }
    }
    for _ in 0..20_000 {
        let video = (2000. * random.random::<f64>().powi(3)) as usize;
        text +=
            &format!("\n{video} {} {}", random.random_range(0..40), random.random_range(1..=1000));
    }
    (text + "\n").into()
}

#[derive(Clone)]
struct Link {
    cache: usize,
    /// The delay that it saves.
    saving: i64,
}

struct Network {
    sizes: Vec<i64>,
    caches: usize,
    room: i64,
    /// For each endpoint, the links that save anything, the best first.
    links: Vec<Vec<Link>>,
    /// For each video, the endpoints that ask for it, and how often.
    wishes: Vec<Vec<(usize, i64)>>,
    asked: i64,
}

impl Network {
    /// For each cache, its videos. A line's end matters here, so each is read on its own.
    fn contents(&self, answer: &[u8]) -> Result<Vec<Vec<usize>>, Fault> {
        let text = String::from_utf8_lossy(answer);
        let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let count = lines.next().and_then(|(_, line)| line.trim().parse().ok());
        if count != Some(lines.clone().count()) {
            return Err(Fault::new("the first line must count the others"));
        }
        let mut contents = vec![None; self.caches];
        for (number, line) in lines {
            let fault = |cause: &str| Fault::new(format!("line {number}: {cause}"));
            let numbers: Result<Vec<usize>, _> = line.split_whitespace().map(str::parse).collect();
            let mut videos = numbers.map_err(|_| fault("it must hold whole numbers"))?;
            let cache = videos.remove(0);
            videos.sort_unstable();
            if videos.last() >= Some(&self.sizes.len()) || !videos.is_sorted_by(|a, b| a < b) {
                return Err(fault("a video is unknown or repeated"));
            }
            if videos.iter().map(|&video| self.sizes[video]).sum::<i64>() > self.room {
                return Err(fault("the videos do not fit"));
            }
            if cache >= self.caches || contents[cache].replace(videos).is_some() {
                return Err(fault("the cache is unknown or repeated"));
            }
        }
        Ok(contents.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// The delay that all requests save together.
    fn saved(&self, contents: &[Vec<usize>]) -> i64 {
        let mut holders = vec![Vec::new(); self.sizes.len()];
        for (cache, videos) in contents.iter().enumerate() {
            videos.iter().for_each(|&video| holders[video].push(cache));
        }
        let saved = |holders: &[usize], &(endpoint, times): &(usize, i64)| {
            let best = self.links[endpoint].iter().find(|link| holders.contains(&link.cache));
            best.map_or(0, |link| times * link.saving)
        };
        let videos = holders.iter().zip(&self.wishes);
        videos.flat_map(|(holders, wishes)| wishes.iter().map(|wish| saved(holders, wish))).sum()
    }

    fn objective(&self, saved: i64) -> Value {
        Value::whole(1000 * saved / self.asked)
    }
}

impl Problem for Network {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        Ok(Grade::new(self.objective(self.saved(&self.contents(answer)?))))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let mut copies = Vec::new();
        for (video, wishes) in self.wishes.iter().enumerate() {
            let mut is_useful = vec![false; self.caches];
            let links = wishes.iter().flat_map(|&(endpoint, _)| &self.links[endpoint]);
            links.for_each(|link| is_useful[link.cache] = self.sizes[video] <= self.room);
            copies.extend(
                (0..self.caches).filter(|&cache| is_useful[cache]).map(|cache| (video, cache)),
            );
        }
        let stored = search.start().map(|answer| self.contents(answer)).transpose()?;
        anneal(search, Caches::new(self, &copies, stored.unwrap_or_default()))
    }
}

/// The state: what each cache holds.
#[derive(Clone)]
struct Caches<'a> {
    network: &'a Network,
    /// Each video and cache that could be of use together.
    useful: &'a [(usize, usize)],
    contents: Vec<Vec<usize>>,
    free: Vec<i64>,
    /// By video and cache: whether it is there, and what it saves, or would save, to have it there.
    is_held: Vec<Vec<bool>>,
    worths: Vec<Vec<i64>>,
    /// About what a unit of room is worth in each cache.
    prices: Vec<f64>,
    /// Scratch space for a move: the videos that it would evict.
    evicted: Vec<usize>,
}

impl<'a> Caches<'a> {
    /// Starts from `stored`, and fills what room is left: always with the most worth for its size.
    fn new(network: &'a Network, useful: &'a [(usize, usize)], stored: Vec<Vec<usize>>) -> Self {
        let (videos, count) = (network.sizes.len(), network.caches);
        let mut caches = Self {
            network,
            useful,
            contents: vec![Vec::new(); count],
            free: vec![network.room; count],
            is_held: vec![vec![false; count]; videos],
            worths: vec![vec![0; count]; videos],
            prices: Vec::new(),
            evicted: Vec::new(),
        };
        for (cache, videos) in stored.iter().enumerate() {
            videos.iter().for_each(|&video| caches.flip(video, cache));
        }
        (0..videos).for_each(|video| caches.count_worths(video));
        let mut queue = BinaryHeap::from_iter((0..videos).map(|video| (i64::MAX, video)));
        while let Some((old_density, video)) = queue.pop() {
            let fits = |&cache: &usize| {
                !caches.is_held[video][cache] && caches.free[cache] >= network.sizes[video]
            };
            let Some(cache) = (0..count)
                .filter(fits)
                .max_by_key(|&cache| (caches.worths[video][cache], caches.free[cache]))
            else {
                continue;
            };
            let density = 1000 * caches.worths[video][cache] / network.sizes[video];
            if density > 0 {
                if density == old_density {
                    caches.flip(video, cache);
                }
                queue.push((density, video));
            }
        }
        caches.prices = vec![0.; count];
        for &(video, cache) in
            useful.iter().filter(|&&(video, cache)| !caches.is_held[video][cache])
        {
            caches.prices[cache] = caches.prices[cache].max(caches.density(video, cache));
        }
        caches
    }

    fn density(&self, video: usize, cache: usize) -> f64 {
        self.worths[video][cache] as f64 / self.network.sizes[video] as f64
    }

    /// Puts a video into a cache, or takes it out.
    fn flip(&mut self, video: usize, cache: usize) {
        self.is_held[video][cache] ^= true;
        if self.is_held[video][cache] {
            self.contents[cache].push(video);
            self.free[cache] -= self.network.sizes[video];
        } else {
            self.contents[cache].retain(|&other| other != video);
            self.free[cache] += self.network.sizes[video];
        }
        self.count_worths(video);
    }

    /// Brings one video's row of the table up to date. No other row depends on where it is.
    fn count_worths(&mut self, video: usize) {
        let (is_held, worths) = (&self.is_held[video], &mut self.worths[video]);
        worths.fill(0);
        for &(endpoint, times) in &self.network.wishes[video] {
            let links = &self.network.links[endpoint];
            let mut held = links.iter().filter(|link| is_held[link.cache]);
            let best = held.next();
            let saving = best.map_or(0, |link| link.saving);
            for link in links.iter().take_while(|link| link.saving > saving) {
                worths[link.cache] += times * (link.saving - saving);
            }
            if let Some(best) = best {
                worths[best.cache] += times * (saving - held.next().map_or(0, |link| link.saving));
            }
        }
    }

    /// Chooses videos to evict, each the poorest of four, until `video` fits into `cache`. Gives the change
    /// in score of the whole exchange, and the worth of the room that it frees.
    fn make_room(&mut self, video: usize, cache: usize, turn: &mut Turn) -> (f64, f64) {
        let (mut change, mut freed) = (self.worths[video][cache], -self.network.sizes[video]);
        self.evicted.clear();
        while self.free[cache] + freed < 0 {
            let drawn = (0..4).filter_map(|_| turn.pick(&self.contents[cache]));
            let by_density =
                |a: &usize, b: &usize| self.density(*a, cache).total_cmp(&self.density(*b, cache));
            if let Some(old) = drawn.filter(|old| !self.evicted.contains(old)).min_by(by_density) {
                self.evicted.push(old);
                change -= self.worths[old][cache];
                freed += self.network.sizes[old];
            }
        }
        (change as f64, self.prices[cache] * freed as f64)
    }

    fn put(&mut self, video: usize, cache: usize) {
        while let Some(old) = self.evicted.pop() {
            self.flip(old, cache);
        }
        self.flip(video, cache);
    }

    /// The worth of the room that a video takes in a cache.
    fn rent(&self, video: usize, cache: usize) -> f64 {
        self.prices[cache] * self.network.sizes[video] as f64
    }

    fn add(&mut self, turn: &mut Turn) {
        let Some((video, cache)) = turn.pick(self.useful) else { return };
        let worth = self.worths[video][cache] as f64;
        if self.is_held[video][cache] || !turn.would_accept(worth, -self.rent(video, cache)) {
            return;
        }
        let (change, hint) = self.make_room(video, cache, turn);
        if turn.accept_with_hint(change, hint) {
            self.put(video, cache);
        }
    }

    fn remove(&mut self, turn: &mut Turn) {
        let cache = turn.below(self.contents.len());
        let Some(video) = turn.pick(&self.contents[cache]) else { return };
        if turn.accept_with_hint(-self.worths[video][cache] as f64, self.rent(video, cache)) {
            self.flip(video, cache);
        }
    }

    /// Takes a video to another cache that one of its endpoints can reach.
    fn shift(&mut self, turn: &mut Turn) {
        let from = turn.below(self.contents.len());
        let Some(video) = turn.pick(&self.contents[from]) else { return };
        let (loss, rent) = (self.worths[video][from] as f64, self.rent(video, from));
        self.is_held[video][from] = false;
        self.count_worths(video);
        let others = (0..self.contents.len()).filter(|&to| to != from && !self.is_held[video][to]);
        let hopeful = Vec::from_iter(others.filter(|&to| {
            self.worths[video][to] > 0
                && turn
                    .would_accept(self.worths[video][to] as f64 - loss, rent - self.rent(video, to))
        }));
        self.is_held[video][from] = true;
        if let Some(to) = turn.pick(&hopeful) {
            let (change, hint) = self.make_room(video, to, turn);
            if turn.accept_with_hint(change - loss, hint + rent) {
                self.flip(video, from);
                return self.put(video, to);
            }
        }
        self.count_worths(video);
    }
}

impl Model for Caches<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![
            Move::new("add", Self::add),
            Move::new("remove", Self::remove),
            Move::new("shift", Self::shift),
        ]
    }

    fn score(&self) -> f64 {
        self.network.saved(&self.contents) as f64
    }

    fn objective(&self, score: f64) -> Value {
        self.network.objective(score as i64)
    }

    fn answer(&self) -> Vec<u8> {
        let line = |(cache, videos): (usize, &Vec<usize>)| {
            format!(
                "{cache}{}\n",
                String::from_iter(videos.iter().map(|video| format!(" {video}")))
            )
        };
        let lines = String::from_iter(self.contents.iter().enumerate().map(line));
        format!("{}\n{lines}", self.contents.len()).into()
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Videos])
}
