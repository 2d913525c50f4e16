//! Who would get a reminder today.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico::contributions::{self, Contribution};
use indico::events::Event;
use indico::registration::{self, Registration, RegistrationForm, forms};
use indico::reminders::ReminderRecipients;
use indico::{Client, Route};
use indico_model::ids::EventId;
use indico_model::{Code, Result};

pub const ROUTES: Route = Route::group(&[forms::LIST, registration::LIST, contributions::LIST]);

pub async fn addresses(client: &Client, event: &Event, recipients: &ReminderRecipients) -> Result<BTreeSet<String>> {
    let (registrants, speakers) = tokio::try_join!(
        async { if recipients.participants { registrants(client, event.id).await } else { Ok(Vec::new()) } },
        async { if recipients.speakers { speakers(client, event).await } else { Ok(Vec::new()) } },
    )?;
    let addresses = recipients.emails.iter().map(ToString::to_string).chain(registrants).chain(speakers);
    Ok(addresses.filter(|address| !address.is_empty()).collect())
}

/// The addresses on all of the event's forms today.
async fn registrants(client: &Client, event: EventId) -> Result<Vec<String>> {
    let forms = match forms::list(client, event).await {
        Err(error) if error.code == Code::Disabled => Vec::new(),
        other => other?,
    };
    let lists =
        try_join_all(forms.iter().map(async |form| RegistrationForm::new(client, event, form.id)?.list().await))
            .await?;
    Ok(lists.into_iter().flatten().filter(Registration::is_active).map(|person| person.email).collect())
}

/// The addresses of its speakers and chairs today.
async fn speakers(client: &Client, event: &Event) -> Result<Vec<String>> {
    let contributions = contributions::list_from_export(client, event.id, true).await?;
    let parts =
        contributions.iter().flat_map(|contribution| &contribution.subcontributions).flat_map(|part| &part.speakers);
    let speakers = contributions.iter().flat_map(Contribution::speakers).chain(parts).chain(&event.chairs);
    Ok(speakers.filter_map(|person| person.email.clone()).collect())
}
