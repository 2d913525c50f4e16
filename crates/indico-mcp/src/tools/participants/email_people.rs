use indico::letters::{self, Batches, Letter, LogMark, Sample, Template, Topic};
use indico::users;
use indico_model::people::Role;
use indico_model::text::comma_list;
use indico_model::{Email, EventType, Title};

use super::mail::ShownMail;
use crate::runtime::Fingerprint;
use crate::store::State;
use crate::tools::common::people_filter::PeopleFilter;
use crate::tools::prelude::*;
use crate::workflows::people::{self, ChosenPeople, MovedSlots, PeopleChoice, Person};
use crate::workflows::unaccepted_talks;

pub fn tool() -> Tool {
    let description = "Email an event's speakers, authors, conveners, chairs or reviewers, narrowed as in list_people \
                       or by talk, session or change. Shows the recipients and the first mail, and sends only with send: true.";
    let effects = Effects { mails: Mails::OnSend, undo: Undo::MAIL, ..Effects::ADDS };
    Tool::write("email_people", effects, description, prepare).routes(&[
        people::ROUTES,
        letters::SEND,
        unaccepted_talks::ROUTES,
        users::WHO,
    ])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// speakers, authors, conveners, chairs or reviewers; or addresses of the event's people or of accounts.
    to: Vec<String>,
    subject: Title,
    /// Markdown. Takes {first_name}, {last_name}, {event_title}, {event_link} and {contributions:speakers}, a list of
    /// their talks. With {contribution_title}, {contribution_schedule} or {contribution_link}, one mail goes per talk;
    /// with {abstract_title}, per abstract. {abstracts_to_review} and {papers_to_review} list what a reviewer owes.
    text: String,
    /// You by default; or the event's contact, a manager or a chair.
    sender: Option<Email>,
    #[serde(flatten)]
    filter: PeopleFilter,
    /// Only those of these talks or papers.
    contribution_ids: Option<Vec<ContributionId>>,
    /// Only those of this session.
    session_id: Option<SessionId>,
    /// Only those whose talk or block this change of yours moved.
    change_id: Option<String>,
}

#[derive(Serialize)]
struct Emailed {
    sent: bool,
    /// They get no mail.
    without_address: Vec<String>,
    #[serde(flatten)]
    mail: ShownMail,
}

#[derive(Serialize)]
struct Previewed<'a> {
    first_mail: Option<FirstMail>,
    #[serde(flatten)]
    rest: &'a Emailed,
}

/// As its recipient gets it.
#[derive(Serialize)]
struct FirstMail {
    to: String,
    subject: String,
    text: String,
}

struct Mailing {
    event: EventId,
    /// Those of the recipients' talks that may have come of an abstract.
    talks: Vec<ContributionId>,
    batches: Batches,
    log_mark: LogMark,
    has_letters: bool,
    result: Emailed,
}

async fn prepare(call: Call, given: Parameters) -> Result<Mailing> {
    let (client, choice) = (call.client(), given.choice(&call).await?);
    let (ChosenPeople { event, people, persons }, template, log_mark) = tokio::try_join!(
        biased;
        choice.among(client, given.event_id),
        Template::prepare(client, given.event_id, (&given.subject, &given.text), given.sender.as_ref()),
        // Only a send needs it, but here it adds no wait.
        LogMark::read(client, given.event_id),
    )?;
    if people.is_empty() {
        call.warn("Nobody matches the selection.");
    }
    let without_address: Vec<_> = people.iter().filter(|it| it.address().is_none()).map(|it| it.who.name()).collect();
    if !without_address.is_empty() {
        call.warn("Those under without_address get no mail, as Indico has no address for them.");
    }
    let letters = letters_to(client, event.id, &people, &template)?;
    let unscheduled = letters.iter().filter_map(|letter| letter.topic?.talk()).filter(|talk| talk.start.is_none());
    let unscheduled: Vec<_> = unscheduled.map(|talk| format!("{:?}", talk.title)).collect();
    if template.has_schedule() && !unscheduled.is_empty() {
        call.warn(format!("These talks have no slot, so their time is given as n/a: {}.", comma_list(unscheduled, 10)));
    }
    let batches = Batches::prepare(client, &template, &event.title, &letters, persons).await?;
    let mail = ShownMail::new(&template.mail, letters.iter().map(|letter| in_words(letter, &template)));
    let talks = people.iter().filter(|it| it.address().is_some()).flat_map(Person::talks);
    Ok(Mailing {
        event: event.id,
        talks: talks.filter(|_| event.kind == EventType::Conference).map(|talk| talk.contribution).collect(),
        batches,
        log_mark,
        has_letters: !letters.is_empty(),
        result: Emailed { sent: false, without_address, mail },
    })
}

impl Parameters {
    async fn choice(&self, call: &Call) -> Result<PeopleChoice> {
        if self.contribution_ids.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::invalid_input("contribution_ids is empty, which selects nobody."));
        }
        let (mut roles, mut addresses) = (Vec::new(), Vec::new());
        for word in self.to.iter().flat_map(|words| words.split([',', ';'])).map(str::trim).filter(|it| !it.is_empty())
        {
            match word.contains('@') {
                true => addresses.push(word.parse().map_err(|error: Error| error.about("to"))?),
                false => roles.push(role_named(word)?),
            }
        }
        if roles.is_empty() && addresses.is_empty() {
            return Err(Error::invalid_input("to is empty, which selects nobody."));
        }
        let moved = match &self.change_id {
            Some(id) => Some(moved_by(call, &id.trim().to_lowercase(), self.event_id).await?),
            None => None,
        };
        let (contributions, session) = (self.contribution_ids.clone(), self.session_id);
        Ok(PeopleChoice { addresses, contributions, session, moved, ..self.filter.of(roles) })
    }
}

fn role_named(word: &str) -> Result<Role> {
    let plural = format!("{}s", word.to_lowercase().trim_end_matches('s'));
    serde_json::from_value(plural.into()).map_err(|_| {
        Error::invalid_input(format!(
            "to: {word:?} is neither an address nor one of speakers, authors, conveners, chairs and reviewers."
        ))
    })
}

async fn moved_by(call: &Call, id: &str, event: EventId) -> Result<MovedSlots> {
    let change = call.history().await?.take(id)?;
    if !change.row.events.contains(&event) {
        return Err(Error::invalid_input(format!("Change {id} was not made in event {event}.")));
    }
    if change.row.state != State::Done {
        return Err(Error::invalid_input(format!(
            "Change {id} did not end well, so what it moved is not known. Give contribution_ids."
        )));
    }
    let moved = MovedSlots::by(&change.records)?;
    if moved.is_empty() {
        call.warn(format!("Change {id} moved nothing in the timetable."));
    } else if change.row.is_undone {
        call.warn(format!("Change {id} has been undone. The mail gives the times as they are now."));
    }
    Ok(moved)
}

fn letters_to<'a>(
    client: &Client,
    event: EventId,
    people: &'a [Person],
    template: &Template,
) -> Result<Vec<Letter<'a>>> {
    let (mut letters, mut without_topic, mut owing_nothing) = (Vec::new(), Vec::new(), Vec::new());
    for person in people {
        let Some(address) = person.address() else { continue };
        let topics = match (template.is_by_talk(), template.is_by_abstract()) {
            (true, _) => person.talks().map(Topic::Talk).map(Some).collect(),
            (_, true) => person.abstracts().map(Topic::Abstract).map(Some).collect(),
            _ => vec![None],
        };
        without_topic.extend(topics.is_empty().then(|| person.who.name()));
        for topic in topics {
            let (owed_abstracts, owed_papers) = person.owed(client, event);
            let (to, account) = (&person.who, person.account.as_deref());
            let letter = Letter { to, address, account, topic, owed_abstracts, owed_papers };
            let lists = template.owed(&letter);
            let owes_nothing = !lists.is_empty() && lists.iter().all(|(_, owed)| owed.is_empty());
            owing_nothing.extend(owes_nothing.then(|| to.name()));
            letters.push(letter);
        }
    }
    let (complaint, names, advice) = match template.is_by_abstract() {
        _ if without_topic.is_empty() => (
            "lists reviews to do, but these are not selected for any",
            owing_nothing,
            "Give owes_reviews: true, with both {abstracts_to_review} and {papers_to_review} or with addresses.",
        ),
        true => (
            "has placeholders for an abstract, but these are not selected for one",
            without_topic,
            "Give abstract_state.",
        ),
        false => (
            "has placeholders for a talk, but these are not selected for one",
            without_topic,
            "Write to them separately.",
        ),
    };
    match names.is_empty() {
        true => Ok(letters),
        false => Err(Error::invalid_input(format!("The mail {complaint}: {}. {advice}", comma_list(names, 20)))),
    }
}

/// With what it says of their talk, abstract or reviews, which the fingerprint so covers too.
fn in_words(letter: &Letter, template: &Template) -> String {
    let values = letter.topic.into_iter().flat_map(|topic| template.values_of(topic)).map(|(_, value)| value);
    let lists = template.owed(letter).into_iter().map(|(name, owed)| format!("{name}: {}", owed.len()));
    values.chain(lists).fold(format!("{} <{}>", letter.to.name(), letter.address), |line, it| format!("{line} | {it}"))
}

impl Change for Mailing {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let (sample, unaccepted) =
            tokio::try_join!(self.batches.sample(client), unaccepted_talks::among(client, self.event, &self.talks))?;
        if !unaccepted.is_empty() {
            let talks = comma_list(unaccepted.iter().map(|(title, state)| format!("{title:?} ({state})")), 20);
            client.warn(format!(
                "The mail also goes to the people of these talks, whose abstracts are no longer accepted: {talks}. \
                 To leave them out, give contribution_ids, or remove the talks."
            ));
        }
        let first_mail = sample.map(|Sample { to, subject, text }| FirstMail { to, subject, text });
        Ok(Preview::without_changed(Previewed { first_mail, rest: &self.result }))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.result.mail.fingerprint.clone())
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        self.batches.send(writer, self.log_mark).await?;
        Ok(Receipt::new(Emailed { sent: self.has_letters, ..self.result }))
    }
}
