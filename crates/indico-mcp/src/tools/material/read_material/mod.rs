mod images;
mod sources;

use std::path::PathBuf;

use indico::http::Upload;
use indico::material::{Content, DOWNLOAD, Material};
use indico::{Route, layout, users};
use indico_documents::{Document, MAX_BYTES, PageSelection, Text};
use indico_model::text::comma_list;

use crate::files::{DownloadFolder, Extract, FileName, LARGEST_FILE, extract, extract_local};
use crate::tools::common::owner::Within;
use crate::tools::prelude::*;
use crate::workflows::{material, slides_pdf};
use images::{ImageOutput, ShownImages};
use sources::Sources;

const ROUTES: &[Route] = &[material::FIND, slides_pdf::FIND, DOWNLOAD, layout::READ, users::WHO];

pub fn tool() -> Tool {
    let description = "Read slides, a document or a spreadsheet as text by page (PDF, PPTX with notes, DOCX, XLSX, \
        text), or see an image. Give event_id and attachment_id (from list_material or search), a file's or page's url, \
        or a local file_path. A link is returned, not fetched.";
    Tool::read("read_material", description, run).lists(&["pages"]).needs_no_instance_for("file_path").routes(ROUTES)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: Option<EventId>,
    attachment_id: Option<AttachmentId>,
    url: Option<String>,
    file_path: Option<String>,
    /// Like "12" or "1-5,9".
    pages: Option<String>,
    /// Only pages with these words.
    query: Option<String>,
    /// See up to 4 PDF pages or slides as images.
    #[serde(default)]
    as_image: bool,
    /// Save the file on this machine instead.
    #[serde(default)]
    save: bool,
}

#[derive(Default, Serialize)]
struct ReadResult {
    event_id: Option<EventId>,
    #[serde(flatten)]
    within: Within,
    attachment_id: Option<AttachmentId>,
    title: String,
    kind: &'static str,
    url: String,
    bytes: Option<u64>,
    saved_to: Option<PathBuf>,
    page_count: Option<usize>,
    hidden_tabs: Vec<String>,
    pages: Option<Vec<Page>>,
    #[serde(flatten)]
    shown: ShownImages,
}

#[derive(Serialize)]
struct Page {
    page: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    mostly_figure: bool,
    text: String,
    notes: String,
}

async fn run(call: Call, given: Parameters) -> Result<ReadResult> {
    let pages = given.pages.as_deref().filter(|pages| !pages.trim().is_empty());
    pages
        .map(str::parse::<PageSelection>)
        .transpose()
        .map_err(|error| Error::invalid_input(format!("pages: {error}.")))?;
    let saves_file = given.save && !given.as_image;
    if saves_file && (pages.is_some() || given.query.is_some()) {
        return Err(Error::invalid_input("save takes the whole file; leave out pages and query."));
    }
    let (pages, query) = (pages.unwrap_or_default(), given.query.as_deref().unwrap_or_default());
    if let Some(path) = &given.file_path {
        let file = open_local(&call, &given, path).await?;
        let read = ReadResult { title: file.name.clone(), bytes: Some(file.size), ..ReadResult::default() };
        let name = file.name.clone();
        let read = match given.as_image {
            true => with_images(&call, &given, read, &name, Sources::local(&call, file, path)).await,
            false => with_extract(&call, read, &name, extract_local(file, pages, query)).await,
        };
        return read.map_err(|error| error.about(path));
    }
    if let Some(page) = page_of_site(&call, &given).await? {
        return Ok(page);
    }
    let destination = given.save.then(|| DownloadFolder::new(call.downloads())).transpose()?;
    let (client, Material { attachment, title, content }) = find(&call, &given).await?;
    let mut read = ReadResult { title, ..ReadResult::default() };
    if let Some((owner, id)) = attachment {
        (read.event_id, read.within, read.attachment_id) = (Some(owner.event()), owner.into(), Some(id));
    }
    match (content, destination) {
        (Content::Link(url), destination) => {
            destination.inspect(|_| call.warn("This is a link, so nothing was saved."));
            Ok(ReadResult { kind: "link", url, ..read })
        }
        (Content::File(file), Some(destination)) if saves_file => {
            let (path, bytes) =
                destination.save(&FileName::of_file(&file.name), file.download(&client, LARGEST_FILE).await?).await?;
            Ok(ReadResult { kind: "file", url: file.url, bytes: Some(bytes), saved_to: Some(path), ..read })
        }
        (Content::File(file), _) => {
            let read = ReadResult { url: file.url.clone(), bytes: file.size, ..read };
            let text = async { extract(file.download(&client, MAX_BYTES).await?, pages, query).await };
            let read = match given.as_image {
                true => {
                    with_images(&call, &given, read, &file.name, Sources::attached(&client, &file, attachment)).await
                }
                false => with_extract(&call, read, &file.name, text).await,
            };
            read.map_err(|error| error.about(&file.url))
        }
    }
}

/// `None` unless `url` is that of a conference's own page.
async fn page_of_site(call: &Call, given: &Parameters) -> Result<Option<ReadResult>> {
    let Some((client, Some(link))) = given.url.as_ref().map(|url| call.client_for(url)).transpose()? else {
        return Ok(None);
    };
    let Some(layout::Page { event, link, text }) = layout::Page::at(&client.declaring(ROUTES), &link).await? else {
        return Ok(None);
    };
    if given.save || given.as_image || given.pages.is_some() || given.query.is_some() {
        return Err(Error::invalid_input("A conference's page is read whole, as text. Give only its url."));
    }
    let pages = Some(vec![Page { page: 1, mostly_figure: false, text, notes: String::new() }]);
    Ok(Some(ReadResult {
        event_id: Some(event),
        title: link.title,
        kind: "page",
        url: link.url,
        pages,
        ..ReadResult::default()
    }))
}

async fn open_local(call: &Call, given: &Parameters, path: &str) -> Result<Upload> {
    if given.url.is_some() || given.attachment_id.is_some() || (given.save && !given.as_image) {
        return Err(Error::invalid_input("file_path reads a local file; leave out attachment_id, url and save."));
    }
    // Every other way to a local file leads through a write, which Indico allows to no stranger.
    if call.may_be_a_stranger() && call.uploads().is_on() && users::who(call.client()).await?.is_none() {
        return Err(Error::auth("This server shows its local files only to callers with an Indico token."));
    }
    call.uploads().open(path)
}

async fn find(call: &Call, given: &Parameters) -> Result<(Client, Material)> {
    match (&given.url, given.event_id, given.attachment_id) {
        (None, Some(event), Some(id)) => Ok((call.client().clone(), material::by_id(call.client(), event, id).await?)),
        (Some(url), _, None) => {
            let (client, link) = call.client_for(url)?;
            let link = link.ok_or_else(|| Error::invalid_input("url must be a whole address."))?;
            let client = client.declaring(ROUTES);
            let material = material::by_address(&client, &link).await?;
            Ok((client, material))
        }
        _ => Err(Error::invalid_input("Give either event_id and attachment_id, or url, or file_path.")),
    }
}

async fn with_images(
    call: &Call,
    given: &Parameters,
    read: ReadResult,
    name: &str,
    sources: impl Future<Output = Result<Sources>>,
) -> Result<ReadResult> {
    let delivery = ImageOutput::new(call, name, given.save)?;
    let [pages, query] = [&given.pages, &given.query].map(|text| text.as_deref().unwrap_or_default().trim());
    let (page_count, shown) = delivery.pages(sources.await?, pages, query).await?;
    // As for text, an empty list says that no page matches.
    Ok(ReadResult {
        kind: "image",
        page_count: Some(page_count),
        pages: shown.is_empty().then(Vec::new),
        shown,
        ..read
    })
}

async fn with_extract(
    call: &Call,
    read: ReadResult,
    name: &str,
    extract: impl Future<Output = Result<Extract>>,
) -> Result<ReadResult> {
    let Extract { document, is_sheet, hidden_tabs, has_images } = extract.await?;
    let text = match document {
        Document::Text(text) => text,
        Document::Picture(picture) => {
            return Ok(ReadResult {
                kind: "image",
                shown: ImageOutput::new(call, name, false)?.picture(picture)?,
                ..read
            });
        }
    };
    warn_of_what_text_lacks(call, &text, has_images);
    let row = |page: indico_documents::Page| Page {
        page: page.number,
        mostly_figure: page.is_figure,
        text: page.text,
        notes: page.notes,
    };
    let (kind, pages) = (if is_sheet { "spreadsheet" } else { "document" }, text.pages.into_iter().map(row).collect());
    Ok(ReadResult { kind, hidden_tabs, page_count: Some(text.page_count), pages: Some(pages), ..read })
}

fn warn_of_what_text_lacks(call: &Call, text: &Text, has_images: bool) {
    let blank: Vec<_> = text.pages.iter().filter(|page| page.text.is_empty()).map(|page| page.number).collect();
    if !blank.is_empty() {
        call.warn(format!("These pages are blank or only pictures: {}.", comma_list(&blank, 30)));
    }
    if !text.damaged_pages.is_empty() {
        call.warn(format!("These pages are damaged, and left out: {}.", comma_list(&text.damaged_pages, 30)));
    }
    if has_images && (!blank.is_empty() || text.pages.iter().any(|page| page.is_figure)) {
        call.warn("To see the figures on a page, use as_image with pages.");
    }
}
