//! The records of new contributions and subcontributions, and whether their own fields are still as we made them.

use indico_model::ids::{ContributionId, EventId, SessionId, SubcontributionId, TrackId};
use indico_model::text::{Format, is_same_text};

use indico_model::{Place, Result, if_found};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{StoredContribution, edit, subcontribution_forms};
use crate::form::{Fields, Form};
use crate::http::Client;
use crate::people::{self, ListedPerson};
use crate::undo::changed_since;

/// What we put into a creation form. The other fields of what we make are empty.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct CreationValues {
    pub title: String,
    description: String,
    minutes: Option<i64>,
    /// `None` if it is inherited.
    place: Option<Place>,
    pub people: Vec<ListedPerson>,
}

impl CreationValues {
    pub(super) fn of(form: &Fields, people_field: &str) -> Result<Self> {
        Ok(Self {
            title: form.text("title").to_owned(),
            description: form.text("description").to_owned(),
            minutes: form.minutes("duration"),
            place: form.place_of_its_own()?,
            people: ListedPerson::all_in(form, people_field)?,
        })
    }

    /// `others` are further fields that differ, or do not.
    fn require_same(&self, thing: &str, now: &Self, has_same_people: bool, others: Vec<(String, Value)>) -> Result<()> {
        let parts = |place: &Option<Place>| {
            let place = place.clone()?;
            Some([place.venue_name, place.room_name, place.address].map(Option::unwrap_or_default))
        };
        let own = [
            ("title", self.title != now.title, json!(now.title)),
            (
                "description",
                !is_same_text(&self.description, &now.description),
                json!(Format::Markdown.read(&now.description)),
            ),
            ("duration_minutes", now.minutes.is_some() && self.minutes != now.minutes, json!(now.minutes)),
            ("The place", parts(&self.place) != parts(&now.place), json!(now.place)),
            ("persons", !has_same_people, now.people.iter().map(ListedPerson::in_words).collect()),
        ];
        let own = own.into_iter().filter(|(_, differs, _)| *differs).map(|(field, _, now)| (field.to_owned(), now));
        let is_filled = |(_, value): &(String, Value)| ![json!(null), json!(""), json!([])].contains(value);
        let mut changed = own.chain(others.into_iter().filter(is_filled));
        changed.next().map_or(Ok(()), |(field, now)| Err(changed_since(thing, &field, now)))
    }
}

/// It is reversed by the area `reversals`, which knows all that may hang on a contribution.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ContributionCreated {
    pub(crate) event: EventId,
    /// `None` until Indico has told it.
    pub id: Option<ContributionId>,
    /// Those that had its title already.
    pub(crate) namesakes: Vec<ContributionId>,
    /// The one that it is put into next, without a slot.
    pub(super) session: Option<SessionId>,
    /// The one that it is put into later.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub track: Option<TrackId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) type_id: Option<u32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) board_number: String,
    pub(crate) made: CreationValues,
    /// Whether it is imported, and may so far have only its title, length and slot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) may_lack_details: bool,
}

impl ContributionCreated {
    /// For a creation form that is filled.
    pub(crate) fn of(event: EventId, form: &Fields, namesakes: Vec<ContributionId>) -> Result<Self> {
        let (type_id, board_number) = (form.text("type").parse().ok(), form.text("board_number").to_owned());
        let made = CreationValues::of(form, edit::PEOPLE.0)?;
        Ok(Self {
            event,
            id: None,
            namesakes,
            session: None,
            track: None,
            type_id,
            board_number,
            made,
            may_lack_details: false,
        })
    }

    /// Whether it has anything that an import cannot give it.
    pub(crate) fn has_details(&self) -> bool {
        let CreationValues { description, place, people, .. } = &self.made;
        let has_text = [description, &self.board_number].iter().any(|text| !text.trim().is_empty());
        has_text || place.is_some() || !people.is_empty() || self.type_id.is_some()
    }

    fn without_details(&self) -> Self {
        let made = CreationValues { description: String::new(), place: None, people: Vec::new(), ..self.made.clone() };
        Self { made, type_id: None, board_number: String::new(), may_lack_details: false, ..self.clone() }
    }

    /// Its length, slot and session count only if `is_unplaced`.
    pub(crate) fn require_unchanged(&self, thing: &str, now: &StoredContribution, is_unplaced: bool) -> Result<()> {
        if self.may_lack_details && !now.has_details() {
            return self.without_details().require_unchanged(thing, now, is_unplaced);
        }
        let made = CreationValues {
            title: now.title.clone(),
            description: now.description.clone(),
            minutes: is_unplaced.then_some(now.duration as i64 / 60),
            place: (!now.inherit_location).then(|| now.place.clone()),
            people: now.people(),
        };
        let session = now.session_id().filter(|session| Some(*session) != self.session);
        let placement = [("start", json!(now.start_dt)), ("session_id", json!(session))];
        let others = [
            ("track", json!(now.track.as_ref().filter(|it| Some(it.id) != self.track).map(|track| &track.title))),
            ("type", json!(now.r#type.as_ref().filter(|it| Some(it.id) != self.type_id).map(|kind| &kind.title))),
            ("keywords", json!(now.keywords)),
            ("code", json!(now.code)),
            ("board_number", json!(Some(&now.board_number).filter(|it| **it != self.board_number))),
        ];
        let others = others.into_iter().chain(placement.into_iter().filter(|_| is_unplaced));
        let custom = now.custom_fields.iter().map(|field| (format!("{:?}", field.name), field.value.clone()));
        let others = others.map(|(field, now)| (field.to_owned(), now)).chain(custom).collect();
        let has_same_people = people::is_as_made(&self.made.people, &made.people, ListedPerson::as_in_json);
        self.made.require_same(thing, &made, has_same_people, others)
    }
}

/// It is reversed by the area `reversals`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SubcontributionCreated {
    pub(crate) event: EventId,
    pub(crate) contribution: ContributionId,
    /// `None` until Indico has told it.
    pub(crate) id: Option<SubcontributionId>,
    /// Those that the contribution had already.
    pub(crate) siblings: Vec<SubcontributionId>,
    pub(crate) made: CreationValues,
}

impl SubcontributionCreated {
    /// Its people, or `None` if it is gone. It is a conflict if any of its fields has been changed.
    pub(crate) async fn if_unchanged(
        &self,
        client: &Client,
        id: SubcontributionId,
    ) -> Result<Option<Vec<ListedPerson>>> {
        let target = super::EDIT_SUBCONTRIBUTION.at(&[&self.event, &self.contribution, &id]);
        let Some(form) = if_found(Form::load(client, target).await)? else { return Ok(None) };
        let now = CreationValues::of(&form, subcontribution_forms::PEOPLE.0)?;
        let others = [("code", json!(form.text("code"))), ("references", form.json("references")?)];
        let others = others.map(|(field, now)| (field.to_owned(), now)).into();
        let has_same_people = people::is_as_made(&self.made.people, &now.people, ListedPerson::clone);
        self.made.require_same(&format!("subcontribution {id} {:?}", now.title), &now, has_same_people, others)?;
        Ok(Some(now.people))
    }
}
