//! Local times and instants convert exactly, or not at all.

use indico_model::time::{Day, LocalTime, MINUTE, SignedDuration, Timestamp, Window, Zone};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// With and without clock changes, in both hemispheres, by half an hour, at midnight, and by a whole day.
const ZONES: &[&str] = &[
    "Europe/Zurich",
    "America/Chicago",
    "Australia/Lord_Howe",
    "America/Santiago",
    "Asia/Kathmandu",
    "Pacific/Apia",
    "UTC",
];

/// A whole minute within three hours of a clock change, where the zone has one.
fn near_a_clock_change() -> impl Strategy<Value = (Zone, Timestamp)> {
    (prop::sample::select(ZONES), 0..40i64 * 365, -180..180i64).prop_filter_map(
        "a known zone",
        |(name, days, minutes)| {
            let zone: Zone = name.parse().ok()?;
            let from = Timestamp::from_second(946_684_800 + days * 86_400).ok()?;
            let change = jiff::tz::TimeZoneDatabase::bundled()
                .get(name)
                .ok()?
                .following(from)
                .next()
                .map_or(from, |change| change.timestamp());
            let change = Timestamp::from_second(change.as_second() / 60 * 60).ok()?;
            Some((zone, change + SignedDuration::from_mins(minutes)))
        },
    )
}

/// Found the slow way: every instant nearby at which the clock shows `time`.
fn instants_showing(zone: &Zone, time: LocalTime, near: Timestamp) -> Vec<Timestamp> {
    let quarters = (-30 * 4..=30 * 4).map(|quarter| near + SignedDuration::from_mins(15 * quarter));
    quarters.filter(|instant| zone.local(*instant) == time).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_local_time_converts_only_if_the_clock_shows_it_exactly_once((zone, near) in near_a_clock_change(), quarters in -6..6i64) {
        let time = zone.local(near).shifted(SignedDuration::from_mins(15 * quarters));
        match instants_showing(&zone, time, near).as_slice() {
            [only] => prop_assert_eq!(zone.instant(time), Ok(*only)),
            [] => prop_assert!(zone.instant(time).unwrap_err().message.contains("skip")),
            _ => prop_assert!(zone.instant(time).unwrap_err().message.contains("twice")),
        }
    }

    #[test]
    fn what_we_write_reads_back_in_every_accepted_spelling((zone, instant) in near_a_clock_change()) {
        let time = zone.local(instant);
        for spelling in [time.to_string(), time.to_string().replace('T', " "), format!(" {time}:00 ")] {
            prop_assert_eq!(spelling.parse(), Ok(time));
        }
        for refused in [format!("{time}Z"), format!("{time}+02:00"), format!("{time}:30"), time.date().to_string()] {
            prop_assert!(refused.parse::<LocalTime>().is_err(), "{}", refused);
        }
    }

    #[test]
    fn whatever_parses_prints_as_something_that_parses_the_same(text in "[-+0-9]{1,5}[-d]?[0-9]{0,2}-?[0-9]{0,2}[T ]?[0-9:Z+]{0,9}") {
        if let Ok(time) = text.parse::<LocalTime>() {
            prop_assert_eq!(time.to_string().parse(), Ok(time));
        }
        if let Ok(day) = text.parse::<Day>() {
            prop_assert_eq!(day.to_string().parse::<Day>().map(|day| day.date_in(&Zone::UTC)), Ok(day.date_in(&Zone::UTC)));
        }
    }
}

#[test]
fn days_are_dates_words_or_offsets() {
    let parsed = ["Today", "yesterday", "tomorrow", "-30d", "+2d"].map(|text| text.parse::<Day>().unwrap());
    assert_eq!(parsed, [0, -1, 1, -30, 2].map(Day::FromToday));
    assert_eq!("2026-10-05".parse(), Ok(Day::On(jiff::civil::date(2026, 10, 5))));
    for refused in ["05/10/2026", "2026-02-30", "30d", "-30", "2026-10-05T10:00", "0026-10-05", ""] {
        assert!(refused.parse::<Day>().is_err(), "{refused}");
    }
}

#[test]
fn a_users_day_is_as_long_as_their_clocks_make_it() {
    let at = |time: &str| time.parse::<Timestamp>().unwrap();
    // A short day, a long one, one that has no midnight and one that has two.
    for (zone, day, first, next) in [
        ("America/Chicago", "2026-03-08", "2026-03-08T06:00Z", "2026-03-09T05:00Z"),
        ("America/Chicago", "2026-11-01", "2026-11-01T05:00Z", "2026-11-02T06:00Z"),
        ("America/Havana", "2025-03-09", "2025-03-09T05:00Z", "2025-03-10T04:00Z"),
        ("America/Havana", "2025-11-02", "2025-11-02T04:00Z", "2025-11-03T05:00Z"),
    ] {
        let (zone, day): (Zone, Day) = (zone.parse().unwrap(), day.parse().unwrap());
        assert_eq!(day.start_in(&zone), at(first));
        let (window, minute) = (Window::of_user(Some(day), Some(day), &zone, true).unwrap(), MINUTE);
        let starts = [at(first) - minute, at(first), at(next) - minute, at(next)];
        assert_eq!(starts.map(|start| window.overlaps(start, start + minute, &Zone::UTC)), [false, true, true, false]);
    }
}

#[test]
fn what_overlaps_in_some_zone_may_overlap() {
    let day: Day = "2026-06-10".parse().unwrap();
    let users = |name: &str| Window::of_user(Some(day), Some(day), &name.parse().unwrap(), true).unwrap();
    let zones: [Zone; 3] = ["Pacific/Kiritimati", "UTC", "Etc/GMT+12"].map(|name| name.parse().unwrap());
    // A day lasts 50 hours somewhere. A user's has 24, and 3 of doubt at each end.
    for (window, hours) in
        [(Window::new(Some(day), Some(day)).unwrap(), 50), (users("UTC"), 30), (users("Asia/Tokyo"), 30)]
    {
        let times = (-60..60).map(|hour| day.start_in(&Zone::UTC) + SignedDuration::from_mins(60 * hour + 30));
        let (possible, others): (Vec<_>, Vec<_>) = times.partition(|at| window.may_overlap(*at, *at));
        assert!(!others.iter().any(|at| zones.iter().any(|zone| window.overlaps(*at, *at, zone))));
        assert_eq!(possible.len(), hours);
    }
}
