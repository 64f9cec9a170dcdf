//! The blocks of one tile with their strains, so that effort goes where it gains the most score.

use super::draft::{Draft, Retry};
use super::strain::{Gauge, Site};

/// Some or all of a tile's blocks.
pub(super) struct Ledger<'a> {
    gauge: &'a Gauge<'a>,
    /// See [`Gauge::coverage_factor`].
    coverage_factor: f32,
    entries: Vec<Entry>,
}

struct Entry {
    site: Site,
    /// The strain, squared, which adds up over blocks.
    power: f32,
    /// The last way in which the block was encoded again.
    retried: Option<Retry>,
}

impl<'a> Ledger<'a> {
    /// An empty ledger for a tile that has these sites.
    pub fn new(gauge: &'a Gauge<'a>, sites: &[Site]) -> Self {
        Self { gauge, coverage_factor: gauge.coverage_factor(sites), entries: Vec::new() }
    }

    /// Enters sites that are encoded.
    pub fn add(&mut self, draft: &Draft, sites: &[Site]) {
        let entry =
            |(&site, strain): (&Site, f32)| Entry { site, power: strain * strain, retried: None };
        self.entries.extend(sites.iter().zip(self.gauge.strains(draft, sites)).map(entry));
    }

    /// The tile's estimated damage.
    pub fn estimate(&self) -> f32 {
        self.damage(power(&self.entries))
    }

    /// Encodes the worst blocks again, until the estimate is down to `goal` or plainly will not be.
    /// A `patience` above 1 carries on while the estimate would end within that multiple of `goal`.
    ///
    /// Returns the estimate that was reached, or that going on would have reached.
    pub fn mend(&mut self, draft: &mut Draft, retry: Retry, goal: f32, patience: f32) -> f32 {
        let tried = |entry: &Entry| entry.retried == Some(retry);
        self.entries.sort_by(|a, b| tried(a).cmp(&tried(b)).then(b.power.total_cmp(&a.power)));
        let untried = self.entries.partition_point(|entry| !tried(entry));
        let (mut total, mut done) = (power(&self.entries), 0);
        while done < untried && self.damage(total) > goal {
            let end = untried.min(done + done / 2 + (untried / 128).max(3));
            let wave = &mut self.entries[done..end];
            let before = power(wave);
            let sites: Vec<_> = wave.iter().map(|entry| entry.site).collect();
            for (entry, strain) in wave.iter_mut().zip(draft.improve(self.gauge, &sites, retry)) {
                (entry.power, entry.retried) = (strain * strain, Some(retry));
            }
            let gained = before - power(wave);
            (total, done) = (total - gained, end);

            // The blocks that are left seldom gain more than worse ones did. A few may mislead.
            let rate = (gained / before.max(1e-9) + 0.4 / (done as f32).sqrt()).min(1.0);
            let prospect = self.damage(total - rate * power(&self.entries[done..untried]));
            if prospect > goal * patience {
                return prospect;
            }
        }
        self.damage(total)
    }

    fn damage(&self, power: f32) -> f32 {
        (power.max(0.0) / self.entries.len().max(1) as f32).sqrt() * self.coverage_factor
    }
}

fn power(entries: &[Entry]) -> f32 {
    entries.iter().map(|entry| entry.power).sum()
}
