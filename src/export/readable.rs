//! Numbers as people read them: with separators, as percentages, and with a true minus sign.

/// With so many decimal `places`, and commas between the thousands.
pub(super) fn number(value: f64, places: usize) -> String {
    let plain = format!("{:.places$}", value.abs());
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    let groups = Vec::from_iter(whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy));
    let sign = if value < 0. && !is_zero(&plain) { "−" } else { "" };
    format!("{sign}{}{fraction}", groups.join(","))
}

/// With a plus sign if it shows as more than 0.
pub(super) fn signed(value: f64, places: usize) -> String {
    let text = number(value, places);
    if value > 0. && !is_zero(&text) { format!("+{text}") } else { text }
}

fn is_zero(text: &str) -> bool {
    !text.contains(|digit| matches!(digit, '1'..='9'))
}

pub(super) fn count(value: u64) -> String {
    number(value as f64, 0)
}

/// `1 district`, or `1,200 districts`.
pub(super) fn counted(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(value as u64), if value == 1 { "" } else { "s" })
}

/// `1 person`, or `1,200 people`.
pub(super) fn people(value: u64) -> String {
    format!("{} {}", count(value), if value == 1 { "person" } else { "people" })
}

/// The places that a number of people needs: none if all the `values` are whole.
pub(super) fn places_for(mut values: impl Iterator<Item = f64>) -> usize {
    if values.all(|value| value.fract() == 0.) { 0 } else { 2 }
}

/// The places with which a `fraction`, as a percentage, shows two digits that count: 2 or more.
pub(super) fn percent_places(fraction: f64) -> usize {
    let shows = |&places: &usize| fraction.abs() * 10f64.powi(places as i32 + 2) >= 10.;
    (2..=8).find(shows).unwrap_or(2)
}

/// A fraction as a percentage that is never rounded to nothing.
pub(super) fn percent(fraction: f64) -> String {
    number(100. * fraction, percent_places(fraction)) + "%"
}

/// A part of a whole to one place, which shows as none or all only if it is.
pub(super) fn share(part: f64, whole: f64) -> String {
    match 100. * part / whole {
        percent if !percent.is_finite() => "–".into(),
        percent if 0. < percent && percent < 0.05 => "<0.1%".into(),
        percent if (99.95..100.).contains(&percent) => ">99.9%".into(),
        // Whether it is a majority must show.
        percent if percent != 50. && (percent - 50.).abs() < 0.05 => {
            number(percent, percent_places((percent - 50.) / 10.)) + "%"
        }
        percent => number(percent, 1) + "%",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_small_differences_still_show() {
        assert_eq!([number(1234567.25, 1), number(-999.6, 0)], ["1,234,567.2", "−1,000"]);
        assert_eq!([signed(0.04, 1), signed(-0.04, 1), signed(1200., 0)], ["0.0", "0.0", "+1,200"]);
        assert_eq!([0.019995507, 0.0000013, 0.].map(percent), ["2.00%", "0.00013%", "0.00%"]);
        let shares = [0., 1., 50_002., 50_000., 99_999.].map(|part| share(part, 1e5));
        assert_eq!(shares, ["0.0%", "<0.1%", "50.002%", "50.0%", ">99.9%"]);
    }
}
