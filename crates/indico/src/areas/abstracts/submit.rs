//! Submitting an abstract.

use indico_model::ids::{EventId, TrackId, UserId};
use indico_model::people::{AuthorType, PeopleEdit, Person};
use indico_model::questions::{Answer, Question};
use indico_model::{Code, Error, Result, Title, if_allowed};
use schemars::JsonSchema;
use scraper::Html;
use serde::Deserialize;

use super::list::{FILTER, without_list};
use super::{VISIBLE, Visible, choose_ids, choose_type, visible};
use crate::form::{Fields, Form};
use crate::http::{Client, Route, Upload, confirm, only_new};
use crate::people::{self, Directory, ListKind};
use crate::{export, markdown, questions, users};

const FIELDS: &[&str] = &["title", "person_links"];
pub(super) const AS_AUTHOR: Route = Route::form("event/{event}/abstracts/submit", FIELDS);
pub(super) const AS_MANAGER: Route = Route::form("event/{event}/manage/abstracts/create", FIELDS);
const PROFILE: Route = Route::get("export/user/{user}.json");
pub const SUBMIT: Route = Route::group(&[AS_AUTHOR, AS_MANAGER, FILTER, VISIBLE, users::WHO, PROFILE, people::LOOK_UP]);

#[derive(Debug, Clone, Deserialize, JsonSchema)]
pub struct NewAbstract {
    title: Title,
    description: Option<String>,
    /// By default you. author_type defaults to primary.
    persons: Option<Vec<Person>>,
    /// From list_tracks. Reviewers see only the abstracts of their tracks.
    track_ids: Option<Vec<TrackId>>,
    /// One of the event's types of talk.
    r#type: Option<String>,
    /// For the organisers.
    comment: Option<String>,
    /// For further fields that the event asks for.
    answers: Option<Vec<Answer>>,
}

impl NewAbstract {
    /// Also gives notes on authors who were listed otherwise than they were given.
    pub async fn submit(&self, client: &Client, event: EventId, files: Vec<Upload>) -> Result<(Visible, Vec<String>)> {
        let (loaded, persons, before) = tokio::join!(load(client, event), self.persons(client), visible(client, event));
        let (before, (mut form, questions)) = (before?, loaded?);
        self.fill(&mut form)?;
        questions::fill(&mut form, &questions, self.answers.as_deref().unwrap_or_default())?;
        if !files.is_empty() && !form.has("attachments") {
            return Err(Error::disabled("This call for abstracts takes no files. Leave out file_paths."));
        }
        let (directory, persons) = (Directory::new(event), PeopleEdit::whole_list(Some(persons?)));
        directory.fill(client, &mut form, ("person_links", ListKind::Speakers), &persons).await?;
        files.into_iter().for_each(|file| form.attach("attachments", file));
        let sent = form.old_submit_for_redirect(format!("submitting the abstract {:?}", &*self.title)).await;
        let look = async {
            let mut after = visible(client, event).await?;
            after.retain(|new| new.title == *self.title && before.iter().all(|old| old.id != new.id));
            Ok(only_new(after.iter().map(|new| new.id).collect())?.and(after.pop()))
        };
        Ok((confirm(sent, look).await?, directory.notes()))
    }

    async fn persons(&self, client: &Client) -> Result<Vec<Person>> {
        let mut persons = self.persons.clone().unwrap_or_default();
        if persons.is_empty()
            && let Some(caller) = users::who(client).await?
        {
            persons.push(Person {
                last_name: caller.last_name.parse()?,
                first_name: Some(caller.first_name),
                email: Some(caller.email.parse()?),
                affiliation: affiliation(client, caller.user_id).await?,
                speaker: None,
                author_type: None,
            });
        }
        persons.iter_mut().for_each(|person| _ = person.author_type.get_or_insert(AuthorType::Primary));
        Ok(persons)
    }

    fn fill(&self, form: &mut Fields) -> Result<()> {
        form.set("title", &self.title)?;
        match &self.description {
            Some(text) if form.has("description") => {
                form.set("description", &markdown::to_store("description", text)?)?
            }
            Some(_) => return Err(Error::disabled("This call for abstracts takes no text. Leave out description.")),
            None => {}
        }
        form.set_given("submission_comment", self.comment.as_deref())?;
        choose_type(form, "submitted_contrib_type", self.r#type.as_deref())?;
        let tracks = self.track_ids.as_deref().unwrap_or_default();
        // Where only one is allowed, the field is a select, which always has a value.
        if tracks.len() > 1 && !form.values("submitted_for_tracks").is_empty() {
            return Err(Error::invalid_input("track_ids: this call takes one track only."));
        }
        choose_ids(form, "submitted_for_tracks", "track_ids", tracks)
    }
}

fn closed() -> Error {
    Error::forbidden("The call for abstracts is closed. A manager can open it, or submit the abstract for you.")
}

/// Once the call is closed, managers still have a form of their own.
async fn load(client: &Client, event: EventId) -> Result<(Form, Vec<Question>)> {
    let (mut target, mut session) = (AS_AUTHOR.at(&[&event]), None);
    let markup = match client.read(target.clone()).page().await {
        Err(denial) if denial.code == Code::Forbidden => {
            target = AS_MANAGER.at(&[&event]);
            let loaded = tokio::try_join!(client.read(target.clone()).page(), without_list(client, event));
            let (markup, filtered) = if_allowed(loaded)?.ok_or_else(closed)?;
            session = filtered;
            markup
        }
        other => other?,
    };
    let mut form = Form::with_fields(client, target, Fields::read(&markup));
    form.use_session(session);
    let questions = questions::in_form(&Html::parse_document(&markup), &form, "custom_");
    Ok((form, questions))
}

/// Where a site hides its user search from authors, the caller cannot be looked up like other people.
async fn affiliation(client: &Client, user: UserId) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Profile {
        affiliation: String,
    }

    let profiles = if_allowed(export::fetch::<Vec<Profile>>(client, PROFILE.at(&[&user])).await)?;
    Ok(profiles.and_then(|mut found| found.pop()).map(|profile| profile.affiliation))
}
