use indico::events::{self, Event};
use indico::participants::{self, Invitations, Invitee, Letter, Standing};
use indico::registration::Roll;
use indico_model::{Email, Title};

use crate::tools::prelude::*;
use crate::workflows::participants::{Recipients, Skipped, UNDER_ANOTHER_ADDRESS, check_addresses, warn_of_preview};

pub fn tool() -> Tool {
    let description = "Invite people to register, even on a closed form, by a mail with a personal link. Shows the \
                       recipients and text, and sends only with send: true. Skips those already invited or registered.";
    Tool::old_write("invite", Effects { repeatable: false, ..Effects::EDITS }, description, run)
        .routes(&[events::READ, participants::INVITE])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    people: Vec<Invitee>,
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
    #[serde(default)]
    send: bool,
}

#[derive(Serialize)]
struct Invited {
    sent: bool,
    #[serde(flatten)]
    letter: Letter,
    #[serde(flatten)]
    recipients: Recipients,
    skipped: Vec<Skipped>,
}

async fn run(call: Call, given: Parameters) -> Result<Invited> {
    check_addresses(given.people.iter().map(|person| &person.email))?;
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    let emails: Vec<_> = given.people.iter().map(|person| &person.email).collect();
    let (event, standings, invitations) = tokio::join!(
        Event::read(call.client(), given.event_id),
        participants::standings(roll, &emails),
        Invitations::load(roll)
    );
    let (event, standings, invitations) = (event?, standings?, invitations?);
    if event.is_protected && !given.skip_access_check {
        call.warn("The event is protected, so only invitees with access can use their link. See skip_access_check.");
    }
    let (mut people, mut skipped) = (Vec::new(), Vec::new());
    for (person, standing) in given.people.into_iter().zip(standings) {
        let reason = match standing {
            Standing::Registered(known) if known.is_active() => "already registered".to_owned(),
            Standing::Registered(known) => {
                format!("cannot register again: registration {} is {}", known.id, known.state)
            }
            Standing::RegisteredUnderAnotherAddress => UNDER_ANOTHER_ADDRESS.to_owned(),
            Standing::Free if invitations.invited.contains(&*person.email) => "already invited".to_owned(),
            Standing::Free => {
                people.push(person);
                continue;
            }
        };
        skipped.push(Skipped { email: person.email, reason });
    }
    let letter =
        invitations.letter((given.subject.as_deref(), given.text.as_deref()), given.sender.as_ref(), &people)?;
    if !given.send {
        warn_of_preview(&call);
    } else if !people.is_empty() {
        let invited = invitations.send(&letter, &people, given.skip_moderation, given.skip_access_check).await?;
        let passed_over = people.extract_if(.., |person| !invited.contains(&*person.email));
        skipped.extend(
            passed_over.map(|person| Skipped { email: person.email, reason: "Indico passed them over".to_owned() }),
        );
    }
    let named = |person: &Invitee| format!("{} {} <{}>", person.first_name, person.last_name, person.email);
    Ok(Invited {
        sent: given.send && !people.is_empty(),
        letter,
        recipients: people.iter().map(named).collect(),
        skipped,
    })
}
