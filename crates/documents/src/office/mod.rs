//! PPTX, DOCX and OpenDocument files: zip archives of XML parts.

mod deck;
mod formula;
mod looks;
mod markup;
mod package;
mod xml;

use crate::pages::RawPage;
use crate::{Error, PageSelection, Text};
pub(crate) use deck::{Deck, Placed, Slide};
use looks::Styles;
use markup::{Dialect, pages_of};
use package::Package;

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Office 97 files, and of newer ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn is_office(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// With the name of the main part, where that varies.
enum Kind {
    Pptx(String),
    Docx(String),
    Odp,
    Odt,
}

pub(crate) fn read(bytes: &[u8], wanted: &PageSelection) -> Result<Text, Error> {
    match open(bytes)? {
        (mut package, Kind::Pptx(main)) => slides(&mut package, &main, wanted),
        (mut package, Kind::Docx(main)) => report(&mut package, &main, wanted),
        (mut package, Kind::Odp | Kind::Odt) => open_document(&mut package, wanted),
    }
}

pub(crate) fn is_slides(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) && matches!(open(bytes), Ok((_, Kind::Pptx(_) | Kind::Odp)))
}

fn open(bytes: &[u8]) -> Result<(Package<'_>, Kind), Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(match has_stream(bytes, "EncryptedPackage") {
            true => Error::Encrypted,
            false => Error::Unsupported("in an Office 97 format (PPT, DOC or a damaged XLS)".into()),
        });
    }
    let mut package = Package::open(bytes)?;
    if package.has("META-INF/manifest.xml") {
        return open_document_kind(&mut package).map(|kind| (package, kind));
    }
    match package.related("", "officeDocument")?.pop() {
        Some((_, main)) if main.starts_with("ppt/") => Ok((package, Kind::Pptx(main))),
        Some((_, main)) if main.starts_with("word/") => Ok((package, Kind::Docx(main))),
        _ => Err(Error::Unsupported("another kind of zip archive".into())),
    }
}

pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    if bytes.starts_with(COMPOUND_FILE) {
        let has_any = |streams: &[&str]| streams.iter().any(|stream| has_stream(bytes, stream));
        // A report or slides may have a workbook embedded.
        return has_any(&["Workbook\0", "Book\0"]) && !has_any(&["WordDocument\0", "PowerPoint Document\0"]);
    }
    let Ok(mut package) = Package::open(bytes) else { return false };
    if package.has("META-INF/manifest.xml") {
        return package.part("mimetype").is_ok_and(|kind| kind.contains("spreadsheet"))
            && matches!(is_encrypted(&mut package), Ok(false));
    }
    package.related("", "officeDocument").is_ok_and(|parts| parts.iter().any(|(_, main)| main.starts_with("xl/")))
}

fn has_stream(compound_file: &[u8], name: &str) -> bool {
    let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
    compound_file.windows(name.len()).any(|window| window == name)
}

fn is_encrypted(open_document: &mut Package<'_>) -> Result<bool, Error> {
    Ok(open_document.part("META-INF/manifest.xml")?.contains("encryption-data"))
}

/// In the order of the talk.
fn slide_parts(package: &mut Package<'_>, main: &str) -> Result<Vec<Result<String, Error>>, Error> {
    let parts: std::collections::HashMap<_, _> = package.related(main, "slide")?.into_iter().collect();
    // The names of the parts keep the order of creation; only this list has that of the talk.
    let order = xml::elements(&package.part(main)?, "sldId", |slide| xml::prefixed_attribute(slide, "id"))?;
    Ok(order.iter().map(|id| parts.get(id).cloned().ok_or_else(|| Error::broken("a slide is missing"))).collect())
}

fn slides(package: &mut Package<'_>, main: &str, wanted: &PageSelection) -> Result<Text, Error> {
    wanted.extract(slide_parts(package, main)?, |part| {
        let part = &part?;
        let slide = pages_of(&package.part(part)?, Dialect::OfficeOpen, &Styles::default())?.pop().unwrap_or_default();
        Ok(RawPage { notes: related_text(package, part, "notesSlide")?, ..slide })
    })
}

fn report(package: &mut Package<'_>, main: &str, wanted: &PageSelection) -> Result<Text, Error> {
    let styles = Styles::of(&[&package.part("word/styles.xml").unwrap_or_default()]);
    let mut pages = pages_of(&package.part(main)?, Dialect::OfficeOpen, &styles)?;
    if let Some(last) = pages.last_mut() {
        last.notes = related_text(package, main, "footnotes")? + &related_text(package, main, "endnotes")?;
    }
    wanted.extract(pages, Ok)
}

fn open_document_kind(package: &mut Package<'_>) -> Result<Kind, Error> {
    if is_encrypted(package)? {
        return Err(Error::Encrypted);
    }
    match package.part("mimetype")? {
        kind if kind.contains("spreadsheet") => Err(Error::Unsupported("a spreadsheet".into())),
        kind if kind.contains("presentation") => Ok(Kind::Odp),
        _ => Ok(Kind::Odt),
    }
}

fn open_document(package: &mut Package<'_>, wanted: &PageSelection) -> Result<Text, Error> {
    let content = package.part("content.xml")?;
    let styles = Styles::of(&[&package.part("styles.xml").unwrap_or_default(), &content]);
    wanted.extract(pages_of(&content, Dialect::OpenDocument, &styles)?, Ok)
}

fn text_of(package: &mut Package<'_>, part: &str, dialect: Dialect) -> Result<String, Error> {
    Ok(pages_of(&package.part(part)?, dialect, &Styles::default())?.into_iter().map(|page| page.text).collect())
}

fn related_text(package: &mut Package<'_>, part: &str, kind: &str) -> Result<String, Error> {
    let related = package.related(part, kind)?;
    related.iter().map(|(_, part)| text_of(package, part, Dialect::OfficeNotes)).collect()
}
