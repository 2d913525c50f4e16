//! What `as_image` draws from: a file and, for slides, the PDF beside it.

use std::path::Path;

use indico::Owner;
use indico::http::Upload;
use indico::material::{Attachment, Content, File, Material};
use indico_documents::MAX_BYTES;
use indico_model::Code;
use indico_model::text::comma_list;

use crate::files::Spool;
use crate::tools::prelude::*;
use crate::workflows::slides_pdf::{self, PdfMatch, Slides};

pub(super) struct Sources {
    pub file: Spool,
    /// Still to be checked against the slides in `file`.
    pub pdf_beside: Option<Spool>,
    /// That PDF, or the one that stands in for the slides as `file`.
    pub pdf: Option<Pdf>,
    /// For the caller, if the slides end up without a PDF.
    pub no_pdf: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Pdf {
    pub attachment_id: Option<AttachmentId>,
    pub title: String,
    url: String,
    #[serde(skip)]
    pub is_older: bool,
}

/// The PDF, or a sentence on why there is none.
type PdfOrReason = Result<(Pdf, Spool), String>;

const NO_PDF: &str = "No PDF is beside these slides.";

impl Sources {
    pub async fn attached(client: &Client, file: &File, attachment: Option<(Owner, AttachmentId)>) -> Result<Self> {
        let content = async { Spool::receive(file.download(client, MAX_BYTES).await?).await };
        let Some(slides) = Slides::of(&file.name, file.size) else { return Ok(Self::alone(content.await?)) };
        let found = async {
            let attachment = attachment.ok_or("Only for an event's material is a PDF beside the slides looked for.")?;
            let beside = slides_pdf::find(client, attachment, &file.name, slides).await;
            match beside
                .map_err(|error| format!("A PDF beside these slides cannot be looked for. {}", error.message))?
            {
                PdfMatch::Pdf { pdf, is_older } => fetch(client, *pdf, is_older).await,
                PdfMatch::Unclear(pdfs) if pdfs.is_empty() => Err(NO_PDF.to_owned()),
                PdfMatch::Unclear(pdfs) => {
                    let pdfs = comma_list(pdfs.iter().map(|pdf| named(&pdf.title, Some(pdf.id))), 8);
                    Err(format!("No PDF beside these slides is clearly their export; there are: {pdfs}."))
                }
            }
        };
        Self::of_slides(slides, content, found).await
    }

    pub async fn local(call: &Call, file: Upload, path: &str) -> Result<Self> {
        let Some(slides) = Slides::of(&file.name, Some(file.size)) else {
            return Ok(Self::alone(Spool::of_local(file)?));
        };
        let found = call.uploads().open(&Path::new(path).with_extension("pdf").to_string_lossy()).and_then(|pdf| {
            let title = pdf.name.clone();
            Ok((Pdf { attachment_id: None, title, url: String::new(), is_older: false }, Spool::of_local(pdf)?))
        });
        let found = found.map_err(|error| match error.code {
            Code::NotFound => NO_PDF.to_owned(),
            _ => format!("The PDF beside these slides cannot be opened. {}", error.message),
        });
        Self::of_slides(slides, async { Spool::of_local(file) }, async { found }).await
    }

    fn alone(file: Spool) -> Self {
        Self { file, pdf_beside: None, pdf: None, no_pdf: None }
    }

    async fn of_slides(
        slides: Slides,
        content: impl Future<Output = Result<Spool>>,
        found: impl Future<Output = PdfOrReason>,
    ) -> Result<Self> {
        if slides == Slides::Unreadable {
            return match found.await {
                Ok((pdf, file)) => Ok(Self { pdf: Some(pdf), ..Self::alone(file) }),
                // The name may mislead, so the content has the last word.
                Err(why) => match content.await {
                    Ok(file) => Ok(Self { no_pdf: Some(why), ..Self::alone(file) }),
                    Err(error) => Err(error.and(why)),
                },
            };
        }
        let (file, found) = tokio::try_join!(content, async { Ok(found.await) })?;
        Ok(match found {
            Ok((pdf, content)) => Self { pdf: Some(pdf), pdf_beside: Some(content), ..Self::alone(file) },
            Err(why) => Self { no_pdf: Some(why), ..Self::alone(file) },
        })
    }
}

async fn fetch(client: &Client, pdf: Attachment, is_older: bool) -> PdfOrReason {
    let (id, name) = (pdf.id, named(&pdf.title, Some(pdf.id)));
    let failed = |error: Error| format!("The PDF {name} cannot be fetched. {}", error.message);
    let Material { title, content, .. } = Material::exported(client, pdf).map_err(failed)?;
    let Content::File(file) = content else { return Err(NO_PDF.to_owned()) };
    let content = Spool::receive(file.download(client, MAX_BYTES).await.map_err(failed)?).await.map_err(failed)?;
    Ok((Pdf { attachment_id: Some(id), title, url: file.url, is_older }, content))
}

pub(super) fn named(title: &str, id: Option<AttachmentId>) -> String {
    format!("{title:?}{}", id.map(|id| format!(" (attachment_id {id})")).unwrap_or_default())
}
