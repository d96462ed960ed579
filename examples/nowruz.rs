//! Nowruz, from IOI 2017: plant bushes in a garden with rocks, so that the free cells form one
//! tree with as many leaves as can be.
//!
//! It shows a state of a million cells, moves that are made in a `Journaled` grid and undone, a
//! costly test that waits for the verdict, and a contest's own points.
//!
//!     cargo run --release --example nowruz -- gen nowruz rocky -o rocky.in
//!     cargo run --release --example nowruz -- solve nowruz rocky.in -o rocky.out --verbose

use std::mem::take;

use ansmith::rand::Rng;
use ansmith::*;

/// A cycle is cut at most about so far from where it was closed.
const FARTHEST_CUT: usize = 6;

/// A cycle longer than this is not looked for.
const LONGEST_CYCLE: usize = 200;

pub struct Nowruz;

impl Task for Nowruz {
    fn name(&self) -> &'static str {
        "nowruz"
    }

    fn goal(&self) -> Goal {
        Goal::Max
    }

    fn parameters(&self) -> &'static [Parameter] {
        ANNEALING
    }

    fn families(&self) -> &'static [Family] {
        const { &[Family::new("rocky", "300 by 300 cells, a seventh of them rocks", practice)] }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Problem>, Fault> {
        let mut numbers = Numbers::new(input.text());
        let rows = numbers.next("the rows", 1..=4096)? as usize;
        let columns = numbers.next("the columns", 1..=4096)? as usize;
        let wanted = numbers.next("the leaves for full marks", 1..=1 << 24)?;
        let mut garden = Garden { rows, width: columns + 2, cells: Vec::new(), wanted };
        garden.cells = garden.grid(numbers, ".#")?;
        Ok(Box::new(garden))
    }
}

fn practice(random: &mut Stream) -> Vec<u8> {
    let mut cell = || if random.random_ratio(1, 7) { '#' } else { '.' };
    let rows = (0..300).map(|_| String::from_iter((0..300).map(|_| cell())) + "\n");
    format!("300 300 23000\n{}", String::from_iter(rows)).into()
}

struct Garden {
    rows: usize,
    /// The cells row by row, in a frame of rocks, so that every cell within has four neighbours.
    cells: Vec<u8>,
    width: usize,
    wanted: u64,
}

impl Garden {
    /// Reads the rest of a file as a grid of these `letters`, and frames it.
    fn grid(&self, mut words: Numbers, letters: &str) -> Result<Vec<u8>, Fault> {
        let (mut cells, columns) = (vec![b'#'; self.width], self.width - 2);
        for _ in 0..self.rows {
            let row: String = words.parse("a row")?;
            if row.len() != columns || !row.chars().all(|cell| letters.contains(cell)) {
                return Err(words.fault(format!("a row must be {columns} of {letters}")));
            }
            cells.extend(format!("#{row}#").bytes());
        }
        cells.resize(cells.len() + self.width, b'#');
        words.finish().map(|()| cells)
    }

    /// Opposite sides differ in the lowest bit of their index.
    fn around(&self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.width, cell + self.width]
    }

    /// The largest connected piece of a grid's free cells, each cell after one of its neighbours.
    fn largest_piece(&self, grid: &[u8]) -> Vec<usize> {
        let mut unseen = Vec::from_iter(grid.iter().map(|&cell| cell == b'.'));
        let (mut largest, mut see) = (Vec::new(), |cell: &usize| take(&mut unseen[*cell]));
        for first in 0..grid.len() {
            let (mut piece, mut done) = (Vec::from_iter(Some(first).filter(&mut see)), 0);
            while let Some(&cell) = piece.get(done) {
                piece.extend(self.around(cell).into_iter().filter(&mut see));
                done += 1;
            }
            largest = std::cmp::max_by_key(largest, piece, Vec::len);
        }
        largest
    }
}

impl Problem for Garden {
    fn grade(&self, answer: &[u8]) -> Result<Grade, Rejection> {
        let maze = self.grid(Numbers::new(answer), ".#X")?;
        if maze.iter().zip(&self.cells).any(|(&new, &old)| (new == b'#') != (old == b'#')) {
            return Err(Rejection::Invalid("the rocks are not the garden's".into()));
        }
        let free = (0..maze.len()).filter(|&cell| maze[cell] == b'.');
        let degree = |cell| self.around(cell).iter().filter(|&&near| maze[near] == b'.').count();
        let degrees = Vec::from_iter(free.map(degree));
        let edges = degrees.iter().sum::<usize>() / 2;
        if self.largest_piece(&maze).len() < degrees.len() || edges + 1 != degrees.len() {
            return Err(Rejection::Invalid("the free cells do not form one tree".into()));
        }
        Ok(Grade::new(Value::whole(degrees.iter().filter(|&&degree| degree == 1).count() as u64)))
    }

    fn solve(&self, search: &mut Search) -> Result<(), Fault> {
        if let Some(answer) = search.start() {
            let tree = self.largest_piece(&self.grid(Numbers::new(answer), ".#X")?);
            return anneal(search, Maze::of(self, &tree));
        }
        let piece = self.largest_piece(&self.cells);
        let first = *piece.first().ok_or(Fault::new("the garden is all rock"))?;
        let combs = (0..6).map(|choice| Maze::comb(self, first, choice % 3, 1 + choice / 3));
        anneal(search, combs.max_by_key(|maze| maze.leaves).unwrap())
    }

    /// In hundredths of the contest's points.
    fn points(&self, leaves: Option<&Value>, _bound: Option<&Value>) -> Points {
        let leaves = leaves.map_or(0, |leaves| leaves.to_f64() as u64);
        Points::Exact((1000 * leaves / self.wanted).min(1000) as u32)
    }

    fn most_points(&self) -> Option<u32> {
        Some(1000)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Rock,
    Bush,
    Free,
}

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Cell {
    ground: Ground,
    /// How many of its neighbours are free.
    degree: u8,
    /// Of a free cell: the side on which the root lies, or `ROOT`.
    parent: u8,
}

const ROOT: u8 = 4;

/// The state: a tree of free cells.
#[derive(Clone)]
struct Maze<'a> {
    garden: &'a Garden,
    cells: Journaled<Cell>,
    leaves: i64,
    /// Moves sweep the garden in order, which is far kinder to the cache than jumping about.
    cursor: usize,
    /// Scratch space: the cells that a move has planted, and marks for walks toward the root.
    planted: Vec<usize>,
    marks: Vec<bool>,
    walked: Vec<usize>,
}

impl<'a> Maze<'a> {
    /// The tree of these cells, each of which comes after its parent.
    fn of(garden: &'a Garden, tree: &[usize]) -> Self {
        let ground = |letter| if letter == b'#' { Ground::Rock } else { Ground::Bush };
        let cell = |&letter: &u8| Cell { ground: ground(letter), degree: 0, parent: ROOT };
        let cells = Vec::from_iter(garden.cells.iter().map(cell)).into();
        let (planted, marks, walked) = (Vec::new(), vec![false; garden.cells.len()], Vec::new());
        let mut maze = Self { garden, cells, leaves: 0, cursor: 0, planted, marks, walked };
        for &cell in tree {
            maze.set(cell, Ground::Free);
            maze.cells.commit();
        }
        maze
    }

    /// Grows a tree from `first`, along one column and every third row wherever it can. Such
    /// lanes, with leaves on both sides, are the best use of open ground.
    fn comb(garden: &'a Garden, first: usize, row: usize, column: usize) -> Self {
        let is_on_lane = |cell| cell / garden.width % 3 == row || cell % garden.width == column;
        let mut maze = Self::of(garden, &[first]);
        let (mut on_lanes, mut others) = (Vec::new(), vec![first]);
        while let Some(cell) = on_lanes.pop().or_else(|| others.pop()) {
            for near in garden.around(cell) {
                if maze.can_grow(near) {
                    maze.set(near, Ground::Free);
                    if is_on_lane(near) { on_lanes.push(near) } else { others.push(near) }
                }
            }
            maze.cells.commit();
        }
        maze
    }

    fn is_free(&self, cell: usize) -> bool {
        self.cells[cell].ground == Ground::Free
    }

    fn is_leaf(&self, cell: usize) -> bool {
        self.is_free(cell) & (self.cells[cell].degree == 1)
    }

    /// How many free neighbours of a cell are not leaves.
    fn stems(&self, cell: usize) -> usize {
        let is_stem = |&near: &usize| self.is_free(near) & (self.cells[near].degree != 1);
        self.garden.around(cell).into_iter().filter(is_stem).count()
    }

    fn can_grow(&self, cell: usize) -> bool {
        (self.cells[cell].ground == Ground::Bush) & (self.cells[cell].degree == 1)
    }

    fn parent(&self, cell: usize) -> Option<usize> {
        self.garden.around(cell).get(usize::from(self.cells[cell].parent)).copied()
    }

    /// Frees a cell as the child of a free neighbour, or plants a bush on it.
    fn set(&mut self, cell: usize, ground: Ground) {
        let mut new = Cell { ground, ..self.cells[cell] };
        let step = if ground == Ground::Free { 1 } else { -1 };
        self.leaves += i64::from(step) * i64::from(new.degree == 1);
        for (side, near) in self.garden.around(cell).into_iter().enumerate() {
            let other = &mut self.cells[near];
            let was_leaf = other.degree == 1;
            other.degree = other.degree.wrapping_add_signed(step);
            if other.ground == Ground::Free {
                self.leaves += i64::from(other.degree == 1) - i64::from(was_leaf);
                match ground {
                    Ground::Free => new.parent = side as u8,
                    _ if new.parent == ROOT => other.parent = ROOT,
                    _ => {}
                }
            }
        }
        self.cells[cell] = new;
        if ground == Ground::Bush {
            self.planted.push(cell);
        }
    }

    /// Plants on the leaves beside a cell, but for `spared`.
    fn prune_around(&mut self, cell: usize, spared: usize) {
        for near in self.garden.around(cell) {
            if near != spared && self.is_leaf(near) {
                self.set(near, Ground::Bush);
            }
        }
    }

    /// Grows a leaf wherever the move's bushes have made room for one more.
    fn regrow(&mut self, turn: &mut Turn) {
        let shuffle = turn.below(4);
        while let Some(bush) = self.planted.pop() {
            let around = self.garden.around(bush);
            for near in (0..4).map(|side| around[side ^ shuffle]) {
                if self.can_grow(near) && self.stems(near) == 1 {
                    self.set(near, Ground::Free);
                }
            }
        }
    }

    /// The next cell of the sweep that is of this ground, and beside the tree.
    fn next_cell(&mut self, ground: Ground, turn: &mut Turn) -> Option<usize> {
        self.cursor += 1 + turn.below(2);
        if self.cursor >= self.cells.len() {
            self.cursor = 0;
        }
        let cell = self.cells[self.cursor];
        (cell.ground == ground && cell.degree > 0).then_some(self.cursor)
    }

    /// Frees a bush. Leaves that are in its way go. If it then closes a cycle, that is cut elsewhere.
    fn open(&mut self, turn: &mut Turn) {
        let Some(cell) = self.next_cell(Ground::Bush, turn) else { return };
        let (before, stems, shuffle) = (self.leaves, self.stems(cell), turn.below(4));
        if stems > 2 {
            return;
        }
        let around = [0, 1, 2, 3].map(|side| self.garden.around(cell)[side ^ shuffle]);
        let spares_a_leaf = stems == 0 || stems == 1 && turn.below(4) == 0;
        let spared = around.into_iter().find(|&near| spares_a_leaf && self.is_leaf(near));
        self.prune_around(cell, spared.unwrap_or(cell));
        let mut ends = around.into_iter().filter(|&near| self.is_free(near));
        let (Some(near), far) = (ends.next(), ends.next()) else {
            return self.finish(false, before);
        };
        self.set(cell, Ground::Free);
        let cut = match far.map(|far| (far, self.cut_above(near, turn))) {
            Some((far, Some((gap, above)))) => Some((far, gap, above)),
            Some((_, None)) => return self.finish(false, before),
            None => None,
        };
        for side in around {
            if self.can_grow(side) {
                self.set(side, Ground::Free);
            }
        }
        self.regrow(turn);
        // Whether the cut lies on the cycle takes a walk to tell, so the verdict comes first.
        let change = (self.leaves - before) as f64;
        let is_accepted = turn.would_accept(change, 0.)
            && cut.is_none_or(|(far, gap, above)| self.are_joined(above, far, gap))
            && turn.accept(change);
        if let Some((far, gap, _)) = cut.filter(|_| is_accepted) {
            self.hang(cell, far, near, gap);
        }
        self.finish(is_accepted, before);
    }

    /// Plants on `cell` or a near ancestor that has no side branch. Gives that gap, and its parent.
    fn cut_above(&mut self, cell: usize, turn: &mut Turn) -> Option<(usize, usize)> {
        let ancestors = std::iter::successors(Some(cell), |&cell| self.parent(cell));
        let gap = ancestors.skip(turn.below(FARTHEST_CUT)).take(4).find(|&a| self.stems(a) == 2)?;
        self.prune_around(gap, gap);
        let above = self.parent(gap)?;
        self.set(gap, Ground::Bush);
        Some((gap, above))
    }

    /// Whether short walks toward the root, from two cells, meet without passing `gap`.
    fn are_joined(&mut self, a: usize, b: usize, gap: usize) -> bool {
        let (mut walkers, mut met) = ([Some(a), Some(b)], false);
        for step in 0..LONGEST_CYCLE {
            let Some(cell) = walkers[step % 2] else { continue };
            met = self.marks[cell];
            if met || cell == gap {
                break;
            }
            self.marks[cell] = true;
            self.walked.push(cell);
            walkers[step % 2] = self.parent(cell);
        }
        self.walked.drain(..).for_each(|cell| self.marks[cell] = false);
        met
    }

    /// Makes `cell` the child of `parent`, and turns round the path from its neighbour `next` to `gap`.
    fn hang(&mut self, mut cell: usize, mut parent: usize, mut next: usize, gap: usize) {
        while cell != gap {
            let side = self.garden.around(cell).iter().position(|&near| near == parent);
            self.cells[cell].parent = side.unwrap() as u8;
            (parent, cell, next) = (cell, next, self.parent(next).unwrap_or(gap));
        }
    }

    /// Plants on a twig: a cell with its leaves, and nothing else, on one stem.
    fn close(&mut self, turn: &mut Turn) {
        let Some(cell) = self.next_cell(Ground::Free, turn) else { return };
        let before = self.leaves;
        if self.stems(cell) == 1 {
            self.prune_around(cell, cell);
            self.set(cell, Ground::Bush);
            self.regrow(turn);
            self.finish(turn.accept((self.leaves - before) as f64), before);
        }
    }

    fn finish(&mut self, is_accepted: bool, leaves_before: i64) {
        self.planted.clear();
        self.cells.commit_if(is_accepted);
        if !is_accepted {
            self.leaves = leaves_before;
        }
    }
}

impl Model for Maze<'_> {
    fn moves(&self) -> Vec<Move<Self>> {
        vec![Move::new("open", Self::open), Move::new("close", Self::close)]
    }

    fn score(&self) -> f64 {
        let degree = |cell| self.garden.around(cell).iter().filter(|&&n| self.is_free(n)).count();
        (0..self.cells.len()).filter(|&cell| self.is_free(cell) && degree(cell) == 1).count() as f64
    }

    fn answer(&self) -> Vec<u8> {
        let rows = self.cells.chunks(self.garden.width).skip(1).take(self.garden.rows);
        let letter = |cell: &Cell| b"#X."[cell.ground as usize];
        rows.flat_map(|row| row[1..row.len() - 1].iter().map(letter).chain([b'\n'])).collect()
    }
}

pub fn main() -> std::process::ExitCode {
    ansmith::main(&[&Nowruz])
}
