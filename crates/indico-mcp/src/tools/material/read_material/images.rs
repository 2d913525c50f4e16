//! Pages as images: handing them over, and saying what each is and what none shows.

use std::path::{Path, PathBuf};

use indico_documents::{Images, PageImages, Picture, Source, as_ranges};
use indico_model::Cause;
use indico_model::text::comma_list;

use super::sources::{Pdf, Sources, named};
use crate::files::{self, DownloadFolder, FileName};
use crate::runtime::Image;
use crate::tools::prelude::*;

const MOST_PAGES: usize = 4;

#[derive(Default, Serialize)]
pub(super) struct ShownImages {
    /// The PDF whose pages stand for the slides.
    shown_from: Option<Pdf>,
    /// In the order in which they follow the result.
    images: Vec<Row>,
    /// The value of `pages` for the next call.
    more_pages: String,
}

impl ShownImages {
    pub fn is_empty(&self) -> bool {
        self.images.is_empty() && self.more_pages.is_empty()
    }
}

#[derive(Serialize)]
struct Row {
    page: usize,
    /// Where hidden slides have shifted it.
    pdf_page: Option<usize>,
    /// Only for a picture from a slide, as opposed to the whole page.
    picture: Option<String>,
    width: u32,
    height: u32,
    saved_to: Option<PathBuf>,
}

/// Where the images of a file go.
pub(super) struct ImageOutput<'a> {
    call: &'a Call,
    folder: Option<DownloadFolder>,
    stem: String,
}

impl<'a> ImageOutput<'a> {
    pub fn new(call: &'a Call, file_name: &str, save: bool) -> Result<Self> {
        let folder = (save || !call.takes_images()).then(|| DownloadFolder::new(call.downloads())).transpose()?;
        let stem = Path::new(file_name).file_stem().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        Ok(Self { call, folder, stem })
    }

    /// A file that is a picture.
    pub fn picture(&self, picture: Picture) -> Result<ShownImages> {
        let page = PageImages { number: 1, source: Source::Page, pictures: vec![picture], not_shown: Vec::new() };
        Ok(ShownImages { images: self.hand_over(page)?, ..ShownImages::default() })
    }

    /// Gives the file's page count too.
    pub async fn pages(&self, mut sources: Sources, pages: &str, query: &str) -> Result<(usize, ShownImages)> {
        let Images { page_count, pages, rest } = self.make(&mut sources, pages, query).await?;
        let Sources { pdf, pdf_beside, no_pdf, .. } = sources;
        let is_stand_in = pdf.is_some() && pdf_beside.is_none();
        let is_pdf_shown = is_stand_in || pages.iter().any(|page| matches!(page.source, Source::PdfPage { .. }));
        let mut remarks: Vec<_> = pages.iter().flat_map(remarks_on).collect();
        remarks.extend(why_only_pictures(&pages, pdf.as_ref(), no_pdf));
        if is_stand_in {
            remarks.push(STAND_IN.to_owned());
        }
        let shown_from = pdf.filter(|_| is_pdf_shown);
        if shown_from.as_ref().is_some_and(|pdf| pdf.is_older) {
            remarks.push("The slides were changed after the PDF, which may show an earlier version.".to_owned());
        }
        if !pages.is_empty() && rest.is_empty() && pages.iter().all(|page| page.pictures.is_empty()) {
            return Err(Error::unsupported(remarks.join(" ")).because(Cause::DocumentUnreadable));
        }
        remarks.into_iter().for_each(|remark| self.call.warn(remark));
        let more_pages = as_ranges(&rest);
        if !rest.is_empty() {
            self.call.warn(format!(
                "A call gives up to {MOST_PAGES} pages, in 700 KB. For the rest, call again with more_pages as pages."
            ));
        }
        let images = pages.into_iter().map(|page| self.hand_over(page)).collect::<Result<Vec<_>>>()?;
        Ok((page_count, ShownImages { shown_from, images: images.into_iter().flatten().collect(), more_pages }))
    }

    async fn make(&self, sources: &mut Sources, pages: &str, query: &str) -> Result<Images> {
        let Sources { file, pdf_beside, pdf, no_pdf } = sources;
        let most = self.call.items_wanted().clamp(1, MOST_PAGES);
        let explain = |error: Error| match (&pdf, &no_pdf) {
            (Some(pdf), _) => error.and(format_args!("The PDF tried is {}.", named(&pdf.title, pdf.attachment_id))),
            (_, Some(why)) if error.code == indico_model::Code::Unsupported => error.and(why),
            _ => error,
        };
        let mut made = files::images(file, pdf_beside.as_mut(), pages, query, most).await.map_err(explain)?;
        while self.call.wants_all() && !made.rest.is_empty() {
            let next = files::images(file, pdf_beside.as_mut(), &as_ranges(&made.rest), "", most).await;
            let next = next.map_err(explain)?;
            made.pages.extend(next.pages);
            made.rest = next.rest;
        }
        Ok(made)
    }

    fn hand_over(&self, PageImages { number: page, source, pictures, .. }: PageImages) -> Result<Vec<Row>> {
        let count = pictures.len();
        let row = |(nth, Picture { bytes, mime_type, width, height }): (usize, Picture)| {
            let (pdf_page, nth) = match source {
                Source::Page => (None, None),
                Source::PdfPage { number, .. } => (Some(number).filter(|number| *number != page), None),
                Source::SlidePictures(_) => (None, Some(nth)),
            };
            let mut saved_to = None;
            match &self.folder {
                None => self.call.attach(Image { bytes, mime_type }),
                Some(folder) => {
                    let picture = nth.map(|nth| format!("-picture-{nth}")).unwrap_or_default();
                    let name = format!("{}-page-{page}{picture}.{}", self.stem, mime_type.replace("image/", ""));
                    saved_to = Some(folder.save_bytes(&FileName::of_file(&name), &bytes)?);
                }
            }
            Ok(Row { page, pdf_page, picture: nth.map(|nth| format!("{nth} of {count}")), width, height, saved_to })
        };
        (1..).zip(pictures).map(row).collect()
    }
}

const STAND_IN: &str = "These slides cannot be read, so this is the PDF of the same name. Its page numbers differ from \
    theirs if slides are hidden, or come in steps.";

fn remarks_on(PageImages { number, source, pictures, not_shown }: &PageImages) -> Vec<String> {
    let mut remarks = Vec::new();
    if pictures.is_empty() {
        remarks.push(format!("Page {number} has no picture that can be shown."));
    }
    if !not_shown.is_empty() {
        remarks.push(format!("Not shown of page {number}: {}.", not_shown.join(", ")));
    }
    if let Source::PdfPage { lacking, .. } = source
        && !lacking.is_empty()
    {
        let words = comma_list(lacking, 10);
        remarks.push(format!("Page {number} has words that its PDF has only as a picture, or not at all: {words}."));
    }
    remarks
}

fn why_only_pictures(pages: &[PageImages], pdf: Option<&Pdf>, no_pdf: Option<String>) -> Vec<String> {
    let (mut numbers, mut reasons) = (Vec::new(), Vec::new());
    for page in pages {
        let Source::SlidePictures(mismatch) = page.source else { continue };
        numbers.push(page.number);
        let unused = |(pdf, why): (&Pdf, _)| format!("{} was not used: {why}.", named(&pdf.title, pdf.attachment_id));
        reasons.extend(pdf.zip(mismatch).map(unused).or(no_pdf.clone()).filter(|reason| !reasons.contains(reason)));
    }
    if numbers.is_empty() {
        return Vec::new();
    }
    let numbers = as_ranges(&numbers);
    [vec![format!("Only a PDF can show a whole slide, so of page {numbers} at most the pictures are shown.")], reasons]
        .concat()
}
