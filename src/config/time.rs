//! Times as users write them.

use std::time::Duration;

/// What a case gets unless it is told otherwise.
pub(crate) const DEFAULT: Duration = Duration::from_secs(10);

/// Longer times are surely mistakes, and would overflow a deadline.
const LONGEST: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

/// Reads `500ms`, `20s`, `5m`, `2h`, `1h30m`, or bare seconds.
pub(crate) fn parse(text: &str) -> Result<Duration, String> {
    let time = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // To `humantime`, a capital M is a month.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    match time {
        Some(time) if time <= LONGEST => Ok(time),
        Some(_) => Err(format!("{text:?} is longer than the limit of ten years")),
        None => Err(format!("{text:?} is not a time such as 500ms, 20s, 5m, 2h, 1h30m or 2.5")),
    }
}

/// Seconds as a person would say them.
pub(crate) fn show(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match whole {
        0..10 => format!("{seconds:.2} s"),
        10..100 => format!("{seconds:.1} s"),
        100..3600 => format!("{} m {:02} s", whole / 60, whole % 60),
        _ => format!("{} h {:02} m", whole / 3600, whole / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_documented_form_is_read() {
        let forms = [("500ms", 0.5), ("20s", 20.), ("5M", 300.), ("1h30m", 5400.), ("2.5", 2.5)];
        for (text, seconds) in forms.into_iter().chain([("1.5s", 1.5), ("0", 0.)]) {
            assert_eq!(parse(text), Ok(Duration::from_secs_f64(seconds)), "{text}");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "-1", "nan", "inf", "soon", "1e300", "99999999999h"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
