//! Choosing types, tracks and sessions in the forms for abstracts.

use indico_model::ids::TrackId;
use indico_model::text::comma_list;
use indico_model::{Error, Result};

use crate::form::{Choice, Fields};

/// Chooses a contribution type by its name. Where there are none to choose from, Indico's forms lack the field.
pub(super) fn choose_type(form: &mut Fields, field: &str, name: Option<&str>) -> Result<()> {
    match name {
        Some(name) if form.has(field) => form.choose(field, name),
        Some(name) if !name.trim().is_empty() => Err(Error::invalid_input(
            "type: this event offers no types of talk. A manager can add some in Indico, under Contributions > Settings.",
        )),
        _ => Ok(()),
    }
}

/// Indico would drop an id that a list of boxes does not offer, and report success. `name` is for the refusal.
pub(super) fn choose_ids(form: &mut Fields, field: &str, name: &str, ids: &[impl ToString]) -> Result<()> {
    let ids: Vec<_> = ids.iter().map(ToString::to_string).collect();
    if let Some(unknown) = ids.iter().find(|id| offered(form, field).all(|choice| choice.value != **id)) {
        let offered = comma_list(offered(form, field).map(|choice| format!("{} {:?}", choice.value, choice.label)), 40);
        return Err(Error::invalid_input(format!("{name}: {unknown} is not on offer. There are: {offered}.")));
    }
    if ids.is_empty() { Ok(()) } else { form.set_all(field, ids) }
}

/// Makes these the only tracks. Where just one is allowed, the field is a select with a blank choice.
pub(super) fn replace_tracks(form: &mut Fields, field: &str, tracks: &[TrackId]) -> Result<()> {
    let mut tracks = tracks.to_vec();
    // In the form's order, so that the same tracks are no change.
    tracks.sort_by_key(|track| offered(form, field).position(|choice| choice.value == track.to_string()));
    tracks.dedup();
    let takes_one = form.field(field).is_some_and(|it| it.choices.len() > offered(form, field).count());
    match tracks.len() {
        0 if takes_one => form.choose(field, ""),
        0 if form.has(field) => form.set_all(field, Vec::new()),
        2.. if takes_one => Err(Error::invalid_input("track_ids: this call takes one track only.")),
        _ => choose_ids(form, field, "track_ids", &tracks),
    }
}

pub(super) fn selected_labels<'a>(form: &'a Fields, field: &str) -> Vec<&'a str> {
    let selected = offered(form, field).filter(|choice| form.values(field).contains(&choice.value));
    selected.map(|choice| choice.label.as_str()).collect()
}

/// Without the choice of none, which has no id.
fn offered<'a>(form: &'a Fields, field: &str) -> impl Iterator<Item = &'a Choice> + use<'a> {
    let choices = form.field(field).into_iter().flat_map(|field| &field.choices);
    choices.filter(|choice| choice.value.parse::<u32>().is_ok())
}
