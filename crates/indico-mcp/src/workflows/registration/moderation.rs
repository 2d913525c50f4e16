//! Approving or rejecting those of several registrations that are pending.

use std::collections::BTreeSet;

use indico::Writer;
use indico::registration::RegistrationForm;
use indico::registration::moderation::{Decision, PendingRegistrations};
use indico_model::Result;
use indico_model::ids::RegistrationId;
use indico_model::registration::RegistrationState;

/// Indico writes a mail for each while the request waits.
const PER_REQUEST: usize = 50;

pub struct Moderation {
    pending: PendingRegistrations,
    pub decision: Decision,
    /// Those to decide on, with their names.
    pub due: Vec<(RegistrationId, String)>,
    /// The others, with their name and state if the form has them.
    pub skipped: Vec<(RegistrationId, Option<(String, RegistrationState)>)>,
}

impl Moderation {
    pub async fn prepare(
        regform: &RegistrationForm,
        ids: BTreeSet<RegistrationId>,
        decision: Decision,
    ) -> Result<Self> {
        let pending = PendingRegistrations::read(regform).await?;
        let due = ids.iter().filter_map(|id| Some((*id, pending.names.get(id)?.clone()))).collect();
        let others: Vec<_> = ids.into_iter().filter(|id| !pending.names.contains_key(id)).collect();
        let mut known = if others.is_empty() { Vec::new() } else { regform.list().await? };
        known.retain(|person| others.contains(&person.id));
        regform.spell_out_names(&mut known, None).await?;
        let find = |id| known.iter().find(|person| person.id == id).map(|person| (person.name.clone(), person.state));
        Ok(Self { pending, decision, due, skipped: others.into_iter().map(|id| (id, find(id))).collect() })
    }

    /// Whoever Indico leaves pending goes from `due` to `skipped`.
    pub async fn decide(&mut self, writer: &Writer) -> Result<()> {
        let ids: Vec<_> = self.due.iter().map(|(id, _)| *id).collect();
        for (done, batch) in (0..).step_by(PER_REQUEST).zip(ids.chunks(PER_REQUEST)) {
            writer.progress(done, ids.len() as u64, "Moderating");
            self.pending.decide(writer, batch, &self.decision).await?;
        }
        let left = self.due.extract_if(.., |(id, _)| self.pending.names.contains_key(id));
        self.skipped.extend(left.map(|(id, name)| (id, Some((name, RegistrationState::Pending)))));
        Ok(())
    }
}
