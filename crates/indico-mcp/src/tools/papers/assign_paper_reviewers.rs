use std::collections::BTreeSet;

use indico::papers::{self, Assignee, AssignmentEdit, AssignmentUpdate, PaperRole};

use crate::tools::prelude::*;
use crate::workflows::reviewing_teams;

pub fn tool() -> Tool {
    let description = "Give papers reviewers and judges, adding them to the event's teams if need be. Other \
                       assignments stay. Indico mails them if the event is set up to.";
    let effects = Effects { mails: Mails::Sometimes, undo: Undo::BUT_MAIL, ..Effects::EDITS };
    Tool::write("assign_paper_reviewers", effects, description, prepare)
        .routes(&[papers::ASSIGN, reviewing_teams::ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_papers.
    #[schemars(length(max = 2000))]
    contribution_ids: Vec<ContributionId>,
    /// Emails of Indico accounts, or full names of people already on the team.
    content_reviewers: Option<Vec<String>>,
    layout_reviewers: Option<Vec<String>>,
    judges: Option<Vec<String>>,
    /// Take these papers away from them instead. They stay on the team.
    unassign: Option<bool>,
}

#[derive(Serialize)]
struct Report {
    contribution_ids: Vec<ContributionId>,
    assigned: Vec<Row>,
    unassigned: Vec<Row>,
    /// Those for whom there is nothing to do.
    unchanged: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    role: &'static str,
    new_on_team: Option<bool>,
    /// The papers for which the call changes something, unless that is all of them.
    contribution_ids: Vec<ContributionId>,
}

struct Assigning {
    report: Report,
    assignment: AssignmentUpdate,
}

async fn prepare(call: Call, given: Parameters) -> Result<Assigning> {
    let (client, event_id, assigned) = (call.client(), given.event_id, given.unassign != Some(true));
    let people = vec![
        (PaperRole::ContentReviewer, given.content_reviewers.unwrap_or_default()),
        (PaperRole::LayoutReviewer, given.layout_reviewers.unwrap_or_default()),
        (PaperRole::Judge, given.judges.unwrap_or_default()),
    ];
    if given.contribution_ids.is_empty() || people.iter().all(|(_, names)| names.is_empty()) {
        return Err(Error::invalid_input("Give contribution_ids, and at least one reviewer or judge."));
    }
    let assignment =
        AssignmentEdit { papers: given.contribution_ids, people, assigned }.prepare(client, event_id).await?;
    let (unchanged, changing): (Vec<_>, Vec<_>) = assignment.people.iter().partition(|person| person.papers.is_empty());
    let joining: BTreeSet<_> = changing.iter().filter(|person| person.is_new_on_team()).map(|it| &it.name).collect();
    reviewing_teams::warn_of_access(client, event_id, &Vec::from_iter(joining)).await;

    let [unchanged, changing] =
        [unchanged, changing].map(|people| people.into_iter().map(|it| row(it, &assignment.papers)).collect());
    let (assigned, unassigned) = if assigned { (changing, Vec::new()) } else { (Vec::new(), changing) };
    Ok(Assigning {
        report: Report { contribution_ids: assignment.papers.clone(), assigned, unassigned, unchanged },
        assignment,
    })
}

fn row(person: &Assignee, all: &[ContributionId]) -> Row {
    Row {
        name: person.name.clone(),
        role: person.role.name(),
        new_on_team: person.is_new_on_team().then_some(true),
        contribution_ids: if person.papers == all { Vec::new() } else { person.papers.clone() },
    }
}

impl Change for Assigning {
    async fn preview(&self, client: &Client) -> Result<Preview> {
        let changes = self.assignment.changes();
        if !changes.is_empty() {
            client.warn("Indico mails those whose papers change, if the event is set up to.");
        }
        Ok(Preview::new(&self.report, changes))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let changed = self.assignment.changes();
        self.assignment.save(writer).await?;
        Ok(Receipt::changed(self.report, changed))
    }
}
