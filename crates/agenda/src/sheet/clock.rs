//! Times of day and durations as people type them.

use indico_model::text::fold;
use jiff::civil::Time;

/// Splits `2027-05-03 09:00` into its date and its time. The date is empty if there is none.
pub(super) fn split_date(text: &str) -> (&str, &str) {
    let before_colon = text.split_once(':').map(|(before, _)| before.trim_end_matches(|c: char| c.is_ascii_digit()));
    let date = before_colon.or_else(|| before_spelled_hour(text)).unwrap_or_default();
    let bare = date.trim_end_matches([' ', ',', 'T', '-', '–']).trim_end_matches(" at").trim_end_matches(" to");
    // In `9 - 10:30` the first number is an hour.
    if !date.ends_with([' ', 'T']) || date.trim_end().ends_with(['-', '–', 'o']) && written(bare).is_ok() {
        return ("", text);
    }
    (bare, text.strip_prefix(date).unwrap_or(text))
}

/// What stands before `3pm`, `3 pm` or `15h30` at the end of a text.
fn before_spelled_hour(text: &str) -> Option<&str> {
    let up_to_digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let before = up_to_digits.trim_end_matches(|c: char| c != ' ');
    let time = text.strip_prefix(before)?;
    (time.contains(['h', 'm', 'M']) && range(time).is_ok() && written(before).is_err()).then_some(before)
}

/// Before this hour, a time without am or pm is more likely in the afternoon.
pub(super) const FIRST_DAY_HOUR: i8 = 7;

/// A time of day, with what its spelling leaves open.
#[derive(Clone, Copy)]
pub(super) struct WrittenTime {
    pub(super) time: Time,
    /// It has minutes, an hour from 1 to 11, and neither am nor pm.
    pub(super) may_be_pm: bool,
    pub(super) is_padded: bool,
    /// Its hour is written as 13 or more.
    pub(super) is_past_twelve: bool,
    has_half: bool,
}

impl WrittenTime {
    pub(super) fn is_at_night(self) -> bool {
        (1..FIRST_DAY_HOUR).contains(&self.time.hour())
    }

    pub(super) fn as_it_stands(self) -> Result<Time, String> {
        if self.has_half || self.is_padded || !self.is_at_night() {
            return Ok(self.time);
        }
        let (hour, minute) = (self.time.hour(), self.time.minute());
        let afternoon = hour + 12;
        Err(format!(
            "{hour}:{minute:02} could be at night or in the afternoon. Write 0{hour}:{minute:02} or {afternoon}:{minute:02}"
        ))
    }
}

/// A time, or a range such as `09:00-09:20`.
pub(super) fn range(text: &str) -> Result<(WrittenTime, Option<WrittenTime>), String> {
    let dashed = text.to_lowercase().replace(" to ", "-").replace("--", "-");
    let Some((from, until)) = dashed.split_once(['-', '–', '—', '−', '~']) else {
        return Ok((written(text)?, None));
    };
    if until.trim().is_empty() {
        return Ok((written(from)?, None));
    }
    let end = written(until)?;
    // `2:00-3:00 pm` says pm once for both.
    let afternoon = written(&format!("{from}pm")).ok();
    match afternoon.filter(|start| until.contains('p') && start.time < end.time) {
        Some(start) => Ok((start, Some(end))),
        None => Ok((written(from)?, Some(end))),
    }
}

/// Whether a cell surely holds a time of day. A bare number, or `1.50`, may be anything.
pub(super) fn is_time(text: &str) -> bool {
    let time = split_date(super::zones::split(text).0).1;
    let is_marked = |(start, end): (WrittenTime, Option<WrittenTime>)| {
        start.has_half || time.contains([':', 'h']) || time.contains('.') && (end.is_some() || !start.is_at_night())
    };
    time.len() <= 40 && range(time).is_ok_and(is_marked)
}

pub(super) fn is_range(text: &str) -> bool {
    range(super::zones::split(text).0).is_ok_and(|(_, end)| end.is_some())
}

pub(super) fn time(text: &str) -> Result<Time, String> {
    written(text)?.as_it_stands()
}

fn written(text: &str) -> Result<WrittenTime, String> {
    let text = text.trim();
    let unreadable = || format!("{text:?} is not a time. Write the event's local time, as 14:30");
    let compact = fold(text).replace(' ', "").replace(".m.", "m");
    let (digits, half) = match (compact.strip_suffix("am"), compact.strip_suffix("pm")) {
        (Some(digits), _) => (digits, Some(0)),
        (_, Some(digits)) => (digits, Some(12)),
        _ => (compact.trim_end_matches("uhr").trim_end_matches("hrs").trim_end_matches('h'), None),
    };
    let parts: Vec<&str> = digits.split([':', '.', 'h']).collect();
    let (hour, minute) = match parts.as_slice() {
        [hour] if hour.len() <= 2 => (*hour, "00"),
        [both] => both.split_at_checked(both.len() - 2).ok_or_else(unreadable)?,
        [hour, minute] | [hour, minute, "00"] | [hour, minute, "00", "000"] => (*hour, *minute),
        _ => return Err(unreadable()),
    };
    if minute.len() != 2 || !hour.chars().chain(minute.chars()).all(|c| c.is_ascii_digit()) {
        return Err(unreadable());
    }
    let (is_padded, number) = (hour.len() == 2, hour.parse::<i8>().map_err(|_| unreadable())?);
    let hour = match (number, half) {
        (hour @ 1..=12, Some(half)) => hour % 12 + half,
        (hour @ 13..=23, Some(12)) if parts.len() > 1 => hour,
        (_, Some(_)) => return Err(unreadable()),
        (24, None) if minute == "00" => 0,
        (hour, None) => hour,
    };
    Ok(WrittenTime {
        time: Time::new(hour, minute.parse().map_err(|_| unreadable())?, 0, 0).map_err(|_| unreadable())?,
        may_be_pm: half.is_none() && parts.len() > 1 && (1..12).contains(&number),
        is_past_twelve: number > 12,
        has_half: half.is_some(),
        is_padded,
    })
}

/// A duration in whole minutes. A bare number counts in `unit` minutes.
pub(super) fn minutes(text: &str, unit: f64) -> Result<u32, String> {
    let unreadable = || format!("{text:?} is not a duration. Write whole minutes, as 20, or 0:20");
    let compact = fold(text).replace(' ', "").replace(',', ".");
    let compact = compact.trim_start_matches("pt").trim_end_matches('.');
    let total = if compact.contains(':') {
        let parts: Option<Vec<u16>> = compact.trim_end_matches('h').split(':').map(|part| part.parse().ok()).collect();
        match parts.as_deref() {
            Some([first @ (10..), 0] | [first @ (10..), 0, 0]) => {
                return Err(format!(
                    "{text:?} could be {first} hours or {first} minutes. Write {first} h or {first} min"
                ));
            }
            Some(&[hours, minutes @ ..60] | &[hours, minutes @ ..60, 0]) => {
                f64::from(hours) * 60.0 + f64::from(minutes)
            }
            _ => return Err(unreadable()),
        }
    } else {
        // `15+5` is a contribution and its questions.
        let terms: Option<f64> = compact.split('+').map(|term| with_units(term, unit)).sum();
        terms.ok_or_else(unreadable)?
    };
    if (total - total.round()).abs() > 1e-6 {
        return Err(unreadable());
    }
    Ok(total.round() as u32)
}

/// Adds up `1h30`, `1.5hours` or `20min`.
fn with_units(mut text: &str, mut bare_unit: f64) -> Option<f64> {
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0.0;
    loop {
        let (number, rest) = text.split_at(text.find(|c| !numeric(c)).unwrap_or(text.len()));
        let (unit, rest) = rest.split_at(rest.find(numeric).unwrap_or(rest.len()));
        let unit = match unit {
            "" => bare_unit,
            "h" | "hr" | "hrs" | "hour" | "hours" | "std" | "stunde" | "stunden" | "heure" | "heures" | "hora"
            | "horas" => 60.0,
            "m" | "mn" | "min" | "mins" | "minute" | "minutes" | "minuten" | "minutos" | "minuti" | "'" | "’" | "′" => {
                1.0
            }
            "s" => 1.0 / 60.0,
            _ => return None,
        };
        total += number.parse::<f64>().ok()? * unit;
        if rest.is_empty() {
            return Some(total);
        }
        (text, bare_unit) = (rest, 1.0);
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::time as at;

    use super::*;

    fn times(text: &str) -> Result<(Time, Option<Time>), String> {
        range(text).map(|(start, end)| (start.time, end.map(|end| end.time)))
    }

    #[test]
    fn every_usual_spelling_gives_the_same_time() {
        for text in ["14:30", "14:30:00", "14.30", "14h30", "1430", "2:30 PM", "2.30 p.m.", "14:30 Uhr"] {
            assert_eq!(time(text), Ok(at(14, 30, 0, 0)), "{text}");
        }
        assert_eq!(time("12 am"), Ok(at(0, 0, 0, 0)));
        assert_eq!(time("9h"), Ok(at(9, 0, 0, 0)));
    }

    #[test]
    fn times_that_could_be_misread_are_refused() {
        for text in ["2:30", "9.3", "25:00", "14:30Z", "14:30+02:00", "14:30:15", "13 pm", "é€"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_date_is_split_from_its_time_but_a_range_is_not() {
        for time in ["15:00", "3pm", "3 pm", "15h30", "2-3pm", "14:00 - 15:00"] {
            for between in [" ", ", ", " - ", " at "] {
                assert_eq!(split_date(&format!("6 May{between}{time}")), ("6 May", time));
            }
        }
        for text in ["9 - 10:30", "9 to 10:30", "9am - 3pm", "9 am - 3 pm", "9 h 30", "9h30 - 10h", "Monday 6 March"] {
            assert_eq!(split_date(text), ("", text));
        }
    }

    #[test]
    fn a_range_gives_both_ends() {
        for text in ["14:00-15:00", "14:00 – 15:00", "2:00 to 3:00 pm", "2pm-3pm"] {
            assert_eq!(times(text), Ok((at(14, 0, 0, 0), Some(at(15, 0, 0, 0)))), "{text}");
        }
        assert_eq!(times("11:00-1:00 pm"), Ok((at(11, 0, 0, 0), Some(at(13, 0, 0, 0)))));
    }

    #[test]
    fn every_usual_spelling_gives_the_same_duration() {
        for text in
            ["90", "90.0", "90 min", "90'", "1:30", "01:30:00", "1h30", "1 h 30 min", "1,5 h", "75+15", "PT01H30M00S"]
        {
            assert_eq!(minutes(text, 1.0), Ok(90), "{text}");
        }
        assert_eq!(minutes("1.5", 60.0), Ok(90));
    }

    #[test]
    fn durations_that_could_be_misread_are_refused() {
        for text in ["20:00", "1.5", "-20", "0:20:30", "0:75", "long", "20-30", "nan"] {
            assert!(minutes(text, 1.0).is_err(), "{text}");
        }
    }
}
