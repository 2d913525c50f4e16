//! Saving a new revision of minutes, without losing what someone else saves meanwhile.

use std::time::{Duration, Instant};

use indico_model::text::{Format, TextChange, TextEdit};
use indico_model::{Cause, Changes, Code, Error, Result, RevisionId};
use serde::Serialize;

use super::MinutesSaved;
use super::source::{READ_SOURCE, Revision, StoredText};
use crate::Owner;
use crate::http::{Client, Route, Verb, Writer, confirm};

pub const WRITE: Route = Route::new(Verb::Post, READ_SOURCE.path).also(&[READ_SOURCE]);

/// Appending gives up when others have saved in between this often.
const ATTEMPTS: usize = 8;
/// How long a save that overlaps ours is given to finish.
const SHORTEST_SETTLING: Duration = Duration::from_millis(200);
const LONGEST_SETTLING: Duration = Duration::from_secs(2);

/// Texts are Markdown. `based_on` is the revision that the caller has read, which must still be the current one.
pub enum NoteEdit {
    /// The present text stays byte for byte, and in its own format.
    Append { text: String },
    /// HTML stays HTML.
    Replace { text: String, drop_formatting: bool, based_on: Option<RevisionId> },
    /// All else stays as it is stored.
    ChangeWords { edit: TextEdit, based_on: Option<RevisionId> },
}

/// An edit, worked out on the revision that is current.
pub struct NewRevision {
    owner: Owner,
    edit: NoteEdit,
    current: Option<Revision>,
    source: Source,
}

struct Source {
    text: String,
    format: Format,
}

impl NoteEdit {
    pub async fn prepare(self, client: &Client, owner: Owner) -> Result<NewRevision> {
        let current = Revision::current(client, owner).await?;
        if let Self::Replace { based_on: Some(read), .. } | Self::ChangeWords { based_on: Some(read), .. } = self
            && !current.as_ref().is_some_and(|current| current.is(read))
        {
            return Err(changed_meanwhile());
        }
        let source = current.as_ref().map_or_else(|| self.first_source(), |current| self.source_after(current))?;
        Ok(NewRevision { owner, edit: self, current, source })
    }

    fn first_source(&self) -> Result<Source> {
        let (Self::Append { text } | Self::Replace { text, .. }) = self else {
            return Err(Error::not_found("There are no minutes to edit here.").because(Cause::MinutesAbsent));
        };
        let format = Format::for_minutes(text);
        Ok(Source { text: format.write(text)?, format })
    }

    fn source_after(&self, current: &Revision) -> Result<Source> {
        let (stored, old_format) = (&current.source, current.format());
        let (change, format) = match self {
            Self::Append { text } => return Ok(Source { text: old_format.append(stored, text)?, format: old_format }),
            Self::Replace { based_on: None, .. } => {
                return Err(Error::invalid_input("There are minutes already.").because(Cause::MinutesUnread));
            }
            Self::Replace { text, drop_formatting, .. } => (
                TextChange::whole(text, *drop_formatting),
                if old_format.is_markdown() { Format::for_minutes(text) } else { old_format },
            ),
            Self::ChangeWords { edit, .. } => (TextChange::part(edit.clone(), false), old_format),
        };
        Ok(match change.apply_as(stored, old_format, format)? {
            Some(text) => Source { text, format },
            None => Source { text: stored.clone(), format: old_format },
        })
    }
}

impl NewRevision {
    pub fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        let Source { text, format } = &self.source;
        changes.note("text", self.current.as_ref().map(Revision::text), Some(format.read(text)));
        changes
    }

    /// An append goes after whatever others have saved meanwhile; any other edit is then refused.
    pub async fn save(mut self, writer: &Writer) -> Result<(RevisionId, Changes)> {
        let is_the_same = |it: &&Revision| it.source == self.source.text && it.format() == self.source.format;
        if let Some(current) = self.current.as_ref().filter(is_the_same) {
            return Ok((current.id, Changes::default()));
        }
        let mut record = self.record();
        let writer = &writer.recording(&record);
        for _ in 0..ATTEMPTS {
            match send(writer, self.owner, self.current.as_ref().map(|current| current.id), &record.written).await {
                Err(error) if error.code == Code::Conflict && matches!(self.edit, NoteEdit::Append { .. }) => {
                    self = self.edit.prepare(writer, self.owner).await?;
                    record = self.record();
                    writer.amend(&record);
                }
                saved => return Ok((saved?, self.changes())),
            }
        }
        Err(Error::conflict("Others keep saving these minutes, so nothing was appended. Try again."))
    }

    fn record(&self) -> MinutesSaved {
        let written = StoredText::new(&self.source.text, self.source.format);
        MinutesSaved { owner: self.owner, before: self.current.as_ref().map(Revision::stored), written }
    }
}

/// Saves a text over the revision `based_on`, which must still be the current one.
pub(super) async fn send(
    writer: &Writer,
    owner: Owner,
    based_on: Option<RevisionId>,
    text: &StoredText,
) -> Result<RevisionId> {
    #[derive(Serialize)]
    struct Body<'a> {
        #[serde(flatten)]
        text: &'a StoredText,
        #[serde(skip_serializing_if = "Option::is_none")]
        revision_id: Option<RevisionId>,
    }

    let (source, body) = (&text.source, serde_json::json!(Body { text, revision_id: based_on }));
    let request =
        writer.write(WRITE.at(&[&owner.event(), &owner.in_event()]), format!("saving the minutes of {owner}"));
    let started = Instant::now();
    let sent = request.body(body).json::<Revision>().await;
    if let Err(error) = &sent
        && error.code == Code::Rejected
    {
        let now = Revision::current(writer, owner).await?.map(|now| now.id);
        return Err(if now == based_on { error.clone() } else { changed_meanwhile() });
    }
    let saved = sent.as_ref().ok().map(|saved| saved.id);
    let look = async {
        // Indico checks the revision without a lock, so a save that overlaps ours passes too, and the later wins.
        tokio::time::sleep((2 * started.elapsed()).clamp(SHORTEST_SETTLING, LONGEST_SETTLING)).await;
        let now = Revision::current(writer, owner).await?;
        let ours = now.filter(|now| Some(now.id) == saved || now.source.starts_with(source));
        Ok(match (saved, ours) {
            (Some(_), None) => Some(Err(overwritten())),
            (_, ours) => ours
                .filter(|now| now.source == *source || Some(now.id) != based_on)
                .map(|now| Ok(saved.unwrap_or(now.id))),
        })
    };
    confirm(sent, look).await?
}

fn changed_meanwhile() -> Error {
    Error::conflict("The minutes have changed since they were read, so nothing was written.")
        .because(Cause::MinutesChanged)
}

fn overwritten() -> Error {
    Error::conflict("Someone saved the minutes at the same moment, over this text.").because(Cause::MinutesChanged)
}
