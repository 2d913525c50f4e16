//! Creating an unscheduled contribution.

use std::collections::HashSet;

use indico_model::ids::{ContributionId, EventId, PublicId, SessionId, TrackId};
use indico_model::text::fold;
use indico_model::{Changes, Code, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::edit::{FIELDS, PEOPLE, view};
use super::{
    Contribution, ContributionCreated, ContributionEdit, CreationForms, FILTER_LIST, LIST_FOR_MANAGERS, READ,
    without_list,
};
use crate::form::Form;
use crate::http::{Client, Route, Writer, confirm, only_new};
use crate::people::{Directory, LOOK_UP};

pub const CREATE: Route = Route::form("event/{event}/manage/contributions/create", FIELDS).also(&[
    FILTER_LIST,
    UNSCHEDULED,
    LIST_FOR_MANAGERS,
    READ,
    LOOK_UP,
]);
const UNSCHEDULED: Route = Route::get("event/{event}/manage/timetable/not-scheduled");

/// The filled form of a contribution with no slot and no session.
pub struct NewContribution {
    event: EventId,
    form: Form,
    surnames: HashSet<String>,
    /// Those that have its title already.
    namesakes: HashSet<ContributionId>,
    /// Those that the caller puts it into next, for the record.
    pub session: Option<SessionId>,
    pub track: Option<TrackId>,
}

impl ContributionEdit {
    pub async fn prepare_new(&self, client: &Client, event: EventId, directory: &Directory) -> Result<NewContribution> {
        let forms = CreationForms::default();
        let (new, namesakes) = tokio::try_join!(
            self.prepare_one_of_many(client, event, (&forms, directory), HashSet::new()),
            loose_namesakes(client, event, self.title.as_deref().unwrap_or_default())
        )?;
        Ok(NewContribution { namesakes, ..new })
    }

    /// For a caller who knows the contributions that have its title already.
    pub async fn prepare_one_of_many(
        &self,
        client: &Client,
        event: EventId,
        (forms, directory): (&CreationForms, &Directory),
        namesakes: HashSet<ContributionId>,
    ) -> Result<NewContribution> {
        let (fields, session) = tokio::try_join!(
            forms.unscheduled.fields(client, CREATE.at(&[&event])),
            forms.without_list.get_or_try_init(|| without_list(client, event))
        )?;
        let mut form = Form::with_fields(CREATE.at(&[&event]), fields.clone());
        form.use_session(session.clone());
        self.fill(&mut form)?;
        directory.fill(client, &mut form, PEOPLE, &self.people).await?;
        let surnames = self.people.persons.iter().flatten().map(|person| fold(&person.last_name)).collect();
        Ok(NewContribution { event, form, surnames, namesakes, session: None, track: None })
    }
}

impl NewContribution {
    pub fn changes(&self) -> Result<Changes> {
        view(&self.form).map(Changes::creating)
    }

    pub async fn create(self, writer: &Writer) -> Result<Contribution> {
        let Self { event, mut form, surnames, namesakes, session, track } = self;
        let record = ContributionCreated::of(event, &form, namesakes.iter().copied().collect())?;
        let record = ContributionCreated { session, track, ..record };
        let recording = writer.recording(&record);
        let sent = form.submit::<IgnoredAny>(&recording, format!("creating the talk {:?}", form.text("title"))).await;
        // The reply does not name the new contribution.
        let look = async {
            let mut matching = Vec::new();
            for id in loose_namesakes(writer, event, form.text("title")).await?.difference(&namesakes) {
                let found = Contribution::read(writer, event, *id).await?;
                if found.description == form.text("description")
                    && Some(found.duration.as_mins()) == form.minutes("duration")
                    && surnames == found.people.iter().map(|person| fold(&person.last_name)).collect()
                {
                    matching.push(found);
                }
            }
            only_new(matching.iter().map(|found| found.id).collect())?;
            Ok(matching.pop())
        };
        let created = confirm(sent, look).await?;
        recording.amend(&ContributionCreated { id: Some(created.id), ..record });
        Ok(created)
    }
}

#[derive(Deserialize)]
pub struct LooseContribution {
    pub id: ContributionId,
    #[serde(rename = "friendly_id")]
    pub public_id: PublicId,
    pub title: String,
}

/// At least those contributions that have neither slot nor session. It uses the routes of [`CREATE`].
pub async fn list_loose(client: &Client, event: EventId) -> Result<Vec<LooseContribution>> {
    #[derive(Deserialize)]
    struct Unscheduled {
        contributions: Vec<LooseContribution>,
    }
    match client.read(UNSCHEDULED.at(&[&event])).json::<Unscheduled>().await {
        // The right to manage contributions does not extend to the timetable.
        Err(error) if error.code == Code::Forbidden => client.read(LIST_FOR_MANAGERS.at(&[&event])).json().await,
        unscheduled => Ok(unscheduled?.contributions),
    }
}

async fn loose_namesakes(client: &Client, event: EventId, title: &str) -> Result<HashSet<ContributionId>> {
    Ok(list_loose(client, event).await?.into_iter().filter(|it| it.title == title).map(|it| it.id).collect())
}
