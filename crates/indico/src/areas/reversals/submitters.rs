//! Giving the right to submit back to those who had it before they joined a list of people.

use indico_model::{Changes, Result};

use crate::access::{self, Access, AccessEdit};
use crate::http::{Client, Route};
use crate::people::{SUBMIT, SubmittersJoined};
use crate::undo::{Record, Reversal, Undoing};

impl Record for SubmittersJoined {
    const KIND: &'static str = "submitters_joined";
    const ROUTES: Route = Route::group(&[access::SAVE, access::RESOLVE]);

    /// It is never empty: those who have the right now lose it when the list is put back, which comes first.
    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (edit, lacking) = self.regranted(&undoing.client).await?;
        let owner = edit.access.protectable;
        let regaining = lacking.iter().filter(|_| edit.is_protected());
        let openings: Vec<_> =
            regaining.map(|name| format!("{name} can open {owner} again, which is protected.")).collect();
        let mut changes = Changes::default();
        changes.note("submitters", &Vec::new(), &lacking);
        let changes = Vec::from_iter((!changes.is_empty()).then(|| (owner.to_string(), changes)));
        let reversal = Reversal::new(changes, async move |writer| {
            let loss = edit.dropped_permissions().next().map(|(name, lost)| format!("{name} would lose {lost}"));
            match loss {
                Some(loss) if !lacking.is_empty() => {
                    let people = lacking.join(", ");
                    writer
                        .warn(format!("{people} may no longer submit to {owner}: by saving its access list, {loss}."));
                    Ok(())
                }
                _ => edit.save(&writer).await.map(drop),
            }
        });
        Ok(reversal.opening(openings))
    }
}

impl SubmittersJoined {
    /// The access list with the right given back, and the names of those who lack it.
    async fn regranted(&self, client: &Client) -> Result<(AccessEdit, Vec<String>)> {
        let (mut edit, mut lacking) = (AccessEdit::new(Access::load(client, self.owner).await?), Vec::new());
        for identifier in &self.principals {
            let entry = edit.access.stored().entries.iter().find(|entry| entry.principal.identifier == *identifier);
            let principal = match entry {
                Some(entry) if entry.manages() || entry.permissions.contains(SUBMIT) => continue,
                Some(entry) => entry.principal.clone(),
                None => edit.access.resolve(client, identifier).await?,
            };
            edit.grant(&principal, &[SUBMIT])?;
            lacking.push(principal.name);
        }
        Ok((edit, lacking))
    }
}
