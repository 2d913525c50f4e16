//! PPTX, DOCX and OpenDocument files: zip archives of XML parts.

mod markup;
mod package;

use crate::pages::RawPage;
use crate::{Error, PageSelection, Text};
use markup::{Dialect, pages_of};
use package::Package;

const ZIP: &[u8] = b"PK\x03\x04";
/// The container of Office 97 files, and of newer ones that have a password.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub(crate) fn is_office(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(crate) fn read(bytes: &[u8], wanted: &PageSelection) -> Result<Text, Error> {
    if bytes.starts_with(COMPOUND_FILE) {
        let stream: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        return Err(if bytes.windows(stream.len()).any(|window| window == stream) {
            Error::Encrypted
        } else {
            Error::Unsupported("in an Office 97 format (PPT, DOC or XLS)".into())
        });
    }
    let mut package = Package::open(bytes)?;
    if package.has("META-INF/manifest.xml") {
        return open_document(&mut package, wanted);
    }
    match package.related("", "officeDocument")?.pop() {
        Some((_, main)) if main.starts_with("ppt/") => slides(&mut package, &main, wanted),
        Some((_, main)) if main.starts_with("word/") => report(&mut package, &main, wanted),
        _ => Err(Error::Unsupported("a spreadsheet or another kind of zip archive".into())),
    }
}

fn slides(package: &mut Package<'_>, main: &str, wanted: &PageSelection) -> Result<Text, Error> {
    let parts: std::collections::HashMap<_, _> = package.related(main, "slide")?.into_iter().collect();
    // The names of the parts keep the order of creation; only this list has that of the talk.
    let order = markup::elements(&package.part(main)?, "sldId", |slide| markup::prefixed_attribute(slide, "id"))?;
    wanted.extract(order, |id| {
        let part = parts.get(&id).ok_or_else(|| Error::broken("a slide is missing"))?;
        Ok(RawPage {
            text: text_of(package, part, Dialect::OfficeOpen)?,
            notes: related_text(package, part, "notesSlide")?,
        })
    })
}

fn report(package: &mut Package<'_>, main: &str, wanted: &PageSelection) -> Result<Text, Error> {
    let mut pages = pages_of(&package.part(main)?, Dialect::OfficeOpen)?;
    if let Some(last) = pages.last_mut() {
        last.notes = related_text(package, main, "footnotes")? + &related_text(package, main, "endnotes")?;
    }
    wanted.extract(pages, Ok)
}

fn open_document(package: &mut Package<'_>, wanted: &PageSelection) -> Result<Text, Error> {
    if package.part("META-INF/manifest.xml")?.contains("encryption-data") {
        return Err(Error::Encrypted);
    }
    if package.part("mimetype")?.contains("spreadsheet") {
        return Err(Error::Unsupported("a spreadsheet".into()));
    }
    wanted.extract(pages_of(&package.part("content.xml")?, Dialect::OpenDocument)?, Ok)
}

fn text_of(package: &mut Package<'_>, part: &str, dialect: Dialect) -> Result<String, Error> {
    Ok(pages_of(&package.part(part)?, dialect)?.into_iter().map(|page| page.text).collect())
}

fn related_text(package: &mut Package<'_>, part: &str, kind: &str) -> Result<String, Error> {
    let related = package.related(part, kind)?;
    related.iter().map(|(_, part)| text_of(package, part, Dialect::OfficeNotes)).collect()
}
