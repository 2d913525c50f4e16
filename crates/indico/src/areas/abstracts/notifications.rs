//! The rules by which Indico mails authors, and its log of what it sent. A new event has none, and so mails nobody.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::time::Timestamp;
use scraper::Html;
use serde::Deserialize;

use super::State;
use super::markup::time_in;
use crate::form::Form;
use crate::html::select;
use crate::http::{Client, Route, Verb, confirm};

const TEMPLATES: Route = Route::get("event/{event}/manage/abstracts/email-templates/");
const RULES: Route = Route::get("event/{event}/manage/abstracts/email-templates/{template}/edit");
const LOG: Route = Route::get("event/{event}/abstracts/{abstract}/notifications");
pub(super) const READ: Route = Route::group(&[TEMPLATES, RULES, LOG]);
pub const SET_UP_MAIL: Route =
    Route::new(Verb::Post, "event/{event}/manage/abstracts/email-templates/quick-setup").also(&[TEMPLATES]);

/// Adds Indico's standard mail for each state that has no rule, and says whether any was added.
pub async fn set_up_mail(client: &Client, event: EventId) -> Result<bool> {
    let before = templates(client, event).await?.len();
    let sent = client.old_writer().write(SET_UP_MAIL.at(&[&event]), "setting up the mails to authors").done().await;
    let is_answered = sent.is_ok();
    let look = async {
        let is_added = templates(client, event).await?.len() > before;
        Ok((is_added || (is_answered && before > 0)).then_some(is_added))
    };
    confirm(sent, look).await
}

/// The ids of the event's mails, each of which has its rules.
pub(super) async fn templates(client: &Client, event: EventId) -> Result<Vec<String>> {
    let page = Html::parse_document(&client.read(TEMPLATES.at(&[&event])).page().await?);
    let listed = select(page.root_element(), ".js-email-template").into_iter();
    Ok(listed.filter_map(|template| template.attr("data-id").map(str::to_owned)).collect())
}

/// All that a rule can ask about an abstract besides its state.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Placing {
    pub tracks: BTreeSet<TrackId>,
    pub type_id: Option<u32>,
}

/// A condition that is left out holds always, and an empty one holds for abstracts that have no such thing.
#[derive(Deserialize)]
pub(super) struct Rule {
    #[serde(default)]
    state: Vec<u8>,
    track: Option<Vec<TrackId>>,
    contribution_type: Option<Vec<u32>>,
}

impl Rule {
    pub fn matches(&self, state: State, placing: &Placing) -> bool {
        fn holds<T: PartialEq>(wanted: Option<&Vec<T>>, held: Vec<&T>) -> bool {
            wanted.is_none_or(|wanted| {
                (wanted.is_empty() && held.is_empty()) || held.iter().any(|it| wanted.contains(it))
            })
        }
        let number = match state {
            State::Submitted => 1,
            State::Withdrawn => 2,
            State::Accepted => 3,
            State::Rejected => 4,
            State::Merged => 5,
            State::Duplicate => 6,
            State::Invited => 7,
        };
        self.state.contains(&number)
            && holds(self.track.as_ref(), placing.tracks.iter().collect())
            && holds(self.contribution_type.as_ref(), placing.type_id.iter().collect())
    }
}

pub(super) async fn rules(client: &Client, event: EventId, templates: &[String]) -> Result<Vec<Rule>> {
    let forms: Vec<_> = templates.iter().map(|template| Form::load(client, RULES.at(&[&event, template]))).collect();
    let rules = try_join_all(forms).await?.iter().map(|form| form.json("rules")).collect::<Result<Vec<Vec<Rule>>>>()?;
    Ok(rules.into_iter().flatten().collect())
}

/// Whether Indico has logged a mail about an abstract since it was `judged`.
pub(super) async fn was_mailed(
    client: &Client,
    event: EventId,
    id: AbstractId,
    judged: Option<Timestamp>,
) -> Result<bool> {
    let log = client.read(LOG.at(&[&event, &id])).page().await;
    let log = Html::parse_document(&log.map_err(|error| error.about("Reading which mails were sent failed"))?);
    let mut sent = select(log.root_element(), ".log-entry").into_iter().filter_map(time_in);
    Ok(sent.any(|sent| judged.is_some_and(|judged| sent >= judged)))
}
