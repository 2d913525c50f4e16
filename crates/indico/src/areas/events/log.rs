//! An event's log: who changed what.

use indico_model::events::LogRealm;
use indico_model::ids::{CategoryId, ContributionId, EventId, RegistrationFormId, RegistrationId};
use indico_model::text::shorten;
use indico_model::{Result, if_allowed};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::html::plain_text;
use crate::http::{Client, Route, Target};

pub const READ: Route = Route::get("event/{event}/manage/logs/api/logs");
pub const READ_OF_CATEGORY: Route = Route::get("category/{category}/manage/logs/api/logs");

/// Indico logs an event's access key in clear, and plugins their passcodes.
const SECRET_WORDS: &[&str] = &["access key", "passcode", "password", "secret", "token"];
const LONGEST_TEXT: usize = 200;

const REALMS: [(LogRealm, &str); 5] = [
    (LogRealm::Event, "event"),
    (LogRealm::Management, "management"),
    (LogRealm::Participants, "participants"),
    (LogRealm::Reviewing, "reviewing"),
    (LogRealm::Emails, "emails"),
];

#[derive(Deserialize)]
pub struct LogEntry {
    pub id: u64,
    /// On the event's clock. The offset that Indico adds is not needed.
    pub time: jiff::civil::DateTime,
    pub module: String,
    /// `positive` for an addition, `negative` for a removal, `change` or `other`.
    pub kind: String,
    pub description: String,
    realm: String,
    user: Actor,
    r#type: String,
    payload: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Actor {
    full_name: Option<String>,
}

impl LogEntry {
    /// `None` for what Indico did by itself.
    pub fn user(&self) -> Option<&str> {
        self.user.full_name.as_deref()
    }

    pub(crate) fn is_mail(&self) -> bool {
        self.r#type == "email"
    }

    pub(crate) fn is_mail_to(&self, address: &str) -> bool {
        let recipients = self.payload.get("to").and_then(Value::as_array);
        self.is_mail() && recipients.is_some_and(|all| all.iter().any(|it| it == address))
    }

    pub(crate) fn is_in(&self, realm: LogRealm) -> bool {
        REALMS.contains(&(realm, &self.realm))
    }

    /// Each field with its old and new value, which may be a secret. A move has the paths of the two categories.
    pub(super) fn changed_fields(&self) -> impl Iterator<Item = (&str, &Value, &Value)> {
        let changes = self.payload.get("Changes").and_then(Value::as_object).into_iter().flatten();
        let moved = self.payload.get("From").zip(self.payload.get("To")).filter(|_| self.module == "Category");
        let fields = changes.filter_map(|(field, values)| Some((field.as_str(), values.get(0)?, values.get(1)?)));
        fields.chain(moved.map(|(from, to)| ("Category", from, to)))
    }

    /// What was recorded, shortened and without secrets. A mail's body is left out, as its links open registrations.
    pub fn details(&self) -> Value {
        match self.is_mail() {
            true => readable(&json!({"to": self.payload.get("to"), "subject": self.payload.get("subject")})),
            false => readable(&self.payload),
        }
    }
}

fn readable(value: &Value) -> Value {
    match value {
        Value::String(text) if text.contains("</") => shorten(&plain_text(text), LONGEST_TEXT).into(),
        Value::String(text) => shorten(text, LONGEST_TEXT).into(),
        Value::Array(items) => items.iter().map(readable).collect(),
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| {
                let shown = match value.as_array().map(Vec::as_slice) {
                    _ if SECRET_WORDS.iter().any(|word| name.to_lowercase().contains(word)) => "(not shown)".into(),
                    Some([from, to, _type]) if fields.contains_key("_diff") => {
                        json!({"from": readable(from), "to": readable(to)})
                    }
                    _ => readable(value),
                };
                (name.clone(), shown)
            };
            fields.iter().filter(|(name, _)| !name.starts_with('_')).map(field).collect::<Map<_, _>>().into()
        }
        other => other.clone(),
    }
}

/// Fifteen entries, newest first.
#[derive(Deserialize)]
pub struct LogPage<Entry = LogEntry> {
    pub entries: Vec<Entry>,
    pub total_page_count: usize,
}

pub struct Log<'a> {
    client: &'a Client,
    target: Target,
}

impl<'a> Log<'a> {
    pub fn of_event(client: &'a Client, event: EventId, realm: Option<LogRealm>, query: Option<&str>) -> Self {
        // Without filters Indico gives nothing.
        let realms = REALMS.into_iter().filter(|(known, _)| realm.is_none_or(|realm| realm == *known));
        let target = realms.fold(READ.at(&[&event]), |target, (_, name)| target.query("filters", name));
        // The words go into a PostgreSQL text query, where other signs are operators.
        let words = query.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && !"@.-_".contains(c));
        Self { client, target: target.query("q", words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")) }
    }

    /// The part that is open to those who manage only registration.
    pub(crate) fn of_registration(client: &'a Client, event: EventId, registration: RegistrationId) -> Self {
        Self { client, target: READ.at(&[&event]).query("meta.registration_id", registration) }
    }

    pub(crate) fn of_registration_form(client: &'a Client, event: EventId, form: RegistrationFormId) -> Self {
        Self { client, target: READ.at(&[&event]).query("meta.registration_form_id", form) }
    }

    pub(crate) fn of_contribution(client: &'a Client, event: EventId, contribution: ContributionId) -> Self {
        Self { client, target: READ.at(&[&event]).query("meta.contribution_id", contribution) }
    }

    /// All entries since the one with this id, newest first.
    pub(crate) async fn after(&self, id: u64) -> Result<Vec<LogEntry>> {
        self.newest(move |entry: &LogEntry| entry.id > id).await
    }

    /// The entries that are new, newest first. It reads no further than the first page that has another.
    pub(crate) async fn newest<Entry: DeserializeOwned>(&self, is_new: impl Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
        let mut all = Vec::new();
        for number in 1.. {
            let LogPage { entries, total_page_count } = self.page_of::<Entry>(number).await?;
            let is_last = number >= total_page_count || !entries.iter().all(&is_new);
            all.extend(entries.into_iter().filter(&is_new));
            if is_last {
                break;
            }
        }
        Ok(all)
    }

    /// Pages count from 1.
    pub async fn page(&self, number: usize) -> Result<LogPage> {
        self.page_of(number).await
    }

    async fn page_of<Entry: DeserializeOwned>(&self, number: usize) -> Result<LogPage<Entry>> {
        self.client.read(self.target.clone().query("page", number)).json().await
    }
}

/// What was done to a category itself, newest first. Events and subcategories that came and went are left out.
pub async fn of_category(client: &Client, category: CategoryId) -> Result<Vec<LogEntry>> {
    let log = Log { client, target: READ_OF_CATEGORY.at(&[&category]).query("filters", "category") };
    Ok(log.after(0).await?.into_iter().filter(|entry| entry.module != "Content").collect())
}

/// Whether the caller manages the whole event, at the cost of an empty page: without filters Indico gives no entries.
pub async fn is_readable(client: &Client, event: EventId) -> Result<bool> {
    Ok(if_allowed(client.read(READ.at(&[&event])).json::<LogPage>().await)?.is_some())
}
