//! The list in which managers, and judges, assign papers. Each have their own, with the same dialogs.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::text::{comma_list, single_spaced};
use indico_model::{Cause, Error, IdKind, Result};

use super::{PaperRole, table};
use crate::html::select;
use crate::http::{Client, Route, Verb, WebSession, Writer, confirm, list_filter};

pub(super) const MANAGERS: ListRoutes = ListRoutes::at(
    "event/{event}/manage/papers/assignment-list/",
    "event/{event}/manage/papers/assignment-list/{assign}/{role}",
    "event/{event}/manage/papers/assignment-list/customize",
);
pub(super) const JUDGES: ListRoutes = ListRoutes::at(
    "event/{event}/papers/judging/",
    "event/{event}/papers/judging/{assign}/{role}",
    "event/{event}/papers/judging/customize",
);

/// For so few papers, a dialog for each costs less than the table of a large event.
const FEW: usize = 16;

pub(super) struct ListRoutes {
    pub table: Route,
    pub dialog: Route,
    pub write: Route,
    pub filter: Route,
}

impl ListRoutes {
    const fn at(table: &'static str, dialog: &'static str, filter: &'static str) -> Self {
        Self {
            table: Route::get(table),
            dialog: Route::new(Verb::ReadByPost, dialog),
            write: Route::new(Verb::Post, dialog),
            filter: Route::new(Verb::ReadByPost, filter),
        }
    }
}

/// People by id, with their full names.
pub(super) type People = Vec<(UserId, String)>;

/// One role's part of the list.
#[derive(Clone, Copy)]
pub(super) struct AssignmentList {
    pub routes: &'static ListRoutes,
    pub event: EventId,
    pub role: PaperRole,
}

impl AssignmentList {
    /// Those who may be given the role. Fails unless the caller may assign all of `papers`.
    pub async fn team(self, client: &Client, papers: &[ContributionId]) -> Result<People> {
        self.offered(client, "assign", papers).await
    }

    /// Those who have the role for any of `papers`.
    pub async fn holders(self, client: &Client, papers: &[ContributionId]) -> Result<People> {
        self.offered(client, "unassign", papers).await
    }

    async fn offered(self, client: &Client, dialog: &str, papers: &[ContributionId]) -> Result<People> {
        let request = client.read(self.routes.dialog.at(&[&self.event, &dialog, &self.role.name()]));
        let page = request.field_for_each("contribution_id", papers).document().await?;
        let known = select(page.root_element(), "input[name=contribution_id]");
        let known: Vec<ContributionId> = known.iter().filter_map(|input| input.attr("value")?.parse().ok()).collect();
        let unknown: Vec<_> = papers.iter().filter(|paper| !known.contains(paper)).collect();
        if !unknown.is_empty() {
            let (event, unknown) = (self.event, comma_list(unknown, 20));
            let refusal = format!("Event {event} has no talk that you may assign with contribution_id {unknown}.");
            return Err(Error::not_found(refusal).because(Cause::Unknown(IdKind::Paper)));
        }
        let people = select(page.root_element(), "label[for^=assign-user-]").into_iter().filter_map(|label| {
            let user = label.attr("for")?.strip_prefix("assign-user-")?.parse().ok()?;
            Some((user, single_spaced(label.text().next()?)))
        });
        Ok(people.collect())
    }

    /// Which of `papers` each of the `wanted` has, among all their `holders`. A dialog tells only who has any of them.
    pub async fn papers_of(
        self,
        client: &Client,
        wanted: &[UserId],
        papers: &[ContributionId],
        holders: &People,
    ) -> Result<HashMap<UserId, Vec<ContributionId>>> {
        let wanted: Vec<_> = holders.iter().filter(|(user, _)| wanted.contains(user)).collect();
        if wanted.is_empty() || papers.len() == 1 {
            return Ok(wanted.iter().map(|(user, _)| (*user, papers.to_vec())).collect());
        }
        let is_namesake = |(user, name): &(UserId, String)| {
            holders.iter().any(|(other, other_name)| other != user && other_name.to_lowercase() == name.to_lowercase())
        };
        let by_paper = if papers.len() <= FEW || wanted.iter().copied().any(is_namesake) {
            let dialogs: Vec<_> = papers.chunks(1).map(|paper| self.holders(client, paper)).collect();
            papers.iter().copied().zip(try_join_all(dialogs).await?).collect()
        } else {
            self.in_table(client, holders).await?
        };
        let held_by = |person| {
            papers.iter().copied().filter(|paper| by_paper.get(paper).is_some_and(|it| it.contains(person))).collect()
        };
        Ok(wanted.into_iter().map(|person| (person.0, held_by(person))).collect())
    }

    /// All that the list has, with a paper or without.
    pub async fn contributions(self, client: &Client) -> Result<Vec<ContributionId>> {
        let markup = client.read(self.routes.table.at(&[&self.event])).page().await?;
        Ok(table::read(&markup, &[])?.into_iter().map(|row| row.contribution).collect())
    }

    async fn in_table(self, client: &Client, holders: &People) -> Result<HashMap<ContributionId, People>> {
        let markup = client.read(self.routes.table.at(&[&self.event])).page().await?;
        let rows = table::read(&markup, &holders.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())?;
        let by_paper = rows.into_iter().map(|row| {
            let names = match self.role {
                PaperRole::ContentReviewer => row.content_reviewers,
                PaperRole::Judge => row.judges,
                PaperRole::LayoutReviewer => row.layout_reviewers,
            };
            (row.contribution, holders.iter().filter(|(_, name)| names.contains(name)).cloned().collect())
        });
        Ok(by_paper.collect())
    }

    /// Gives `users` the role for `papers`, of which they have none, or takes it away for `papers`, which they all have.
    pub async fn set(
        self,
        writer: &Writer,
        users: &[UserId],
        papers: &[ContributionId],
        assigned: bool,
        session: Option<&WebSession>,
    ) -> Result<()> {
        let (dialog, role) = (if assigned { "assign" } else { "unassign" }, self.role.name());
        let target = self.routes.write.at(&[&self.event, &dialog, &role]);
        let request = writer.write(target, format!("{dialog}ing the role {role}")).session(session);
        let sent = request.field_for_each("contribution_id", papers).field_for_each("user_id", users).done().await;
        let look = async {
            let holders = self.holders(writer, papers).await?;
            Ok(users.iter().all(|user| holders.iter().any(|(holder, _)| holder == user) == assigned).then_some(()))
        };
        confirm(sent, look).await
    }
}

/// A web session in which assigning does not answer with the list of all papers.
pub(super) async fn without_list(client: &Client, routes: &ListRoutes, event: EventId) -> Result<Option<WebSession>> {
    list_filter::matching_nothing(client, routes.filter.at(&[&event]), "session").await
}
