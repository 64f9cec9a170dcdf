//! When the game's days and weeks begin, and how long a mark lasts.

use lissom_format::reddot::{Mark, RefreshType};

use super::{Error, Result};

const HOUR_S: i64 = 3600;
const DAY_S: i64 = 24 * HOUR_S;

/// When daily and weekly dots come back. By default at midnight UTC, and on Mondays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Calendar {
    /// The hour at which a day begins, from 0 to 23.
    pub reset_hour: u32,
    /// Whose clocks that hour is read on.
    pub time_zone: TimeZone,
    /// The day on which a week begins.
    pub first_weekday: Weekday,
}

/// How far local time is ahead of UTC, in seconds.
#[derive(Clone, Copy, Debug)]
pub enum TimeZone {
    /// The same all year.
    Fixed(i32),
    /// A function of Unix time, for a zone with daylight saving.
    Rules(fn(i64) -> i32),
}

impl Default for TimeZone {
    fn default() -> Self {
        Self::Fixed(0)
    }
}

/// A day of the week.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Weekday {
    #[default]
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

impl Weekday {
    /// From Monday.
    pub const ALL: [Self; 7] = {
        use Weekday::*;
        [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]
    };
}

impl Calendar {
    pub(super) fn check(&self) -> Result {
        let is_far = matches!(self.time_zone, TimeZone::Fixed(s) if i64::from(s).abs() >= DAY_S);
        if self.reset_hour > 23 || is_far {
            return Err(Error::Invalid("The reset hour and the time zone must be under 24 hours."));
        }
        Ok(())
    }

    /// The game's day, counted from 1970. It follows local clocks, so it may last 23 or 25 hours.
    #[inline]
    pub(super) fn day(&self, unix_s: i64) -> u32 {
        let offset_s = match self.time_zone {
            TimeZone::Fixed(offset_s) => offset_s,
            TimeZone::Rules(offset_s) => offset_s(unix_s),
        };
        let shift_s = i64::from(offset_s) - i64::from(self.reset_hour) * HOUR_S;
        (unix_s.saturating_add(shift_s) / DAY_S).clamp(0, u32::MAX.into()) as u32
    }

    /// A number that goes up at each reset of a dot.
    pub(super) fn period(&self, refresh_type: RefreshType, day: u32) -> u32 {
        match refresh_type {
            RefreshType::Live | RefreshType::Login => 0,
            RefreshType::Day => day,
            // Day 0 was a Thursday.
            RefreshType::Week => day.saturating_add(10 - self.first_weekday as u32) / 7,
        }
    }

    /// What is left of a mark today.
    ///
    /// Setting the clock back lights nothing. Nor does a mark made under a clock that was far
    /// ahead stay for that long: it ends at the next reset on the corrected clock.
    pub(super) fn age(&self, mark: Mark, refresh_type: RefreshType, today: u32) -> Option<Mark> {
        let [now, seen, earliest] =
            [today, mark.day, mark.earliest_day].map(|day| self.period(refresh_type, day));
        (now == seen || now <= earliest)
            .then_some(Mark { earliest_day: mark.earliest_day.min(today), ..mark })
    }
}
