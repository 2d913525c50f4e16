//! Adding Indico's standard mails to authors, and taking them away again.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use indico_model::ids::EventId;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::notifications::{READ_RULES, STANDARD, TEMPLATES, TEXT, Template, Templates, number_of};
use crate::events::features::unless_off_again;
use crate::form::Form;
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, changed_since};

const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/abstracts/email-templates/{template}");
pub const ADD_STANDARD_MAILS: Route =
    Route::new(Verb::Post, "event/{event}/manage/abstracts/email-templates/quick-setup").also(&[TEMPLATES, TEXT]);

/// A mail's subject, body and recipients, by field.
type Text = BTreeMap<String, String>;

/// Adds the standard mail for each state that has no rule, and says whether any was added.
pub async fn add_standard_mails(writer: &Writer, event: EventId) -> Result<bool> {
    let before = Templates::read(writer, event).await?;
    let mut record = StandardMailsAdded { event, before: before.0.iter().map(|it| it.id).collect(), added: None };
    let recording = writer.recording(&record);
    let sent = recording.write(ADD_STANDARD_MAILS.at(&[&event]), "setting up the mails to authors").done().await;
    let is_answered = sent.is_ok();
    let look = async {
        let added = record.new_templates(writer).await?;
        Ok((!added.is_empty() || (is_answered && !before.is_empty())).then_some(added))
    };
    let added = confirm(sent, look).await?;
    if writer.keeps_records() {
        // Their words depend on the release and the language, so only these can tell a later edit.
        let texts =
            added.iter().map(async |template| Ok::<_, Error>((template.id, text(writer, event, template.id).await?)));
        match try_join_all(Vec::from_iter(texts)).await {
            Ok(texts) => record.added = Some(texts.into_iter().collect()),
            Err(error) => writer.warn(format!("An undo will refuse to remove the new mails. {}", error.message)),
        }
        recording.amend(&record);
    }
    Ok(!added.is_empty())
}

async fn text(client: &Client, event: EventId, template: u32) -> Result<Text> {
    let form = Form::load(client, TEXT.at(&[&event, &template.to_string()])).await?;
    let fields = form.submission().into_iter().filter(|(name, _)| name != "csrf_token");
    Ok(fields.map(|(name, value)| (name, value.trim().replace("\r\n", "\n"))).collect())
}

#[derive(Serialize, Deserialize)]
pub struct StandardMailsAdded {
    event: EventId,
    /// The ids of the templates that there were.
    before: Vec<u32>,
    /// By id, once they have been read back.
    added: Option<BTreeMap<u32, Text>>,
}

impl StandardMailsAdded {
    async fn new_templates(&self, client: &Client) -> Result<Vec<Template>> {
        let mut templates = Templates::read(client, self.event).await?.0;
        templates
            .retain(|it| self.added.as_ref().map_or(!self.before.contains(&it.id), |ids| ids.contains_key(&it.id)));
        Ok(templates)
    }

    /// Gives its title.
    async fn require_untouched(&self, client: &Client, template: &Template) -> Result<String> {
        let rules = Form::load(client, READ_RULES.at(&[&self.event, &template.id.to_string()]));
        let (form, now) = tokio::try_join!(rules, text(client, self.event, template.id))?;
        let (title, rules) = (form.text("title"), form.json::<Value>("rules")?);
        let thing = format!("the mail to authors {title:?}");
        let Some(written) = self.added.as_ref().and_then(|added| added.get(&template.id)) else {
            return Err(Error::conflict(format!("Whether {thing} is ours, and as it was made, cannot be told.")));
        };
        if let Some(field) = now.keys().chain(written.keys()).find(|field| now.get(*field) != written.get(*field)) {
            return Err(changed_since(thing, field, now.get(field)));
        }
        match STANDARD.iter().find(|(_, standard)| *standard == title) {
            None => Err(changed_since(thing, "title", title)),
            Some((state, _)) if rules != json!([{"state": [number_of(*state)]}]) => {
                Err(changed_since(thing, "rules", rules))
            }
            Some(_) if !template.stops_on_match => Err(changed_since(thing, "stop_on_match", false)),
            Some(_) => Ok(title.to_owned()),
        }
    }

    async fn reversal(self, client: &Client) -> Result<Reversal> {
        let (event, ours) = (self.event, self.new_templates(client).await?);
        if ours.is_empty() {
            return Ok(Reversal::default());
        }
        let titles = try_join_all(Vec::from_iter(ours.iter().map(|it| self.require_untouched(client, it)))).await?;
        let changes = vec![("the mails to authors".to_owned(), Changes::removing(json!({"templates": titles})))];
        Ok(Reversal::new(changes, async move |writer| {
            for (Template { id, .. }, title) in ours.into_iter().zip(titles) {
                let request =
                    writer.write(DELETE.at(&[&event, &id.to_string()]), format!("deleting the mail {title:?}"));
                let look =
                    async { Ok(Templates::read(&writer, event).await?.0.iter().all(|it| it.id != id).then_some(())) };
                confirm(request.done().await, look).await?;
            }
            Ok(())
        }))
    }
}

impl Record for StandardMailsAdded {
    const KIND: &'static str = "standard_mails_added";
    const ROUTES: Route = Route::group(&[READ_RULES, TEXT, DELETE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        unless_off_again(undoing, self.reversal(&undoing.client).await)
    }
}
