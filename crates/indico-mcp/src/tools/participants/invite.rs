use indico::events::{self, Event};
use indico::mail::Mail;
use indico::registration::RegistrationForm;
use indico::registration::invitations::{self, Invitations};
use indico::registration::registering::{AddressStatus, address_statuses};
use indico_model::registration::Registrant;
use indico_model::{Email, Title};

use super::mail::ShownMail;
use super::people::{Skipped, UNDER_ANOTHER_ADDRESS, check_addresses};
use crate::runtime::Fingerprint;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Invite people to register, even on a closed form, by a mail with a personal link. Shows the \
                       recipients and text, and sends only with send: true. Skips those already invited or registered.";
    let undo = Undo::Except("The mail, whose link stops working");
    let effects = Effects { mails: Mails::OnSend, repeatable: true, undo, ..Effects::ADDS };
    Tool::write("invite", effects, description, prepare).routes(&[events::READ, invitations::INVITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    people: Vec<Registrant>,
    subject: Option<Title>,
    /// Markdown; Indico's wording by default. It fills in {first_name}, {last_name} and {invitation_link}.
    text: Option<String>,
    /// You by default; or the event's contact, a manager or a chair.
    sender: Option<Email>,
    /// Their registrations need no approval.
    #[serde(default)]
    skip_moderation: bool,
    /// They can register although the event is closed to them.
    #[serde(default)]
    skip_access_check: bool,
}

#[derive(Serialize)]
struct Invited {
    sent: bool,
    #[serde(flatten)]
    mail: ShownMail,
    skipped: Vec<Skipped>,
}

struct Inviting {
    invitations: Invitations,
    mail: Mail,
    people: Vec<Registrant>,
    skipped: Vec<Skipped>,
    skip_moderation: bool,
    skip_access_check: bool,
}

async fn prepare(call: Call, given: Parameters) -> Result<Inviting> {
    check_addresses(given.people.iter().map(|person| &person.email))?;
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let emails: Vec<_> = given.people.iter().map(|person| &person.email).collect();
    let (event, statuses, invitations) = tokio::join!(
        Event::read(call.client(), given.event_id),
        address_statuses(&regform, &emails),
        Invitations::load(&regform)
    );
    let (event, statuses, invitations) = (event?, statuses?, invitations?);
    if event.is_protected && !given.skip_access_check {
        call.warn("The event is protected, so only invitees with access can use their link. See skip_access_check.");
    }
    let (mut people, mut skipped) = (Vec::new(), Vec::new());
    for (person, status) in given.people.into_iter().zip(statuses) {
        let reason = match status {
            AddressStatus::Registered(known) if known.is_active() => "already registered".to_owned(),
            AddressStatus::Registered(known) => {
                format!("cannot register again: registration {} is {}", known.id, known.state)
            }
            AddressStatus::RegisteredUnderAnotherAddress => UNDER_ANOTHER_ADDRESS.to_owned(),
            AddressStatus::Free if invitations.invited.contains(&*person.email) => "already invited".to_owned(),
            AddressStatus::Free => {
                people.push(person);
                continue;
            }
        };
        skipped.push(Skipped { email: person.email, reason });
    }
    let mail =
        invitations.compose((given.subject.as_deref(), given.text.as_deref()), given.sender.as_ref(), &people)?;
    if !people.is_empty() {
        call.client().cannot_undo_part("The mail cannot be called back; an undo only ends its link.");
    }
    let Parameters { skip_moderation, skip_access_check, .. } = given;
    Ok(Inviting { invitations, mail, people, skipped, skip_moderation, skip_access_check })
}

impl Inviting {
    fn result(&self, sent: bool) -> Invited {
        Invited { sent, mail: ShownMail::new(&self.mail, &self.people), skipped: self.skipped.clone() }
    }
}

impl Change for Inviting {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::without_changed(self.result(false)))
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        Some(self.result(false).mail.fingerprint)
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        let Self { invitations, mail, people, skipped, skip_moderation, skip_access_check } = &mut self;
        if !people.is_empty() {
            let invited = invitations.send(writer, mail, people, *skip_moderation, *skip_access_check).await?;
            let passed_over = people.extract_if(.., |person| !invited.contains(&*person.email));
            skipped.extend(
                passed_over.map(|person| Skipped { email: person.email, reason: "Indico passed them over".to_owned() }),
            );
        }
        Ok(Receipt::new(self.result(!self.people.is_empty())))
    }
}
