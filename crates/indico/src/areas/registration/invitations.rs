//! Inviting people to register.

use std::collections::HashSet;

use indico_model::registration::Registrant;
use indico_model::text::Format;
use indico_model::{Email, Error, Result};
use serde::Deserialize;
use serde_json::json;

use super::registering::addresses;
use super::{Invited, RegistrationForm};
use crate::html::json_after;
use crate::http::{Route, Verb, Writer, confirm};
use crate::mail::{Mail, NAMES, check_subject};

pub(super) const LIST: Route = Route::get("event/{event}/manage/registration/{form}/invitations/");
const DEFAULTS: Route = Route::get("event/{event}/api/registration/{form}/invitations/invite/metadata");
pub const INVITE: Route = Route::new(Verb::Post, "event/{event}/api/registration/{form}/invitations/invite/import")
    .also(&[LIST, DEFAULTS, addresses::ROUTES]);

const LINK: &str = "{invitation_link}";
const PLACEHOLDERS: &[&str] = &["first_name", "last_name", "invitation_link"];

#[derive(Deserialize)]
struct Defaults {
    senders: Vec<(String, String)>,
    default_subject: String,
    default_body: String,
}

pub struct Invitations {
    regform: RegistrationForm,
    defaults: Defaults,
    /// The addresses that have an invitation, whatever became of it.
    pub invited: HashSet<String>,
    highest_id: u32,
}

impl Invitations {
    /// A missing form looks like an old Indico here, so the caller must rule that out.
    pub async fn load(regform: &RegistrationForm) -> Result<Self> {
        let (defaults, invited) = tokio::join!(regform.client.read(regform.at(DEFAULTS)).json(), list(regform));
        let defaults =
            defaults.map_err(|error| error.or_missing(Error::unsupported("Inviting needs Indico 3.3.9 or later.")))?;
        let invited = invited?;
        let highest_id = invited.iter().map(|invitation| invitation.id).max().unwrap_or_default();
        Ok(Self { regform: regform.clone(), defaults, invited: addresses_in(&invited), highest_id })
    }

    /// The mail to `people`. Indico's own wording fills what is not given, and the link is added if the text lacks it.
    pub fn compose(
        &self,
        (subject, text): (Option<&str>, Option<&str>),
        sender: Option<&Email>,
        people: &[Registrant],
    ) -> Result<Mail> {
        let Defaults { senders, default_subject, default_body } = &self.defaults;
        let (subject, senders) = (subject.unwrap_or(default_subject), senders.iter().map(|(address, _)| address));
        let compose = |text: &str| {
            let mail = Mail::new((subject, text), PLACEHOLDERS, sender, senders)?;
            check_subject(subject, NAMES)?;
            mail.check_names(people.iter().map(|person| [&*person.first_name, &*person.last_name])).map(|()| mail)
        };
        match text.filter(|text| !text.trim().is_empty()) {
            Some(text) if text.contains(LINK) => compose(text),
            Some(text) => compose(&format!("{}\n\n{LINK}", text.trim_end())),
            None => {
                let text = Format::Html.read(default_body);
                Ok(Mail { text, html: default_body.clone(), ..compose("")? })
            }
        }
    }

    /// Gives the addresses that have an invitation afterwards. Indico passes over whoever has registered meanwhile.
    pub async fn send(
        &self,
        writer: &Writer,
        mail: &Mail,
        people: &[Registrant],
        skip_moderation: bool,
        skip_access_check: bool,
    ) -> Result<HashSet<String>> {
        let body = json!({
            "sender_address": mail.sender,
            "subject": mail.subject,
            "body": mail.html,
            "imported": people,
            "skip_existing": true,
            "skip_moderation": skip_moderation,
            "skip_access_check": skip_access_check,
        });
        let regform = &self.regform;
        let record = Invited {
            event: regform.event,
            form: regform.id,
            emails: people.iter().map(|person| person.email.to_string()).collect(),
            highest_invitation_before: self.highest_id,
            invitations: None,
        };
        let writer = &writer.recording(&record);
        let request = writer.write(regform.at(INVITE), format!("inviting {} people", people.len()));
        let now = match request.body(body).json::<InvitationReply>().await {
            Ok(InvitationReply { invitation_list }) => invitation_list,
            failed => {
                let landed = |now: &Vec<Invitation>| now.iter().any(|invitation| record.has(invitation));
                confirm(failed, async { Ok(Some(list(regform).await?).filter(landed)) }).await?
            }
        };
        let ids = now.iter().filter(|invitation| record.has(invitation)).map(|invitation| invitation.id).collect();
        writer.amend(&Invited { invitations: Some(ids), ..record });
        Ok(addresses_in(&now))
    }
}

/// To a write.
#[derive(Deserialize)]
pub(super) struct InvitationReply {
    pub invitation_list: Vec<Invitation>,
}

#[derive(Deserialize)]
pub(super) struct Invitation {
    pub id: u32,
    pub email: String,
    pub state: String,
}

fn addresses_in(list: &[Invitation]) -> HashSet<String> {
    list.iter().map(|invitation| invitation.email.to_lowercase()).collect()
}

pub(super) async fn list(regform: &RegistrationForm) -> Result<Vec<Invitation>> {
    let page = regform.client.read(regform.at(LIST)).page().await?;
    page.rsplit_once("setupInvitationPage(")
        .and_then(|(_, script)| json_after(script, "invitations:"))
        .ok_or_else(|| Error::unsupported("This Indico's list of invitations has a layout that we do not know."))
}
