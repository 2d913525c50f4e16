//! Finds, before the first write, what Indico's forms would refuse of a plan, and looks up its people.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use indico::Right;
use indico::people::Rules;
use indico::sessions::SessionTraits;
use indico_agenda::{Details, Key, Plan, Programme, Step};
use indico_model::people::StoredPerson;
use indico_model::{Changes, Error, Result};
use serde_json::{Value, json};

use super::forms::{PlanForms, form_values};
use crate::workflows::timetable::{LiveProgramme, session_id};

/// A single step checks all that it sends, and leaves nothing half done.
pub fn needs_rehearsal(plan: &Plan) -> bool {
    plan.steps.len() > 1
}

/// For the steps that no session's coordinator may take, which come last.
pub fn require_manager_where_needed(plan: &Plan) -> Result<()> {
    let needs_manager = |step: &&Step| matches!(step, Step::CreateUnscheduled(_) | Step::SetTrack(_));
    match plan.steps.iter().find(needs_manager).filter(|_| !plan.before.manages_event) {
        Some(step) => Err(Error::forbidden(format!("Only the event's managers can {}.", plan.describe(step)))),
        None => Ok(()),
    }
}

/// Whether a first write could pass, and a later one be refused for being in another session.
pub fn spans_sessions(plan: &Plan) -> bool {
    let keys = plan.steps.iter().filter_map(Step::key).filter(|key| plan.after[*key].start.is_some());
    keys.map(|key| plan.after[key].session).collect::<BTreeSet<_>>().len() > 1
}

/// Within one session, a real call finds this out with its first write. Anyone but the event's managers has only the
/// timetables of the sessions that they run.
pub async fn require_rights(live: &LiveProgramme, plan: &Plan) -> Result<()> {
    if plan.before.manages_event {
        return Ok(());
    }
    let needs_timetable =
        |step: &&Step| step.changes_slot() || step.key().is_some_and(|key| !plan.after[key].is_contribution());
    let keys = plan.steps.iter().filter(needs_timetable).filter_map(Step::key);
    // A placeholder has no session, but the block that it is in has a step too.
    let keys = keys.filter(|key| plan.before.known(*key).is_some() || plan.after[*key].start.is_some());
    let sessions: BTreeSet<_> = keys.map(|key| session_id(&plan.after, key)).collect();
    for session in sessions {
        let session = session.ok_or_else(|| {
            Right::ManageEvent.refusal("The token's user may not change the timetable outside a session.")
        })?;
        SessionTraits::read(&live.client, live.event.id, session).await?;
    }
    Ok(())
}

/// Gives the details that each created or edited activity would get.
pub async fn rehearse(live: &LiveProgramme, plan: &Plan) -> Result<BTreeMap<Key, Changes>> {
    let state = plan.start();
    let forms = PlanForms { client: &live.client, live, plan, programme: &state.programme };
    let brings_people = |step: &Step| match step {
        Step::Create { key, .. } | Step::CreateUnscheduled(key) => plan.details(*key).people.is_some(),
        Step::WriteSubcontribution { details, .. } => details.people.is_some(),
        _ => false,
    };
    let rules = if plan.steps.iter().any(brings_people) { live.rules_for_people().await? } else { None };
    let check = async |step| {
        let checked = check(&forms, step, rules.as_ref()).await;
        checked.map_err(|error| error.about(format_args!("Cannot {}", plan.describe(step))).and("Nothing was changed."))
    };
    let checks: Vec<_> = plan.steps.iter().map(check).collect();
    Ok(try_join_all(checks).await?.into_iter().flatten().collect())
}

async fn check(forms: &PlanForms<'_>, step: &Step, rules: Option<&Rules>) -> Result<Option<(Key, Changes)>> {
    let PlanForms { client, live, plan, .. } = *forms;
    let check_new = async |details: Details, is_contribution: bool| {
        let new = form_values(details, &[], false)?;
        new.check_description()?;
        let Some(rules) = rules else { return Ok(()) };
        live.directory.check(client, rules, &new.people, is_contribution).await
    };
    match *step {
        Step::Create { key, .. } | Step::CreateUnscheduled(key) => {
            check_new(plan.details(key), plan.after[key].is_contribution()).await?;
            let mut changes = Changes::creating(planned_details(&plan.after, key));
            changes.merge(Changes::creating(json!(plan.details(key).place)));
            Ok(Some((key, changes)))
        }
        Step::Edit(key) if needs_its_form(live, key, &plan.details(key)) => {
            Ok(Some((key, forms.edit(key, plan.describe(step)).await?.changes()?)))
        }
        Step::Edit(key) => {
            Ok(Some((key, Changes::between(&planned_details(&plan.before, key), &planned_details(&plan.after, key)))))
        }
        Step::WriteSubcontribution { contribution, position, length, ref details } => {
            if forms.edit_subcontribution(contribution, position, length, details).await?.is_none() {
                check_new(Details::clone(details), false).await?;
            }
            Ok(None)
        }
        _ => Ok(None),
    }
}

/// Only a new room, type or board, or a new title beside a plain description, cannot be refused and is known without the form.
fn needs_its_form(live: &LiveProgramme, key: Key, details: &Details) -> bool {
    let Details { title, place, description, description_edit, people, kind: _, board_number: _ } = details;
    live.marked_up.contains(&key)
        || people.is_some()
        || description.is_some()
        || description_edit.is_some()
        || place.venue_name.is_some()
        || place.address.is_some()
        || title.as_deref().is_some_and(|title| title.contains('…'))
}

fn planned_details(programme: &Programme, key: Key) -> Value {
    let activity = &programme[key];
    let persons: Vec<_> = activity.people.iter().map(StoredPerson::describe).collect();
    json!({
        "title": activity.title,
        "description": activity.description,
        "persons": persons,
        "room_name": programme.room_of(key),
    })
}
