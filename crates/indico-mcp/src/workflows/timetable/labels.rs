//! The tracks and contribution types that an agenda names.

use std::collections::{BTreeSet, HashSet};

use indico::tracks::{self, Track};
use indico_agenda::{Agenda, Item, Labels};
use indico_model::text::{comma_list, pick};
use indico_model::{Result, if_allowed};

use super::LiveProgramme;

impl LiveProgramme {
    /// Gives them the event's spelling. Those that it lacks are left out, with a warning.
    pub(super) async fn recognise_labels(&mut self, agenda: &mut Agenda) -> Result<()> {
        let (client, event, day) = (&self.client, self.event.id, *self.programme.days().start());
        let names_any = |label: fn(&Item) -> &Option<String>| agenda.items.iter().any(|it| label(it).is_some());
        let tracks = async {
            match names_any(|item| &item.track) {
                true => if_allowed(tracks::list_titles(client, event).await),
                false => Ok(None),
            }
        };
        let types = async {
            match names_any(|item| &item.r#type) {
                true => if_allowed(self.creation_forms.contribution_types(client, event, day).await),
                false => Ok(None),
            }
        };
        let (tracks, types) = tokio::try_join!(tracks, types)?;
        // A coordinator may read neither list, but sees those that are in use.
        let in_use = |label: fn(&Labels) -> &String| {
            let names: HashSet<_> = self.programme.activities().map(|(_, it)| label(&it.labels).clone()).collect();
            names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        let titles = tracks.as_ref().map(|tracks| tracks.iter().map(|track| track.title.clone()).collect());
        let titles = titles.unwrap_or_else(|| in_use(|labels| &labels.track));
        self.keep_known("track", &titles, agenda.items.iter_mut().map(|item| &mut item.track));
        let types = types.unwrap_or_else(|| in_use(|labels| &labels.kind));
        self.keep_known("contribution type", &types, agenda.items.iter_mut().map(|item| &mut item.r#type));
        self.tracks = tracks.unwrap_or_default();
        Ok(())
    }

    fn keep_known<'a>(&self, what: &str, known: &[String], names: impl Iterator<Item = &'a mut Option<String>>) {
        let mut unknown = BTreeSet::new();
        for name in names {
            let Some(given) = name.take().filter(|given| !given.trim().is_empty()) else { continue };
            *name = pick(known, &given, |name| vec![name]).ok().cloned();
            unknown.extend(name.is_none().then_some(given));
        }
        if unknown.is_empty() {
            return;
        }
        let quoted = |name: &String| format!("{name:?}");
        let choices = match known {
            [] => "It has none.".to_owned(),
            known => format!("It has: {}.", comma_list(known.iter().map(quoted), 30)),
        };
        let unknown = comma_list(unknown.iter().map(quoted), 10);
        self.client.warn(format!("The event has no {what} {unknown}, so none is set for those talks. {choices}"));
    }

    pub(super) fn track_called(&self, title: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.title == title)
    }
}
