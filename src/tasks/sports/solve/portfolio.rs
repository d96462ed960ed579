//! Shares the workers' time among the groups and their methods.
//!
//! A job is one method on one group. Each has a clock that runs slower the larger its share is,
//! and the jobs whose clocks are furthest behind go next. The method that found a group's best
//! solution has a larger share, and one that expects little has a smaller one.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::SeedableRng;

use super::group::{Group, Solution};
use super::method::{Kind, Method, Outlook, Turn};
use super::{Params, annealing, branching, conflicts, cores, decoding, sampling, sieve};
use crate::search::{Meter, STEP, Search, Stream};

const KINDS: [Kind; 8] = [
    sieve::KIND,
    branching::KIND,
    decoding::KIND,
    conflicts::SWAPS,
    conflicts::PACKING,
    annealing::KIND,
    sampling::KIND,
    cores::KIND,
];

/// The length of a round, in steps.
const ROUND: u64 = 3;
/// The work of a job's first turn. Each further turn is as long as all before it, up to a round.
const FIRST_TURN: u64 = 50_000;
const LEADER_BOOST: f64 = 4.0;
const WEARY_SHARE: f64 = 1.0 / 32.0;

struct Job<'g> {
    group: usize,
    kind: usize,
    share: f64,
    clock: u64,
    spent: u64,
    /// Made in the first turn, and dropped when there is nothing left to do.
    method: Option<Box<dyn Method + 'g>>,
    stream: Stream,
}

/// A job that has been given a turn, and what came of it.
struct Shift<'g> {
    id: usize,
    job: Job<'g>,
    length: u64,
    found: Option<Solution>,
    bound: u64,
    outlook: Outlook,
    spent: u64,
}

impl<'g> Shift<'g> {
    fn work(&mut self, group: &'g Group, best: &Solution, params: &Params, meter: &mut Meter) {
        if !meter.running() {
            return;
        }
        let (job, began) = (&mut self.job, meter.spent());
        let method = job.method.get_or_insert_with(|| (KINDS[job.kind].start)(group, params));
        let best = Cow::Borrowed(best);
        let mut turn = Turn {
            stream: &mut job.stream,
            meter,
            until: began + self.length,
            best,
            bound: self.bound,
        };
        self.outlook = method.run(&mut turn);
        self.bound = turn.bound;
        if let Cow::Owned(solution) = turn.best {
            self.found = Some(solution);
        }
        meter.spend(1000);
        self.spent = meter.spent() - began;
    }
}

/// The search over all groups.
pub struct Portfolio<'g> {
    groups: &'g [Group],
    params: Params,
    pub solutions: Vec<Solution>,
    bounds: Vec<u64>,
    /// For each group, the kind that found its solution.
    leaders: Vec<Option<usize>>,
    /// The method of the latest gain.
    pub latest: &'static str,
    jobs: Vec<Option<Job<'g>>>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    workers: usize,
}

impl<'g> Portfolio<'g> {
    pub fn new(groups: &'g [Group], solutions: Vec<Solution>, params: Params) -> Self {
        // Each group has a contradiction, so one record at least fails.
        let lightest = |group: &Group| group.records.iter().map(|record| record.weight).min();
        let bounds =
            groups.iter().map(|group| group.weight() - lightest(group).unwrap_or(0)).collect();
        let (leaders, (jobs, queue)) = (vec![None; groups.len()], Default::default());
        Self {
            groups,
            params,
            solutions,
            bounds,
            leaders,
            latest: "elimination",
            jobs,
            queue,
            workers: 0,
        }
    }

    pub fn count(&self) -> u64 {
        self.solutions.iter().map(|solution| solution.count).sum()
    }

    pub fn bound(&self) -> u64 {
        self.bounds.iter().sum()
    }

    /// Whether another round could change anything.
    pub fn open(&self) -> bool {
        self.count() < self.bound() && (self.workers == 0 || !self.queue.is_empty())
    }

    /// Runs one round, and returns its work.
    pub fn round(&mut self, search: &mut Search) -> u64 {
        while self.workers < search.workers() {
            self.hire(search.stream());
        }
        let mut team = self.roster();
        let (groups, solutions, params) = (self.groups, &self.solutions, &self.params);
        search.round(ROUND, &mut team, |shifts, meter| {
            for shift in shifts {
                let group = shift.job.group;
                shift.work(&groups[group], &solutions[group], params, meter);
            }
        });
        let work = team.iter().map(|shifts| shifts.iter().map(|shift| shift.spent).sum()).max();
        team.into_iter().flatten().for_each(|shift| self.collect(shift));
        work.unwrap_or(0)
    }

    /// Adds the jobs for one more worker.
    fn hire(&mut self, mut stream: Stream) {
        let clock = self.queue.peek().map_or(0, |next| next.0.0);
        // With many groups there is work for all without copies.
        let copies = self.groups.len() < 64 * self.workers;
        for (group, members) in self.groups.iter().enumerate() {
            for (kind, Kind { random, share, .. }) in KINDS.iter().enumerate() {
                let wanted = self.workers == 0 || copies && *random;
                let share =
                    if wanted && !self.closed(group) { share(members, &self.params) } else { 0.0 };
                if share > 0.0 {
                    let stream = Stream::from_rng(&mut stream);
                    self.queue.push(Reverse((clock, self.jobs.len())));
                    self.jobs.push(Some(Job {
                        group,
                        kind,
                        share,
                        clock,
                        spent: 0,
                        method: None,
                        stream,
                    }));
                }
            }
        }
        self.workers += 1;
    }

    fn closed(&self, group: usize) -> bool {
        self.solutions[group].count >= self.bounds[group]
    }

    /// Fills each worker's round with the jobs that are furthest behind.
    fn roster(&mut self) -> Vec<Vec<Shift<'g>>> {
        let mut team: Vec<Vec<Shift>> = (0..self.workers).map(|_| Vec::new()).collect();
        let mut room = vec![ROUND * STEP; self.workers];
        while let Some(worker) =
            (0..self.workers).filter(|&at| room[at] > 0).max_by_key(|&at| room[at])
            && let Some(Reverse((_, id))) = self.queue.pop()
        {
            let Some(job) = self.jobs[id].take().filter(|job| !self.closed(job.group)) else {
                continue;
            };
            let (length, bound) =
                (job.spent.max(FIRST_TURN).min(room[worker]), self.bounds[job.group]);
            room[worker] -= length;
            team[worker].push(Shift {
                id,
                job,
                length,
                found: None,
                bound,
                outlook: Outlook::Hopeful,
                spent: 0,
            });
        }
        team
    }

    fn collect(&mut self, shift: Shift<'g>) {
        let Shift { id, mut job, found, bound, outlook, spent, length } = shift;
        self.bounds[job.group] = self.bounds[job.group].min(bound);
        if let Some(found) = found.filter(|found| found.count > self.solutions[job.group].count) {
            self.solutions[job.group] = found;
            self.leaders[job.group] = Some(job.kind);
            self.latest = KINDS[job.kind].name;
        }
        let share = match outlook {
            Outlook::Done => return,
            Outlook::Weary => job.share * WEARY_SHARE,
            Outlook::Hopeful if self.leaders[job.group] == Some(job.kind) => {
                job.share * LEADER_BOOST
            }
            Outlook::Hopeful => job.share,
        };
        // A job that leaves its turn unused has still kept others waiting.
        let charged = if spent == 0 { 0 } else { spent.max(length) };
        job.spent += spent;
        job.clock = job.clock.saturating_add((charged as f64 / share) as u64);
        self.queue.push(Reverse((job.clock, id)));
        self.jobs[id] = Some(job);
    }
}
