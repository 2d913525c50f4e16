//! The form that sets up a question of a survey or a review. Answers refer to the ids of it and of its choices.

use indico_model::questions::Question;
use indico_model::text::Format;
use indico_model::{Changes, Result};
use serde_json::{Map, Value, json};

use crate::form::{Edit, FieldEdits, Fields, Form};
use crate::http::Writer;
use crate::undo::{Record, Reversal};

type Choices = Vec<Map<String, Value>>;

/// A question's filled form.
pub(crate) struct QuestionUpdate {
    number: usize,
    edit: Edit,
}

impl QuestionUpdate {
    /// The description that it gets is as it is to be stored.
    pub fn new<R: Record>(
        form: Form,
        (before, after): (&Question, &Question),
        record: impl Fn(FieldEdits) -> R + Send + Sync + 'static,
    ) -> Result<Self> {
        let edit = form.edit(format!("editing the question {:?}", before.title), view, |form| {
            form.set_given("title", Some(&*after.title).filter(|title| *title != before.title))?;
            form.set_given("description", Some(&*after.description).filter(|text| *text != before.description))?;
            if after.required != before.required {
                form.tick("is_required", after.required)?;
                drop_hidden_limits(form)?;
            }
            if after.choices != before.choices { set_choices(form, after) } else { Ok(()) }
        })?;
        Ok(Self { number: before.number, edit: edit.recorded_as(record) })
    }

    pub fn changes(&self) -> Result<Changes> {
        Ok(self.edit.changes()?.under(&format!("question {}", self.number)))
    }

    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        Ok(self.edit.save(writer).await?.under(&format!("question {}", self.number)))
    }

    pub fn reversal(form: Form, fields: &FieldEdits) -> Result<Reversal> {
        let thing = format!("the question {:?}", form.text("title"));
        form.reversal(thing.clone(), view, |form| fields.restore(form, &thing, view))
    }
}

/// Indico forgets the limits that only a required question has, so the change shows and records that.
fn drop_hidden_limits(form: &mut Fields) -> Result<()> {
    for limit in ["min_choices", "max_choices"] {
        if form.has(limit) && form.submission().iter().all(|(sent, _)| sent != limit) {
            form.set(limit, "")?;
        }
    }
    Ok(())
}

/// Indico gives an id to each that has none.
fn set_choices(form: &mut Fields, question: &Question) -> Result<()> {
    let mut stored = form.json::<Choices>("options")?.into_iter();
    let choices = question.choices.iter().map(|choice| {
        let mut entry = stored.next().unwrap_or_default();
        entry.insert("option".to_owned(), choice.caption.as_str().into());
        entry
    });
    form.set_json("options", &choices.collect::<Choices>())
}

fn view(form: &Fields) -> Result<Value> {
    let choices = form.json::<Choices>("options")?;
    let [min, max] = ["min_choices", "max_choices"].map(|limit| form.text(limit).parse::<i64>().ok());
    Ok(json!({
        "title": form.text("title"),
        "description": Format::Markdown.read(form.text("description")),
        "required": form.is_ticked("is_required"),
        "choices": Vec::from_iter(choices.iter().map(|choice| choice.get("option"))),
        "min": min,
        "max": max,
    }))
}
