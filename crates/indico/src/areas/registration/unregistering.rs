//! Removing the registrations that a manager's call made. Indico mails nobody for that.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use indico_model::events::LogRealm;
use indico_model::ids::{EventId, RegistrationFormId, RegistrationId};
use indico_model::registration::RegistrationState;
use indico_model::text::comma_list;
use indico_model::time::Timestamp;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::updating::RegistrationUpdated;
use super::{Registration, RegistrationForm, listing};
use crate::events::log::{self, Log, LogEntry};
use crate::http::{Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, as_conflict, changed_since, is_about};
use crate::users;

const DELETE: Route = Route::new(Verb::Post, "event/{event}/manage/registration/{form}/registrations/delete");

/// How Indico's log, which is never translated, begins the entry for a registration's arrival.
const LOGGED_AS_NEW: &str = "New registration: ";
const LOGGED_AS_CORRECTED: &str = "Registration modified: ";
const LOGGED_AS_NEW_STATE: &str = "Registration for \"";

/// All of a call's registrations. Each request has a [`RegistrationSent`] too.
#[derive(Serialize, Deserialize)]
pub struct RegistrationsMade {
    event: EventId,
    form: RegistrationFormId,
    /// By address, once they are all made.
    ids: BTreeMap<String, RegistrationId>,
}

#[derive(Serialize, Deserialize)]
pub struct RegistrationSent {
    pub(super) email: String,
    pub(super) at: Timestamp,
}

impl Record for RegistrationSent {
    const KIND: &'static str = "registration_sent";
    const ROUTES: Route = Route::group(&[]);

    /// [`RegistrationsMade`] includes it.
    async fn reverse(self, _: &Undoing) -> Result<Reversal> {
        Ok(Reversal::default())
    }
}

impl RegistrationsMade {
    pub fn new(regform: &RegistrationForm, made: &[Registration]) -> Self {
        let ids = made.iter().map(|person| (person.email.clone(), person.id)).collect();
        Self { event: regform.event, form: regform.id, ids }
    }

    /// The registration that came of `sent`, if it is still there.
    async fn untouched(
        &self,
        regform: &RegistrationForm,
        (everyone, undone): (&[Registration], &[RegistrationUpdated]),
        sent: &RegistrationSent,
    ) -> Result<Option<Registration>> {
        let id = self.ids.get(&sent.email);
        let is_it = |person: &&Registration| id.map_or(person.email == sent.email, |id| person.id == *id);
        let Some(person) = everyone.iter().find(is_it) else { return Ok(None) };
        let log = Log::of_registration(&regform.client, regform.event, person.id).after(0).await;
        let log = log.map_err(|error| as_conflict(person.in_words(), error))?;
        if id.is_none() && !came_of(regform, person, &log, sent).await? {
            return Ok(None);
        }
        require_untouched(regform, person, &without_undone(regform, person, log, undone).await?).await?;
        Ok(Some(person.clone()))
    }
}

impl Record for RegistrationsMade {
    const KIND: &'static str = "registrations_made";
    const ROUTES: Route = Route::group(&[DELETE, listing::LIST, log::READ, users::WHO]);
    const INCLUDES: &'static [&'static str] = &[RegistrationSent::KIND];

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let (everyone, sent) = (regform.list().await?, undoing.records::<RegistrationSent>()?);
        let undone = undoing.undone_records::<RegistrationUpdated>()?;
        let checks: Vec<_> = sent.iter().map(|sent| self.untouched(&regform, (&everyone, &undone), sent)).collect();
        let ours: Vec<_> = try_join_all(checks).await?.into_iter().flatten().collect();
        if ours.is_empty() {
            return Ok(Reversal::default());
        }
        let removal = |person: &Registration| (person.in_words(), Changes::removing(json!({"email": person.email})));
        let ids = ours.iter().map(|person| person.id).collect();
        Ok(Reversal::new(ours.iter().map(removal).collect(), async move |writer| delete(&writer, &regform, ids).await))
    }
}

/// For a call that ended before it learnt the ids: they may have registered since, or been entered by someone else.
async fn came_of(
    regform: &RegistrationForm,
    person: &Registration,
    log: &[LogEntry],
    sent: &RegistrationSent,
) -> Result<bool> {
    let (caller, (_, details)) = tokio::try_join!(users::who(&regform.client), regform.read(person.id))?;
    let caller = caller.map(|user| user.name());
    let is_by_caller = log.iter().any(|entry| {
        entry.description.starts_with(LOGGED_AS_NEW)
            && entry.is_in(LogRealm::Management)
            && entry.user() == caller.as_deref()
    });
    if is_by_caller && !details.registration_date.is_some_and(|made| is_about(made, sent.at)) {
        return Err(Error::conflict(format!("Whether this change made {} cannot be told.", person.in_words())));
    }
    Ok(is_by_caller)
}

/// A registration's log without the caller's updates that were taken back. It does not say what a correction changed,
/// so those are left out only if each is one of ours or its undoing.
async fn without_undone(
    regform: &RegistrationForm,
    person: &Registration,
    mut log: Vec<LogEntry>,
    undone: &[RegistrationUpdated],
) -> Result<Vec<LogEntry>> {
    let undone: Vec<_> = undone.iter().filter(|update| update.registration == person.id).collect();
    if undone.is_empty() {
        return Ok(log);
    }
    let (caller, (_, details)) = tokio::try_join!(users::who(&regform.client), regform.read(person.id))?;
    let Some(caller) = caller.map(|user| user.name()) else { return Ok(log) };
    let is_own = |entry: &LogEntry, start| entry.description.starts_with(start) && entry.user() == Some(&caller);
    let corrections = log.iter().filter(|entry| is_own(entry, LOGGED_AS_CORRECTED)).count();
    if corrections == 2 * undone.iter().filter(|update| update.has_answers()).count() {
        log.retain(|entry| !is_own(entry, LOGGED_AS_CORRECTED));
    }
    // The state counts as it is now.
    if details.is_paid != Some(true) {
        log.retain(|entry| !is_own(entry, LOGGED_AS_NEW_STATE));
    }
    Ok(log)
}

async fn require_untouched(regform: &RegistrationForm, person: &Registration, log: &[LogEntry]) -> Result<()> {
    let thing = person.in_words();
    match person.state {
        _ if person.checked_in => return Err(changed_since(thing, "checked_in", true)),
        _ if !person.tags.is_empty() => return Err(changed_since(thing, "tags", &person.tags)),
        RegistrationState::Complete => {}
        // A payment that is under way is not logged.
        RegistrationState::Unpaid if regform.read(person.id).await?.1.is_paid == Some(true) => {
            return Err(changed_since(thing, "is_paid", true));
        }
        RegistrationState::Unpaid => {}
        state => return Err(changed_since(thing, "state", state)),
    }
    let later: Vec<_> = log.iter().filter(|entry| is_work(entry)).map(|entry| &entry.description).collect();
    match later.is_empty() {
        true => Ok(()),
        false => Err(Error::conflict(format!("Indico has logged later work on {thing}: {}.", comma_list(later, 5)))),
    }
}

/// Tags and the check-in count as they are now, as they may have been taken back.
fn is_work(entry: &LogEntry) -> bool {
    let text = &entry.description;
    !(entry.is_mail()
        || [LOGGED_AS_NEW, "Tags added to ", "Tags removed from "].iter().any(|start| text.starts_with(start))
        || ["\" has been checked in", "\" check-in has been reset"].iter().any(|end| text.ends_with(end)))
}

async fn delete(writer: &Writer, regform: &RegistrationForm, ids: Vec<RegistrationId>) -> Result<()> {
    let request = writer.write(regform.at(DELETE), format!("deleting the registrations {}", comma_list(&ids, 25)));
    let sent = request.field_for_each("registration_id", &ids).done().await;
    let look = async { Ok(regform.list().await?.iter().all(|person| !ids.contains(&person.id)).then_some(())) };
    confirm(sent, look).await
}
