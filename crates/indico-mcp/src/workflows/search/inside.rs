//! Searching inside one file.

use std::path::Path;

use futures::future::BoxFuture;
use indico::material::Attachment;
use indico_documents::Text;
use indico_model::text::{Words, comma_list};
use indico_model::time::Timestamp;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use super::{Match, snippet};

/// A word in a footer is on every slide.
const MOST_ROWS: usize = 3;
/// Pictures, recordings, archives and data, which are not worth their download.
const WITHOUT_TEXT: &[&str] = &[
    "7z", "avi", "bmp", "bz2", "eps", "flac", "gif", "gz", "h5", "heic", "jpeg", "jpg", "m4a", "m4v", "mkv", "mov",
    "mp3", "mp4", "mpg", "ogg", "png", "rar", "root", "svg", "tar", "tgz", "tif", "tiff", "wav", "webm", "webp", "wmv",
    "xz", "zip",
];

#[derive(Serialize, Deserialize)]
pub enum FileText {
    Read(Text),
    /// A picture, which its name did not give away.
    NoDocument,
    Unreadable {
        reason: String,
        until: Option<Timestamp>,
    },
}

/// Where the text of files comes from.
pub trait TextSource: Sync {
    fn of<'a>(&'a self, attachment: &'a Attachment) -> BoxFuture<'a, Result<FileText>>;
}

pub enum Coverage {
    /// With the pages that could not be read, in words.
    Read {
        gaps: Option<String>,
    },
    Unreadable(String),
    Skipped,
}

pub(super) fn may_have_text(attachment: &Attachment) -> bool {
    let ending = Path::new(attachment.filename.as_ref().unwrap_or(&attachment.title)).extension().unwrap_or_default();
    attachment.link_url.is_none() && !WITHOUT_TEXT.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// The pages that have all the words, each as a copy of `file` with its number and snippet.
pub(super) async fn search(
    texts: &dyn TextSource,
    words: &Words,
    attachment: &Attachment,
    file: Match,
) -> Result<(Vec<Match>, Coverage)> {
    let text = match may_have_text(attachment) {
        true => texts.of(attachment).await?,
        false => FileText::NoDocument,
    };
    match text {
        FileText::Read(text) => {
            let (words, damaged) = (words.clone(), &text.damaged_pages);
            let gaps = (!damaged.is_empty()).then(|| format!("These pages are damaged: {}.", comma_list(damaged, 10)));
            Ok((blocking(move || pages_with(&words, &text, &file)).await?, Coverage::Read { gaps }))
        }
        FileText::NoDocument => Ok((Vec::new(), Coverage::Skipped)),
        FileText::Unreadable { reason, .. } => Ok((Vec::new(), Coverage::Unreadable(reason))),
    }
}

fn pages_with(words: &Words, text: &Text, file: &Match) -> Vec<Match> {
    let mut rows: Vec<Match> = Vec::new();
    for page in text.pages.iter().filter(|page| words.all_in([&page.text, &page.notes])) {
        let snippet = (rows.len() < MOST_ROWS).then(|| snippet(words, &format!("{} {}", page.text, page.notes)));
        // The steps in which a slide is uncovered are pages of their own, and say the same.
        match rows.iter_mut().rev().find(|row| snippet.as_ref().is_none_or(|snippet| row.snippet == *snippet)) {
            Some(row) => row.more_pages.push(page.number),
            None => rows.push(Match { page: Some(page.number), snippet: snippet.unwrap_or_default(), ..file.clone() }),
        }
    }
    rows
}

pub async fn blocking<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(job).await.map_err(|_| Error::unavailable("The program is stopping."))
}
