//! Dates as people type them, settled by the days of the event.

use std::ops::RangeInclusive;

use indico_model::text::{fold, is_among};
use jiff::ToSpan;
use jiff::civil::{Date, date};

/// In English, French, German, Italian and Spanish. Three or more of a name's first letters stand for it.
const MONTHS: [&str; 12] = [
    "january janvier januar janner gennaio enero",
    "february fevrier februar febbraio febrero",
    "march mars marz maerz mrz marzo",
    "april avril aprile abril",
    "may mai maggio mayo",
    "june juin juni giugno junio",
    "july juillet juli luglio julio",
    "august aout agosto",
    "september septembre settembre septiembre",
    "october octobre oktober ottobre octubre",
    "november novembre noviembre",
    "december decembre dezember dicembre diciembre",
];
const WEEKDAYS: [&str; 7] = [
    "monday lundi montag lunedi lunes",
    "tuesday mardi dienstag martedi martes",
    "wednesday weds mercredi mittwoch mercoledi miercoles",
    "thursday jeudi donnerstag giovedi jueves",
    "friday vendredi freitag venerdi viernes",
    "saturday samedi samstag sabato sabado",
    "sunday dimanche sonntag domenica domingo",
];
const DAY: [&str; 5] = ["day", "jour", "tag", "giorno", "dia"];
/// With the signs for year, month, day and the weekdays in Japanese and Chinese.
const FILLERS: &str = "st nd rd th er of de the 年 月 日 火 水 木 金 土";

/// The one day of the event that `text` can mean.
pub(super) fn day(text: &str, days: &RangeInclusive<Date>) -> Result<Date, String> {
    let (first, last) = (days.start(), days.end());
    let readings = readings(text, days);
    let mut within: Vec<_> = readings.iter().filter(|day| days.contains(day)).collect();
    within.sort();
    within.dedup();
    match within.as_slice() {
        [day] => Ok(**day),
        [one, other, ..] => {
            Err(format!("{text:?} could be {one} or {other}, and the event includes both. Write it as YYYY-MM-DD"))
        }
        [] if readings.is_empty() => Err(format!("{text:?} is not a date. Write it as {first}")),
        [] => Err(format!("{text:?} is not a day of the event, which runs from {first} to {last}")),
    }
}

/// Whether `text` is a date at all, inside the event or not.
pub(super) fn is_date(text: &str, days: &RangeInclusive<Date>) -> bool {
    !readings(text, days).is_empty()
}

/// Whether `text` is a date in some year, for where no event is at hand.
pub(super) fn is_like_a_date(text: &str) -> bool {
    // Dates fall on the same weekdays again after 28 years.
    is_date(text, &(date(2001, 1, 1)..=date(2028, 12, 31)))
}

/// Whether `text` is such as `Day 2`.
pub(super) fn counts_days(text: &str) -> bool {
    fold(text).split(|c: char| !c.is_alphabetic()).any(|word| DAY.contains(&word))
}

/// For a column of dates that have their years, and need not be an event's days: the one or two that each cell can
/// mean, and none for other text. Cells such as `13/06/2027` show whether the day comes first in all.
pub fn whole_dates(cells: &[&str]) -> Vec<Vec<Date>> {
    let shows = |place: usize| {
        cells
            .iter()
            .map(|text| numbers_in(text))
            .any(|it| it.len() == 3 && matches!(it.get(place), Some(13..=31)) && it.last() >= Some(&1000))
    };
    let (day_is_first, month_is_first) = (shows(0), shows(1));
    let of_cell = |text: &&str| {
        let has_year = numbers_in(text).iter().any(|number| (1000..10_000).contains(number));
        let mut found = if has_year { readings(text, &(Date::MIN..=Date::MIN)) } else { Vec::new() };
        found.retain(|date| date.year() >= 1000);
        found.dedup();
        match found.as_slice() {
            // Nobody writes the month first with dots.
            [day_first, _] if text.contains('.') || (day_is_first && !month_is_first) => vec![*day_first],
            [_, month_first] if month_is_first && !day_is_first => vec![*month_first],
            _ => found,
        }
    };
    cells.iter().map(of_cell).collect()
}

/// Every date that `text` could stand for.
fn readings(text: &str, days: &RangeInclusive<Date>) -> Vec<Date> {
    let folded = fold(text);
    let (mut month, mut weekday, mut counts_days) = (None, None, false);
    for word in folded.split(|c: char| !c.is_alphabetic()) {
        let among = |names: &[&str]| {
            let found = |names: &&str| word.len() >= 3 && names.split(' ').any(|name| name.starts_with(word));
            (1..).zip(names).find(|(_, names)| found(names)).map(|(n, _)| n)
        };
        if let Some(number) = among(&MONTHS) {
            month = Some(number);
        } else if let Some(number) = among(&WEEKDAYS) {
            weekday = Some(number);
        } else if DAY.contains(&word) {
            counts_days = true;
        } else if !word.is_empty() && !is_among(word, FILLERS) {
            return Vec::new();
        }
    }
    let numbers = numbers_in(&folded);
    let years = || i32::from(days.start().year())..=i32::from(days.end().year());
    let nth = |from: Date, n: i32| from.series(1.day()).nth(usize::try_from(n).ok()?);
    let mut found: Vec<Date> = match (month, numbers.as_slice()) {
        (None, []) if weekday.is_some() => {
            let all = days.start().series(1.day());
            all.take_while(|day| days.contains(day)).take(14).collect()
        }
        (None, &[n]) if counts_days && n < 400 => nth(*days.start(), n - 1).into_iter().collect(),
        (None, &[d @ ..=31]) if weekday.is_some() => {
            let all = days.start().series(1.day()).take_while(|day| days.contains(day)).take(400);
            all.filter(|day| i32::from(day.day()) == d).collect()
        }
        // A date cell that has lost its format shows the days since 1899.
        (None, &[n @ 30_000..=80_000]) => nth(date(1899, 12, 30), n).into_iter().collect(),
        (None, &[n @ (19_000_000..)]) => civil(n / 10_000, n / 100 % 100, n % 100).collect(),
        (None, &[a, b]) => years().flat_map(|y| civil(y, b, a).chain(civil(y, a, b))).collect(),
        (None, &[y @ (100..), m, d]) => civil(y, m, d).collect(),
        (None, &[a, b, c]) => civil(c, b, a).chain(civil(c, a, b)).chain(civil(a, b, c)).collect(),
        (Some(m), &[d]) => years().flat_map(|y| civil(y, m, d)).collect(),
        (Some(m), &[y @ (100..), d] | &[d, y]) => civil(y, m, d).collect(),
        _ => Vec::new(),
    };
    let falls_on = |day: &Date| i32::from(day.weekday().to_monday_one_offset());
    found.retain(|day| weekday.is_none_or(|weekday| falls_on(day) == weekday));
    found
}

fn numbers_in(text: &str) -> Vec<i32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

fn civil(year: i32, month: i32, day: i32) -> impl Iterator<Item = Date> {
    let year = if year < 100 { year + 2000 } else { year };
    let parts = (year.try_into(), month.try_into(), day.try_into());
    match parts {
        (Ok(year), Ok(month), Ok(day)) => Date::new(year, month, day).ok(),
        _ => None,
    }
    .into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_same_day() {
        let days = date(2027, 5, 3)..=date(2027, 5, 7);
        for text in [
            "2027-05-04",
            "2027/5/4",
            "04/05/2027",
            "5/4/27",
            "4.5.2027",
            "4.5.",
            "20270504",
            "4 May 2027",
            "May 4th, 2027",
            "04-May-27",
            "Tue 4 May",
            "Tuesday",
            "mardi 4 mai",
            "Day 2",
            "46511",
        ] {
            assert_eq!(day(text, &days), Ok(date(2027, 5, 4)), "{text}");
        }
    }

    #[test]
    fn a_day_and_month_that_the_event_does_not_settle_are_refused() {
        let error = day("04/05/2027", &(date(2027, 4, 1)..=date(2027, 5, 7))).unwrap_err();
        assert!(error.contains("2027-04-05 or 2027-05-04"), "{error}");
    }

    #[test]
    fn a_column_of_whole_dates_settles_its_own_order() {
        let (june, may) = (date(2027, 6, 5), date(2027, 5, 6));
        for (other, meant) in [
            ("13/06/2027", vec![june]),
            ("06/13/2027", vec![may]),
            ("2027-06-13", vec![june, may]),
            ("", vec![june, may]),
        ] {
            assert_eq!(whole_dates(&["05/06/2027", other])[0], meant, "beside {other}");
        }
        assert_eq!(whole_dates(&["5.6.2027", "5 juin 2027", "2027-06-05"]).concat(), [june; 3]);
        assert_eq!(whole_dates(&["5 June", "5/6/27", "soon", "2027", "31/02/2027"]).concat(), []);
    }

    #[test]
    fn other_days_and_other_words_are_refused() {
        let days = date(2027, 5, 3)..=date(2027, 5, 7);
        assert!(day("2026-05-04", &days).unwrap_err().contains("not a day of the event"));
        for text in ["soon", "Monitoring", "31/02/2027", "Monday 4 May 2027", "99999999999999999999"] {
            assert!(day(text, &days).unwrap_err().contains("not a date"), "{text}");
        }
    }
}
