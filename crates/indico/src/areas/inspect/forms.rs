//! Checks that Indico's forms still have the fields that we need, without submitting any.

use indico_model::ids::EventId;
use indico_model::time::Date;
use indico_model::{EntryKind, Result};

use crate::Owner;
use crate::events::Event;
use crate::form::Form;
use crate::http::{Client, Route, Segment};
use crate::owner::OwnerPath;
use crate::timetable::Timetable;

/// One of each kind of thing that an event has, to open forms for.
pub struct SampleEvent {
    ids: Vec<(&'static str, String)>,
    /// The event as an owner of material.
    owner: OwnerPath,
    day: Date,
}

pub enum FormCheck {
    /// The fields that the form lacks; none if all is well.
    Lacks(Vec<&'static str>),
    /// The form is about a kind of thing that the sample has none of.
    NeedsA(&'static str),
}

impl SampleEvent {
    pub async fn of(client: &Client, event: EventId) -> Result<Self> {
        let (header, timetable) = tokio::try_join!(Event::read(client, event), Timetable::read(client, event))?;
        let block = timetable.entries.iter().find(|entry| entry.kind == EntryKind::SessionBlock);
        let attached = header.material.iter().find_map(|folder| Some((folder.id, folder.attachments.first()?.id)));
        let ids = [
            ("event", Some(event.0)),
            ("category", header.category.as_ref().map(|(id, _)| id.0)),
            ("contribution", timetable.entries.iter().find_map(|entry| Some(entry.contribution_id()?.0))),
            ("session", block.and_then(|block| Some(block.session_id()?.0))),
            ("entry", block.map(|block| block.id.0)),
            ("folder", attached.map(|(folder, _)| folder.0)),
            ("attachment", attached.map(|(_, attachment)| attachment.0)),
        ];
        let ids = ids
            .into_iter()
            .filter_map(|(kind, id)| Some((kind, id?.to_string())))
            .chain([("type", "meeting".to_owned())]);
        Ok(Self { ids: ids.collect(), owner: Owner::Event(event).in_event(), day: header.dates().start.date() })
    }

    pub async fn check(&self, client: &Client, form: Route) -> Result<FormCheck> {
        let mut parts: Vec<&dyn Segment> = Vec::new();
        for placeholder in form.path.split(['{', '}']).skip(1).step_by(2) {
            match self.ids.iter().find(|(kind, _)| *kind == placeholder) {
                Some((_, id)) => parts.push(id),
                None if placeholder == "/owner" => parts.push(&self.owner),
                None => return Ok(FormCheck::NeedsA(placeholder)),
            }
        }
        // The timetable's dialogs need a day, and the others ignore it.
        let loaded = Form::load(client, form.at(&parts).query("day", self.day)).await?;
        Ok(FormCheck::Lacks(form.fields.iter().copied().filter(|field| !loaded.has(field)).collect()))
    }
}
