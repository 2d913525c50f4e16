//! Changing a contribution, which Indico spreads over its form, the timetable and its track.

use indico::contributions::{self, Contribution, ContributionEdit};
use indico::people::{self, Directory};
use indico::tracks::{self, Track};
use indico::{Client, Edit, Owner, Route, Writer};
use indico_agenda::{Key, Shift, ShiftRule};
use indico_model::ids::{ContributionId, EventId};
use indico_model::text::pick;
use indico_model::{Cause, Changes, Error, Minutes, Result, if_allowed};

use super::contribution_undo::LengthChanged;
use super::timetable::{self, LiveProgramme, TimetableChange};
use super::track_assignment::TrackChanged;

pub const ROUTES: Route =
    Route::group(&[contributions::EDIT, tracks::LIST_TITLES, contributions::SET_SESSION_OR_TRACK, timetable::MOVE]);

pub struct ContributionUpdate {
    event: EventId,
    contribution: ContributionId,
    form: Edit,
    /// A length that the form does not take.
    resize: Option<Resize>,
    pub shift_rule: Option<ShiftRule>,
    /// The contribution with its present track, and the wanted one.
    track: Option<(Contribution, Option<Track>)>,
}

enum Resize {
    InTimetable(Box<TimetableChange>, Key),
    /// Of a contribution that is in no timetable that the caller can see.
    Alone {
        from_minutes: i64,
        to: Minutes,
    },
}

impl ContributionUpdate {
    /// `track` is a name, or empty for none.
    pub async fn prepare(
        client: &Client,
        (event, contribution): (EventId, ContributionId),
        mut edit: ContributionEdit,
        track: Option<String>,
        shift: Shift,
    ) -> Result<Self> {
        let minutes = edit.duration;
        let (in_timetable, shift_rule) =
            resize_in_timetable(client, event, contribution, minutes, shift).await?.unzip();
        // The form takes a length that fits, and is open to more people than the timetable is.
        let needs_timetable = in_timetable.as_ref().is_some_and(|(change, key)| !change.plan.moves_only(*key));
        edit.duration = minutes.filter(|_| !needs_timetable);
        let directory = Directory::new(event);
        let ((form, spares_length), track) = tokio::try_join!(
            edit.prepare_sparing_html(client, event, contribution, &directory),
            find_track(client, event, contribution, track)
        )?;
        client.warn_of(directory.notes());
        let resize = match (in_timetable, minutes) {
            (Some((change, key)), _) if needs_timetable || spares_length => {
                Some(Resize::InTimetable(change.into(), key))
            }
            (Some((change, _)), _) => {
                client.warn_of(change.plan.warnings(&change.plan.after));
                None
            }
            (None, Some(to)) if spares_length => Some(resize_alone(client, event, contribution, to).await?),
            (None, _) => None,
        };
        Ok(Self { event, contribution, form, resize, shift_rule: shift_rule.flatten(), track })
    }

    pub fn title(&self) -> String {
        self.form.title()
    }

    /// What else a new length moves.
    pub fn in_timetable(&self) -> Option<(&TimetableChange, Key)> {
        match &self.resize {
            Some(Resize::InTimetable(change, key)) => Some((change, *key)),
            _ => None,
        }
    }

    pub async fn preview(&self) -> Result<Changes> {
        let mut changed = self.form.changes()?;
        match &self.resize {
            Some(Resize::InTimetable(change, key)) => {
                changed.merge(change.plan.slot_changes(*key, &change.preview().await?.programme));
            }
            Some(Resize::Alone { from_minutes, to }) => {
                changed.note("duration_minutes", *from_minutes, to.get().into())
            }
            None => {}
        }
        if let Some((from, to)) = &self.track {
            changed.note(
                "track",
                from.track.as_deref().unwrap_or_default(),
                to.as_ref().map_or("", |track| &track.title),
            );
        }
        Ok(changed)
    }

    pub async fn apply(self, writer: &Writer) -> Result<Changes> {
        let Self { event, contribution, form, resize, track, .. } = self;
        let keeping = people::keeping_submitters(writer, Owner::Contribution(event, contribution), &form).await?;
        let mut changed = form.save(&keeping).await?;
        match resize {
            Some(Resize::InTimetable(change, key)) => {
                changed.merge(change.plan.slot_changes(key, &change.apply(&writer.uncancellable()).await?.programme));
            }
            Some(Resize::Alone { from_minutes, to }) => {
                let action = format!("changing the length of talk {contribution}");
                let record = LengthChanged {
                    event,
                    contribution,
                    minutes_before: from_minutes,
                    minutes_written: to.get().into(),
                };
                contributions::resize(&writer.recording(&record), event, contribution, to.duration(), &action).await?;
                changed.note("duration_minutes", from_minutes, to.get().into());
            }
            None => {}
        }
        if let Some((from, to)) = track.filter(|(from, to)| from.track_id != to.as_ref().map(|track| track.id)) {
            let record =
                TrackChanged { event, contribution, before: from.track_id, written: to.as_ref().map(|track| track.id) };
            let stored =
                contributions::set_track(&writer.recording(&record), event, contribution, to.as_ref()).await?.track;
            changed.note("track", from.track.unwrap_or_default(), stored.unwrap_or_default());
        }
        Ok(changed)
    }
}

/// `None` unless there is a new length, and the contribution is in a timetable that the caller can see.
async fn resize_in_timetable(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    minutes: Option<Minutes>,
    shift: Shift,
) -> Result<Option<((TimetableChange, Key), Option<ShiftRule>)>> {
    let Some(minutes) = minutes else { return Ok(None) };
    let read = LiveProgramme::read(client, event).await;
    let Some(live) = (if shift != Shift::Nothing { Some(read?) } else { if_allowed(read)? }) else { return Ok(None) };
    let Ok(key) = live.programme.contribution(contribution) else { return Ok(None) };
    let mut draft = live.draft();
    let rule = draft.resize(key, minutes.duration(), shift)?;
    Ok(Some(((live.prepare(draft).await?, key), rule)))
}

async fn resize_alone(client: &Client, event: EventId, contribution: ContributionId, to: Minutes) -> Result<Resize> {
    let before = if_allowed(Contribution::read(client, event, contribution).await)?;
    let before = before.filter(|contribution| contribution.block.is_none()).ok_or_else(|| {
        Error::invalid_input(
            "The description is old HTML, and without the timetable Indico changes this talk's length only together \
             with it.",
        )
        .because(Cause::LosesFormatting)
    })?;
    Ok(Resize::Alone { from_minutes: before.duration.as_mins(), to })
}

async fn find_track(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    name: Option<String>,
) -> Result<Option<(Contribution, Option<Track>)>> {
    let Some(name) = name else { return Ok(None) };
    let (contribution, tracks) =
        tokio::try_join!(Contribution::read(client, event, contribution), tracks::list_titles(client, event))?;
    let wanted = (!name.trim().is_empty()).then(|| pick(&tracks, &name, |track| vec![&track.title]).cloned());
    Ok(Some((contribution, wanted.transpose().map_err(|error| error.about("track"))?)))
}
