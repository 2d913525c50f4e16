//! Removing a reminder that was added, and finding those that depend on a form or a tag.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico_model::ids::{EventId, RegistrationFormId, ReminderId};
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::create::{LIST, ids};
use crate::form::{Fields, Form};
use crate::html::{numbers_after, select};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

const EDIT: Route = Route::get("event/{event}/manage/reminders/{reminder}/");
const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/reminders/{reminder}/delete");
pub(crate) const FILTERS: Route = Route::group(&[LIST, EDIT]);

#[derive(Serialize, Deserialize)]
pub struct ReminderAdded {
    pub(super) event: EventId,
    pub(super) highest_reminder_before: Option<ReminderId>,
    pub(super) reminder: Option<ReminderId>,
    pub(super) values: BTreeMap<String, String>,
}

impl Record for ReminderAdded {
    const KIND: &'static str = "reminder_added";
    const ROUTES: Route = Route::group(&[FILTERS, DELETE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event) = (&undoing.client, self.event);
        let (all, unsent) = listed(client, event).await?;
        let is_candidate =
            |id: &ReminderId| self.reminder.map_or(Some(*id) > self.highest_reminder_before, |it| it == *id);
        let mut ours = Vec::new();
        for id in all.into_iter().filter(is_candidate) {
            if !unsent.contains(&id) {
                return Err(Error::conflict(format!("Reminder {id} has been sent.")));
            }
            let now = values_of(&*Form::load(client, EDIT.at(&[&event, &id])).await?);
            match self.values.keys().chain(now.keys()).find(|name| self.values.get(*name) != now.get(*name)) {
                None => ours.push(id),
                Some(name) if self.reminder.is_some() => {
                    return Err(changed_since(format_args!("reminder {id}"), name, now.get(name)));
                }
                Some(_) => client.warn(format!("Reminder {id} stays: it is new, but is not what this change sent.")),
            }
        }
        let id = match ours[..] {
            [] => return Ok(Reversal::default()),
            [id] => id,
            _ => {
                return Err(Error::conflict(
                    "Several reminders are alike, and which this change added cannot be told.",
                ));
            }
        };
        let removal = vec![(format!("reminder {id}"), Changes::removing(json!(self.values)))];
        Ok(Reversal::new(removal, async move |writer| delete(&writer, event, id).await))
    }
}

/// All that a reminder's form says, worded alike whether we filled it in or Indico did.
pub(super) fn values_of(form: &Fields) -> BTreeMap<String, String> {
    let value_of = |name: &str| match (name, form.values(name)) {
        ("csrf_token", _) => None,
        ("absolute_dt", _) => Some(("at".to_owned(), form.time(name)?.to_string())),
        ("relative_delta", [count, unit]) => {
            let hours = [("weeks", 168), ("days", 24), ("hours", 1)].into_iter().find(|(known, _)| known == unit);
            let hours = count.parse::<u64>().ok().zip(hours).map(|(count, (_, hours))| count.saturating_mul(hours));
            Some((
                "hours_before".to_owned(),
                hours.map_or_else(|| format!("{count} {unit}"), |hours| hours.to_string()),
            ))
        }
        ("recipients", _) => {
            let emails: BTreeSet<_> = form.text(name).split_whitespace().map(str::to_lowercase).collect();
            Some(("emails".to_owned(), Vec::from_iter(emails).join(", ")))
        }
        (_, values) => {
            let name = if name == "message" { "text" } else { name };
            Some((name.to_owned(), values.join(", ").trim().replace("\r\n", "\n")))
        }
    };
    form.submission().iter().filter_map(|(name, _)| value_of(name)).filter(|(_, value)| !value.is_empty()).collect()
}

/// All, and those that are not sent yet.
async fn listed(client: &Client, event: EventId) -> Result<(BTreeSet<ReminderId>, BTreeSet<ReminderId>)> {
    let page = client.read(LIST.at(&[&event])).document().await?;
    let ids_at = |css| {
        let links = select(page.root_element(), css).into_iter().filter_map(|link| link.attr("data-href"));
        links.flat_map(|link| numbers_after(link, "/reminders/")).collect()
    };
    Ok((ids_at(".reminders [data-href]"), ids_at(".reminders [data-href$='/delete']")))
}

async fn delete(writer: &Writer, event: EventId, id: ReminderId) -> Result<()> {
    let sent =
        writer.write(DELETE.at(&[&event, &id]), format!("deleting reminder {id}")).expect_redirect().done().await;
    confirm(sent, async { Ok((!ids(writer, event).await?.contains(&id)).then_some(())) }).await
}

/// The unsent reminders that go only to those with this tag, in words.
pub(crate) async fn limited_to_tag(client: &Client, event: EventId, tag: u32) -> Result<Vec<String>> {
    limited_by(client, event, "tags", tag.to_string()).await
}

pub(crate) async fn limited_to_form(client: &Client, event: EventId, form: RegistrationFormId) -> Result<Vec<String>> {
    limited_by(client, event, "forms", form.to_string()).await
}

async fn limited_by(client: &Client, event: EventId, filter: &str, value: String) -> Result<Vec<String>> {
    let (_, unsent) = listed(client, event).await?;
    let forms: Vec<_> = unsent.iter().map(|id| Form::load(client, EDIT.at(&[&event, id]))).collect();
    let forms = try_join_all(forms).await?;
    let limited = unsent.iter().zip(forms).filter(|(_, form)| form.values(filter).contains(&value));
    Ok(limited.map(|(id, _)| format!("a place among the recipients of reminder {id}")).collect())
}
