//! All that deleting a form would take along or cut loose.

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::{AttachmentId, EventId, FolderId};
use scraper::{ElementRef, Html};

use super::FormSummary;
use crate::access::{self, Access};
use crate::form::Form;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route, Target};
use crate::registration::{RegistrationForm, invitations};
use crate::{Owner, contributions, reminders, sessions};

const TEMPLATES: Route = Route::get("event/{event}/manage/designer/");
const OWN_PROTECTION: Route = Route::get("event/{event}/manage/show-non-inheriting");
const FOLDER: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/");
const ATTACHMENT: Route = Route::get("event/{event}/manage{/owner}/attachments/{folder}/{attachment}/");
pub(super) const ROUTES: Route = Route::group(&[
    TEMPLATES,
    OWN_PROTECTION,
    FOLDER,
    ATTACHMENT,
    invitations::LIST,
    reminders::FILTERS,
    access::FORMS,
    sessions::LIST,
    contributions::LIST,
]);

/// In words.
pub(super) async fn of(regform: &RegistrationForm, summary: &FormSummary) -> Result<Vec<String>> {
    let (client, identifier) = (&regform.client, format!("RegistrationForm:{}", regform.id));
    let (invitations, templates, reminders, programme, material) = tokio::try_join!(
        client.read(regform.at(invitations::LIST)).page(),
        client.read(TEMPLATES.at(&[&regform.event])).page(),
        reminders::limited_to_form(client, regform.event, regform.id),
        programme_open_to(client, regform.event, &identifier),
        material_open_to(client, regform.event, &identifier),
    )?;
    let uses = [
        (summary.registration_count != Some(0), "registrations"),
        (numbers_after::<u32>(&invitations, "/invitations/").next().is_some(), "invitations"),
        (templates.contains(&format!("/manage/registration/{}/\"", regform.id)), "a linked badge or ticket template"),
    ];
    let uses = uses.into_iter().filter(|(is_used, _)| *is_used).map(|(_, what)| what.to_owned());
    let lists = programme.into_iter().chain(material).map(|thing| format!("a place on the access list of {thing}"));
    Ok(uses.chain(reminders).chain(lists).collect())
}

/// It takes a request for each session and talk, as Indico neither exports nor logs these entries.
async fn programme_open_to(client: &Client, event: EventId, identifier: &str) -> Result<Vec<String>> {
    let (sessions, talks) = tokio::try_join!(sessions::list(client, event), contributions::list(client, event))?;
    let sessions = sessions.iter().map(|session| Owner::Session(event, session.id));
    let owners = sessions.chain(talks.iter().map(|talk| Owner::Contribution(event, talk.id)));
    let owners: Vec<_> = [Owner::Event(event)].into_iter().chain(owners).collect();
    let if_open = async |owner: Owner| {
        let access = Access::load(client, owner).await?;
        let is_open = access.stored().entries.iter().any(|entry| entry.principal.identifier == identifier);
        Ok(is_open.then(|| access.protectable.to_string()))
    };
    let checks: Vec<_> = owners.into_iter().map(if_open).collect();
    try_join_all(checks).await.map(|open| open.into_iter().flatten().collect())
}

/// Only protected material has a list.
async fn material_open_to(client: &Client, event: EventId, identifier: &str) -> Result<Vec<String>> {
    let protected = protected_material(&client.read(OWN_PROTECTION.at(&[&event])).page().await?, event);
    let forms: Vec<_> = protected.iter().map(|(_, target)| Form::load(client, target.clone())).collect();
    let (forms, quoted) = (try_join_all(forms).await?, format!("{identifier:?}"));
    let open = protected.iter().zip(forms).filter(|(_, form)| form.text("acl").contains(&quoted));
    Ok(open.map(|((title, _), _)| format!("{title:?}")).collect())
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
