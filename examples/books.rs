//! Book scanning, from the qualification round of Hash Code 2020: libraries sign up one after
//! another, and then send books until the days run out. Each different book earns its worth.
//!
//! It shows moves whose change is known only once they are made, so that the state is `Journaled`
//! and a refused move is undone. A cheap estimate first spares most of that work.
//!
//!     cargo run --release --example books -- gen books tight -o tight.in
//!     cargo run --release --example books -- solve books tight.in -o tight.out --verbose

use std::{collections::*, mem::replace};

use ansmith::rand::{Rng, seq::index::sample};
use ansmith::*;

pub struct Books;

impl Task for Books {
    fn name(&self) -> &'static str {
        "books"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn families(&self) -> &'static [Family] {
        const { &[Family::new("tight", "500 libraries, with days for few of them", practice)] }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let count = numbers.next("the books", 1..=1_000_000)? as usize;
        let places = numbers.next("the libraries", 1..=1_000_000)? as usize;
        let days = numbers.next("the days", 0..=1_000_000)? as i64;
        let worths = (0..count).map(|_| Ok(numbers.next("a worth", 0..=1_000_000)? as i64));
        let worths = worths.collect::<Result<Vec<_>, Fault>>()?;
        let (mut libraries, mut holders) = (Vec::new(), vec![Vec::new(); count]);
        for library in 0..places {
            let size = numbers.next("a count of books", 0..=count as u64)?;
            let signup = numbers.next("the days to sign up", 1..=1_000_000)? as i64;
            let pace = numbers.next("the books a day", 1..=1_000_000)? as i64;
            let books = (0..size).map(|_| numbers.index("a book", count));
            let mut books = books.collect::<Result<Vec<_>, _>>()?;
            books.sort_by_key(|&book| (-worths[book], book));
            books.dedup();
            books.iter().for_each(|&book| holders[book].push(library));
            libraries.push(Library { signup, pace, books });
        }
        numbers.finish()?;
        let sum = |l: &Library| l.books[..l.room(days / 2)].iter().map(|&b| worths[b]).sum::<i64>();
        let mut ranks = Vec::from_iter(0..places);
        ranks.sort_by_cached_key(|&n| -1000 * sum(&libraries[n]) / libraries[n].signup);
        Ok(Box::new(World { worths, libraries, holders, days, ranks }))
    }
}

fn practice(random: &mut Stream) -> Vec<u8> {
    let worths = line((0..20_000).map(|_| random.random_range(1..300)));
    let mut text = format!("20000 500 120\n{worths}");
    for _ in 0..500 {
        let [size, signup, pace] = [300, 10, 3].map(|most| random.random_range(1..=most));
        text += &format!("{size} {signup} {pace}\n{}", line(sample(random, 20_000, size)));
    }
    text.into()
}

fn line(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ") + "\n"
}

struct Library {
    signup: i64,
    pace: i64,
    /// The most valuable first.
    books: Vec<usize>,
}

impl Library {
    /// How many books it can send in so many days.
    fn room(&self, days: i64) -> usize {
        self.books.len().min((days.max(0) * self.pace) as usize)
    }
}

struct World {
    worths: Vec<i64>,
    libraries: Vec<Library>,
    /// For each book, the libraries that have it.
    holders: Vec<Vec<usize>>,
    days: i64,
    /// The libraries by what each alone would send for a day of signing up, the best first.
    ranks: Vec<usize>,
}

const NOBODY: usize = usize::MAX;

/// The libraries in order, and for each book the first that sends it in time, or `NOBODY`.
type Answer = (Vec<usize>, Vec<usize>);

impl World {
    fn read_answer(&self, answer: &[u8]) -> Result<Answer, Fault> {
        let (mut numbers, mut days, mut order) = (Numbers::new(answer), self.days, Vec::new());
        let mut senders = vec![NOBODY; self.worths.len()];
        let (mut listed_by, mut signed) = (senders.clone(), vec![false; self.libraries.len()]);
        for _ in 0..numbers.next("the count of libraries", 0..=signed.len() as u64)? {
            let library = numbers.index("a library", signed.len())?;
            if replace(&mut signed[library], true) {
                return Err(numbers.fault(format!("library {library} signs up twice")));
            }
            order.push(library);
            days -= self.libraries[library].signup;
            for index in 0..numbers.next("a count of books", 1..=senders.len() as u64)? as usize {
                let book = numbers.index("a book", senders.len())?;
                let is_repeated = replace(&mut listed_by[book], library) == library;
                if is_repeated || self.holders[book].binary_search(&library).is_err() {
                    return Err(numbers.fault(format!("library {library} has no book {book} left")));
                }
                if index < self.libraries[library].room(days) && senders[book] == NOBODY {
                    senders[book] = library;
                }
            }
        }
        numbers.finish().map(|()| (order, senders))
    }

    fn worth<'a>(&self, books: impl IntoIterator<Item = &'a usize>) -> i64 {
        books.into_iter().map(|&book| self.worths[book]).sum()
    }

    fn score(&self, senders: &[usize]) -> i64 {
        (0..senders.len()).filter(|&book| senders[book] != NOBODY).map(|b| self.worths[b]).sum()
    }

    /// Always the library that adds most for each day of signing up. What a library adds only
    /// falls, so only the top of the queue needs counting again.
    fn greedy(&self) -> Answer {
        let (mut days, mut order) = (self.days, Vec::new());
        let mut senders = vec![NOBODY; self.worths.len()];
        let mut queue = BinaryHeap::from_iter((0..self.libraries.len()).map(|n| (i64::MAX, n)));
        while let Some((old_rate, number)) = queue.pop() {
            let library = &self.libraries[number];
            let unsent = library.books.iter().copied().filter(|&book| senders[book] == NOBODY);
            let books = Vec::from_iter(unsent.take(library.room(days - library.signup)));
            let rate = 1000 * self.worth(&books) / library.signup;
            if rate < old_rate {
                queue.push((rate, number));
            } else if rate > 0 {
                days -= library.signup;
                books.iter().for_each(|&book| senders[book] = number);
                order.push(number);
            }
        }
        (order, senders)
    }
}

impl Problem for World {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        Ok(Grade::new(Value::whole(self.score(&self.read_answer(answer)?.1))))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        let stored = search.start().map(|answer| self.read_answer(answer)).transpose()?;
        anneal(search, Plan::new(self, stored.unwrap_or_else(|| self.greedy())))
    }
}

/// A library's part in the plan.
#[derive(Clone, Copy)]
struct Part {
    /// Its index in `Plan::order`.
    place: usize,
    room: usize,
    sent: usize,
    /// It sends none of its books from this index on, and has looked at those before.
    reach: usize,
}

#[derive(Clone, Copy)]
struct Totals {
    worth: i64,
    /// How many libraries sign up in time, and the days that are left after them.
    signed: usize,
    days_left: i64,
}

/// The state: an order of all libraries, and a sender for each book.
#[derive(Clone)]
struct Plan<'a> {
    world: &'a World,
    order: Journaled<usize>,
    parts: Journaled<Part>,
    senders: Journaled<usize>,
    /// For each book, how many of its holders sign up.
    copies: Journaled<i32>,
    totals: Totals,
    /// Where the search for a book that nobody can send goes on.
    cursor: usize,
    /// With so many days, any library can send all its books.
    ample: i64,
    /// Scratch space: the libraries whose room a move has changed.
    changed: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn new(world: &'a World, (mut order, senders): Answer) -> Self {
        let (libraries, chosen) = (&world.libraries, HashSet::<usize>::from_iter(order.clone()));
        order.extend(world.ranks.iter().filter(|library| !chosen.contains(library)));
        let mut parts = vec![Part { place: 0, room: 0, sent: 0, reach: 0 }; order.len()];
        for (place, &library) in order.iter().enumerate() {
            let sends = libraries[library].books.iter().map(|&book| senders[book] == library);
            let reach = sends.clone().rposition(|sends| sends).map_or(0, |last| last + 1);
            parts[library] = Part { place, room: 0, sent: sends.filter(|&is| is).count(), reach };
        }
        let totals = Totals { worth: world.score(&senders), signed: 0, days_left: world.days };
        let ample = libraries.iter().map(|l| l.books.len() as i64 / l.pace + 1).max().unwrap();
        let (copies, changed, cursor) = (vec![0; senders.len()].into(), Vec::new(), 0);
        let (order, parts, senders) = (order.into(), parts.into(), senders.into());
        let mut plan =
            Self { world, order, parts, senders, copies, totals, cursor, ample, changed };
        plan.settle();
        plan.commit_if(true);
        plan
    }

    fn set_sender(&mut self, book: usize, new: usize) {
        let old = replace(&mut self.senders[book], new);
        for (library, change) in [(old, -1), (new, 1)].into_iter().filter(|end| end.0 != NOBODY) {
            self.parts[library].sent = self.parts[library].sent.wrapping_add_signed(change);
            self.totals.worth += change as i64 * self.world.worths[book];
        }
    }

    /// What room for one more book is worth to a library: about as much as its next book.
    fn price(&self, library: usize) -> i64 {
        let next = self.world.libraries[library].books.get(self.parts[library].reach);
        next.map_or(0, |&book| self.world.worths[book])
    }

    /// The holder of `book` with the lowest price, if that is below the book's worth and `most`.
    fn taker(&self, book: usize, most: i64) -> Option<usize> {
        let holders = (self.copies[book] > 0).then(|| self.world.holders[book].iter())?;
        let holders = holders.filter(|&&other| self.parts[other].room > 0);
        let (price, holder) = holders.map(|&other| (self.price(other), other)).min()?;
        (price < most.min(self.world.worths[book])).then_some(holder)
    }

    /// Fills a library's room with its best books that nobody sends.
    fn fill(&mut self, library: usize) {
        let Part { mut reach, room, .. } = self.parts[library];
        let books = &self.world.libraries[library].books;
        while let Some(&book) = books.get(reach).filter(|_| self.parts[library].sent < room) {
            if self.senders[book] == NOBODY {
                self.set_sender(book, library);
            }
            reach += 1;
        }
        self.parts[library].reach = reach;
    }

    /// Drops a library's worst books until the rest fit. Each may go on to another holder, which
    /// drops a worse one in turn.
    fn shed(&mut self, library: usize) {
        while self.parts[library].sent > self.parts[library].room {
            let books = &self.world.libraries[library].books[..self.parts[library].reach];
            let worst = books.iter().rposition(|&book| self.senders[book] == library).unwrap();
            self.parts[library].reach = worst;
            let taker = self.taker(books[worst], i64::MAX);
            self.set_sender(books[worst], taker.unwrap_or(NOBODY));
            taker.into_iter().for_each(|taker| self.shed(taker));
        }
    }

    /// Hands each of a library's better books to the holder with the lowest price. The old sender
    /// then adds a better book than the new one drops.
    fn trade(&mut self, library: usize) {
        for &book in &self.world.libraries[library].books[..self.parts[library].reach] {
            let old = self.senders[book];
            let is_shared = self.copies[book] > 1 && old != NOBODY && self.price(old) > 0;
            if is_shared && let Some(new) = self.taker(book, self.price(old)) {
                self.set_sender(book, new);
                self.fill(old);
                self.shed(new);
            }
        }
    }

    fn count_copies(&mut self, library: usize, change: i32) {
        self.world.libraries[library].books.iter().for_each(|&book| self.copies[book] += change);
    }

    /// Notes that a library has moved. If it signs up, it has days enough until `settle` says not.
    fn sign(&mut self, library: usize, was_signed: bool, is_signed: bool) {
        let Library { signup, books, .. } = &self.world.libraries[library];
        let change = i32::from(is_signed) - i32::from(was_signed);
        if change != 0 {
            self.totals.days_left -= i64::from(change) * signup;
            self.count_copies(library, change);
        }
        self.parts[library].room = if is_signed { books.len() } else { 0 };
        self.changed.push(library);
    }

    /// Signs up as many libraries as the days allow, and gives each the books that it has room for.
    fn settle(&mut self) {
        let libraries = &self.world.libraries;
        while self.totals.days_left <= 0 && self.totals.signed > 0 {
            self.totals.signed -= 1;
            self.sign(self.order[self.totals.signed], true, false);
        }
        while let Some(&next) = self.order.get(self.totals.signed)
            && libraries[next].signup < self.totals.days_left
        {
            self.totals.signed += 1;
            self.sign(next, false, true);
        }
        // Only the last few libraries can be short of days.
        let (mut days, moved) = (self.totals.days_left, self.changed.len());
        for &library in self.order[..self.totals.signed].iter().rev() {
            if self.parts[library].room != libraries[library].room(days) {
                self.parts[library].room = libraries[library].room(days);
                self.changed.push(library);
            } else if days >= self.ample {
                break;
            }
            days += libraries[library].signup;
        }
        (0..self.changed.len()).for_each(|index| self.fill(self.changed[index]));
        (0..self.changed.len()).for_each(|index| self.shed(self.changed[index]));
        (0..moved).for_each(|index| self.trade(self.changed[index]));
        self.changed.clear();
    }

    /// Every move ends here: in each pair of places, the libraries change places.
    fn try_swaps(&mut self, pairs: &[[usize; 2]], turn: &mut Turn) {
        let before = self.totals;
        for &[a, b] in pairs {
            for (library, from, to) in [(self.order[a], a, b), (self.order[b], b, a)] {
                (self.order[to], self.parts[library].place) = (library, to);
                self.sign(library, from < before.signed, to < before.signed);
            }
        }
        self.settle();
        let is_accepted = turn.accept((self.totals.worth - before.worth) as f64);
        self.totals = if is_accepted { self.totals } else { before };
        self.commit_if(is_accepted);
    }

    fn commit_if(&mut self, is_accepted: bool) {
        self.order.commit_if(is_accepted);
        self.parts.commit_if(is_accepted);
        self.senders.commit_if(is_accepted);
        self.copies.commit_if(is_accepted);
    }

    /// A holder of the next book that no signed library has. Such books may be few and far between,
    /// and `contains` looks at many at once.
    fn newcomer(&mut self, turn: &mut Turn) -> Option<usize> {
        let from = replace(&mut self.cursor, 0);
        let from = from + 32 * self.copies[from..].chunks(32).position(|run| run.contains(&0))?;
        self.cursor = from + self.copies[from..].iter().position(|&copies| copies == 0)? + 1;
        turn.pick(&self.world.holders[self.cursor - 1])
    }

    /// Puts a newcomer in the place of the rival that would be missed least. The rivals are some
    /// libraries that it shares a book with, and one at random.
    fn replace_rival(&mut self, turn: &mut Turn) {
        let Some(new) = self.newcomer(turn) else { return };
        let books = |library: usize| self.world.libraries[library].books.iter();
        let gain = self.world.worth(books(new).filter(|&&book| self.senders[book] == NOBODY));
        self.count_copies(new, 1);
        let is_lost = |book: usize, old| self.copies[book] == 1 && self.senders[book] == old;
        let loss = |old| self.world.worth(books(old).filter(|&&book| is_lost(book, old)));
        let shared = books(new).filter(|&&book| self.copies[book] == 2).take(12);
        let rivals = shared.map(|&book| self.senders[book]).filter(|&old| old != NOBODY);
        let rivals = rivals.chain(turn.pick(&self.order[..self.totals.signed]));
        let best = rivals.map(|old| (loss(old) - gain, turn.below(100), old)).min();
        self.copies.undo();
        if let Some((.., old)) = best.filter(|(loss, ..)| turn.would_accept(-loss as f64, 0.)) {
            self.try_swaps(&[[old, new].map(|library| self.parts[library].place)], turn);
        }
    }

    /// The place of a library that signs up or is next to, and of one whose rank is near the cut.
    fn in_and_out(&self, turn: &mut Turn) -> [usize; 2] {
        let (signed, count) = (self.totals.signed, self.order.len());
        let rank = signed + mostly_small(count, turn) - mostly_small(signed, turn);
        [turn.below(count.min(signed + 1)), self.parts[self.world.ranks[rank % count]].place]
    }

    /// The place of a library that may be short of days, and an earlier place.
    fn late_and_early(&self, turn: &mut Turn) -> [usize; 2] {
        let last = self.totals.signed.saturating_sub(1);
        let late = last - turn.below(last.min(self.ample as usize));
        [late, late.saturating_sub(1 + mostly_small(late, turn))]
    }
}

/// A number below `count`, of which each count of binary digits is about as likely as another.
fn mostly_small(count: usize, turn: &mut Turn) -> usize {
    (count as f64 + 1.).powf(turn.random()) as usize - 1
}

impl Model for Plan<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![
            Move::new("replace a rival", Self::replace_rival),
            Move::new("reorder", |plan, turn| plan.try_swaps(&[plan.late_and_early(turn)], turn)),
            Move::new("replace", |plan, turn| plan.try_swaps(&[plan.in_and_out(turn)], turn)),
            Move::new("replace two", |plan, turn| {
                plan.try_swaps(&[plan.in_and_out(turn), plan.in_and_out(turn)], turn);
            }),
        ]
    }

    fn score(&self) -> f64 {
        self.world.score(&self.senders) as f64
    }

    fn answer(&self) -> Vec<u8> {
        let busy = self.order.iter().filter(|&&library| self.parts[library].sent > 0);
        let shipment = |&library: &usize| {
            let books = self.world.libraries[library].books.iter().copied();
            let sent = books.filter(|&book| self.senders[book] == library);
            line([library, self.parts[library].sent]) + &line(sent)
        };
        (line([busy.clone().count()]) + &String::from_iter(busy.map(shipment))).into()
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Books])
}
