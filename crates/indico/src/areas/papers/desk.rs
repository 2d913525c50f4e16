//! The dialogs that assign papers, as a manager or as their judge.

use std::collections::HashMap;

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, UserId};
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use scraper::Html;

use super::table;
use crate::html::select;
use crate::http::{Client, Route, Verb, WebSession, confirm};

pub(super) const MANAGERS: Area = Area::at(
    "event/{event}/manage/papers/assignment-list/",
    "event/{event}/manage/papers/assignment-list/{assign}/{role}",
    "event/{event}/manage/papers/assignment-list/customize",
);
pub(super) const JUDGES: Area = Area::at(
    "event/{event}/papers/judging/",
    "event/{event}/papers/judging/{assign}/{role}",
    "event/{event}/papers/judging/customize",
);

/// For so few papers, a dialog for each costs less than the table of a large event.
const FEW: usize = 16;

/// Managers and judges each have a list of papers, with the same dialogs.
pub(super) struct Area {
    pub table: Route,
    pub dialog: Route,
    pub write: Route,
    pub filter: Route,
}

impl Area {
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

pub(super) struct Desk<'a> {
    pub client: &'a Client,
    pub event: EventId,
    pub area: Area,
}

fn fields(name: &str, ids: &[impl ToString]) -> Vec<(String, String)> {
    ids.iter().map(|id| (name.to_owned(), id.to_string())).collect()
}

impl Desk<'_> {
    /// Those who may be given a role. Fails unless the caller may assign all of `contributions`.
    pub async fn team(&self, role: &str, contributions: &[ContributionId]) -> Result<People> {
        self.offered("assign", role, contributions).await
    }

    /// Those who have a role for any of `contributions`.
    pub async fn holders(&self, role: &str, contributions: &[ContributionId]) -> Result<People> {
        self.offered("unassign", role, contributions).await
    }

    async fn offered(&self, dialog: &str, role: &str, contributions: &[ContributionId]) -> Result<People> {
        let request = self.client.read(self.area.dialog.at(&[&self.event, &dialog, &role]));
        let page = Html::parse_document(&request.fields(fields("contribution_id", contributions)).page().await?);
        let known = select(page.root_element(), "input[name=contribution_id]");
        let known: Vec<ContributionId> = known.iter().filter_map(|input| input.attr("value")?.parse().ok()).collect();
        let unknown: Vec<_> = contributions.iter().filter(|contribution| !known.contains(contribution)).collect();
        if !unknown.is_empty() {
            return Err(Error::not_found(format!(
                "Event {} has no talk that you may assign with contribution_id {}. Take them from list_papers.",
                self.event,
                comma_list(unknown, 20)
            )));
        }
        let people = select(page.root_element(), "label[for^=assign-user-]").into_iter().filter_map(|label| {
            let user = label.attr("for")?.strip_prefix("assign-user-")?.parse().ok()?;
            Some((user, label.text().next()?.split_whitespace().collect::<Vec<_>>().join(" ")))
        });
        Ok(people.collect())
    }

    /// Which of `contributions` each of the `wanted` has, among all their `holders`. A dialog tells only who has any of
    /// them.
    pub async fn holdings(
        &self,
        role: &str,
        contributions: &[ContributionId],
        holders: &People,
        wanted: &[UserId],
    ) -> Result<HashMap<UserId, Vec<ContributionId>>> {
        let wanted: Vec<_> = holders.iter().filter(|(user, _)| wanted.contains(user)).collect();
        if wanted.is_empty() || contributions.len() == 1 {
            return Ok(wanted.iter().map(|(user, _)| (*user, contributions.to_vec())).collect());
        }
        let is_namesake = |(user, name): &(UserId, String)| {
            holders.iter().any(|(other, other_name)| other != user && other_name.to_lowercase() == name.to_lowercase())
        };
        let by_contribution = if contributions.len() <= FEW || wanted.iter().copied().any(is_namesake) {
            let dialogs: Vec<_> =
                contributions.chunks(1).map(|contribution| self.holders(role, contribution)).collect();
            contributions.iter().copied().zip(try_join_all(dialogs).await?).collect()
        } else {
            self.in_table(role, holders).await?
        };
        let held_by = |person| {
            contributions
                .iter()
                .copied()
                .filter(|contribution| by_contribution.get(contribution).is_some_and(|it| it.contains(person)))
                .collect()
        };
        Ok(wanted.into_iter().map(|person| (person.0, held_by(person))).collect())
    }

    async fn in_table(&self, role: &str, holders: &People) -> Result<HashMap<ContributionId, People>> {
        let markup = self.client.read(self.area.table.at(&[&self.event])).page().await?;
        let rows = table::read(&markup, &holders.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())?;
        let by_contribution = rows.into_iter().filter_map(|row| {
            let names = match role {
                "judge" => row.judges,
                "layout_reviewer" => row.layout_reviewers,
                _ => row.content_reviewers,
            };
            Some((row.contribution_id?, holders.iter().filter(|(_, name)| names.contains(name)).cloned().collect()))
        });
        Ok(by_contribution.collect())
    }

    /// Gives `users` a role for `contributions`, of which they have none, or takes it away for `contributions`, which
    /// they all have.
    pub async fn assign(
        &self,
        role: &str,
        users: &[UserId],
        contributions: &[ContributionId],
        joins: bool,
        session: Option<&WebSession>,
    ) -> Result<()> {
        let dialog = if joins { "assign" } else { "unassign" };
        let target = self.area.write.at(&[&self.event, &dialog, &role]);
        let request = self.client.old_writer().write(target, format!("{dialog}ing the role {role}")).session(session);
        let sent =
            request.fields(fields("contribution_id", contributions)).fields(fields("user_id", users)).done().await;
        let look = async {
            let holders = self.holders(role, contributions).await?;
            Ok(users.iter().all(|user| holders.iter().any(|(holder, _)| holder == user) == joins).then_some(()))
        };
        confirm(sent, look).await
    }
}
