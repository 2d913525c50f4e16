//! The rules by which Indico mails authors, and its log of what it sent. A new event has none, and so mails nobody.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{AbstractId, EventId, TrackId};
use indico_model::people::AuthorType;
use indico_model::reviewing::AbstractState;
use indico_model::time::Timestamp;
use scraper::Html;
use serde::Deserialize;

use super::ExportedAbstract;
use super::markup::time_in;
use crate::form::Form;
use crate::html::{has, select};
use crate::http::{Client, Route};

pub(super) const TEMPLATES: Route = Route::get("event/{event}/manage/abstracts/email-templates/");
pub const READ_RULES: Route =
    Route::get("event/{event}/manage/abstracts/email-templates/{template}/edit").also(&[TEMPLATES]);
pub(super) const TEXT: Route = Route::get("event/{event}/manage/abstracts/email-templates/{template}/edit-text");
pub const READ_LOG: Route = Route::get("event/{event}/abstracts/{abstract}/notifications");

/// The states that Indico has a standard mail for, with that mail's title.
pub(super) const STANDARD: [(AbstractState, &str); 6] = [
    (AbstractState::Submitted, "Submitted"),
    (AbstractState::Withdrawn, "Withdrawn"),
    (AbstractState::Accepted, "Accepted"),
    (AbstractState::Rejected, "Rejected"),
    (AbstractState::Merged, "Merged"),
    (AbstractState::Invited, "Invited"),
];

/// The event's mails to authors, each of which has its rules.
#[derive(Default)]
pub struct Templates(pub(super) Vec<Template>);

pub(super) struct Template {
    pub id: u32,
    pub stops_on_match: bool,
}

impl Templates {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let page = client.read(TEMPLATES.at(&[&event])).document().await?;
        let templates = select(page.root_element(), ".js-email-template").into_iter().filter_map(|item| {
            let stops_on_match = !has(item, "[data-stop-on-match=false]");
            Some(Template { id: item.attr("data-id")?.parse().ok()?, stops_on_match })
        });
        Ok(Self(templates.collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes a request for each template.
    pub async fn rules(&self, client: &Client, event: EventId) -> Result<Rules> {
        Ok(Rules(self.rules_of_each(client, event).await?.into_iter().flat_map(|rules| rules.0).collect()))
    }

    async fn rules_of_each(&self, client: &Client, event: EventId) -> Result<Vec<Rules>> {
        let forms: Vec<_> =
            self.0.iter().map(|it| Form::load(client, READ_RULES.at(&[&event, &it.id.to_string()]))).collect();
        try_join_all(forms).await?.iter().map(|form| form.json("rules").map(Rules)).collect()
    }

    /// The addresses, copies included.
    pub(super) async fn recipients_of_withdrawal(
        &self,
        client: &Client,
        event: EventId,
        of: &ExportedAbstract,
    ) -> Result<Vec<String>> {
        let classification = Classification {
            tracks: of.tracks().iter().map(|track| track.id).collect(),
            contribution_type: of.submitted_contrib_type.as_ref().map(|submitted| submitted.id),
        };
        let mut addresses = BTreeSet::new();
        for (template, rules) in self.0.iter().zip(self.rules_of_each(client, event).await?) {
            if !rules.mail(AbstractState::Withdrawn, &classification) {
                continue;
            }
            let form = Form::load(client, TEXT.at(&[&event, &template.id.to_string()])).await?;
            let authors = of.persons.iter().filter(|person| match person.author_type {
                AuthorType::Primary => form.is_ticked("include_authors"),
                AuthorType::Secondary => form.is_ticked("include_coauthors"),
                AuthorType::None => false,
            });
            addresses.extend(authors.filter_map(|author| author.email.clone()));
            addresses.extend(of.submitter.email.clone().filter(|_| form.is_ticked("include_submitter")));
            addresses.extend(form.text("extra_cc_emails").split_whitespace().map(str::to_owned));
            if template.stops_on_match {
                break;
            }
        }
        Ok(addresses.into_iter().filter(|address| !address.is_empty()).collect())
    }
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

    /// Whether adding the standard mails would add anything.
    pub fn lack_a_standard_mail(&self) -> bool {
        STANDARD.iter().any(|(state, _)| self.for_state(*state).next().is_none())
    }

    pub fn name_track(&self, track: TrackId) -> bool {
        self.0.iter().flat_map(|rule| &rule.track).any(|tracks| tracks.contains(&track))
    }

    pub fn name_type(&self, id: u32) -> bool {
        self.0.iter().flat_map(|rule| &rule.contribution_type).any(|types| types.contains(&id))
    }

    fn for_state(&self, state: AbstractState) -> impl Iterator<Item = &Rule> {
        self.0.iter().filter(move |rule| rule.state.contains(&number_of(state)))
    }
}

/// As rules have it.
pub(super) fn number_of(state: AbstractState) -> u8 {
    match state {
        AbstractState::Submitted => 1,
        AbstractState::Withdrawn => 2,
        AbstractState::Accepted => 3,
        AbstractState::Rejected => 4,
        AbstractState::Merged => 5,
        AbstractState::Duplicate => 6,
        AbstractState::Invited => 7,
    }
}

/// Whether Indico has logged a mail about an abstract since it was `judged`.
pub async fn was_mailed(client: &Client, event: EventId, id: AbstractId, judged: Option<Timestamp>) -> Result<bool> {
    Ok(sent(client, event, id).await?.into_iter().any(|sent| judged.is_some_and(|judged| sent >= judged)))
}

/// When each mail about an abstract went out. For those who may judge it.
pub(super) async fn sent(client: &Client, event: EventId, id: AbstractId) -> Result<Vec<Timestamp>> {
    let log = client.read(READ_LOG.at(&[&event, &id])).page().await;
    let log = Html::parse_document(&log.map_err(|error| error.about("Reading which mails were sent failed"))?);
    Ok(select(log.root_element(), ".log-entry").into_iter().filter_map(time_in).collect())
}
