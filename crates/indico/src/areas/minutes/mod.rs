//! Minutes, which Indico calls notes. Readers get them as HTML; those who may edit them also get their source.

use std::time::{Duration, Instant};

use indico_model::text::{Format, TextChange, TextEdit, guarding_indent};
use indico_model::time::Timestamp;
use indico_model::{Changes, Code, Error, Result};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::http::{Client, Route, Verb, confirm};
use crate::{Owner, export};

pub const READ: Route = Route::get("export/note/{owner}.json").also(&[export::ATTACHMENTS]);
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

indico_model::schema_as!(RevisionId, {"type": "integer"});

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
        text: Format::MinutesHtml.read(&html),
        revision: RevisionId(saved.as_microsecond()),
    };
    Ok(html.zip(modified_dt).map(note))
}

/// As any reader sees them.
pub async fn read(client: &Client, owner: Owner) -> Result<Option<Note>> {
    let note = of_existing(client, owner).await?;
    if note.is_none() {
        // The export answers 404 both for missing minutes and for a missing owner. This one does only for the owner.
        export::fetch::<IgnoredAny>(client, export::ATTACHMENTS.at(&[&owner.in_exports()])).await?;
    }
    Ok(note)
}

/// Like [`read`], for an owner that is known to exist.
pub(crate) async fn of_existing(client: &Client, owner: Owner) -> Result<Option<Note>> {
    #[derive(Deserialize)]
    struct Export(#[serde(deserialize_with = "exported_note")] Option<Note>);

    match export::fetch::<Export>(client, READ.at(&[&owner.in_exports()])).await {
        Err(error) if error.code == Code::NotFound => Ok(None),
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

    fn format(&self) -> Format {
        match self.render_mode {
            Mode::Html => Format::MinutesHtml,
            Mode::Markdown => Format::MinutesMarkdown,
        }
    }

    fn into_note(self) -> Note {
        Note { text: self.format().read(&self.source), revision: self.id }
    }

    /// The present one, if it is the one that the caller has `read`, or if they name none.
    async fn still(client: &Client, owner: Owner, read: Option<RevisionId>) -> Result<Option<Self>> {
        let current = Self::current(client, owner).await?;
        match read {
            Some(read) if !current.as_ref().is_some_and(|current| current.is(read)) => Err(changed_meanwhile()),
            _ => Ok(current),
        }
    }

    async fn change(self, client: &Client, owner: Owner, change: &TextChange, format: Format) -> Result<Saved> {
        let Some(source) = change.apply_as(&self.source, self.format(), format)? else {
            return Ok(Saved { revision: self.id, changes: Changes::default() });
        };
        let revision = save(client, owner, &source, format, Some(self.id)).await?;
        let mut changes = Changes::default();
        changes.note("text", self.into_note().text, format.read(&source));
        Ok(Saved { revision, changes })
    }
}

pub struct Saved {
    pub revision: RevisionId,
    /// Of text that was there before.
    pub changes: Changes,
}

/// Adds Markdown after the present text, which stays byte for byte and in its own format.
pub async fn append(client: &Client, owner: Owner, text: &str) -> Result<Saved> {
    for _ in 0..ATTEMPTS {
        let saved = match Revision::current(client, owner).await? {
            Some(old) => {
                save(client, owner, &old.format().append(&old.source, text)?, old.format(), Some(old.id)).await
            }
            None => create(client, owner, text).await,
        };
        match saved {
            Err(error) if error.code == Code::Conflict => {}
            other => return other.map(|revision| Saved { revision, changes: Changes::default() }),
        }
    }
    Err(Error::conflict("Others keep saving these minutes, so nothing was appended. Try again."))
}

/// Replaces the text, if it is still the one that the caller has `read`. HTML stays HTML.
pub async fn replace(
    client: &Client,
    owner: Owner,
    text: &str,
    read: Option<RevisionId>,
    drop_formatting: bool,
) -> Result<Saved> {
    match Revision::still(client, owner, read).await? {
        None => Ok(Saved { revision: create(client, owner, text).await?, changes: Changes::default() }),
        Some(_) if read.is_none() => Err(Error::invalid_input(
            "There are minutes already. To replace them, give the revision_id from read_minutes; or append.",
        )),
        Some(old) => {
            let format = if old.render_mode == Mode::Html { old.format() } else { Format::for_minutes(text) };
            old.change(client, owner, &TextChange::whole(text, drop_formatting), format).await
        }
    }
}

/// Replaces some words, and leaves all else as it is stored.
pub async fn edit(client: &Client, owner: Owner, edit: TextEdit, read: Option<RevisionId>) -> Result<Saved> {
    let old = Revision::still(client, owner, read).await?;
    let old = old.ok_or_else(|| Error::not_found("There are no minutes to edit here. Append to start them."))?;
    let format = old.format();
    old.change(client, owner, &TextChange::part(edit, false), format).await
}

async fn create(client: &Client, owner: Owner, text: &str) -> Result<RevisionId> {
    let format = Format::for_minutes(text);
    save(client, owner, &format.write(text)?, format, None).await
}

fn changed_meanwhile() -> Error {
    Error::conflict("The minutes have changed since they were read, so nothing was written. Read them again.")
}

async fn save(
    client: &Client,
    owner: Owner,
    source: &str,
    format: Format,
    based_on: Option<RevisionId>,
) -> Result<RevisionId> {
    let (source, mode) = match format.is_markdown() {
        true => (guarding_indent(source), Mode::Markdown),
        false => (source.trim().to_owned(), Mode::Html),
    };
    let mut body = json!({"source": source, "render_mode": mode});
    if let Some((fields, revision)) = body.as_object_mut().zip(based_on) {
        fields.insert("revision_id".to_owned(), json!(revision));
    }
    let request = client.old_writer().write(WRITE.at(&[&owner.event(), &owner.in_event()]), "saving the minutes");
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
