//! A map without short cuts.
//!
//! A province with very many neighbours, such as a river, puts far places two steps apart, and
//! districts drawn by distance then come out as thin strips along it. Here it keeps only one
//! short stretch of its border with each area. A plan for this map is one for the real map too.

use super::Map;

/// A province with more neighbours than this is a hub.
const HUB: usize = 40;

/// How many provinces of one area a hub stays in touch with.
const STRETCH: usize = 10;

/// None if the map has no hubs.
pub(super) fn without_hubs(map: &Map) -> Option<Map> {
    let hub = |province: u32| map.neighbours(province as usize).len() > HUB;
    let provinces = 0..map.provinces() as u32;
    provinces.clone().find(|&province| hub(province))?;
    // Areas are swept one after another, so a hub meets each of them in one run. It keeps the
    // first provinces of that run, which lie together where the sweep reached it.
    let mut seen: Vec<bool> = provinces.clone().map(hub).collect();
    let mut contacts = vec![(u32::MAX, 0); map.provinces()];
    let mut borders = Vec::new();
    for start in provinces {
        if hub(start) {
            let hubs = map.neighbours(start as usize).iter().filter(|&&next| hub(next));
            borders.extend(hubs.map(|&next| (start, next)));
        } else if !seen[start as usize] {
            for province in super::proofs::floor::sweep(map, start, &mut seen) {
                for &next in map.neighbours(province as usize) {
                    let contact = &mut contacts[next as usize];
                    *contact = (start, if contact.0 == start { contact.1 + 1 } else { 1 });
                    if if hub(next) { contact.1 <= STRETCH } else { province < next } {
                        borders.push((province, next));
                    }
                }
            }
        }
    }
    Some(Map::new(map.districts, map.voters.clone(), &borders))
}
