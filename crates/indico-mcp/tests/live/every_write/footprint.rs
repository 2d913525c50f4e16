//! What a write does besides what it is for: whom it lets in, what it arms, and whether its preview and its declared
//! effects are true.

use indico_mcp::runtime::{Deletes, Effects, Mails, Undo};
use lab::{Audience, Change, Lab, Snapshot};
use serde_json::Value;

use super::cases::Case;
use super::cases::scene::{Scene, start_program};

pub fn check(case: &Case) {
    let (lab, scene) = (Lab::get(), Scene::build(case));
    let effects = case.effects();
    let mut program = start_program(lab.url(), scene.token(), &[]);
    let mut call = |arguments: Value| program.call(&case.full_name(), arguments);
    let (audience, before) = (audience_of(&scene, &scene.facts["event"]), Trace::of(&scene));
    assert!(!before.counts.contains(&1), "stored before the call: {:?}", before.counts);

    let preview = case.preview_arguments(&scene.arguments()).map(&mut call);
    before.require_same(&Trace::of(&scene), "the preview");
    let result = call(scene.arguments());
    if !case.require_expected(&result, lab.version()) {
        return before.require_same(&Trace::of(&scene), "the refused call");
    }
    let after = Trace::of(&scene);
    assert!(after.counts.iter().all(|count| *count == 1), "stored {:?}, and said {}", after.counts, result.text);

    require_opened_as_asked(case, &scene, &audience);
    require_true_effects(effects, &before, &after);
    if effects.repeatable {
        call(scene.arguments());
        after.require_same(&Trace::of(&scene), "the same call again");
    }
    let preview = preview.expect("every writing tool has a preview").ok();
    require_true_word_on_undoing(case, &preview, &result.structured, after.mails > before.mails);
    if let Some(list) = case.previewed_list {
        assert!(!preview[list][0].is_null(), "the preview has no {list}: {preview}");
    } else if effects.mails != Mails::OnSend {
        require_true_preview(&preview["changed"], &result.structured["changed"]);
    }
}

fn audience_of(scene: &Scene, event_id: &Value) -> Audience {
    Lab::get().audience(event_id, &scene.facts["guest"])
}

fn require_opened_as_asked(case: &Case, scene: &Scene, before: &Audience) {
    let (event, category) = (&scene.facts["event"], &scene.facts["category"]);
    let mut opened = before.widened(&audience_of(scene, event));
    let new = format!(
        "select id from events.events where category_id = {category} and id <> {event} and cloned_from_id is null"
    );
    for row in Lab::get().sql(&new) {
        opened.extend(Audience::default().widened(&audience_of(scene, &row["id"])));
    }
    let opened: Vec<_> = opened.iter().map(|what| what.replace("an outsider", "the guest")).collect();
    let is_asked = |what: &String| case.opens.iter().any(|asked| what.starts_with(asked));
    let is_opened = |asked: &&str| opened.iter().any(|what| what.starts_with(asked));
    assert!(
        opened.iter().all(is_asked) && case.opens.iter().all(is_opened),
        "asked {:#?}, got {opened:#?}",
        case.opens
    );
}

fn require_true_effects(effects: Effects, before: &Trace, after: &Trace) {
    let has_mailed = after.mails > before.mails;
    assert!(!has_mailed || effects.mails != Mails::Never, "it mailed, though it declares {effects:?}");
    assert!(has_mailed || effects.mails != Mails::Always, "it mailed nobody, though it declares {effects:?}");
    if !effects.overwrites && effects.deletes == Deletes::Never {
        let mut lost = before.rows.diff(&after.rows);
        lost.retain(|change| !is_addition(change) && !is_bookkeeping(change));
        assert!(lost.is_empty(), "it declares {effects:?}, but replaced {lost:#?}");
    }
}

fn require_true_word_on_undoing(case: &Case, preview: &Value, result: &Value, has_mailed: bool) {
    let undo = case.effects().undo;
    let (has_id, reason) = (result["change_id"].is_string(), &result["cannot_undo"]);
    assert_eq!(has_id, !case.is_final && !matches!(undo, Undo::Never(_)), "{result}");
    assert_eq!((preview["can_undo"] == true, &preview["cannot_undo"]), (has_id, reason), "{preview}");
    let is_partial = !has_id || has_mailed || !case.undo_leaves.is_empty() || !case.lasting_steps.is_empty();
    assert!(reason.is_string() || !is_partial, "it does not say what stays: {result}");
    assert!(reason.is_null() || undo != Undo::Whole, "it declares {undo:?}, but says {reason}");
}

/// A new row or value, or more items in a list.
fn is_addition(change: &Change) -> bool {
    match (&change.from, &change.to) {
        (Value::Array(old), Value::Array(new)) => old.iter().all(|item| new.contains(item)),
        (old, _) => old.is_null(),
    }
}

/// Values that Indico keeps for itself.
fn is_bookkeeping(change: &Change) -> bool {
    change.column.starts_with("last_friendly_") || change.column == "modified_dt"
}

fn require_true_preview(promised: &Value, done: &Value) {
    let promised = promised.as_object().filter(|fields| !fields.is_empty()).expect("the preview has `changed`");
    // The result of something new or gone has no `changed`.
    for (field, change) in promised.iter().filter(|_| done.is_object()) {
        assert!(keeps(&done[field], change), "{field}: promised {change}, but did {}", done[field]);
    }
}

/// A result may know more than its preview did, such as a stored file's checksum, or the time that was `now`.
fn keeps(done: &Value, promised: &Value) -> bool {
    match promised {
        Value::Object(parts) if done.is_object() => parts.iter().all(|(key, part)| keeps(&done[key], part)),
        // What a feature that is off holds is not known beforehand.
        Value::Null => done.is_null() || done.as_array().is_some_and(Vec::is_empty),
        Value::String(time) if time == "now" => done.as_str().is_some_and(|done| done.starts_with(char::is_numeric)),
        _ => done == promised,
    }
}

/// What calls have left in Indico so far.
struct Trace {
    rows: Snapshot,
    /// These reach beyond the event's rows, as to a room's bookings.
    counts: Vec<u64>,
    mails: usize,
}

impl Trace {
    fn of(scene: &Scene) -> Self {
        Self {
            rows: Lab::get().snapshot(scene.facts["event"].clone()),
            counts: scene.counts().concat(),
            mails: scene.mails(),
        }
    }

    #[track_caller]
    fn require_same(&self, later: &Self, what: &str) {
        assert_eq!(self.rows.diff(&later.rows), [], "{what} changed rows");
        assert_eq!(self.counts, later.counts, "{what} stored something");
        assert_eq!(self.mails, later.mails, "{what} sent mail");
    }
}
