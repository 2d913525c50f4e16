//! Rows that are no talks: the heading of a session above its talks, and remarks.

use indico_model::text::fold;
use indico_model::time::LocalTime;

use super::entry::Entry;
use super::kinds;
use super::notes::Notes;
use crate::{ItemKind, Length};

/// A longer pause after a row leaves room for the untimed rows below to follow it.
const SHORT_PAUSE_MINUTES: i64 = 15;

pub(super) fn find(entries: &mut Vec<Entry>, notes: &mut Notes) {
    let has_speakers = entries.iter().any(|entry| entry.has_speaker);
    let has_times = entries.iter().any(|entry| entry.item.start.is_some() || entry.item.duration_minutes.is_some());
    let is_aside =
        |entry: &mut Entry| entry.has_only_title && entry.title().starts_with('(') && entry.title().ends_with(')');
    let mut asides: Vec<_> = entries.extract_if(.., |entry| has_times && is_aside(entry)).collect();
    asides.iter_mut().for_each(|entry| entry.skipped = Some("It is a remark in brackets.".to_owned()));
    name_blocks(entries);

    let mut rest = entries.as_mut_slice();
    while let Some((row, below)) = rest.split_first_mut() {
        let count = if may_head(row) { members(row, below, has_speakers) } else { 0 };
        let Some((members, after)) = below.split_at_mut_checked(count) else { break };
        if count > 0 {
            if row.item.kind.is_none() {
                notes.add("Rows taken as the headings of sessions", row.row);
            }
            adopt(row, members, next_start(row, after));
        } else if row.has_only_title
            && row.item.kind.is_none()
            && after.first().is_some_and(|next| {
                has_speakers && is_timed(next) || says_heading(row) && (is_timed(next) || minutes(next).is_some())
            })
        {
            row.skipped = Some("It has only a title, so it is taken for a heading or remark.".to_owned());
        }
        rest = after;
    }
    entries.append(&mut asides);
}

/// A row with a session but no title is a block of that session, if the session has talks.
fn name_blocks(entries: &mut [Entry]) {
    let sessions: Vec<_> = entries.iter().filter_map(|entry| entry.item.session.clone()).collect();
    for entry in entries.iter_mut().filter(|entry| entry.is_titled_by_session && may_head(entry)) {
        if sessions.iter().any(|session| session == entry.title()) {
            entry.item.kind = Some(ItemKind::SessionBlock);
            entry.assume("kind");
        }
    }
}

fn is_timed(entry: &Entry) -> bool {
    entry.item.start.is_some()
}

fn minutes(entry: &Entry) -> Option<i64> {
    entry.item.duration_minutes.map(|length| length.get().into())
}

fn may_head(entry: &Entry) -> bool {
    let item = &entry.item;
    !item.has_id()
        && !entry.has_speaker
        && item.description.is_none()
        && item.kind.is_none_or(|kind| kind == ItemKind::SessionBlock)
}

fn says_heading(entry: &Entry) -> bool {
    entry.is(ItemKind::SessionBlock) || may_head(entry) && (entry.has_chair || kinds::is_heading(entry.title()))
}

fn session_of(heading: &Entry) -> &str {
    heading.item.session.as_deref().unwrap_or(heading.title())
}

/// The first later start on the heading's day.
fn next_start(heading: &Entry, after: &[Entry]) -> Option<LocalTime> {
    let start = heading.item.start?;
    after
        .iter()
        .filter_map(|entry| entry.item.start)
        .find(|next| *next > start)
        .filter(|next| next.date() == start.date())
}

/// How many of the rows below belong under this one.
fn members(heading: &Entry, below: &[Entry], has_speakers: bool) -> usize {
    let may_join = |entry: &&Entry| {
        let (item, day) = (&entry.item, heading.item.start.map(LocalTime::date));
        !item.has_id()
            && !says_heading(entry)
            && !entry.has_open_start
            && item.session.as_deref().is_none_or(|session| fold(session) == fold(session_of(heading)))
            && item.room_name.as_ref().zip(heading.item.room_name.as_ref()).is_none_or(|(one, other)| one == other)
            && item.from_sheet.day.zip(day).is_none_or(|(one, other)| one == other)
    };
    let run = || below.iter().take_while(may_join);
    let is_talk = |entry: &&Entry| if has_speakers { entry.has_speaker } else { !entry.is(ItemKind::Break) };
    let Some(first) = below.first() else { return 0 };
    let is_named = heading.item.kind.is_none() && says_heading(heading);
    match (heading.item.start, first.item.start) {
        (Some(_), None) => {
            let untimed: Vec<_> = run().take_while(|entry| !is_timed(entry)).collect();
            if holds_untimed(heading, &untimed, next_start(heading, below)) { untimed.len() } else { 0 }
        }
        (Some(start), Some(first)) if is_named && (first == start || minutes(heading).is_some()) => {
            let is_within = |entry: &&Entry| {
                let Some(own) = entry.item.start.filter(|own| *own >= start && own.date() == start.date()) else {
                    return false;
                };
                minutes(heading).map_or(is_talk(entry), |span| own.since(start).as_mins() < span)
            };
            // Rows that do not follow one another are in parallel with it.
            let starts: Vec<_> = run().take_while(is_within).map(|entry| entry.item.start).collect();
            if starts.is_sorted_by(|one, next| one < next) && starts.len() > 1 { starts.len() } else { 0 }
        }
        (None, first) if is_named && minutes(heading).is_none() && (has_speakers || first.is_some()) => {
            let day = |entry: &Entry| entry.item.start.map(LocalTime::date);
            run().take_while(|entry| is_talk(entry) && day(entry) == first.map(LocalTime::date)).count()
        }
        _ => 0,
    }
}

/// Whether untimed rows take place during the timed row above them, and not after it or at no time yet.
fn holds_untimed(heading: &Entry, rows: &[&Entry], next: Option<LocalTime>) -> bool {
    let until_next = next.zip(heading.item.start).map(|(next, start)| next.since(start).as_mins());
    let pause = until_next.zip(minutes(heading)).map(|(until_next, span)| until_next - span);
    let has_speakers = rows.iter().any(|row| row.has_speaker);
    let talks = rows.iter().filter(|row| !row.is(ItemKind::Subcontribution));
    let Some(total) = talks.map(|row| minutes(row)).sum::<Option<i64>>() else {
        return says_heading(heading) || has_speakers && pause.is_some_and(|pause| pause <= SHORT_PAUSE_MINUTES);
    };
    let is_named = heading.item.kind.is_none() && says_heading(heading);
    match (minutes(heading), pause) {
        _ if total == 0 => false,
        (None, _) => is_named,
        (Some(span), Some(pause)) => total <= span && total > pause && (has_speakers || is_named),
        (Some(span), None) => total <= span && is_named && rows.len() > 1,
    }
}

fn adopt(heading: &mut Entry, members: &mut [Entry], next: Option<LocalTime>) {
    let session = session_of(heading).to_owned();
    let mut members: Vec<_> = members.iter_mut().filter(|member| !member.is(ItemKind::Subcontribution)).collect();
    let until_next = next.zip(heading.item.start).map(|(next, start)| next.since(start).as_mins());
    let open = members.iter().filter(|member| !is_timed(member) && minutes(member).is_none()).count();
    let taken: i64 = members.iter().filter_map(|member| minutes(member)).sum();
    let share = minutes(heading).or(until_next).and_then(|span| (span - taken).checked_div(open.try_into().ok()?));
    let first_start = members.first().and_then(|member| member.item.start);
    heading.is_placed = is_timed(heading) || first_start.is_some() || open == 0;
    for member in &mut members {
        // Where the span is too short to share, no time would be right.
        member.is_placed = heading.is_placed && share.is_none_or(|share| share > 0);
        if minutes(member).is_none() {
            member.item.from_sheet.likely_length =
                share.filter(|share| *share > 0).and_then(|it| Length::try_from(it).ok());
        }
        if member.item.session.is_none() {
            member.item.session = Some(session.clone());
            member.assume("session");
        }
    }
    if heading.item.kind.is_none() {
        heading.item.kind = Some(ItemKind::SessionBlock);
        heading.assume("kind");
    }
    if !heading.is_placed {
        heading.skipped = Some("It names the session of the rows below, and has no time for a block.".to_owned());
    } else if !is_timed(heading) && first_start.is_some() {
        heading.item.start = first_start;
        heading.assume("start");
    }
}
