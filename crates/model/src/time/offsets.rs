//! What a site has shown of one zone's offsets from UTC. Its timezone tables may be older or newer than ours, and
//! its pages are what people go by.

use std::collections::BTreeMap;

use jiff::civil::Weekday;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::LocalTime;

/// No zone's clocks change and change back within this time; Morocco's take five weeks.
pub const SHORTEST_SEASON: SignedDuration = SignedDuration::from_hours(28 * 24);
pub const MINUTE: SignedDuration = SignedDuration::from_mins(1);
/// Indico's timezone tables end with 2037. From then on it keeps each zone's last offset, and so must we.
const TABLES_END: Timestamp = Timestamp::constant(2_145_916_800, 0);

#[derive(Debug, Clone, Default)]
pub struct Offsets(BTreeMap<Timestamp, Offset>);

#[derive(Clone, Copy)]
pub struct Sample {
    pub at: Timestamp,
    pub offset: Offset,
}

pub(super) fn by_tables(tables: &TimeZone, at: Timestamp) -> Offset {
    tables.to_offset(at.min(TABLES_END))
}

fn change_by_tables(tables: &TimeZone, after: Timestamp, until: Timestamp) -> Option<Timestamp> {
    tables.following(after).next().map(|change| change.timestamp()).filter(|change| *change <= until.min(TABLES_END))
}

impl Sample {
    /// From how the site shows an instant. `None` if no zone could show it so.
    pub fn of(at: Timestamp, shown: LocalTime) -> Option<Self> {
        let seconds = shown.0.duration_since(Offset::UTC.to_datetime(at)).as_secs();
        Some(Self { at, offset: Offset::from_seconds(seconds.try_into().ok()?).ok()? })
    }

    pub fn disputes(self, tables: &TimeZone) -> bool {
        self.offset != by_tables(tables, self.at)
    }

    /// When the clocks probably change on the way to a `later` sample with another offset: as in our tables, or else
    /// at 02:00, on a Sunday if there is one.
    pub fn likely_change(self, later: Self, tables: &TimeZone) -> Timestamp {
        let days = self.offset.to_datetime(self.at).date().series(jiff::Span::new().days(1));
        let nights = days.map_while(|day| Some((day.weekday(), self.offset.to_timestamp(day.at(2, 0, 0, 0)).ok()?)));
        let mut nights = nights.skip_while(|(_, at)| *at <= self.at).take_while(|(_, at)| *at <= later.at).peekable();
        let first = nights.peek().copied();
        change_by_tables(tables, self.at, later.at)
            .or_else(|| nights.find(|(day, _)| *day == Weekday::Sunday).or(first).map(|(_, at)| at))
            .unwrap_or(later.at)
    }
}

impl Offsets {
    pub fn sample_count(&self) -> usize {
        self.0.len()
    }

    pub fn add(&mut self, sample: Sample) {
        self.0.insert(sample.at, sample.offset);
    }

    fn around(&self, at: Timestamp) -> [Option<Sample>; 2] {
        [self.0.range(..=at).next_back(), self.0.range(at..).next()]
            .map(|found| found.map(|(at, offset)| Sample { at: *at, offset: *offset }))
    }

    /// Whether the samples leave no doubt about the offset at an instant.
    pub fn settle(&self, at: Timestamp) -> bool {
        matches!(self.around(at), [Some(before), Some(after)] if settles_between(before, after))
    }

    /// The neighbouring samples that leave some doubt between two instants.
    pub fn doubts(&self, start: Timestamp, end: Timestamp) -> Vec<(Sample, Sample)> {
        let ([first, _], [_, last]) = (self.around(start), self.around(end.max(start)));
        let range = first.map_or(start, |first| first.at)..=last.map_or(end.max(start), |last| last.at);
        let samples: Vec<_> = self.0.range(range).map(|(at, offset)| Sample { at: *at, offset: *offset }).collect();
        let pairs = samples.iter().copied().zip(samples.iter().copied().skip(1));
        pairs.filter(|(before, after)| !settles_between(*before, *after)).collect()
    }

    /// The site's offset where it is known. Our tables fill the rest, except next to a sample that they get wrong.
    pub(super) fn at(&self, at: Timestamp, tables: &TimeZone) -> Offset {
        let around = self.around(at);
        if let [Some(before), Some(after)] = around
            && after.at.duration_since(before.at) <= SHORTEST_SEASON
        {
            let is_before = before.offset == after.offset || at < before.likely_change(after, tables);
            return if is_before { before.offset } else { after.offset };
        }
        let distance = |sample: &Sample| sample.at.duration_since(at).abs();
        let holds_here = |sample: &Sample| {
            sample.disputes(tables)
                && distance(sample) <= SHORTEST_SEASON
                && change_by_tables(tables, sample.at.min(at), sample.at.max(at)).is_none()
        };
        let nearest = around.into_iter().flatten().min_by_key(distance);
        nearest.filter(holds_here).map_or_else(|| by_tables(tables, at), |sample| sample.offset)
    }
}

fn settles_between(before: Sample, after: Sample) -> bool {
    after.at.duration_since(before.at) <= if before.offset == after.offset { SHORTEST_SEASON } else { MINUTE }
}
