use indico::participants::{self, Tag};
use indico::registration::{Registration, Roll};
use indico_model::Title;
use indico_model::text::{fold, pick};

use crate::tools::prelude::*;
use crate::workflows::participants::Selection;
use crate::workflows::registrations;

pub fn tool() -> Tool {
    let description = "Add tags to the selected registrants, or remove some; their other tags stay. A new tag is \
                       created. Sends no mail.";
    Tool::old_write("tag_registrations", Effects::EDITS, description, run)
        .routes(&[registrations::ROUTES, participants::TAG])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// From list_registration_forms.
    form_id: RegistrationFormId,
    #[serde(default)]
    add: Vec<Title>,
    #[serde(default)]
    remove: Vec<Title>,
    #[serde(flatten)]
    selection: Selection,
    #[serde(default)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Tagged {
    dry_run: Option<bool>,
    new_tags: Vec<Title>,
    updated: usize,
    unchanged: usize,
    /// Those whose tags change, with the tags that they then have.
    registrations: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    registration_id: RegistrationId,
    name: String,
    tags: Vec<String>,
}

async fn run(call: Call, given: Parameters) -> Result<Tagged> {
    let mut titles: Vec<_> = given.add.iter().chain(&given.remove).map(|title| fold(title)).collect();
    titles.sort();
    if titles.is_empty() || titles.windows(2).any(|pair| pair.first() == pair.last()) {
        return Err(Error::invalid_input("Give tags to add or remove, each once."));
    }
    let roll = Roll::new(call.client(), given.event_id, given.form_id)?;
    let (people, known) = tokio::try_join!(given.selection.people(&call, roll), participants::tags(roll))?;
    let find = |title: &Title| pick(&known, title, |tag| vec![&tag.title]).cloned();
    let remove = given.remove.iter().map(find).collect::<Result<Vec<_>>>().map_err(|error| error.about("remove"))?;

    let selected = people.len();
    let mut changing: Vec<_> = people.into_iter().filter_map(|person| retagged(person, &given.add, &remove)).collect();
    let is_new = |title: &&Title| !changing.is_empty() && !known.iter().any(|tag| tag.is_titled(title));
    let new_tags: Vec<_> = given.add.iter().filter(is_new).cloned().collect();
    if !given.dry_run && !changing.is_empty() {
        let mut add =
            given.add.iter().filter(|title| !new_tags.contains(title)).map(find).collect::<Result<Vec<_>>>()?;
        for title in &new_tags {
            add.push(Tag::create(roll, title).await?);
        }
        let ids: Vec<_> = changing.iter().map(|person| person.id).collect();
        changing = participants::assign_tags(roll, &ids, &add, &remove).await?;
    }
    Ok(Tagged {
        dry_run: given.dry_run.then_some(true),
        new_tags,
        updated: changing.len(),
        unchanged: selected.saturating_sub(changing.len()),
        registrations: changing
            .into_iter()
            .map(|Registration { id, name, tags, .. }| Row { registration_id: id, name, tags })
            .collect(),
    })
}

/// `None` if their tags would stay as they are.
fn retagged(mut person: Registration, add: &[Title], remove: &[Tag]) -> Option<Registration> {
    let before = person.tags.clone();
    person.tags.retain(|title| !remove.iter().any(|tag| tag.is_titled(title)));
    let is_lacking = |title: &&Title| before.iter().all(|held| fold(held) != fold(title));
    person.tags.extend(add.iter().filter(is_lacking).map(ToString::to_string));
    (person.tags != before).then_some(person)
}
