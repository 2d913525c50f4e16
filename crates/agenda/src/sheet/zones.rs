//! Time zones that a sheet names beside its times.

use indico_model::time::{LocalTime, Zone};
use jiff::tz::Offset;

/// Whether a word is such as `UTC+2`, `CEST` or `ET`.
fn is_zone(word: &str) -> bool {
    let is_capitals = word.bytes().all(|letter| letter.is_ascii_uppercase());
    offset(word).is_some() || is_capitals && (2..=4).contains(&word.len()) && word.ends_with('T')
}

fn offset(word: &str) -> Option<Offset> {
    let rest = word.strip_prefix("UTC").or_else(|| word.strip_prefix("GMT"))?;
    if rest.is_empty() {
        return Some(Offset::UTC);
    }
    let sign = rest.strip_prefix('+').map(|rest| (1, rest)).or_else(|| Some((-1, rest.strip_prefix(['-', '−'])?)));
    let (sign, digits) = sign?;
    let (hours, minutes) = digits.split_once(':').unwrap_or((digits, "0"));
    let [hours, minutes] = [hours.parse::<u8>().ok()?, minutes.parse().ok()?].map(i32::from);
    Offset::from_seconds(sign * (hours * 3600 + minutes * 60)).ok()
}

/// The zone in `Time (UTC)`.
pub(super) fn in_header(header: &str) -> Option<String> {
    let (_, remark) = header.split_once(['(', '['])?;
    let remark = remark.replace(" +", "+").replace(" -", "-");
    remark.split([' ', ',', ')', ']']).find(|word| is_zone(word)).map(str::to_owned)
}

/// Splits `14:00 CEST` into the time and the zone.
pub(super) fn split(text: &str) -> (&str, Option<&str>) {
    let parts = text.rsplit_once(' ').map(|(time, word)| (time, word.trim_matches(['(', ')'])));
    parts.filter(|(_, word)| is_zone(word)).map_or((text, None), |(time, word)| (time, Some(word)))
}

/// The event's local time for one that is written in the zone `named`. Short names are shared by zones all over the
/// world, so only the event's own is known.
pub(super) fn local(time: LocalTime, named: &str, zone: &Zone) -> Result<LocalTime, String> {
    if let Some(instant) = offset(named).and_then(|offset| offset.to_timestamp(time.0).ok()) {
        return Ok(zone.local(instant));
    }
    let info = zone.tables().to_offset_info(zone.stored(time));
    // People write ET for EST and EDT, and CET all year.
    let any_season = |name: &str| name.strip_suffix("ST").or(name.strip_suffix("DT")).map(|area| format!("{area}T"));
    let own = info.abbreviation();
    if named == own || any_season(own).is_some_and(|own| own == named || Some(own) == any_season(named)) {
        return Ok(time);
    }
    Err(format!("the time is in {named}, but the event is in {zone}. Write its local time, or an offset such as UTC+2"))
}
