//! All that deleting a form would take along or cut loose.

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{AttachmentId, EventId, FolderId};
use scraper::{ElementRef, Html};

use super::FormSummary;
use crate::events::log::{self, Log, LogEntry};
use crate::form::Form;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Route, Target};
use crate::registration::{RegistrationForm, invitations};
use crate::{Owner, reminders};

const TEMPLATES: Route = Route::get("event/{event}/manage/designer/");
const OWN_PROTECTION: Route = Route::get("event/{event}/manage/show-non-inheriting");
const FOLDER: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/");
const ATTACHMENT: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/");
pub(super) const ROUTES: Route =
    Route::group(&[TEMPLATES, OWN_PROTECTION, FOLDER, ATTACHMENT, invitations::LIST, reminders::FILTERS, log::READ]);

/// In words. `created` is the log's entry for the form's creation.
pub(super) async fn of(regform: &RegistrationForm, summary: &FormSummary, created: u64) -> Result<Vec<String>> {
    let client = &regform.client;
    let (invitations, templates, reminders, access_entries, material) = tokio::try_join!(
        client.read(regform.at(invitations::LIST)).page(),
        client.read(TEMPLATES.at(&[&regform.event])).page(),
        reminders::limited_to_form(client, regform.event, regform.id),
        has_access_entries(regform, &summary.title, created),
        material_open_to(regform),
    )?;
    let uses = [
        (summary.registration_count != Some(0), "registrations"),
        (numbers_after::<u32>(&invitations, "/invitations/").next().is_some(), "invitations"),
        (templates.contains(&format!("/manage/registration/{}/\"", regform.id)), "a linked badge or ticket template"),
        (access_entries, "a place on the access list of the event, a session or a talk"),
    ];
    let uses = uses.into_iter().filter(|(is_used, _)| *is_used).map(|(_, what)| what.to_owned());
    Ok(uses.chain(reminders).chain(material).collect())
}

/// Reading every session's and talk's list would take a request each. The log names a form only by its title.
async fn has_access_entries(regform: &RegistrationForm, title: &str, created: u64) -> Result<bool> {
    let log = Log::of_event(&regform.client, regform.event, None, Some("ACL")).after(created).await?;
    let is_ours = |entry: &&LogEntry| entry.detail("Registration Form") == Some(title);
    let count = |deed| log.iter().filter(is_ours).filter(|entry| entry.description.starts_with(deed)).count();
    Ok(count("ACL entry added") > count("ACL entry removed"))
}

/// Indico does not log the access lists of material.
async fn material_open_to(regform: &RegistrationForm) -> Result<Vec<String>> {
    let client = &regform.client;
    let protected = protected_material(&client.read(OWN_PROTECTION.at(&[&regform.event])).page().await?, regform.event);
    let forms: Vec<_> = protected.iter().map(|(_, target)| Form::load(client, target.clone())).collect();
    let (forms, identifier) = (try_join_all(forms).await?, format!("\"RegistrationForm:{}\"", regform.id));
    let open = protected.iter().zip(forms).filter(|(_, form)| form.text("acl").contains(&identifier));
    Ok(open.map(|((title, _), _)| format!("a place on the access list of {title:?}")).collect())
}

/// The title and the form of each file, link and folder on the page.
fn protected_material(page: &str, event: EventId) -> Vec<(String, Target)> {
    let material = |link: ElementRef| {
        let (path, ids) = link.attr("data-href")?.split_once("/attachments/")?;
        let (owner, mut ids) = (Owner::in_path(event, path.trim_start_matches('/')).in_event(), ids.split('/'));
        let folder: FolderId = ids.next()?.parse().ok()?;
        let target = match ids.next().and_then(|id| id.parse::<AttachmentId>().ok()) {
            Some(attachment) => ATTACHMENT.at(&[&event, &owner, &folder, &attachment]),
            None => FOLDER.at(&[&event, &owner, &folder]),
        };
        Some((text_of(link), target))
    };
    select(Html::parse_document(page).root_element(), "a[data-href]").into_iter().filter_map(material).collect()
}
