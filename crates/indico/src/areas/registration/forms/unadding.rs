//! Removing questions that a call added to a form, if nobody has answered or changed them since.

use indico_model::ids::{EventId, RegistrationFormId};
use indico_model::{Changes, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::design::{DESIGN, Design, Field, Section};
use super::fields::Addition;
use super::restoring::{answers_in_words, answers_to, dependence, require_unchanged};
use super::setup::Setup;
use crate::http::{Route, Target, Verb, Writer, confirm};
use crate::registration::{FieldAnswer, RegistrationForm, listing};
use crate::undo::{Record, Reversal, Undoing, added_under, changed_since};

const DELETE_SECTION: Route =
    Route::new(Verb::Delete, "event/{event}/manage/registration/{form}/form/sections/{section}");
const DELETE_FIELD: Route =
    Route::new(Verb::Delete, "event/{event}/manage/registration/{form}/form/sections/{section}/fields/{field}");

#[derive(Serialize, Deserialize)]
pub struct QuestionsAdded {
    pub(super) event: EventId,
    pub(super) form: RegistrationFormId,
    /// Of the ids of its sections and fields.
    pub(super) highest_before: u32,
    pub(super) additions: Vec<Addition>,
}

impl Record for QuestionsAdded {
    const KIND: &'static str = "registration_questions_added";
    const ROUTES: Route = Route::group(&[DESIGN, DELETE_SECTION, DELETE_FIELD, listing::LIST]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let regform = RegistrationForm::new(&undoing.client, self.event, self.form)?;
        let design = Design::load(&regform).await?;
        let fields = self.unchanged_fields(&design)?;
        let answers = if fields.is_empty() { Vec::new() } else { answers_to(&regform, &fields).await? };
        let mut doomed = Vec::new();
        for (field, answers) in fields.iter().zip(answers) {
            // Everyone who registers leaves a box unticked.
            let unticked = (field.setup().input_type() == "checkbox").then(|| FieldAnswer::yes_or_no(false).text);
            let given = answers.iter().filter(|it| !it.text.is_empty() && Some(&it.text) != unticked.as_ref()).count();
            let uses = design.depending_on(field.id).map(dependence).chain(answers_in_words(given));
            added_under(field.in_words(), uses.collect())?;
            doomed.push((field.in_words(), field.id, field.at(DELETE_FIELD, &regform)));
        }
        for section in design.sections.iter().filter(|section| self.has_made(section)) {
            let thing = format!("the section {:?}", section.title);
            match design.fields_in(section.id).find(|other| fields.iter().all(|ours| ours.id != other.id)) {
                Some(other) => undoing.client.warn(format!("As it now holds {}, {thing} stays.", other.in_words())),
                None => {
                    let target = DELETE_SECTION.at(&[&self.event, &self.form, &section.id.to_string()]);
                    doomed.push((thing, section.id, target));
                }
            }
        }
        if doomed.is_empty() {
            return Ok(Reversal::default());
        }
        let removal = Changes::removing(json!({"form_id": self.form}));
        let changes = doomed.iter().map(|(thing, ..)| (thing.clone(), removal.clone())).collect();
        Ok(Reversal::new(changes, async move |writer| {
            for (thing, id, target) in doomed {
                delete(&writer, &regform, &thing, id, target).await?;
            }
            Ok(())
        }))
    }
}

impl QuestionsAdded {
    /// After a call that ended early, what it made goes by its title.
    fn is_meant(&self, (id, title): (Option<u32>, &str), found: (u32, &str)) -> bool {
        id.map_or(found.0 > self.highest_before && found.1 == title, |id| id == found.0)
    }

    /// One that has been renamed since stays.
    fn has_made(&self, section: &Section) -> bool {
        let mut made = self.additions.iter().filter(|it| it.is_new_section && it.section_title == section.title);
        made.any(|it| self.is_meant((it.section, &it.section_title), (section.id, &section.title)))
    }

    fn unchanged_fields<'a>(&self, design: &'a Design) -> Result<Vec<&'a Field>> {
        let mut fields = Vec::new();
        for (id, written) in self.additions.iter().flat_map(|addition| &addition.fields) {
            let is_ours = |field: &&Field| self.is_meant((*id, written.title()), (field.id, field.title()));
            let Some(field) = design.fields.iter().find(is_ours) else { continue };
            require_as_written(field, written)?;
            fields.push(field);
        }
        Ok(fields)
    }
}

fn require_as_written(field: &Field, written: &Setup) -> Result<()> {
    let (thing, now) = (field.in_words(), field.setup());
    require_unchanged(&now.own, &written.own, &thing)?;
    match () {
        () if !field.is_enabled => Err(changed_since(thing, "disabled", true)),
        () if !now.is_like(written) => Err(changed_since(thing, "choices", &now.choices)),
        () => Ok(()),
    }
}

async fn delete(writer: &Writer, regform: &RegistrationForm, thing: &str, id: u32, target: Target) -> Result<()> {
    let sent = writer.write(target, format!("deleting {thing}")).done().await;
    let look = async {
        let design = Design::load(regform).await?;
        Ok((design.field(id).is_none() && design.sections.iter().all(|section| section.id != id)).then_some(()))
    };
    confirm(sent, look).await
}
