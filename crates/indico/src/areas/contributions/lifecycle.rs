//! Creating an unscheduled contribution, and deleting a contribution.

use std::collections::HashSet;

use indico_model::ids::{ContributionId, EventId};
use indico_model::text::fold;
use indico_model::{Code, Result, if_allowed};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::edit::{FIELDS, PEOPLE};
use super::read::explain_missing;
use super::{Contribution, ContributionEdit, LIST_FOR_MANAGERS, READ};
use crate::form::Form;
use crate::http::{Client, Route, Verb, WebSession, confirm, is_gone, list_filter, only_new};
use crate::people::{Directory, LOOK_UP};

pub const CREATE: Route = Route::form("event/{event}/manage/contributions/create", FIELDS).also(&[
    FILTER_LIST,
    UNSCHEDULED,
    LIST_FOR_MANAGERS,
    READ,
    LOOK_UP,
]);
pub const DELETE: Route =
    Route::new(Verb::Delete, "event/{event}/manage/contributions/{contribution}").also(&[FILTER_LIST, READ]);
pub(crate) const FILTER_LIST: Route = Route::new(Verb::ReadByPost, "event/{event}/manage/contributions/customize");
const UNSCHEDULED: Route = Route::get("event/{event}/manage/timetable/not-scheduled");

/// Those who manage only one contribution or session may not set a filter, and so get the list.
pub(crate) async fn without_list(client: &Client, event: EventId) -> Result<Option<WebSession>> {
    Ok(if_allowed(list_filter::matching_nothing(client, FILTER_LIST.at(&[&event]), "session").await)?.flatten())
}

/// Creates a contribution with no slot and no session.
pub async fn create(
    client: &Client,
    event: EventId,
    new: &ContributionEdit,
    directory: &Directory,
) -> Result<Contribution> {
    let title = new.title.as_deref().unwrap_or_default();
    let (mut form, session, before) = tokio::try_join!(
        Form::load(client, CREATE.at(&[&event])),
        without_list(client, event),
        loose_contributions(client, event, title)
    )?;
    form.use_session(session);
    new.fill(&mut form)?;
    directory.fill(client, &mut form, PEOPLE, &new.people).await?;
    let (description, minutes) = (form.text("description").to_owned(), form.minutes("duration"));
    let sent = form.old_submit::<IgnoredAny>(format!("creating the talk {title:?}")).await;
    // The reply does not name the new contribution.
    let look = async {
        let mut matching = Vec::new();
        for id in loose_contributions(client, event, title).await?.difference(&before) {
            let contribution = Contribution::read(client, event, *id).await?;
            let surnames: HashSet<_> = contribution.people.iter().map(|person| fold(&person.last_name)).collect();
            let wanted: HashSet<_> =
                new.people.persons.iter().flatten().map(|person| fold(&person.last_name)).collect();
            if (&contribution.description, Some(contribution.duration.as_mins()), surnames)
                == (&description, minutes, wanted)
            {
                matching.push(contribution);
            }
        }
        only_new(matching.iter().map(|contribution| contribution.id).collect())?;
        Ok(matching.pop())
    };
    confirm(sent, look).await
}

/// The contributions with this title, at least those that have neither slot nor session.
async fn loose_contributions(client: &Client, event: EventId, title: &str) -> Result<HashSet<ContributionId>> {
    #[derive(Deserialize)]
    struct Contribution {
        id: ContributionId,
        title: String,
    }
    #[derive(Deserialize)]
    struct Unscheduled {
        contributions: Vec<Contribution>,
    }

    let contributions = match client.read(UNSCHEDULED.at(&[&event])).json::<Unscheduled>().await {
        // The right to manage contributions does not extend to the timetable.
        Err(error) if error.code == Code::Forbidden => client.read(LIST_FOR_MANAGERS.at(&[&event])).json().await?,
        unscheduled => unscheduled?.contributions,
    };
    Ok(contributions
        .into_iter()
        .filter(|contribution| contribution.title == title)
        .map(|contribution| contribution.id)
        .collect())
}

pub async fn delete(client: &Client, event: EventId, contribution: ContributionId) -> Result<()> {
    let session = without_list(client, event).await?;
    let request = client
        .old_writer()
        .write(DELETE.at(&[&event, &contribution]), format!("deleting talk {contribution}"))
        .session(session.as_ref());
    let sent = request.done().await.map_err(|error| explain_missing(error, event, contribution));
    confirm(sent, is_gone(Contribution::read(client, event, contribution))).await
}
