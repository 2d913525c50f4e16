//! Offsets at the times of events that exist: their export in their own zone, beside the one in UTC. Any reader may.

use std::collections::{BTreeMap, HashMap};

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::time::{LocalTime, Sample, SignedDuration, Timestamp, Window, Zone};
use indico_model::{Code, Error, Result};
use serde::Deserialize;

use super::thinning::thinned;
use crate::events::{Event, IDS_PER_REQUEST, Ids, READ};
use crate::export::{self, ExportTime};
use crate::http::{Client, KnownOffsets, Target};

/// Indico finds an event's first and last entry with a query for each day. Beyond this, its contributions cost less.
const LONGEST_BY_DAY: SignedDuration = SignedDuration::from_hours(92 * 24);

/// Makes each event's zone agree with the site at the event's start and end.
pub async fn align_bounds(client: &Client, events: impl IntoIterator<Item = &mut Event>) -> Result<()> {
    align(client, by_zone(events), false).await
}

/// The same, and at all that is scheduled in it.
pub async fn align_contents(client: &Client, events: impl IntoIterator<Item = &mut Event>) -> Result<()> {
    align(client, by_zone(events), true).await
}

/// A zone that need not be the events' own, as the site has it at their starts and ends.
pub async fn at_events(client: &Client, zone: &Zone, spans: Vec<Span>) -> Result<Zone> {
    if *zone == Zone::UTC {
        return Ok(Zone::UTC);
    }
    match sampled(client, zone, spans, false).await {
        // The site's tables lack the zone, so ours are all there is.
        Err(error) if error.code == Code::Rejected => Ok(zone.clone()),
        aligned => aligned,
    }
}

/// The user's zone, as the site has it wherever that decides whether one of the events is in the window.
pub(crate) async fn users_at_edges(client: &Client, window: Window, mut spans: Vec<Span>) -> Result<Option<Zone>> {
    let Some(zone) = window.user_zone() else { return Ok(None) };
    spans.retain(|span| window.is_close_call(span.start, span.end));
    at_events(client, &zone, spans).await.map(Some)
}

fn by_zone<'a>(events: impl IntoIterator<Item = &'a mut Event>) -> Vec<Vec<&'a mut Event>> {
    let mut zones = HashMap::<_, Vec<_>>::new();
    for event in events.into_iter().filter(|event| event.zone != Zone::UTC) {
        zones.entry(event.zone.name().to_owned()).or_default().push(event);
    }
    zones.into_values().collect()
}

async fn align(client: &Client, zones: Vec<Vec<&mut Event>>, with_contents: bool) -> Result<()> {
    let mut aligning = Vec::new();
    for events in zones {
        aligning.push(align_zone(client, events, with_contents));
    }
    try_join_all(aligning).await.map(drop)
}

async fn align_zone(client: &Client, mut events: Vec<&mut Event>, with_contents: bool) -> Result<()> {
    let Some(zone) = events.first().map(|event| event.zone.clone()) else { return Ok(()) };
    let zone = sampled(client, &zone, events.iter().map(|event| Span::of(event)).collect(), with_contents).await?;
    events.iter_mut().for_each(|event| event.zone = zone.clone());
    Ok(())
}

async fn sampled(client: &Client, zone: &Zone, mut spans: Vec<Span>, with_contents: bool) -> Result<Zone> {
    let memory = &client.site().clocks;
    let mut known = memory.recall(zone);
    spans.sort_by_key(|span| (span.start, span.id));
    spans.dedup_by_key(|span| span.id);
    // A few events settle the rest, unless the site's clocks change where ours do not.
    for is_first_round in [true, false] {
        let mut open: Vec<_> = spans.iter().copied().filter(|span| !span.is_settled(&known)).collect();
        if is_first_round {
            open = thinned(&open, |span| (span.start, span.end), |from, to| !zone.changes_between(from, to));
        }
        let samples = try_join_all(open.chunks(IDS_PER_REQUEST).map(|spans| bounds(client, spans, zone))).await?;
        memory.note(zone, &mut known, &samples.concat(), None);
    }
    spans.retain(|span| {
        with_contents && !known.examined.contains(&span.id) && !known.offsets.doubts(span.start, span.end).is_empty()
    });
    for (span, samples) in spans.iter().zip(try_join_all(spans.iter().map(|span| span.inside(client, zone))).await?) {
        memory.note(zone, &mut known, &samples, Some(span.id));
    }
    Ok(known.applied_to(zone))
}

/// An event from its start to its end.
#[derive(Clone, Copy)]
pub struct Span {
    pub id: EventId,
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Span {
    pub fn of(event: &Event) -> Self {
        Self { id: event.id, start: event.start, end: event.end }
    }

    fn is_settled(&self, known: &KnownOffsets) -> bool {
        known.offsets.settle(self.start) && known.offsets.settle(self.end)
    }

    async fn inside(&self, client: &Client, zone: &Zone) -> Result<Vec<Sample>> {
        let target = READ.at(&[&self.id]);
        let is_short = self.end.duration_since(self.start) <= LONGEST_BY_DAY;
        let target =
            if is_short { target.query("occurrences", "yes") } else { target.query("detail", "contributions") };
        let utc = Zone::UTC;
        let (utc, local) = tokio::try_join!(times(client, &target, &utc), times(client, &target, zone))?;
        confirmed(client, &target, zone, utc, &local).await
    }
}

async fn bounds(client: &Client, spans: &[Span], zone: &Zone) -> Result<Vec<Sample>> {
    let ids: Vec<_> = spans.iter().map(|span| span.id).collect();
    let target = READ.at(&[&Ids(&ids)]);
    let utc = spans.iter().flat_map(|span| {
        [((span.id, Moment::Start), Zone::UTC.local(span.start)), ((span.id, Moment::End), Zone::UTC.local(span.end))]
    });
    let utc = utc.collect();
    confirmed(client, &target, zone, utc, &times(client, &target, zone).await?).await
}

/// A thing that was moved between the two exports would look like another offset, so a surprise is checked again.
async fn confirmed(client: &Client, target: &Target, zone: &Zone, utc: Times, local: &Times) -> Result<Vec<Sample>> {
    let sample = |(key, utc): (_, &LocalTime)| Sample::of(Zone::UTC.stored(*utc), *local.get(key)?);
    let samples: Vec<_> = utc.iter().filter_map(sample).collect();
    if samples.iter().any(|sample| sample.disputes(zone.tables())) {
        let again = times(client, target, &Zone::UTC).await?;
        if utc.iter().any(|(key, time)| again.get(key).is_some_and(|again| again != time)) {
            return Err(Error::conflict("An event was moved while it was being read. Try again."));
        }
    }
    Ok(samples)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Moment {
    Start,
    End,
    FirstOfDay(usize),
    LastOfDay(usize),
    Contribution(u32),
}

type Times = BTreeMap<(EventId, Moment), LocalTime>;

/// The times in an export, as the site shows them in a zone.
async fn times(client: &Client, target: &Target, zone: &Zone) -> Result<Times> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Exported {
        id: EventId,
        start_date: ExportTime,
        end_date: ExportTime,
        #[serde(default)]
        occurrences: Vec<Occurrence>,
        #[serde(default)]
        contributions: Vec<Contribution>,
    }
    #[derive(Deserialize)]
    struct Occurrence {
        #[serde(rename = "startDT")]
        start: ExportTime,
        #[serde(rename = "endDT")]
        end: ExportTime,
    }
    #[derive(Deserialize)]
    struct Contribution {
        db_id: u32,
        #[serde(rename = "startDate")]
        start: Option<ExportTime>,
    }

    let mut times = Times::new();
    for event in export::fetch_in::<Vec<Exported>>(client, target.clone(), zone).await? {
        let days = event.occurrences.into_iter().enumerate();
        let days = days.flat_map(|(n, day)| [(Moment::FirstOfDay(n), day.start), (Moment::LastOfDay(n), day.end)]);
        let contributions = event
            .contributions
            .into_iter()
            .filter_map(|contribution| Some((Moment::Contribution(contribution.db_id), contribution.start?)));
        let all = [(Moment::Start, event.start_date), (Moment::End, event.end_date)]
            .into_iter()
            .chain(days)
            .chain(contributions);
        times.extend(all.map(|(moment, time)| ((event.id, moment), time.local())));
    }
    Ok(times)
}
