//! Reads the subcontributions of a programme, which its timetable lacks.

use indico::contributions;
use indico_agenda::Subcontribution;
use indico_model::Result;
use indico_model::time::SignedDuration;

use super::LiveProgramme;

impl LiveProgramme {
    /// All but their descriptions, which only their forms have.
    pub async fn learn_subcontributions(&mut self) -> Result<()> {
        let known = self.contributions_by_id();
        if known.is_empty() {
            return Ok(());
        }
        for contribution in contributions::list_from_export(&self.client, self.event.id, true).await? {
            let Some(key) = known.get(&contribution.id) else { continue };
            let learn = |stored: contributions::Subcontribution| Subcontribution {
                id: Some(stored.id),
                title: stored.title,
                length: SignedDuration::from_mins(stored.minutes.unwrap_or_default().into()),
                people: stored.speakers,
                ..Subcontribution::default()
            };
            self.programme[*key].subcontributions = contribution.subcontributions.into_iter().map(learn).collect();
        }
        Ok(())
    }
}
