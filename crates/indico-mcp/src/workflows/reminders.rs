//! Who would get a reminder today.

use std::collections::BTreeSet;

use indico::contributions::{self, Contribution};
use indico::events::Event;
use indico::registration::{self, forms};
use indico::reminders::ReminderRecipients;
use indico::{Client, Route};
use indico_model::Result;

use super::registration::selection::{active_addresses, all_forms};

pub const ROUTES: Route = Route::group(&[forms::LIST, registration::LIST, contributions::LIST]);

pub async fn addresses(client: &Client, event: &Event, recipients: &ReminderRecipients) -> Result<BTreeSet<String>> {
    let (registrants, speakers) = tokio::try_join!(
        async {
            if recipients.participants {
                active_addresses(&all_forms(client, event.id).await?).await
            } else {
                Ok(Vec::new())
            }
        },
        async { if recipients.speakers { speakers(client, event).await } else { Ok(Vec::new()) } },
    )?;
    let addresses = recipients.emails.iter().map(ToString::to_string).chain(registrants).chain(speakers);
    Ok(addresses.filter(|address| !address.is_empty()).collect())
}

/// The addresses of its speakers and chairs today.
async fn speakers(client: &Client, event: &Event) -> Result<Vec<String>> {
    let contributions = contributions::list_from_export(client, event.id, true).await?;
    let parts =
        contributions.iter().flat_map(|contribution| &contribution.subcontributions).flat_map(|part| &part.speakers);
    let speakers = contributions.iter().flat_map(Contribution::speakers).chain(parts).chain(&event.chairs);
    Ok(speakers.filter_map(|person| person.email.clone()).collect())
}
