use indico_model::events::CloneExtra;
use indico_model::time::{Day, Frequency, LocalTime, Zone};
use indico_model::{ProtectionMode, Title};

use super::create_event::{EFFECTS, MAIL_STAYS, MAILS_MANAGERS};
use crate::tools::common::recurrence::recurrence;
use crate::tools::common::rows::EventRow;
use crate::tools::prelude::*;
use crate::workflows::cloning::{self, CloneRequest, Cloning, PlannedCopy};

pub fn tool() -> Tool {
    let description = "Copy an event with its programme, chairs and access list to a new start, once or as a series. \
        The copy is never more open than the original. Indico may mail the category's managers.";
    Tool::write("clone_event", EFFECTS, description, prepare).routes(&[cloning::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    start: LocalTime,
    title: Option<Title>,
    /// contribution_ids; the other talks and emptied blocks stay out. []: no timetable.
    keep_talks: Option<Vec<ContributionId>>,
    /// By default the original's.
    category_id: Option<CategoryId>,
    /// Needs count or until. monthly_weekday: as start, say every third Wednesday.
    repeat: Option<Repeat>,
    /// 2 for every second day, week or month.
    #[schemars(range(min = 1, max = 366))]
    every: Option<u16>,
    /// Copies in all.
    #[schemars(range(min = 1))]
    count: Option<usize>,
    /// The last day for a copy.
    until: Option<Day>,
    /// Copied only if named.
    include: Option<Vec<CloneExtra>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Repeat {
    Daily,
    Weekly,
    Monthly,
    MonthlyWeekday,
}

#[derive(Serialize)]
struct Cloned<'a, Row> {
    events: Vec<Row>,
    copied: &'a [String],
    kept_talks: Vec<&'a str>,
    talks_left_out: Option<usize>,
    series: Option<&'static str>,
}

impl<'a, Row> Cloned<'a, Row> {
    fn new(cloning: &'a Cloning, events: Vec<Row>) -> Self {
        let Cloning { items, kept, .. } = cloning;
        Self {
            events,
            copied: &items.names,
            kept_talks: kept.iter().flat_map(|kept| &kept.talks).map(|talk| talk.title.as_str()).collect(),
            talks_left_out: kept.as_ref().map(|kept| kept.left_out),
            series: items.joins_series.then_some("the original's").or(cloning.starts_series().then_some("new")),
        }
    }
}

#[derive(Serialize)]
struct PlannedRow {
    start: LocalTime,
    end: LocalTime,
    timezone: Zone,
    category_id: CategoryId,
}

async fn prepare(call: Call, given: Parameters) -> Result<Cloning> {
    let frequency = given.repeat.map(|repeat| match repeat {
        Repeat::Daily => Frequency::Daily,
        Repeat::Weekly => Frequency::Weekly,
        Repeat::Monthly | Repeat::MonthlyWeekday => Frequency::Monthly,
    });
    let request = CloneRequest {
        start: given.start,
        recurrence: recurrence(frequency, given.every, given.count, given.until)?,
        keeps_weekday: given.repeat == Some(Repeat::MonthlyWeekday),
        title: given.title,
        keep_talks: given.keep_talks,
        category: given.category_id,
        extras: given.include.unwrap_or_default(),
    };
    call.client().cannot_undo_part(MAIL_STAYS);
    request.prepare(call.client(), given.event_id).await
}

impl Change for Cloning {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        client.warn(MAILS_MANAGERS);
        let category_id = self.destination.category;
        let row = |PlannedCopy { dates, .. }: &PlannedCopy| PlannedRow {
            start: dates.start,
            end: dates.end,
            timezone: dates.timezone.clone(),
            category_id,
        };
        let changes = Changes::creating(json!({
            "title": self.title(1),
            "count": self.copies.len(),
            "category_id": category_id,
            "protection_mode": self.destination.needs_own_protection.then_some(ProtectionMode::Protected),
            "published": self.makes_drafts().then_some(false),
        }));
        Ok(Preview::new(Cloned::new(self, self.copies.iter().map(row).collect()), changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let events = self.make_copies(writer).await?.iter().map(EventRow::new).collect();
        Ok(Receipt::new(Cloned::new(&self, events)))
    }
}
