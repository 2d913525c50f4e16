use indico::registration::email::{self, RegistrantMail};
use indico::registration::{self, Registration, RegistrationForm};
use indico_model::{Email, Title};

use super::mail::ShownMail;
use super::selection::Selection;
use crate::runtime::Fingerprint;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Email the selected registrants, one mail each. Shows the recipients and text, and sends only \
                       with send: true.";
    let effects = Effects { mails: Mails::OnSend, undo: Undo::MAIL, ..Effects::ADDS };
    Tool::write("email_registrants", effects, description, prepare).routes(&[registration::LIST, email::SEND])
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
}

#[derive(Serialize)]
struct Emailed {
    sent: bool,
    #[serde(flatten)]
    mail: ShownMail,
}

struct Mailing {
    draft: RegistrantMail,
    people: Vec<Registration>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Mailing> {
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let (people, draft) = tokio::try_join!(
        given.selection.people(call.client(), &regform),
        RegistrantMail::prepare(&regform, &given.subject, &given.text, given.sender.as_ref())
    )?;
    draft.check_for(&people).await?;
    Ok(Mailing { draft, people })
}

impl Mailing {
    fn shown(&self) -> ShownMail {
        ShownMail::new(&self.draft.mail, self.people.iter().map(|person| format!("{} <{}>", person.name, person.email)))
    }
}

impl Change for Mailing {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::without_changed(self.shown()))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.shown().fingerprint)
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        self.draft.send(writer, &self.people.iter().map(|person| person.id).collect::<Vec<_>>()).await?;
        Ok(Receipt::new(Emailed { sent: !self.people.is_empty(), mail: self.shown() }))
    }
}
