use indico::Client;
use indico::contributions::{self, Contribution, ContributionEdit};
use indico::people::Directory;
use indico::tracks::{self, Track};
use indico_agenda::{Key, Plan};
use indico_model::people::PeopleEdit;
use indico_model::text::{TextChange, TextEdit, pick};
use indico_model::{Changes, Minutes, Place, Title, if_allowed};

use crate::tools::prelude::*;
use crate::workflows::timetable::{self, LiveProgramme, Shifted};

pub fn tool() -> Tool {
    let description =
        "Change a talk; what is not given stays. People keep every detail and right that the call does not mention.";
    let routes = &[contributions::EDIT, tracks::LIST_TITLES, contributions::SET_SESSION_OR_TRACK, timetable::MOVE];
    Tool::old_write("update_contribution", Effects::EDITS, description, run).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    contribution_id: ContributionId,
    title: Option<Title>,
    description: Option<String>,
    description_edit: Option<TextEdit>,
    #[serde(default)]
    drop_formatting: bool,
    duration_minutes: Option<Minutes>,
    #[serde(flatten)]
    people: PeopleEdit,
    #[serde(flatten)]
    place: Place,
    /// By name, as is type; empty for none.
    track: Option<String>,
    r#type: Option<String>,
    keywords: Option<Vec<String>>,
    /// Move what follows by the change in length.
    #[serde(default)]
    shift_later: bool,
}

#[derive(Serialize)]
struct Updated {
    event_id: EventId,
    contribution_id: ContributionId,
    title: String,
    url: String,
    changed: Changes,
    shifted: Vec<Shifted>,
}

async fn run(call: Call, given: Parameters) -> Result<Updated> {
    let Parameters { event_id, contribution_id, title, drop_formatting, people, place, keywords, .. } = given;
    let description = TextChange::of_description(given.description, given.description_edit, drop_formatting)?;
    let client = call.client();
    let resize = prepare_resize(&call, event_id, contribution_id, given.duration_minutes, given.shift_later).await?;
    // The talk's own form takes a length that fits, and is open to more people than the timetable is.
    let needs_timetable = resize.as_ref().is_some_and(|(_, plan, _)| plan.steps.len() > 1);
    let edit = ContributionEdit {
        title,
        description,
        drop_formatting,
        duration: given.duration_minutes.filter(|_| !needs_timetable),
        owns_place: false,
        people,
        place,
        kind: given.r#type,
        keywords,
    };
    let directory = Directory::new(event_id);
    let ((edit, spares_length), track_change) = tokio::try_join!(
        edit.prepare_sparing_html(client, event_id, contribution_id, &directory),
        prepare_track(client, event_id, contribution_id, given.track)
    )?;

    let (title, mut changed) = (edit.title(), edit.old_save().await?);
    call.client().warn_of(directory.notes());
    let mut shifted = Vec::new();
    match resize {
        Some((live, plan, contribution)) if needs_timetable || spares_length => {
            let slot = live.carry_out(&plan, contribution).await?;
            changed.merge(slot.changed.unwrap_or_default());
            shifted = slot.shifted;
        }
        Some((_, plan, _)) => call.client().warn_of(plan.warnings(&plan.after)),
        None => {
            if let Some(minutes) = given.duration_minutes.filter(|_| spares_length) {
                changed.merge(resize_alone(client, event_id, contribution_id, minutes).await?);
            }
        }
    }
    if let Some((from, to)) = track_change {
        let stored = contributions::set_track(client, event_id, contribution_id, to.as_ref()).await?.track;
        changed.note("track", from.unwrap_or_default(), stored.unwrap_or_default());
    }
    Ok(Updated {
        event_id,
        contribution_id,
        title,
        url: contributions::url(client, event_id, contribution_id),
        changed,
        shifted,
    })
}

/// What a new length does to the timetable, if the talk is in one that the caller can see.
async fn prepare_resize(
    call: &Call,
    event: EventId,
    contribution: ContributionId,
    minutes: Option<Minutes>,
    shift_later: bool,
) -> Result<Option<(LiveProgramme<'_>, Plan, Key)>> {
    let Some(minutes) = minutes else { return Ok(None) };
    let read = LiveProgramme::read(call, event).await;
    let Some(live) = (if shift_later { Some(read?) } else { if_allowed(read)? }) else { return Ok(None) };
    let Ok(contribution) = live.programme.contribution(contribution) else { return Ok(None) };
    let mut draft = live.draft();
    draft.resize(contribution, minutes.duration(), shift_later)?;
    Ok(Some((live, draft.plan()?, contribution)))
}

/// For a talk that is in no timetable that the caller can see.
async fn resize_alone(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    minutes: Minutes,
) -> Result<Changes> {
    let before = if_allowed(Contribution::read(client, event, contribution).await)?;
    let Some(before) = before.filter(|contribution| contribution.block.is_none()) else {
        return Err(Error::invalid_input(
            "The description is old HTML, and without the timetable Indico changes this talk's length only together \
             with it. Give drop_formatting: true to accept that.",
        ));
    };
    contributions::resize(
        client,
        event,
        contribution,
        minutes.duration(),
        &format!("changing the length of talk {contribution}"),
    )
    .await?;
    let mut changed = Changes::default();
    changed.note("duration_minutes", before.duration.as_mins(), minutes.get().into());
    Ok(changed)
}

/// The talk's current track and the wanted one, if one is given.
async fn prepare_track(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    name: Option<String>,
) -> Result<Option<(Option<String>, Option<Track>)>> {
    let Some(name) = name else { return Ok(None) };
    let (contribution, tracks) =
        tokio::try_join!(Contribution::read(client, event, contribution), tracks::list_titles(client, event))?;
    let wanted = (!name.trim().is_empty()).then(|| pick(&tracks, &name, |track| vec![&track.title]).cloned());
    Ok(Some((contribution.track, wanted.transpose().map_err(|error| error.about("track"))?)))
}
