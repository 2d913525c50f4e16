//! The rules by which Indico mails authors, and its log of what it sent. A new event has none, and so mails nobody.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::reviewing::AbstractState;
use indico_model::time::Timestamp;
use scraper::Html;
use serde::Deserialize;

use super::markup::time_in;
use crate::form::Form;
use crate::html::select;
use crate::http::{Client, Route, Verb, Writer, confirm};

const TEMPLATES: Route = Route::get("event/{event}/manage/abstracts/email-templates/");
pub const READ_RULES: Route =
    Route::get("event/{event}/manage/abstracts/email-templates/{template}/edit").also(&[TEMPLATES]);
pub const READ_LOG: Route = Route::get("event/{event}/abstracts/{abstract}/notifications");
pub const ADD_STANDARD: Route =
    Route::new(Verb::Post, "event/{event}/manage/abstracts/email-templates/quick-setup").also(&[TEMPLATES]);

/// The event's mails to authors, each of which has its rules.
#[derive(Default)]
pub struct Templates {
    ids: Vec<String>,
}

impl Templates {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let page = Html::parse_document(&client.read(TEMPLATES.at(&[&event])).page().await?);
        let templates = select(page.root_element(), ".js-email-template").into_iter();
        Ok(Self { ids: templates.filter_map(|template| template.attr("data-id").map(str::to_owned)).collect() })
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Takes a request for each template.
    pub async fn rules(&self, client: &Client, event: EventId) -> Result<Rules> {
        let forms: Vec<_> = self.ids.iter().map(|id| Form::load(client, READ_RULES.at(&[&event, id]))).collect();
        let mut rules = Vec::new();
        for form in try_join_all(forms).await? {
            rules.extend(form.json::<Vec<Rule>>("rules")?);
        }
        Ok(Rules(rules))
    }
}

/// Adds Indico's standard mail for each state that has no rule, and says whether any was added.
pub async fn add_standard(writer: &Writer, event: EventId) -> Result<bool> {
    let before = Templates::read(writer, event).await?.ids.len();
    let sent = writer.write(ADD_STANDARD.at(&[&event]), "setting up the mails to authors").done().await;
    let is_answered = sent.is_ok();
    let look = async {
        let is_added = Templates::read(writer, event).await?.ids.len() > before;
        Ok((is_added || (is_answered && before > 0)).then_some(is_added))
    };
    confirm(sent, look).await
}

/// All that a rule can ask about an abstract besides its state.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Classification {
    pub(super) tracks: BTreeSet<TrackId>,
    pub(super) contribution_type: Option<u32>,
}

pub struct Rules(Vec<Rule>);

/// A condition that is left out holds always, and an empty one holds for abstracts that have no such thing.
#[derive(Deserialize)]
struct Rule {
    #[serde(default)]
    state: Vec<u8>,
    track: Option<Vec<TrackId>>,
    contribution_type: Option<Vec<u32>>,
}

impl Rules {
    /// Whether the authors of such an abstract are mailed when it reaches `state`.
    pub fn mail(&self, state: AbstractState, classification: &Classification) -> bool {
        fn holds<T: PartialEq>(wanted: Option<&Vec<T>>, held: Vec<&T>) -> bool {
            wanted.is_none_or(|wanted| {
                (wanted.is_empty() && held.is_empty()) || held.iter().any(|it| wanted.contains(it))
            })
        }
        self.for_state(state).any(|rule| {
            holds(rule.track.as_ref(), classification.tracks.iter().collect())
                && holds(rule.contribution_type.as_ref(), classification.contribution_type.iter().collect())
        })
    }

    /// Whether [`add_standard`] would add anything.
    pub fn lack_a_standard_mail(&self) -> bool {
        use AbstractState::{Accepted, Invited, Merged, Rejected, Submitted, Withdrawn};
        let standard = [Submitted, Withdrawn, Accepted, Rejected, Merged, Invited];
        standard.into_iter().any(|state| self.for_state(state).next().is_none())
    }

    fn for_state(&self, state: AbstractState) -> impl Iterator<Item = &Rule> {
        let number = match state {
            AbstractState::Submitted => 1,
            AbstractState::Withdrawn => 2,
            AbstractState::Accepted => 3,
            AbstractState::Rejected => 4,
            AbstractState::Merged => 5,
            AbstractState::Duplicate => 6,
            AbstractState::Invited => 7,
        };
        self.0.iter().filter(move |rule| rule.state.contains(&number))
    }
}

/// Whether Indico has logged a mail about an abstract since it was `judged`.
pub async fn was_mailed(client: &Client, event: EventId, id: AbstractId, judged: Option<Timestamp>) -> Result<bool> {
    let log = client.read(READ_LOG.at(&[&event, &id])).page().await;
    let log = Html::parse_document(&log.map_err(|error| error.about("Reading which mails were sent failed"))?);
    let mut sent = select(log.root_element(), ".log-entry").into_iter().filter_map(time_in);
    Ok(sent.any(|sent| judged.is_some_and(|judged| sent >= judged)))
}
