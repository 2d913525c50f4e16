//! Offsets at any instant. Indico rejects a new event that has no title, and shows its start back in the chosen zone.
//! This needs a token that may write, but no rights.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::time::{LocalTime, MINUTE, SHORTEST_SEASON, Sample, SignedDuration, Timestamp, Zone};

use super::thinning::thinned;
use crate::events::{CREATION_PREFIX, Event};
use crate::form::Fields;
use crate::http::{Client, KnownOffsets, Route, Verb};

const FORM: &str = "event/create/meeting";
const LOAD: Route = Route::get(FORM);
pub const ASK: Route = Route::new(Verb::ReadByPost, FORM).also(&[LOAD]);

/// Our tables and the site's differ by less than this.
const MARGIN: SignedDuration = SignedDuration::from_hours(26);
/// Within a longer span, our tables serve.
const LONGEST_SPAN: SignedDuration = SignedDuration::from_hours(2 * 366 * 24);

/// The zone as the site has it in and around these spans of its wall clock. The site must know the zone.
pub async fn around(client: &Client, zone: &Zone, spans: &[(LocalTime, LocalTime)]) -> Result<Zone> {
    let widened = |time: LocalTime, by| zone.stored(time.shifted(by));
    let spans = spans.iter().map(|(start, end)| (widened(*start, -MARGIN), widened(*end.max(start), MARGIN)));
    let spans: Vec<_> = spans
        .flat_map(|(start, end)| match end.duration_since(start) <= LONGEST_SPAN {
            true => vec![(start, end)],
            false => vec![(start, after(start, 2 * MARGIN)), (after(end, -2 * MARGIN), end)],
        })
        .collect();
    settle(client, zone, spans).await
}

/// Makes an event's zone agree with the site wherever an entry could be put. If the token may not ask, it stays.
pub async fn align_throughout(client: &Client, event: &mut Event) -> Result<()> {
    if event.end.duration_since(event.start) <= LONGEST_SPAN {
        let zone = client.if_entitled(settle(client, &event.zone, vec![(event.start, event.end)])).await?;
        event.zone = zone.unwrap_or(event.zone.clone());
    }
    Ok(())
}

/// The zone as the site has it at these instants. If the token may not ask, the zone is as it was.
pub async fn at_instants(client: &Client, zone: &Zone, instants: impl IntoIterator<Item = Timestamp>) -> Result<Zone> {
    let spans = instants.into_iter().map(|at| (at, at)).collect();
    Ok(client.if_entitled(settle(client, zone, spans)).await?.unwrap_or_else(|| zone.clone()))
}

async fn settle(client: &Client, zone: &Zone, spans: Vec<(Timestamp, Timestamp)>) -> Result<Zone> {
    let memory = &client.site().clocks;
    let (mut known, mut form) = (memory.recall(zone), None);
    let mut instants = outline(&known, &spans);
    for round in 0.. {
        if instants.is_empty() {
            instants = refinements(&known, zone, &spans, round <= 1);
        }
        if instants.is_empty() || *zone == Zone::UTC {
            break;
        }
        let form = match &mut form {
            Some(loaded) => loaded,
            None => form.insert(Fields::read(&client.read(LOAD.at(&[])).page().await?)),
        };
        let samples = try_join_all(std::mem::take(&mut instants).into_iter().map(|at| ask(client, form, zone, at)));
        memory.note(zone, &mut known, &samples.await?, None);
    }
    Ok(known.applied_to(zone))
}

/// The fewest instants that put a sample within a season on both sides of everything in the spans.
fn outline(known: &KnownOffsets, spans: &[(Timestamp, Timestamp)]) -> BTreeSet<Timestamp> {
    let steps = |(start, end): &(Timestamp, Timestamp)| {
        let (start, end) = (whole_minute(*start), whole_minute(after(*end, MINUTE - SignedDuration::from_nanos(1))));
        let steps = std::iter::successors(Some(start), |step| step.checked_add(SHORTEST_SEASON).ok());
        steps.take_while(move |step| *step < end).chain([end])
    };
    let open: BTreeSet<_> = spans.iter().flat_map(steps).filter(|at| !known.offsets.settle(*at)).collect();
    thinned(&Vec::from_iter(open), |at| (at, at), |_, _| true).into_iter().collect()
}

/// Narrows down what the samples leave in doubt within the spans: first by trying the likeliest minute of a clock
/// change, then by cutting what remains into quarters.
fn refinements(
    known: &KnownOffsets,
    zone: &Zone,
    spans: &[(Timestamp, Timestamp)],
    is_first: bool,
) -> BTreeSet<Timestamp> {
    let instants = |(before, later): (Sample, Sample)| {
        let (change, quarter) = (before.likely_change(later, zone.tables()), later.at.duration_since(before.at) / 4);
        let likely = [after(change, -MINUTE), change].into_iter().filter(|_| is_first && before.offset != later.offset);
        let is_inside = |at: &Timestamp| before.at < *at && *at < later.at;
        let likely: Vec<_> = likely.filter(is_inside).collect();
        let quarters = (1..4).map(|nth| whole_minute(after(before.at, quarter * nth))).filter(is_inside);
        if likely.is_empty() { quarters.collect() } else { likely }
    };
    spans.iter().flat_map(|(start, end)| known.offsets.doubts(*start, *end)).flat_map(instants).collect()
}

async fn ask(client: &Client, form: &Fields, zone: &Zone, at: Timestamp) -> Result<Sample> {
    let mut form = form.clone();
    form.use_prefix(CREATION_PREFIX);
    form.add("title", "");
    form.add("timezone", zone.name());
    form.add_all("start_dt", Zone::UTC.local(at).for_forms_in_utc());
    // With an end to compare it to, a start that has an offset is a 500.
    form.add_all("end_dt", vec![String::new(); 2]);
    let mut shown = Fields::read(&client.read(ASK.at(&[])).fields(form.submission()).page().await?);
    shown.use_prefix(CREATION_PREFIX);
    shown.time("start_dt").and_then(|local| Sample::of(at, local)).ok_or_else(|| shown.lacks("start_dt"))
}

fn after(instant: Timestamp, length: SignedDuration) -> Timestamp {
    instant.checked_add(length).unwrap_or(instant)
}

fn whole_minute(instant: Timestamp) -> Timestamp {
    Timestamp::from_second(instant.as_second().div_euclid(60) * 60).unwrap_or(instant)
}
