//! The text of a file: from the cache where this very version has been read before, and else from Indico.

use std::sync::atomic::{AtomicUsize, Ordering};

use futures::future::BoxFuture;
use indico::Client;
use indico::material::{Attachment, Content, Material};
use indico_documents::{Document, EDITION, MAX_BYTES};
use indico_model::time::{SignedDuration, Timestamp};
use indico_model::{Cause, Code, Error, Result};

use crate::files::extract;
use crate::store::TextCache;
use crate::workflows::search::{FileText, TextSource, blocking};

/// A parser that died or ran out of time may have done so because the machine was busy.
const RETRY_AFTER: SignedDuration = SignedDuration::from_hours(24);
/// Bringing the cache back within its size looks at every entry.
const FILES_BETWEEN_TRIMS: usize = 100;

pub struct FileTexts {
    /// Silent, as a search counts files and not bytes.
    client: Client,
    cache: Option<TextCache>,
    stored: AtomicUsize,
}

impl TextSource for FileTexts {
    fn of<'a>(&'a self, attachment: &'a Attachment) -> BoxFuture<'a, Result<FileText>> {
        Box::pin(self.cached_or_fetched(attachment))
    }
}

impl FileTexts {
    pub fn new(client: &Client, cache: Option<TextCache>) -> Self {
        Self { client: client.clone().reporting_to(None), cache, stored: AtomicUsize::new(0) }
    }

    /// `attachment` must be fresh from Indico and for this caller, since that alone shows that they may read the text.
    async fn cached_or_fetched(&self, attachment: &Attachment) -> Result<FileText> {
        let entry = self.cache.clone().zip(key_of(attachment));
        if let Some((cache, key)) = entry.clone() {
            match blocking(move || cache.get(&key)).await? {
                Some(FileText::Unreadable { until: Some(until), .. }) if until < Timestamp::now() => {}
                Some(text) => return Ok(text),
                None => {}
            }
        }
        let fetched = self.fetch(attachment).await;
        // Ctrl-C also ends the parser, which says nothing about the file.
        self.client.require_uncancelled()?;
        let text = match fetched {
            Ok(text) => text,
            Err(error) if !matches!(error.code, Code::Unsupported | Code::TooLarge) => {
                return Ok(FileText::Unreadable { reason: error.message, until: None });
            }
            Err(Error { message, causes, .. }) => {
                let is_final = causes.iter().any(|cause| *cause != Cause::DocumentTooLong);
                FileText::Unreadable { reason: message, until: (!is_final).then(|| Timestamp::now() + RETRY_AFTER) }
            }
        };
        let Some((cache, key)) = entry else { return Ok(text) };
        let must_trim = self.stored.fetch_add(1, Ordering::Relaxed).is_multiple_of(FILES_BETWEEN_TRIMS);
        let store = move || (cache.put(&key, &text).and_then(|()| if must_trim { cache.trim() } else { Ok(()) }), text);
        let (outcome, text) = blocking(store).await?;
        self.warn_if_failed(outcome);
        Ok(text)
    }

    async fn fetch(&self, attachment: &Attachment) -> Result<FileText> {
        let Content::File(file) = Material::exported(&self.client, attachment.clone())?.content else {
            return Ok(FileText::NoDocument);
        };
        Ok(match extract(file.download(&self.client, MAX_BYTES).await?, "", "").await?.document {
            Document::Text(text) => FileText::Read(text),
            Document::Picture(_) => FileText::NoDocument,
        })
    }

    fn warn_if_failed(&self, outcome: std::io::Result<()>) {
        if let Some((error, cache)) = outcome.err().zip(self.cache.as_ref()) {
            let (folder, cause) = (cache.folder().display(), error.kind());
            self.client
                .warn(format!("{folder} cannot be written ({cause}), so each search downloads the files again."));
        }
    }
}

/// `None` for a file in a hidden folder, which no export describes. Old files may lack a checksum, and a file may be
/// replaced during its download and restored later: the time of its last change tells those versions apart.
fn key_of(Attachment { id, checksum, size, modified, .. }: &Attachment) -> Option<String> {
    Some(format!("{EDITION} {id} {} {} {}", checksum.as_deref().unwrap_or_default(), (*size)?, (*modified)?))
}
