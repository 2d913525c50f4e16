//! Finding those whom a manager has just registered. Indico's reply has no id, but the event's log does.

use futures::future::try_join_all;
use indico_model::ids::RegistrationId;
use indico_model::{Email, Result};
use serde::Deserialize;
use serde_json::Value;

use super::{FEW, LIST, records};
use crate::events::log::{self, LogPage};
use crate::http::Route;
use crate::registration::{Registration, RegistrationForm};

pub(crate) const NEWCOMERS: Route = Route::group(&[log::READ, LIST]);

/// Indico lists about so many people in the time that it takes for a small request.
const LISTED_PER_REQUEST: u64 = 40;

#[derive(Deserialize)]
struct LogEntry {
    meta: Value,
    payload: Value,
}

impl RegistrationForm {
    /// At least those with these addresses, who have just joined a form of about `size` people.
    pub async fn list_newcomers(&self, emails: &[&Email], size: u64) -> Result<Vec<Registration>> {
        if emails.is_empty() {
            return Ok(Vec::new());
        }
        let is_worth_it = emails.len() <= FEW && size > LISTED_PER_REQUEST * (1 + emails.len() as u64);
        // Only the event's managers may read its log. Whatever keeps that from answering, the list still does.
        if is_worth_it && let Some(found) = self.newcomers_in_log(emails).await {
            return Ok(found);
        }
        self.list().await
    }

    async fn newcomers_in_log(&self, emails: &[&Email]) -> Option<Vec<Registration>> {
        let newest = self.client.read(log::READ.at(&[&self.event]).query("filters", "management"));
        let LogPage { entries, .. } = newest.json::<LogPage<LogEntry>>().await.ok()?;
        let mut reads = Vec::new();
        for email in emails {
            let is_theirs = |entry: &&LogEntry| entry.payload.get("Email").and_then(Value::as_str) == Some(&***email);
            let id = entries.iter().find(is_theirs)?.meta.get("registration_id")?;
            reads.push(records::read(self, RegistrationId::deserialize(id).ok()?));
        }
        Some(try_join_all(reads).await.ok()?.into_iter().map(records::Record::without_answers).collect())
    }
}
