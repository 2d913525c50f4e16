//! The call for abstracts: tracks and their teams, and submitting, reviewing and judging abstracts.
//!
//! Managers get abstracts as JSON. Authors, reviewers and conveners have only an abstract's page.

mod authors;
mod judge;
mod list;
mod markup;
mod notifications;
mod page;
mod review;
mod submit;
pub mod teams;
mod timeline;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use judge::{JUDGE, Judgment, Outcome};
pub use list::{EXPORT, Exported, VISIBLE, Visible, export, visible};
pub use notifications::{SET_UP_MAIL, set_up_mail};
pub use page::{Abstract, READ};
pub use review::{COMMENT, QUESTIONS, REVIEW, ReviewEdit, comment, review_questions};
pub use submit::{NewAbstract, SUBMIT};

use crate::Client;
use crate::form::Fields;
use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::text::comma_list;
use indico_model::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Submitted,
    Accepted,
    Rejected,
    Withdrawn,
    Merged,
    Duplicate,
    Invited,
}

/// The address of an abstract's page.
pub fn url(client: &Client, event: EventId, id: AbstractId) -> String {
    client.link(format_args!("event/{event}/abstracts/{id}/"))
}

fn missing(event: EventId, id: impl std::fmt::Display) -> Error {
    Error::not_found(format!(
        "Event {event} has no abstract with abstract_id {id}. Take it from list_abstracts; the number that people see \
         is the public_id."
    ))
}

/// Chooses a type of talk by its name. Where there are none to choose from, Indico's forms lack the field.
fn choose_type(form: &mut Fields, field: &str, name: Option<&str>) -> Result<()> {
    match name {
        Some(name) if form.has(field) => form.choose(field, name),
        Some(name) if !name.trim().is_empty() => Err(Error::invalid_input(
            "type: this event offers no types of talk. Leave it out, or have a manager add types in Indico, under \
             Contributions > Settings.",
        )),
        _ => Ok(()),
    }
}

/// Chooses by id. Indico would drop an id that a list of boxes does not offer, and report success.
fn choose_ids(form: &mut Fields, field: &str, parameter: &str, ids: &[impl ToString]) -> Result<()> {
    let ids: Vec<_> = ids.iter().map(ToString::to_string).collect();
    let offered = || {
        let choices = form.field(field).into_iter().flat_map(|field| &field.choices);
        choices.filter(|choice| choice.value.parse::<TrackId>().is_ok())
    };
    if let Some(unknown) = ids.iter().find(|id| offered().all(|choice| choice.value != **id)) {
        let offered = comma_list(offered().map(|choice| format!("{} {:?}", choice.value, choice.label)), 40);
        return Err(Error::invalid_input(format!("{parameter}: {unknown} is not on offer. There are: {offered}.")));
    }
    if ids.is_empty() { Ok(()) } else { form.set_all(field, ids) }
}
