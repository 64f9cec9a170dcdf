//! Tells the report where each file went, and predicts the stalls of the traced playthrough.

use lissom_format::release::{Devices, Tier};

use super::cargo::Cargo;
use super::{Layout, Options, Release};
use crate::report::{Delivery, Forecast, Stall, TierTotals, Use};

/// The first request's wait. The loader keeps the link busy from then on.
const ROUND_TRIP_MS: u64 = 150;
/// The bandwidths that the report's page offers besides the one asked for.
const OTHER_MBITS: [u64; 5] = [1, 2, 5, 10, 25];

pub(super) fn report(
    cargo: &[Cargo],
    Release { head, index, .. }: &Release,
    options: &Options,
    layout: Layout,
) -> Delivery {
    // Phones read ASTC, so that is the device to describe wherever there is a choice.
    let is_fetched = |cargo: &&Cargo| cargo.devices != Devices::WithoutAstc;
    let totals = |tier| {
        let files = cargo.iter().filter(is_fetched).filter(|cargo| cargo.tier == tier);
        let bytes = files.clone().map(|cargo| cargo.stored.len).sum();
        TierTotals { files: files.count() as u64, bytes }
    };
    let traced = cargo.iter().filter(is_fetched).filter(|cargo| cargo.rank.is_some());
    let timeline: Vec<_> = traced
        .map(|cargo| Use {
            path: cargo.names[0].clone(),
            at_ms: cargo.file.due_ms,
            bytes: cargo.stored.len,
            tier: cargo.tier,
        })
        .collect();

    let mut rates = OTHER_MBITS.map(|mbit| mbit * 125_000).to_vec();
    rates.retain(|rate| *rate != options.bytes_per_second);
    rates.insert(0, options.bytes_per_second);
    // A typed list says nothing of when files are needed.
    let is_timed = options.traces.iter().flat_map(|trace| &trace.uses).any(|u| u.at_ms.is_some());
    rates.retain(|_| is_timed);
    Delivery {
        release: head.index.content.hash.to_string(),
        counted: match layout {
            Layout::Site => "as downloaded",
            Layout::App => "zipped",
            Layout::Minigame => "as stored",
        }
        .into(),
        limit_bytes: options.first_package_bytes,
        objects: index.parcels.len() as u64,
        required: totals(Tier::Required),
        priority: totals(Tier::Priority),
        background: totals(Tier::Background),
        forecasts: rates.into_iter().map(|rate| forecast(&timeline, rate)).collect(),
        timeline,
        ..Delivery::default()
    }
}

/// Play starts once the first package is there, and stands still while it waits for a file.
fn forecast(timeline: &[Use], bytes_per_second: u64) -> Forecast {
    let (mut stalls, mut stalled_ms, mut bytes) = (Vec::<Stall>::new(), 0, 0);
    for used in timeline.iter().filter(|used| used.tier == Tier::Priority) {
        bytes += used.bytes;
        let arrival_ms = ROUND_TRIP_MS + bytes * 1000 / bytes_per_second.max(1);
        let ms = arrival_ms.saturating_sub(u64::from(used.at_ms) + stalled_ms);
        stalled_ms += ms;
        match stalls.last_mut() {
            // To a player, waits within a second of play are one wait.
            Some(last) if used.at_ms - last.at_ms < 1000 => last.ms += ms,
            _ if ms > 0 => stalls.push(Stall { at_ms: used.at_ms, ms, path: used.path.clone() }),
            _ => {}
        }
    }
    Forecast { bytes_per_second, stalled_ms, stalls }
}
