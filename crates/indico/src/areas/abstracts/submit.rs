//! Submitting an abstract.

use indico_model::ids::{EventId, TrackId, UserId};
use indico_model::people::{AuthorType, PeopleEdit, Person};
use indico_model::questions::{Answer, Question};
use indico_model::{Changes, Code, Error, Result, Title, if_allowed};
use scraper::Html;
use serde::Deserialize;
use serde_json::json;

use super::choices::{choose_type, replace_tracks, selected_labels};
use super::edit::{FIELDS, PEOPLE, SUBMITTED_FOR, require_text_field, view};
use super::list::{FILTER, without_list};
use super::{AbstractSubmitted, Heading, VISIBLE, visible};
use crate::events::log;
use crate::form::{Fields, Form};
use crate::html::{has, select};
use crate::http::{Client, Route, Upload, Writer, confirm, only_new};
use crate::people::{self, Directory};
use crate::{export, markdown, questions, users};

const AS_AUTHOR: Route = Route::form("event/{event}/abstracts/submit", FIELDS);
const AS_MANAGER: Route = Route::form("event/{event}/manage/abstracts/create", FIELDS);
const PROFILE: Route = Route::get("export/user/{user}.json");
pub const SUBMIT: Route =
    Route::group(&[AS_AUTHOR, AS_MANAGER, FILTER, VISIBLE, users::WHO, PROFILE, people::LOOK_UP, log::READ]);

/// The fields that a call may require, with their names in a refusal.
const MAY_BE_REQUIRED: [(&str, &str); 3] =
    [("description", "description"), (SUBMITTED_FOR, "track_ids"), ("submitted_contrib_type", "type")];

pub struct AbstractValues {
    pub title: Title,
    pub description: Option<String>,
    /// None means the caller.
    pub persons: Vec<Person>,
    pub tracks: Vec<TrackId>,
    pub contribution_type: Option<String>,
    pub comment: Option<String>,
    pub answers: Vec<Answer>,
    pub files: Vec<Upload>,
}

/// A filled form for a new abstract.
pub struct NewAbstract {
    event: EventId,
    form: Form,
    questions: Vec<Question>,
    files: Vec<Upload>,
    before: Vec<Heading>,
}

impl AbstractValues {
    pub async fn prepare(self, client: &Client, event: EventId) -> Result<NewAbstract> {
        let (loaded, persons, before) = tokio::join!(load(client, event), self.persons(client), visible(client, event));
        let (before, (mut form, markup)) = (before?, loaded?);
        let questions = questions::in_form(&Html::parse_document(&markup), &form, "custom_");
        self.fill(&mut form)?;
        questions::fill(&mut form, &questions, &self.answers)?;
        require_complete(&form, &markup)?;
        let (directory, persons) = (Directory::new(event), PeopleEdit::whole_list(Some(persons?)));
        directory.fill(client, &mut form, PEOPLE, &persons).await?;
        client.warn_of(directory.notes());
        Ok(NewAbstract { event, form, questions, files: self.files, before })
    }

    async fn persons(&self, client: &Client) -> Result<Vec<Person>> {
        let mut persons = self.persons.clone();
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
        if let Some(text) = &self.description {
            require_text_field(form)?;
            form.set("description", &markdown::to_store("description", text)?)?;
        }
        if !self.files.is_empty() && !form.has("attachments") {
            return Err(Error::disabled("file_paths: this call for abstracts takes no files."));
        }
        form.set_given("submission_comment", self.comment.as_deref())?;
        choose_type(form, "submitted_contrib_type", self.contribution_type.as_deref())?;
        replace_tracks(form, SUBMITTED_FOR, &self.tracks)
    }
}

impl NewAbstract {
    pub fn changes(&self) -> Result<Changes> {
        let form = &self.form;
        let mut changes = Changes::creating(view(form)?);
        changes.merge(Changes::creating(json!({
            "comment": form.text("submission_comment"),
            "answers": Some(questions::answers_in(form, &self.questions)).filter(|answers| !answers.is_empty()),
            "files": self.files.iter().map(|file| &file.name).collect::<Vec<_>>(),
        })));
        Ok(changes)
    }

    /// Tells the caller what an undo could not take back.
    pub async fn foretell_undo(&self, client: &Client) -> Result<()> {
        match log::is_readable(client, self.event).await? {
            true => client.cannot_undo_part("Any mail that Indico sends the authors cannot be called back."),
            false => client.cannot_undo(
                "Only a manager of the whole event can take an abstract back. Its submitter can withdraw it in Indico.",
            ),
        }
        Ok(())
    }

    pub async fn create(self, writer: &Writer) -> Result<Heading> {
        if writer.keeps_records() {
            self.foretell_undo(writer).await?;
        }
        let Self { event, mut form, files, before, .. } = self;
        files.into_iter().for_each(|file| form.attach("attachments", file));
        let title = form.text("title").to_owned();
        let highest_id = before.iter().map(|old| old.id).max();
        let record = AbstractSubmitted { event, title: title.clone(), highest_id, id: None };
        let writer = &writer.recording(&record);
        let sent = form.submit_for_redirect(writer, format!("submitting the abstract {title:?}")).await;
        let look = async {
            let mut after = visible(writer, event).await?;
            after.retain(|new| new.title == title && before.iter().all(|old| old.id != new.id));
            Ok(only_new(after.iter().map(|new| new.id).collect())?.and(after.pop()))
        };
        let submitted = confirm(sent, look).await?;
        writer.amend(&AbstractSubmitted { id: Some(submitted.id), ..record });
        Ok(submitted)
    }
}

/// The form and its markup. Once the call is closed, managers still have a form of their own.
async fn load(client: &Client, event: EventId) -> Result<(Form, String)> {
    let load = |route: Route| Form::load_with_markup(client, route.at(&[&event]));
    match load(AS_AUTHOR).await {
        Err(denial) if denial.code == Code::Forbidden => {}
        loaded => return loaded,
    }
    let loaded = tokio::try_join!(load(AS_MANAGER), without_list(client, event));
    let ((mut form, markup), session) = if_allowed(loaded)?.ok_or_else(closed)?;
    form.use_session(session);
    Ok((form, markup))
}

fn closed() -> Error {
    Error::forbidden("The call for abstracts is closed. A manager can open it, or submit the abstract for you.")
}

fn require_complete(form: &Fields, markup: &str) -> Result<()> {
    let page = Html::parse_document(markup);
    let groups = select(page.root_element(), ".form-group");
    let is_required = |field| {
        groups.iter().any(|group| has(*group, &format!("[name={field}]")) && has(*group, ".form-label > i.required"))
    };
    let is_blank = |field| match form.field(field) {
        Some(list) if !list.choices.is_empty() => selected_labels(form, field).is_empty(),
        _ => form.text(field).is_empty(),
    };
    match MAY_BE_REQUIRED.into_iter().find(|(field, _)| is_required(*field) && is_blank(field)) {
        Some((_, name)) => Err(Error::rejected(format!("{name}: this call for abstracts requires it."))),
        None => Ok(()),
    }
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
