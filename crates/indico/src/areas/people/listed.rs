//! An entry of a list of people, as records keep it.

use indico_model::Result;
use indico_model::people::AuthorType;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Rules;
use super::person_link::{ListKind, PersonLink, SPEAKER, SUBMITTER};
use crate::form::Fields;

/// Who an entry is, and all that a form can store of them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedPerson {
    /// `None` for someone whom the event did not have when the list was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person_id: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<u64>,
    pub email: String,
    /// Where people cannot be typed in, Indico takes their details from elsewhere.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_other_details: bool,
    /// By the names in [`TEXTS`], [`ROLES`] and the three below them. What is empty, false or zero is left out.
    pub values: Map<String, Value>,
}

const TEXTS: [&str; 6] = ["first_name", "last_name", "title", "affiliation", "address", "phone"];
const ROLES: [&str; 2] = [SPEAKER, SUBMITTER];
const AUTHOR_TYPE: &str = "author_type";
pub(super) const AFFILIATION_ID: &str = "affiliation_id";
pub(super) const ORDER: &str = "display_order";

impl ListedPerson {
    /// A form's people as Indico stores them if the form is sent.
    pub fn all_in(form: &Fields, field: &str) -> Result<Vec<Self>> {
        let rules = Rules::of(form, field);
        Ok(form.json::<Vec<PersonLink>>(field)?.iter().map(|link| Self::of(link, &rules)).collect())
    }

    pub(super) fn of(link: &PersonLink, rules: &Rules) -> Self {
        let is_newcomer = link.text("type") != "person_link";
        let author_type = link.as_stored(ListKind::Contribution).author_type;
        let is_author = author_type != AuthorType::None && (rules.has_authors || !is_newcomer);
        let texts = TEXTS.iter().map(|key| (*key, json!(link.text(key).trim().replace("\r\n", "\n"))));
        let values = texts.chain([
            (SPEAKER, json!(link.has_role(SPEAKER))),
            (SUBMITTER, json!(link.may_submit())),
            (AUTHOR_TYPE, json!(is_author.then_some(author_type))),
            (AFFILIATION_ID, json!(link.number(AFFILIATION_ID))),
            (ORDER, json!(link.number(ORDER))),
        ]);
        let is_blank = |key: &str, value: &Value| {
            value.is_null() || value == "" || value == false || value == 0 || (key == "title" && value == "none")
        };
        Self {
            person_id: link.number("person_id"),
            user_id: link.number("user_id"),
            email: link.text("email").to_lowercase(),
            has_other_details: is_newcomer && rules.only_known_people,
            values: values.filter(|(key, it)| !is_blank(key, it)).map(|(key, it)| (key.to_owned(), it)).collect(),
        }
    }

    /// One of the `persons` in a contribution's JSON, which does not tell rights or the numbers of an order.
    pub fn in_json(mut person: Map<String, Value>) -> Self {
        let speaker = person.get("is_speaker").filter(|speaks| *speaks == true).map(|_| json!(SPEAKER));
        let roles = Vec::from_iter(speaker.into_iter().chain(person.remove(AUTHOR_TYPE)));
        let affiliation_id = person.get("affiliation_link").and_then(|link| link.get("id")).cloned();
        let mut link = PersonLink::from(person);
        link.put("type", "person_link");
        link.put("roles", roles);
        link.put(AFFILIATION_ID, affiliation_id);
        Self::of(&link, &Rules::default())
    }

    /// What [`Self::in_json`] can be compared with. A title is translated there, so only its presence counts.
    pub fn as_in_json(&self) -> Self {
        let mut listed = self.clone();
        listed.values.retain(|key, _| key != SUBMITTER && key != ORDER);
        listed.values.get_mut("title").into_iter().for_each(|title| *title = true.into());
        listed
    }

    pub fn text(&self, key: &str) -> &str {
        self.values.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn order(&self) -> u64 {
        self.values.get(ORDER).and_then(Value::as_u64).unwrap_or_default()
    }

    pub fn may_submit(&self) -> bool {
        self.values.contains_key(SUBMITTER)
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.text("first_name"), self.text("last_name")).trim().to_owned()
    }

    /// The name with the details that are most often corrected.
    pub fn in_words(&self) -> String {
        let parts = [self.name(), self.email.clone(), self.text("affiliation").to_owned()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    pub fn is_same_person(&self, other: &Self) -> bool {
        match (self.person_id.zip(other.person_id), self.user_id.zip(other.user_id)) {
            (Some((one, other)), _) if one == other || self.email.is_empty() => one == other,
            (_, Some((one, other))) => one == other,
            // An event person that was deleted while unused comes back under a new id.
            _ => self.email == other.email && (!self.email.is_empty() || self.name() == other.name()),
        }
    }

    /// The names of the values that differ, with `order` apart.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'static str> + 'a {
        let has_details = !self.has_other_details && !other.has_other_details;
        let details = TEXTS.into_iter().chain([AFFILIATION_ID]).filter(move |_| has_details);
        details.chain(ROLES).chain([AUTHOR_TYPE]).filter(|key| self.values.get(*key) != other.values.get(*key))
    }

    /// Takes one value of `other`.
    pub(super) fn adopt(&mut self, key: &str, other: &Self) {
        self.values.remove(key);
        self.values.extend(other.values.get(key).map(|value| (key.to_owned(), value.clone())));
    }

    /// Gives a form's entry these values, and leaves who it is.
    pub(super) fn put_into(&self, link: &mut PersonLink) {
        TEXTS.iter().for_each(|key| link.put(key, self.text(key)));
        link.put(AFFILIATION_ID, self.values.get(AFFILIATION_ID).cloned());
        link.put(ORDER, self.order());
        let roles = ROLES.into_iter().filter(|role| self.values.contains_key(*role));
        let roles = roles.chain(Some(self.text(AUTHOR_TYPE)).filter(|role| !role.is_empty()));
        link.put("roles", roles.collect::<Vec<_>>());
    }
}

/// Whether a list that we made still has just these people, in their order if we gave one.
pub(crate) fn is_as_made(
    made: &[ListedPerson],
    now: &[ListedPerson],
    view: impl Fn(&ListedPerson) -> ListedPerson,
) -> bool {
    let mut in_order: Vec<_> = made.iter().collect();
    in_order.sort_by_key(|listed| listed.order());
    let mut rest: Vec<_> = now.iter().map(&view).collect();
    let is_there = |listed: &ListedPerson| {
        let (is_ordered, listed) = (listed.order() > 0, view(listed));
        let is_it = |other: &ListedPerson| other.is_same_person(&listed) && other.differences(&listed).next().is_none();
        rest.iter().position(is_it).filter(|at| *at == 0 || !is_ordered).map(|at| rest.remove(at)).is_some()
    };
    made.len() == now.len() && in_order.into_iter().all(is_there)
}

/// The ids that Indico gave to those of `made` whom the event did not have.
pub(crate) fn new_person_ids<'a>(made: &'a [ListedPerson], now: &'a [ListedPerson]) -> impl Iterator<Item = u64> + 'a {
    let is_new = |now: &&ListedPerson| made.iter().any(|made| made.person_id.is_none() && made.is_same_person(now));
    now.iter().filter(is_new).filter_map(|listed| listed.person_id)
}
