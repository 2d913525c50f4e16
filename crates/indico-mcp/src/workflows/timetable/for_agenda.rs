//! Reads what else it takes to plan an agenda.

use std::collections::HashSet;

use futures::future::try_join_all;
use indico::contributions::{self, SubcontributionForms};
use indico::sessions::{self, SessionTraits};
use indico_agenda::{Agenda, ItemKind, Subcontribution};
use indico_model::Result;
use indico_model::text::fold;
use indico_model::time::SignedDuration;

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
        self.learn_subcontributions(agenda).await?;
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

    async fn learn_subcontributions(&mut self, agenda: &Agenda) -> Result<()> {
        let wanted: Vec<_> = agenda.items.iter().filter(|item| item.kind == Some(ItemKind::Subcontribution)).collect();
        let contributions = self.contributions_by_id();
        if wanted.is_empty() || contributions.is_empty() {
            return Ok(());
        }
        let described = wanted.iter().filter(|item| item.description.is_some() || item.description_edit.is_some());
        let described: HashSet<_> = described.filter_map(|item| item.title.as_deref()).map(fold).collect();
        let (client, event) = (&self.client, self.event.id);
        for contribution in contributions::list_from_export(client, event, true).await? {
            let Some(key) = contributions.get(&contribution.id) else { continue };
            for stored in contribution.subcontributions {
                let description = match described.contains(&fold(&stored.title)) {
                    true => {
                        SubcontributionForms { event, contribution: contribution.id, directory: &self.directory }
                            .description(client, stored.id)
                            .await?
                    }
                    false => String::new(),
                };
                let length = SignedDuration::from_mins(stored.minutes.unwrap_or_default().into());
                let subcontribution = Subcontribution {
                    id: Some(stored.id),
                    title: stored.title,
                    length,
                    people: stored.speakers,
                    description,
                };
                self.programme[*key].subcontributions.push(subcontribution);
            }
        }
        Ok(())
    }
}
