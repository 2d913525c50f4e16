use indico::participants::{self, Letter, Mailing};
use indico::registration::Roll;
use indico_model::{Email, Title};

use crate::tools::prelude::*;
use crate::workflows::participants::{Recipients, Selection, warn_of_preview};
use crate::workflows::registrations;

pub fn tool() -> Tool {
    let description = "Email the selected registrants, one mail each. Shows the recipients and text, and sends only \
                       with send: true.";
    Tool::old_write("email_registrants", Effects { repeatable: false, ..Effects::EDITS }, description, run)
        .routes(&[registrations::ROUTES, participants::EMAIL])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    subject: Title,
    /// Markdown. Indico fills in {first_name}, {last_name}, {event_title}, {event_link} and {link}, their registration.
    text: String,
    /// You by default; or the event's contact, a manager or a chair.
    sender: Option<Email>,
    #[serde(flatten)]
    selection: Selection,
    #[serde(default)]
    send: bool,
}

#[derive(Serialize)]
struct Emailed {
    sent: bool,
    #[serde(flatten)]
    letter: Letter,
    #[serde(flatten)]
    recipients: Recipients,
}

async fn run(call: Call, given: Parameters) -> Result<Emailed> {
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    let (people, mailing) = tokio::try_join!(
        given.selection.people(&call, roll),
        Mailing::prepare(roll, &given.subject, &given.text, given.sender.as_ref())
    )?;
    mailing.check_for(&people).await?;
    let letter = mailing.letter.clone();
    match given.send {
        true => mailing.send(&people.iter().map(|person| person.id).collect::<Vec<_>>()).await?,
        false => warn_of_preview(&call),
    }
    let recipients = people.iter().map(|person| format!("{} <{}>", person.name, person.email)).collect();
    Ok(Emailed { sent: given.send && !people.is_empty(), letter, recipients })
}
