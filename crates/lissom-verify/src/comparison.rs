//! What has changed between two boots.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::Boot;
use crate::picture::{Picture, SHRINK};

/// One cell may differ, as a clock's last digit does.
const VISIBLE_CELLS: usize = 2;

/// What varies between two runs of one game: hash suffixes, queries, addresses and positions.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\.[0-9a-f]{5}\b|\?\S*|0x[0-9a-f]+|:\d+(:\d+)?\b|blob:\S+|\d{6,}")
        .expect("a valid pattern")
});

/// The verdict on a build, beside its original.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The original's figures.
    pub before: Measures,
    /// The build's.
    pub after: Measures,
    /// The share of the screen that looks different.
    pub different_share: f64,
    /// The share that moves in both, and so could not be compared.
    pub moving_share: f64,
    /// Sentences on what is worse than it was. With none, the build passes.
    pub faults: Vec<String>,
    /// Sentences on what limits the verdict.
    pub notes: Vec<String>,
    #[serde(skip)]
    cells: Vec<usize>,
}

/// The figures of one boot.
#[derive(Clone, Debug, Serialize)]
pub struct Measures {
    /// When it first showed the original's settled picture, if it did.
    pub first_screen_ms: Option<u64>,
    /// What the server had sent by then.
    pub first_screen_bytes: Option<u64>,
    /// What it sent in all.
    pub bytes: u64,
    /// How many requests it answered.
    pub requests: usize,
    /// The median for a settled frame.
    pub draw_calls: u32,
    /// Exceptions, logged errors and WebGL's errors.
    pub errors: BTreeSet<String>,
    /// Their addresses. Those of other hosts are blocked, and so are here too.
    pub failed_requests: BTreeSet<String>,
}

impl Measures {
    fn of(boot: &Boot, original: &Boot) -> Self {
        let first =
            boot.film.first_screen(&original.film).filter(|_| original.film.has_landmarks());
        Self {
            first_screen_ms: first.map(|frame| frame.at.as_millis() as u64),
            first_screen_bytes: first.map(|frame| frame.bytes),
            bytes: boot.bytes,
            requests: boot.requests,
            draw_calls: boot.draw_calls.get(boot.draw_calls.len() / 2).copied().unwrap_or(0),
            errors: boot.errors.clone(),
            failed_requests: boot.failed_requests.clone(),
        }
    }
}

impl Comparison {
    /// Compares a build's boot with its original's.
    pub fn new(original: &Boot, build: &Boot) -> Self {
        let (before, after) = (Measures::of(original, original), Measures::of(build, original));
        let cells = original.film.differences(&build.film);
        let share = |cells: usize| cells as f64 / original.film.still.len() as f64;
        let moving =
            original.film.still.iter().zip(&build.film.still).filter(|(a, b)| !**a && !**b);
        let (different_share, moving_share) = (share(cells.len()), share(moving.count()));

        let mut faults = Vec::new();
        if !original.film.has_landmarks() {
            faults.push("The original shows nothing that stands still, so there is no screen to compare. If it needs a server, a query or more time, see --page and --quiet.".into());
        } else if cells.len() >= VISIBLE_CELLS || after.first_screen_ms.is_none() {
            faults.push(format!("{:.1}% of the screen looks different.", 100.0 * different_share));
        }
        faults.extend(
            added(&before.errors, &after.errors).map(|error| format!("A new error: {error}")),
        );
        faults.extend(
            added(&before.failed_requests, &after.failed_requests)
                .map(|url| format!("A request fails: {url}")),
        );
        if after.draw_calls > original.draw_calls.last().copied().unwrap_or(0) {
            faults.push(format!(
                "A frame takes {} draw calls, where it took {}.",
                after.draw_calls, before.draw_calls
            ));
        }

        let mut notes = Vec::new();
        if original.timed_out || build.timed_out {
            notes.push("The game was still loading when the time ran out. See --timeout.".into());
        }
        if moving_share > 0.25 {
            notes.push(format!(
                "{:.0}% of the screen moves, and was not compared.",
                100.0 * moving_share
            ));
        }
        Self { before, after, different_share, moving_share, faults, notes, cells }
    }

    /// How many times sooner the first screen comes.
    pub fn speedup(&self) -> Option<f64> {
        Some(self.before.first_screen_ms? as f64 / self.after.first_screen_ms?.max(1) as f64)
    }

    /// The build's screenshot as a PNG file, dimmed, with what differs in red.
    pub fn marked(&self, build: &Boot) -> Option<Vec<u8>> {
        let mut picture = Picture::decode(&build.screenshot)?;
        let (width, small) = (picture.width, build.film.last());
        for (at, pixel) in picture.pixels.iter_mut().enumerate() {
            let [x, y] = [at % width, at / width].map(|along| along / SHRINK as usize);
            let differs = self.cells.binary_search(&small.cell_at(x, y)).is_ok();
            *pixel = if differs {
                [255, pixel[1] / 2, pixel[2] / 2]
            } else {
                pixel.map(|level| level / 3)
            };
        }
        Some(picture.encode())
    }
}

fn added<'a>(
    before: &BTreeSet<String>,
    after: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a String> {
    let known: BTreeSet<_> =
        before.iter().map(|text| INCIDENTAL.replace_all(text, "").into_owned()).collect();
    after.iter().filter(move |text| !known.contains(&*INCIDENTAL.replace_all(text, "")))
}
