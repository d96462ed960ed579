//! The unit of a coordinate system in well-known text: Esri's, or the OGC's version 1 or 2.

use super::Unit;

const ON_A_PLANE: [&str; 7] =
    ["PROJCS", "PROJCRS", "PROJECTEDCRS", "DERIVEDPROJCRS", "LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
const ON_THE_GLOBE: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];

/// The unit of the first horizontal system, or of its first axis. The system that it is derived
/// from, its parameters and any heights have units too.
pub(super) fn unit(wkt: &str) -> Option<Unit> {
    // Every other piece is a name, which may hold brackets.
    let unquoted = String::from_iter(wkt.split('"').step_by(2)).to_uppercase();
    // The keywords whose brackets are open, from the horizontal system's on.
    let mut open = Vec::new();
    for piece in unquoted.split_inclusive(['[', '(', ']', ')']) {
        let mut values = piece.trim_end_matches(['[', '(', ']', ')']).split(',').map(str::trim);
        if let [system, keyword] | [system, "AXIS", keyword] = open[..]
            && ["UNIT", "LENGTHUNIT", "ANGLEUNIT"].contains(&keyword)
        {
            let size: f64 =
                values.nth(1)?.parse().ok().filter(|size| (1e-6..1e6).contains(size))?;
            // An angle's size is in radians, to as many digits as its writer liked.
            let degrees = Unit::Degrees((size.to_degrees() * 100.).round() / 100.);
            let is_length = keyword == "LENGTHUNIT" || ON_A_PLANE.contains(&system);
            return Some(if is_length { Unit::Metres(size) } else { degrees })
                .filter(|&unit| unit != Unit::Degrees(0.));
        }
        let keyword = values.next_back().unwrap_or_default();
        if !piece.ends_with(['[', '(']) {
            open.pop();
        } else if !open.is_empty()
            || ON_A_PLANE.contains(&keyword)
            || ON_THE_GLOBE.contains(&keyword)
        {
            open.push(keyword);
        }
    }
    None
}
