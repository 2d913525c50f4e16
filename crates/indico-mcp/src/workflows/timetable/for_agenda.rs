//! Reads what else it takes to plan an agenda.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::contributions::SubcontributionForms;
use indico::sessions::{self, SessionTraits};
use indico_agenda::{Agenda, ItemKind, Subcontribution};
use indico_model::Result;
use indico_model::text::fold;

use super::LiveProgramme;

impl LiveProgramme {
    pub async fn prepare_for(&mut self, agenda: &mut Agenda) -> Result<()> {
        let is_contribution = |item: &&indico_agenda::Item| item.kind.is_none_or(|kind| kind == ItemKind::Contribution);
        let mut contributions =
            agenda.items.iter().filter(is_contribution).filter(|item| item.contribution_id.is_none());
        if contributions.any(|item| {
            item.duration_minutes.is_none() && item.session.as_deref().is_none_or(|it| it.trim().is_empty())
        }) {
            self.learn_contribution_length().await?;
        }
        self.learn_sessions(agenda).await?;
        if agenda.items.iter().any(|item| item.kind == Some(ItemKind::Subcontribution)) {
            self.learn_subcontributions().await?;
            let described = agenda.items.iter().filter(|it| it.description.is_some() || it.description_edit.is_some());
            let described: HashSet<_> = described.filter_map(|item| item.title.as_deref()).map(fold).collect();
            self.learn_descriptions(|it| described.contains(&fold(&it.title))).await?;
        }
        self.recognise_people(agenda).await
    }

    /// The sessions that an agenda may need and that have no block yet.
    async fn learn_sessions(&mut self, agenda: &Agenda) -> Result<()> {
        let (client, event) = (&self.client, self.event.id);
        let named: HashSet<_> = agenda.items.iter().filter_map(indico_agenda::Item::session_title).map(fold).collect();
        let in_timetable: HashSet<_> =
            self.programme.scheduled().filter_map(|(_, activity, _)| activity.session).collect();
        let known: HashSet<_> = in_timetable.iter().map(|session| fold(&self.programme[*session].title)).collect();
        if named.is_subset(&known) || !self.event.can_manage {
            return Ok(());
        }
        let missing = |session: &sessions::Session| {
            named.contains(&fold(&session.title)) && !known.contains(&fold(&session.title))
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
