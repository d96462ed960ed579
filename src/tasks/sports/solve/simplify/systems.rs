//! Splits each record by the prime powers of its price, and sorts the rows into systems.

use std::collections::BTreeMap;

use num_integer::gcd;

use super::Fate;
use crate::Meter;
use crate::tasks::sports::input::{LARGEST, Record, Records};
use crate::tasks::sports::primes::prime_powers;
use crate::tasks::sports::solve::algebra::{Ring, Term};
use crate::tasks::sports::solve::group::{Row, System};
use crate::tasks::sports::solve::sets::Sets;

/// Whether the record might hold. For a positive price, it then can.
pub fn possible(record: Record) -> bool {
    let Record { price, left, .. } = record;
    let mut common = price;
    let coprime = record.played().any(|(_, count)| {
        common = gcd(common, count);
        common == 1
    });
    let reachable = record.played().any(|(_, count)| price > 0 || count <= left);
    left == 0 || reachable && (coprime || left.is_multiple_of(common))
}

/// Each record's fate so far, and the systems. None if the search halts.
pub fn split(records: &Records, meter: &mut Meter) -> Option<(Vec<Fate>, Vec<System>)> {
    let mut fates = vec![Fate::Never; records.len()];
    let (mut factored, mut by_prime) = (BTreeMap::new(), BTreeMap::<u32, Vec<Row>>::new());
    for (index, record) in records.iter().enumerate() {
        meter.spend(100 + record.counts.len() as u64);
        if meter.halted() {
            return None;
        }
        if !possible(record) {
            continue;
        }
        fates[index] = Fate::Certain;
        let price = if record.price == 0 { LARGEST } else { record.price };
        let powers = factored.entry(price).or_insert_with(|| {
            meter.spend(1500);
            prime_powers(price)
        });
        for &(prime, power) in powers.iter() {
            meter.spend(100 + 2 * record.counts.len() as u64);
            if let Some(row) = row(index, record, power) {
                by_prime.entry(prime).or_default().push(row);
            }
        }
    }
    let mut linker =
        Linker { sets: Sets::new(records.sports()), places: vec![None; records.sports()] };
    let mut systems = Vec::new();
    for (prime, rows) in by_prime {
        systems.extend(linker.systems(prime, rows, meter)?);
    }
    Some((fates, systems))
}

/// The record modulo a prime power, with any common factor taken out. None if it says nothing.
fn row(index: usize, record: Record, power: u32) -> Option<Row> {
    let mut terms = Vec::with_capacity(record.played().count());
    let mut common = power;
    for (sport, count) in record.played() {
        let count = if count < power { count } else { count % power };
        if count > 0 {
            terms.push(Term { column: sport as u32, count });
            common = if common == 1 { 1 } else { gcd(common, count) };
        }
    }
    if common > 1 {
        terms.iter_mut().for_each(|term| term.count /= common);
    }
    let (left, ring) = (record.left % power / common, Ring(power / common));
    (common < power).then_some(Row { terms, left, ring, record: index })
}

/// Work space that is left clean after each prime, so that a prime costs only its own terms.
struct Linker {
    sets: Sets,
    /// For each sport, its system and column.
    places: Vec<Option<(usize, u32)>>,
}

impl Linker {
    /// The rows of one prime, in systems that share no sport.
    fn systems(&mut self, prime: u32, rows: Vec<Row>, meter: &mut Meter) -> Option<Vec<System>> {
        let mut sports = Vec::new();
        for row in &rows {
            let played = row.terms.iter().map(|term| term.column as usize);
            self.sets.join(played.clone());
            sports.extend(played.filter(|&sport| self.places[sport].replace((0, 0)).is_none()));
            meter.spend(50 + 3 * row.terms.len() as u64);
            if meter.halted() {
                return None;
            }
        }
        sports.sort_unstable();
        let mut systems: Vec<System> = Vec::new();
        for &sport in &sports {
            let first = self.sets.find(sport);
            let system = if first == sport { systems.len() } else { self.places[first]?.0 };
            if first == sport {
                let (sports, rows) = Default::default();
                systems.push(System { prime, ring: Ring(prime), sports, rows, offset: 0 });
            }
            self.places[sport] = Some((system, systems[system].sports.len() as u32));
            systems[system].sports.push(sport);
        }
        for mut row in rows {
            let system = &mut systems[self.places[row.terms[0].column as usize]?.0];
            for term in &mut row.terms {
                term.column = self.places[term.column as usize]?.1;
            }
            system.ring = system.ring.max(row.ring);
            system.rows.push(row);
        }
        self.sets.part(&sports);
        sports.iter().for_each(|&sport| self.places[sport] = None);
        Some(systems)
    }
}
