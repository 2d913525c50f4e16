//! Reads the subcontributions of a programme, which its timetable lacks.

use indico::contributions::{self, Contribution};
use indico_agenda::Subcontribution;
use indico_model::Result;
use indico_model::time::SignedDuration;

use super::LiveProgramme;

/// Up to this many talks, the export costs about as much as asking whether it is needed.
const FEW_TALKS: usize = 30;

impl LiveProgramme {
    /// All but their descriptions, which only their forms have.
    pub async fn learn_subcontributions(&mut self) -> Result<()> {
        let (client, event, talks) = (&self.client, self.event.id, self.contributions_by_id().len());
        let asks_first = talks > FEW_TALKS && self.event.can_manage;
        if talks == 0 || asks_first && !contributions::may_have_subcontributions(client, event).await? {
            return Ok(());
        }
        let exported = contributions::list_from_export(client, event, true).await?;
        self.adopt_subcontributions(&exported);
        Ok(())
    }

    pub(super) fn adopt_subcontributions(&mut self, exported: &[Contribution]) {
        let known = self.contributions_by_id();
        let adopt = |stored: &contributions::Subcontribution| Subcontribution {
            id: Some(stored.id),
            title: stored.title.clone(),
            length: SignedDuration::from_mins(stored.minutes.unwrap_or_default().into()),
            people: stored.speakers.clone(),
            description: String::new(),
            has_material: stored.has_material,
        };
        for contribution in exported {
            let Some(key) = known.get(&contribution.id) else { continue };
            self.programme[*key].subcontributions = contribution.subcontributions.iter().map(adopt).collect();
        }
    }
}
