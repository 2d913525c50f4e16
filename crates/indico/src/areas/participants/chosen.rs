//! Reading the registrations that a call names by id.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::RegistrationId;

use crate::http::Route;
use crate::registration::{self, FEW, Registration, Roll};

pub(super) const ROUTES: Route = registration::LIST;

/// Each once, by id. An id that the form does not have is an error.
pub async fn with_ids(roll: Roll<'_>, ids: &[RegistrationId]) -> Result<Vec<Registration>> {
    let mut ids: BTreeSet<_> = ids.iter().copied().collect();
    if ids.len() <= FEW {
        let reads: Vec<_> = ids.into_iter().map(|id| roll.read(id)).collect();
        return Ok(try_join_all(reads).await?.into_iter().map(|(person, _)| person).collect());
    }
    let mut people = roll.list().await?;
    people.retain(|person| ids.remove(&person.id));
    people.sort_by_key(|person| person.id);
    if let Some(absent) = ids.first() {
        return Err(roll.missing(*absent));
    }
    roll.spell_out_names(&mut people, None).await?;
    Ok(people)
}
