//! A slow network, as a user names it.

use std::str::FromStr;
use std::time::Duration;

use crate::error::{Error, Result, refuse};

const MAX_ROUND_TRIP: Duration = Duration::from_secs(60);
const MIN_BITS_PER_SECOND: f64 = 1000.0;

/// A link's speed and delay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throttle {
    /// The rate from the server to its clients, for all of them together.
    pub bits_per_second: f64,
    /// The time from a request's leaving to its answer's first byte.
    pub round_trip: Duration,
}

impl FromStr for Throttle {
    type Err = Error;

    /// Reads a rate, a round trip or both, as in `10Mbit/s,150ms`, or `slow-3g`, `3g` or `4g`.
    fn from_str(text: &str) -> Result<Self> {
        let spelt_out = match text.to_lowercase().as_str() {
            "slow-3g" => "400kbit,400ms",
            "3g" => "1.6Mbit,300ms",
            "4g" => "10Mbit,150ms",
            _ => text,
        };
        let mut throttle = Self { bits_per_second: f64::INFINITY, round_trip: Duration::ZERO };
        for part in spelt_out.split(',').map(str::trim) {
            let (number, unit) = part.split_at(part.find(char::is_alphabetic).unwrap_or(0));
            let number = number.trim().parse().unwrap_or(f64::NAN);
            let delay = Duration::try_from_secs_f64(number / 1000.0).ok();
            match (delay.filter(|delay| unit == "ms" && *delay <= MAX_ROUND_TRIP), bits(unit)) {
                (Some(delay), _) => throttle.round_trip = delay,
                (_, Some(bits)) if number * bits >= MIN_BITS_PER_SECOND => {
                    throttle.bits_per_second = number * bits;
                }
                _ => refuse!(
                    "`{part}` is no rate or round trip. Give them with units, as in `1.5Mbit/s,150ms` or `200kB/s`, or name slow-3g, 3g or 4g."
                ),
            }
        }
        Ok(throttle)
    }
}

/// The bits a second in one of `unit`.
fn bits(unit: &str) -> Option<f64> {
    let (scale, unit) = unit.split_at_checked(1)?;
    let scale = match scale {
        "k" | "K" => 1e3,
        "m" | "M" => 1e6,
        "g" | "G" => 1e9,
        _ => return None,
    };
    match unit.trim_end_matches("/s").trim_end_matches("ps") {
        "b" | "bit" | "Bit" => Some(scale),
        "B" => Some(scale * 8.0),
        _ => None,
    }
}
