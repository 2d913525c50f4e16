use indico::registration::tags::{self, TagUpdate};
use indico::registration::{Registration, RegistrationForm};
use indico_model::Title;
use indico_model::text::fold;

use super::selection::Selection;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Add tags to the selected registrants, or remove some; their other tags stay. A new tag is \
                       created. Sends no mail.";
    Tool::write("tag_registrations", Effects::EDITS, description, prepare).routes(&[tags::ASSIGN])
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
}

#[derive(Serialize)]
struct Tagged {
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

struct Tagging {
    edit: TagUpdate,
    selected: usize,
}

async fn prepare(call: Call, given: Parameters) -> Result<Tagging> {
    let mut titles: Vec<_> = given.add.iter().chain(&given.remove).map(|title| fold(title)).collect();
    titles.sort();
    if titles.is_empty() || titles.windows(2).any(|pair| pair.first() == pair.last()) {
        return Err(Error::invalid_input("Give tags to add or remove, each once."));
    }
    let regform = RegistrationForm::new(call.client(), given.event_id, given.form_id)?;
    let (people, known) = tokio::try_join!(given.selection.people(call.client(), &regform), tags::list(&regform))?;
    Ok(Tagging { selected: people.len(), edit: TagUpdate::new(regform, &known, people, &given.add, &given.remove)? })
}

impl Tagging {
    fn result(&self) -> Tagged {
        let TagUpdate { new_tags, after, .. } = &self.edit;
        let row = |Registration { id, name, tags, .. }| Row { registration_id: id, name, tags };
        Tagged {
            new_tags: new_tags.clone(),
            updated: after.len(),
            unchanged: self.selected.saturating_sub(after.len()),
            registrations: after.iter().cloned().map(row).collect(),
        }
    }
}

impl Change for Tagging {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(self.result(), self.edit.changes()))
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        self.edit.save(writer).await?;
        Ok(Receipt::changed(self.result(), self.edit.changes()))
    }
}
