//! Finding the PDF that may be the export of some slides.

use std::path::Path;

use indico::material::{self, Attachment, Folder};
use indico::{Client, Owner, Route};
use indico_documents::MAX_BYTES;
use indico_model::Result;
use indico_model::ids::AttachmentId;
use indico_model::text::fold;

pub const FIND: Route = material::LIST;

/// An export is often uploaded just before its slides.
const SECONDS_OF_ONE_UPLOAD: i64 = 10 * 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Slides {
    /// Their text shows whether a PDF is their export.
    Readable,
    /// Only the name does.
    Unreadable,
}

impl Slides {
    pub fn of(name: &str, size: Option<u64>) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "pptx" | "pptm" | "ppsx" | "odp" if size.is_none_or(|size| size <= MAX_BYTES) => Some(Self::Readable),
            "pptx" | "pptm" | "ppsx" | "odp" | "ppt" | "pps" | "key" => Some(Self::Unreadable),
            _ => None,
        }
    }
}

pub enum PdfMatch {
    Pdf {
        pdf: Box<Attachment>,
        is_older: bool,
    },
    /// All the owner's PDFs, of which none clearly goes with the slides.
    Unclear(Vec<Attachment>),
}

pub async fn find(client: &Client, (owner, id): (Owner, AttachmentId), name: &str, slides: Slides) -> Result<PdfMatch> {
    let folders = material::folders_of(client, owner).await?;
    let own = |folder: &Folder| folder.attachments.iter().find(|file| file.id == id).cloned();
    let uploaded = folders.iter().find_map(own).and_then(|file| file.modified);
    let pdfs = |folder: &Folder| -> Vec<Attachment> {
        folder.attachments.iter().filter(|file| pdf_stem(file).is_some()).cloned().collect()
    };
    let names = [fold(name), fold(&Path::new(name).with_extension("").to_string_lossy())];
    let named_alike = |mut pdfs: Vec<Attachment>| {
        pdfs.retain(|pdf| pdf_stem(pdf).is_some_and(|stem| names.contains(&stem)));
        pdfs
    };
    let all: Vec<_> = folders.iter().flat_map(pdfs).collect();
    let mut choices = vec![named_alike(folders.iter().filter(|folder| own(folder).is_some()).flat_map(pdfs).collect())];
    if slides == Slides::Readable {
        choices.extend([named_alike(all.clone()), all.clone()]);
    }
    Ok(match choices.into_iter().find(|pdfs| !pdfs.is_empty()).map(<[Attachment; 1]>::try_from) {
        Some(Ok([pdf])) => {
            let age = uploaded.zip(pdf.modified).map(|(slides, pdf)| slides.as_second() - pdf.as_second());
            PdfMatch::Pdf { is_older: age.is_some_and(|age| age > SECONDS_OF_ONE_UPLOAD), pdf: Box::new(pdf) }
        }
        _ => PdfMatch::Unclear(all),
    })
}

fn pdf_stem(file: &Attachment) -> Option<String> {
    Some(fold(file.filename.as_deref()?).strip_suffix(".pdf")?.to_owned())
}
