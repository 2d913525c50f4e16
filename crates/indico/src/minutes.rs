//! Minutes, which Indico calls notes. Readers get them as HTML; those who may edit them also get their source.

use std::time::{Duration, Instant};

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::http::{Client, Route, Verb, confirm};
use crate::text::{INDENT_GUARD, html_to_markdown, markdown_to_html};
use crate::time::Timestamp;
use crate::{Code, Error, Owner, Result, export};

pub const READ: Route = Route::get("export/note/{owner}.json");
pub const READ_SOURCE: Route = Route::get("event/{event}{/owner}/api/note");
pub const WRITE: Route = Route::new(Verb::Post, READ_SOURCE.path).also(&[READ_SOURCE]);

/// Appending gives up when others have saved in between this often.
const ATTEMPTS: usize = 8;
/// How long a save that overlaps ours is given to finish.
const SHORTEST_SETTLING: Duration = Duration::from_millis(200);
const LONGEST_SETTLING: Duration = Duration::from_secs(2);

/// Names one state of the minutes. Exports have no id for it, only the microsecond at which it was saved, and asking
/// for the id would take a request per meeting; so either number names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionId(i64);

crate::schema_as!(RevisionId, {"type": "integer"});

#[derive(Debug, Clone)]
pub struct Note {
    /// Markdown.
    pub text: String,
    pub revision: RevisionId,
}

/// Reads an export's `note`, which is `{}` where there is none.
pub(crate) fn exported_note<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Note>, D::Error> {
    #[derive(Deserialize)]
    struct Wire {
        html: Option<String>,
        modified_dt: Option<Timestamp>,
    }

    let Wire { html, modified_dt } = Wire::deserialize(deserializer)?;
    let note = |(html, saved): (String, Timestamp)| Note {
        text: html_to_markdown(&html),
        revision: RevisionId(saved.as_microsecond()),
    };
    Ok(html.zip(modified_dt).map(note))
}

/// As any reader sees them.
pub async fn read(client: &Client, owner: Owner) -> Result<Option<Note>> {
    #[derive(Deserialize)]
    struct Export(#[serde(deserialize_with = "exported_note")] Option<Note>);

    match export::fetch::<Export>(client, READ.at(&[&owner.in_exports()])).await {
        Err(error) if error.code == Code::NotFound && error.message.contains("No such note") => Ok(None),
        other => Ok(other?.0),
    }
}

/// As they were typed, for those who may edit them.
pub async fn read_source(client: &Client, owner: Owner) -> Result<Option<Note>> {
    Ok(Revision::current(client, owner).await?.map(Revision::into_note))
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Html,
    Markdown,
}

#[derive(Deserialize)]
struct Revision {
    id: RevisionId,
    created_dt: Timestamp,
    source: String,
    render_mode: Mode,
}

impl Revision {
    async fn current(client: &Client, owner: Owner) -> Result<Option<Self>> {
        let request = client.read(READ_SOURCE.at(&[&owner.event(), &owner.in_event()]));
        let is_none = |body: &[u8]| matches!(body.trim_ascii(), b"{}" | b"null");
        request.parse(|reply| if is_none(&reply.body) { Ok(None) } else { reply.json().map(Some) }).await
    }

    fn is(&self, revision: RevisionId) -> bool {
        revision == self.id || revision.0 == self.created_dt.as_microsecond()
    }

    fn into_note(self) -> Note {
        let text = match self.render_mode {
            Mode::Html => html_to_markdown(&self.source),
            Mode::Markdown => self.source.strip_prefix(INDENT_GUARD).unwrap_or(&self.source).to_owned(),
        };
        Note { text, revision: self.id }
    }
}

/// Adds Markdown after the present text, which stays byte for byte and in its own format.
pub async fn append(client: &Client, owner: Owner, text: &str) -> Result<RevisionId> {
    for _ in 0..ATTEMPTS {
        let old = Revision::current(client, owner).await?;
        let (source, mode) = match &old {
            Some(old) if old.render_mode == Mode::Html => {
                (format!("{}\n{}", old.source, markdown_to_html(text)), Mode::Html)
            }
            Some(old) => (format!("{}\n\n{text}", old.source), Mode::Markdown),
            None => (text.to_owned(), Mode::Markdown),
        };
        match save(client, owner, &source, mode, old.map(|old| old.id)).await {
            Err(error) if error.code == Code::Conflict => {}
            other => return other,
        }
    }
    Err(Error::conflict("Others keep saving these minutes, so nothing was appended. Try again."))
}

/// Replaces the text, if it is still the one that the caller has `read`.
pub async fn replace(client: &Client, owner: Owner, text: &str, read: Option<RevisionId>) -> Result<RevisionId> {
    let old = Revision::current(client, owner).await?;
    match (&old, read) {
        (Some(_), None) => Err(Error::invalid_input(
            "There are minutes already. To replace them, give the revision_id from read_minutes; or append.",
        )),
        (_, Some(read)) if !old.as_ref().is_some_and(|old| old.is(read)) => Err(changed_meanwhile()),
        _ => save(client, owner, text, Mode::Markdown, old.map(|old| old.id)).await,
    }
}

fn changed_meanwhile() -> Error {
    Error::conflict("The minutes have changed since they were read, so nothing was written. Read them again.")
}

async fn save(
    client: &Client,
    owner: Owner,
    source: &str,
    mode: Mode,
    based_on: Option<RevisionId>,
) -> Result<RevisionId> {
    // Indico strips what it is sent.
    let guard = if source.starts_with(char::is_whitespace) { INDENT_GUARD } else { "" };
    let source = format!("{guard}{}", source.trim_end());
    let mut body = json!({"source": source, "render_mode": mode});
    if let Some((fields, revision)) = body.as_object_mut().zip(based_on) {
        fields.insert("revision_id".to_owned(), json!(revision));
    }
    let request = client.write(WRITE.at(&[&owner.event(), &owner.in_event()]), "saving the minutes");
    let started = Instant::now();
    let sent = request.body(body).json::<Revision>().await;
    if let Err(error) = &sent
        && error.code == Code::Rejected
    {
        let now = Revision::current(client, owner).await?.map(|now| now.id);
        return Err(if now == based_on { error.clone() } else { changed_meanwhile() });
    }
    let saved = sent.as_ref().ok().map(|saved| saved.id);
    let look = async {
        // Indico checks the revision without a lock, so a save that overlaps ours passes too, and the later one wins.
        tokio::time::sleep((2 * started.elapsed()).clamp(SHORTEST_SETTLING, LONGEST_SETTLING)).await;
        let ours = Revision::current(client, owner)
            .await?
            .filter(|now| Some(now.id) == saved || now.source.starts_with(&source));
        Ok(match (saved, ours) {
            (Some(_), None) => Some(Err(Error::conflict(
                "Someone saved the minutes at the same moment, over this text. Read them again.",
            ))),
            (_, ours) => ours
                .filter(|now| now.source == source || Some(now.id) != based_on)
                .map(|now| Ok(saved.unwrap_or(now.id))),
        })
    };
    confirm(sent, look).await?
}
