//! `--seats`. It needs no term: each district has its own window.

use crate::map::Instance;
use crate::task::options::Kind;
use crate::task::{Options, TaskOption};
use crate::{Fault, text};

pub const SEATS: TaskOption = TaskOption::text(
    "seats",
    "N,N…",
    "The seats of each district, whose ideal is that share of the people; it gives K",
)
.kind(Kind::Several);

const MOST_SEATS: u64 = 1_000_000;

pub fn given(options: &Options) -> Result<Option<Vec<u64>>, Fault> {
    let read = |word: &str| {
        let seats = word.trim().parse().ok().filter(|seats| (1..=MOST_SEATS).contains(seats));
        seats.ok_or_else(|| {
            Fault::new(format!(
                "`seats`: {word:?} is not a whole number from 1 to {MOST_SEATS}; write 3,3,2"
            ))
        })
    };
    let words = options.list(&SEATS).iter().flat_map(|list| list.split(','));
    Ok(Some(words.map(read).collect::<Result<Vec<_>, _>>()?).filter(|seats| !seats.is_empty()))
}

/// Gives the seats to the map's labels in their order, or to 1 to K if it has more labels than that.
pub fn assign(map: &mut Instance, options: &Options) -> Result<(), Fault> {
    let Some(seats) = given(options)? else { return Ok(()) };
    let mut places = Vec::from_iter(0..seats.len() as u32);
    places.sort_by_cached_key(|&place| {
        text::natural(map.labels[place as usize].trim_start_matches('0'))
    });
    if map.labels.len() > seats.len() {
        places =
            map.name_districts(&Vec::from_iter((1..=seats.len()).map(|number| number.to_string())));
    }
    let mut by_place = vec![0; map.labels.len()];
    places.into_iter().zip(seats).for_each(|(place, seats)| by_place[place as usize] = seats);
    map.seats = Some(by_place);
    Ok(())
}
