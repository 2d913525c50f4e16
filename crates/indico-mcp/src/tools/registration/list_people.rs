use indico_model::people::Role;
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::people_filter::PeopleFilter;
use crate::tools::prelude::*;
use crate::workflows::people::{self, ChosenPeople, Duty, PeopleChoice, Person};

pub fn tool() -> Tool {
    let description = "For managers: an event's speakers, authors, conveners, chairs and reviewers, with emails and \
        talks. Finds who has not registered, has no slides or owes reviews.";
    Tool::read("list_people", description, run).lists(&["people"]).routes(&[people::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    role: Option<Role>,
    #[serde(flatten)]
    filter: PeopleFilter,
}

#[derive(Serialize)]
struct People {
    event_id: EventId,
    timezone: Zone,
    people: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    email: Option<String>,
    affiliation: String,
    roles: Vec<Role>,
    registered: Option<bool>,
    talks: Vec<Item>,
    abstracts: Vec<Item>,
    convenes: Vec<Item>,
    abstracts_to_review: Vec<Item>,
    papers_to_review: Vec<Item>,
}

#[derive(Default, Serialize)]
struct Item {
    contribution_id: Option<ContributionId>,
    subcontribution_id: Option<SubcontributionId>,
    session_id: Option<SessionId>,
    abstract_id: Option<AbstractId>,
    title: String,
    start: Option<LocalTime>,
}

async fn run(call: Call, Parameters { event_id, role, filter }: Parameters) -> Result<People> {
    let roles = role.map_or_else(|| filter.usual_roles(), |role| vec![role]);
    let choice = PeopleChoice { tells_registered: true, ..filter.of(roles) };
    let ChosenPeople { event, people, .. } = choice.among(call.client(), event_id).await?;
    Ok(People { event_id, timezone: event.zone, people: people.into_iter().map(row).collect() })
}

fn row(Person { who, roles, duties, registered, .. }: Person) -> Row {
    let (mut talks, mut convenes, mut abstracts, mut papers) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut own_abstracts = Vec::new();
    for duty in duties {
        match duty {
            Duty::General => {}
            Duty::Talk(talk) => talks.push(Item {
                contribution_id: Some(talk.contribution),
                subcontribution_id: talk.subcontribution,
                title: talk.title.clone(),
                start: talk.start,
                ..Item::default()
            }),
            Duty::Abstract(it) => own_abstracts.push(Item {
                abstract_id: Some(it.heading.id),
                title: it.heading.title.clone(),
                ..Item::default()
            }),
            Duty::Block { session, title, .. } => {
                convenes.push(Item { session_id: Some(session), title, ..Item::default() });
            }
            Duty::OwedAbstract(id, title) => abstracts.push(Item { abstract_id: Some(id), title, ..Item::default() }),
            Duty::OwedPaper(id, title) => papers.push(Item { contribution_id: Some(id), title, ..Item::default() }),
        }
    }
    Row {
        name: who.name(),
        email: who.email,
        affiliation: who.affiliation,
        roles,
        registered,
        talks,
        abstracts: own_abstracts,
        convenes,
        abstracts_to_review: abstracts,
        papers_to_review: papers,
    }
}
