//! Marks: when they end, and how they are stored.

use lissom::reddot::{Calendar, RedDots, RefreshType, Row, Settings, Table, TimeZone, Weekday};

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;
/// 2027-01-04, 00:00 UTC.
const MONDAY: i64 = 20_822 * DAY;
const FROZEN: &str =
    "lissom-marks 1\nada\n20822 20822 day\n20822 20820 week\n20822 20822 gift\t7\nend";

/// Dots that would always be lit.
struct Player(RedDots);

impl Player {
    fn new(calendar: Calendar) -> Self {
        let row = |id, refresh_type| Row { refresh_type, ..Row::new(id) };
        let table = Table::from_iter([
            row("live", RefreshType::Live),
            row("login", RefreshType::Login),
            row("day", RefreshType::Day),
            row("week", RefreshType::Week),
            Row { keyed: true, ..row("gift", RefreshType::Day) },
        ]);
        let mut dots = RedDots::new(table, Settings { calendar, ..Settings::default() }).unwrap();
        for id in ["live", "login", "day", "week", "gift"] {
            dots.bind(id, |_, _| true).unwrap();
        }
        dots.login("ada", None).unwrap();
        Self(dots)
    }

    fn see_all(&mut self, unix_s: i64) {
        for id in ["live", "login", "day", "week"] {
            self.0.seen(id, unix_s).unwrap();
        }
    }

    fn lit(&mut self, unix_s: i64) -> String {
        self.0.update(&(), unix_s);
        let ids = ["live", "login", "day", "week", "gift"].into_iter();
        ids.filter(|id| self.0.state(id).unwrap().is_lit()).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn marks_end_at_the_reset_hour_of_the_zone_and_weekday() {
    let time_zone = TimeZone::Fixed(8 * 3600);
    let mut player =
        Player::new(Calendar { reset_hour: 5, time_zone, first_weekday: Weekday::Thursday });
    let five_on_tuesday = MONDAY + DAY - 3 * HOUR;
    player.see_all(MONDAY);
    assert_eq!(player.lit(five_on_tuesday - 1), "live");
    assert_eq!(player.lit(five_on_tuesday), "live day");
    assert_eq!(player.lit(five_on_tuesday + 2 * DAY - 1), "live day");
    assert_eq!(player.lit(five_on_tuesday + 2 * DAY), "live day week");
    player.0.login("ada", None).unwrap();
    assert_eq!(player.lit(five_on_tuesday + 2 * DAY), "live login day week");
}

#[test]
fn daylight_saving_gives_one_reset_a_day() {
    // Clocks go from 00:30 back to 23:30, so midnight comes twice. Two days later they skip 00:00.
    let zone = |unix_s| {
        if (MONDAY + DAY - HOUR / 2..MONDAY + 3 * DAY).contains(&unix_s) { 0 } else { 3600 }
    };
    let mut player =
        Player::new(Calendar { time_zone: TimeZone::Rules(zone), ..Calendar::default() });
    let mut relit = Vec::new();
    for unix_s in (MONDAY..MONDAY + 4 * DAY).step_by(600) {
        if player.lit(unix_s).contains("day") {
            relit.push((unix_s - MONDAY) / HOUR);
            player.see_all(unix_s);
        }
    }
    assert_eq!(relit, [0, 23, 48, 72, 95]);
}

#[test]
fn a_clock_set_back_lights_nothing_and_one_that_was_ahead_mutes_nothing() {
    let mut player = Player::new(Calendar::default());
    player.see_all(MONDAY);
    assert_eq!(player.lit(MONDAY - 30 * DAY), "live");
    assert_eq!(player.lit(MONDAY), "live");
    assert_eq!(player.lit(MONDAY + DAY), "live day");

    player.see_all(MONDAY + 3650 * DAY);
    assert_eq!(player.lit(MONDAY + DAY), "live");
    let stored = player.0.marks().unwrap();
    player.0.login("ada", Some(&stored)).unwrap();
    assert_eq!(player.lit(MONDAY + 2 * DAY), "live login day");
    assert_eq!(player.lit(MONDAY + 7 * DAY), "live login day week");
    for unix_s in [i64::MIN, i64::MAX] {
        player.see_all(unix_s);
        assert_eq!(player.lit(unix_s), "live");
    }
}

#[test]
fn marks_of_version_1_are_read_by_their_own_account_and_no_part_of_them() {
    let mut player = Player::new(Calendar::default());
    player.0.login("ada", Some(FROZEN)).unwrap();
    player.0.add_key("gift", 7).unwrap();
    assert_eq!(player.lit(MONDAY), "live login");
    assert_eq!(player.0.marks(), None);

    assert!(
        (0..FROZEN.len()).all(|length| player.0.login("ada", Some(&FROZEN[..length])).is_err())
    );
    let mut refusal =
        |account, text: &str| player.0.login(account, Some(text)).unwrap_err().to_string();
    assert!(refusal("bo", FROZEN).contains("another account"));
    assert!(refusal("ada", &FROZEN.replace("marks 1", "marks 2")).contains("later version"));
    assert_eq!(player.lit(MONDAY), "live login");

    player.0.login("bo", None).unwrap();
    assert_eq!(player.lit(MONDAY), "live login day week");
    player.see_all(MONDAY);
    assert_eq!(
        player.0.marks().unwrap(),
        "lissom-marks 1\nbo\n20822 20822 day\n20822 20822 week\nend"
    );
}
