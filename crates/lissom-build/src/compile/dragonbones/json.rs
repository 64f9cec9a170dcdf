//! Reads values as leniently as the format's exporters need: any may be absent, null or in quotes.

use std::f64::consts::{PI, TAU};

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::unsupported;
use crate::Fault;

/// No coordinate or count is larger, so sums and products of them stay finite in 32 bits.
const LARGEST: f64 = 1e9;

pub(super) fn parse(bytes: &[u8]) -> Result<Value, Fault> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    serde_json::from_str(&text)
        .map_err(|error| Fault::damaged(format_args!("it is not JSON: {error}")))
}

pub(super) trait Json {
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Value];
    fn number(&self, key: &str, default: f64) -> f64;
    fn numbers(&self, key: &str) -> Vec<f64>;
    fn switch(&self, key: &str, default: bool) -> bool;
    /// The first of two names for one thing that is present.
    fn either<'k>(&self, key: &'k str, other: &'k str) -> &'k str;
}

fn number(value: &Value) -> Option<f64> {
    crate::json::number(value).map(|number| number.clamp(-LARGEST, LARGEST))
}

impl Json for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn number(&self, key: &str, default: f64) -> f64 {
        number(&self[key]).unwrap_or(default)
    }

    fn numbers(&self, key: &str) -> Vec<f64> {
        self.list(key).iter().map(|value| number(value).unwrap_or_default()).collect()
    }

    fn switch(&self, key: &str, default: bool) -> bool {
        match &self[key] {
            Value::Bool(on) => *on,
            Value::String(text) => !matches!(text.as_str(), "" | "0" | "false" | "null" | "NaN"),
            other => number(other).map_or(default, |number| number != 0.0),
        }
    }

    fn either<'k>(&self, key: &'k str, other: &'k str) -> &'k str {
        if self.get(key).is_some() { key } else { other }
    }
}

/// The positions of named things. Of two with one name, the first counts.
#[derive(Default)]
pub(super) struct Names<'a> {
    kind: &'static str,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub fn of<I>(kind: &'static str, items: I) -> Self
    where
        I: IntoIterator<Item = &'a Value, IntoIter: DoubleEndedIterator + ExactSizeIterator>,
    {
        let named = items.into_iter().enumerate().rev().map(|(at, item)| (item.text("name"), at));
        Self { kind, positions: named.collect() }
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn find(&self, name: &str) -> Result<usize, Fault> {
        let missing = || Fault::damaged(format_args!("it has no {} called `{name}`", self.kind));
        self.get(name).ok_or_else(missing)
    }
}

/// The same angle, above minus half a turn and up to half a turn, which itself counts as positive.
pub(super) fn wrapped(radians: f64) -> f64 {
    let shifted = (radians + PI) % TAU;
    shifted + if shifted > 0.0 { -PI } else { PI }
}

/// A transform as a bone's channels: x, y, rotation, skew and two scales.
pub(super) fn channels(transform: &Value) -> [f64; 6] {
    let angle = |key| wrapped(transform.number(key, 0.0).to_radians());
    let (rotation, skew) = match transform.get("rotate").or(transform.get("skew")) {
        Some(_) => (angle("rotate"), angle("skew")),
        None => (angle("skY"), angle("skX") - angle("skY")),
    };
    let [x, y] = ["x", "y"].map(|key| transform.number(key, 0.0));
    [x, y, rotation, skew, transform.number("scX", 1.0), transform.number("scY", 1.0)]
}

/// A transform as its x axis, its y axis and its origin.
pub(super) fn matrix(transform: &Value) -> [f64; 6] {
    let [x, y, rotation, skew, scale_x, scale_y] = channels(transform);
    let ((sine, cosine), (skewed_sine, skewed_cosine)) =
        (rotation.sin_cos(), (rotation + skew).sin_cos());
    [cosine * scale_x, sine * scale_x, -skewed_sine * scale_y, skewed_cosine * scale_y, x, y]
}

/// A colour's multipliers, from 0 to 1.
pub(super) fn colour(colour: &Value, user: &Value) -> Result<[f64; 4], Fault> {
    if ["rO", "gO", "bO", "aO"].iter().any(|key| colour.number(key, 0.0) != 0.0) {
        return Err(unsupported("a colour offset", user));
    }
    Ok(["rM", "gM", "bM", "aM"].map(|key| colour.number(key, 100.0) / 100.0))
}
