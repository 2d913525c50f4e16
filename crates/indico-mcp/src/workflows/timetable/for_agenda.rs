//! Reads what else it takes to plan or export an agenda.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::Client;
use indico::contributions::SubcontributionForms;
use indico::sessions::{self, SessionTraits};
use indico_agenda::{Agenda, Item, ItemKind, Subcontribution, session_likeness};
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::text::fold;

use super::LiveProgramme;

impl LiveProgramme {
    /// Also brings the agenda in line with what it learns.
    pub async fn prepare_for(&mut self, agenda: &mut Agenda) -> Result<()> {
        let parts: Vec<_> = agenda.items.iter().filter(|item| item.is_subcontribution()).collect();
        if !parts.is_empty() {
            self.learn_subcontributions().await?;
            let described = || parts.iter().filter(|it| it.description.is_some() || it.description_edit.is_some());
            let ids: HashSet<_> = described().map(|item| item.subcontribution_id).collect();
            let titles: HashSet<_> = described().filter_map(|item| item.title.as_deref()).map(fold).collect();
            self.learn_descriptions(|it| ids.contains(&it.id) || titles.contains(&fold(&it.title))).await?;
        }
        agenda.reconcile(&self.programme)?;
        let takes_default_length = |item: &Item| {
            item.kind.is_none_or(|kind| kind == ItemKind::Contribution)
                && !item.has_id()
                && item.duration_minutes.is_none()
                && item.session_title().is_none()
        };
        if agenda.items.iter().any(takes_default_length) {
            self.learn_contribution_length().await?;
        }
        self.learn_sessions(agenda).await?;
        self.recognise_labels(agenda).await?;
        self.recognise_people(agenda).await
    }

    /// All that an exported sheet has.
    pub async fn read_for_export(client: &Client, event: EventId) -> Result<Self> {
        let (mut live, has_contributions) = Self::read_with_contributions(client, event).await?;
        if has_contributions {
            live.learn_subcontributions().await?;
            let can_manage = live.event.can_manage;
            live.learn_descriptions(|_| can_manage).await?;
        }
        Ok(live)
    }

    /// The sessions that an agenda may need and that have no block yet.
    async fn learn_sessions(&mut self, agenda: &Agenda) -> Result<()> {
        let (client, event) = (&self.client, self.event.id);
        let named: HashSet<_> = agenda.items.iter().filter_map(Item::session_title).map(session_likeness).collect();
        let in_timetable: HashSet<_> =
            self.programme.scheduled().filter_map(|(_, activity, _)| activity.session).collect();
        let known: HashSet<_> = in_timetable.iter().map(|session| fold(&self.programme[*session].title)).collect();
        let mut titles = agenda.items.iter().filter_map(Item::session_title);
        if titles.all(|title| known.contains(&fold(title))) || !self.event.can_manage {
            return Ok(());
        }
        let missing = |session: &sessions::Session| {
            named.contains(&session_likeness(&session.title)) && !known.contains(&fold(&session.title))
        };
        let reads = sessions::list(client, event).await?.into_iter().filter(missing).map(|session| async move {
            let read = tokio::try_join!(
                SessionTraits::read(client, event, session.id),
                sessions::contribution_length(client, event, session.id)
            );
            read.map(|(traits, length)| (session.id, traits, length))
        });
        for (id, traits, length) in try_join_all(reads).await? {
            let key = self.session_called(id, &traits.title);
            self.learn(key, traits);
            if let Some(length) = length {
                self.programme[key].contribution_length = length.duration();
            }
        }
        Ok(())
    }

    /// Of the subcontributions that are `wanted`.
    async fn learn_descriptions(&mut self, wanted: impl Fn(&Subcontribution) -> bool) -> Result<()> {
        let (client, event, directory) = (&self.client, self.event.id, &self.directory);
        let mut reads = Vec::new();
        for (contribution, key) in self.contributions_by_id() {
            let parts = self.programme[key].subcontributions.iter().enumerate().filter(|(_, part)| wanted(part));
            reads.extend(parts.filter_map(|(position, part)| Some((position, part.id?))).map(
                |(position, id)| async move {
                    let read = SubcontributionForms { event, contribution, directory }.description(client, id).await;
                    read.map(|description| (key, position, description))
                },
            ));
        }
        for (key, position, description) in try_join_all(reads).await? {
            if let Some(part) = self.programme[key].subcontributions.get_mut(position) {
                part.description = description;
            }
        }
        Ok(())
    }
}
