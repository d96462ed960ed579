//! Where a sweep should start on an uneven map: in the middle of each city.
//!
//! Districts there have the fewest provinces and so the least choice. Cut first, they are free
//! on all sides, and whatever shapes they leave are easy for the finer country around them.

use rand::Rng;

use super::{Map, Span};
use crate::search::Stream;

/// Averages each province's value with its neighbours', a few times over.
pub(super) fn smooth(map: &Map, values: &mut [f32]) {
    for province in (0..3).flat_map(|_| 0..map.provinces()) {
        let near = map.neighbours(province);
        let sum: f32 = near.iter().map(|&next| values[next as usize]).sum();
        values[province] = (sum + values[province]) / (near.len() + 1) as f32;
    }
}

/// Moves the cities to the front of `order`, each from its middle outward, with depths to match.
/// A city is where a district has at most 16 provinces, and under half the usual number.
pub(super) fn cities_first(
    map: &Map,
    window: Span,
    order: &mut Vec<u32>,
    depth: &mut [f32],
    rng: &mut Stream,
) {
    let mut density: Vec<f32> = map.voters.iter().map(|&voters| voters as f32).collect();
    smooth(map, &mut density);
    let size = (map.provinces() as f32 / map.districts as f32 / 2.0).min(16.0);
    let mut urban: Vec<bool> =
        density.iter().map(|density| density * size > window.lo as f32).collect();
    let (mut middles, country): (Vec<u32>, Vec<u32>) =
        order.iter().partition(|&&p| urban[p as usize]);
    if size < 8.0 {
        return;
    }
    middles.iter().for_each(|&p| density[p as usize] *= rng.random_range(0.8..1.0));
    middles.sort_by(|&a, &b| density[b as usize].total_cmp(&density[a as usize]));
    order.clear();
    for middle in middles {
        if !std::mem::take(&mut urban[middle as usize]) {
            continue;
        }
        let mut at = order.len();
        depth[middle as usize] = 1.0;
        order.push(middle);
        while let Some(&province) = order.get(at) {
            at += 1;
            for &next in map.neighbours(province as usize) {
                if std::mem::take(&mut urban[next as usize]) {
                    depth[next as usize] = depth[province as usize] + 1.0;
                    order.push(next);
                }
            }
        }
    }
    // All of a city lies before the country, whose depths end at 0.
    order.iter().for_each(|&province| depth[province as usize] -= map.provinces() as f32);
    order.extend(country);
}
