//! The text in an office file's XML.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Error;
use crate::pages::RawPage;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    OfficeOpen,
    /// Notes pages repeat the slide's number and date in fields.
    OfficeNotes,
    OpenDocument,
}

/// What an element means for the text.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Its characters are text; elsewhere they are indentation or settings.
    Run,
    Paragraph,
    /// An OpenDocument paragraph, which holds its characters itself.
    TextParagraph,
    Character(char),
    Cell,
    Row,
    PageBreak,
    Slide,
    Notes,
    Picture,
    Ignored,
    Other,
}

fn role(element: &BytesStart<'_>, dialect: Dialect) -> Role {
    let name = element.local_name().into_inner();
    if dialect == Dialect::OpenDocument {
        return match name {
            "p" | "h" => Role::TextParagraph,
            "s" | "note-body" => Role::Character(' '),
            "tab" => Role::Character('\t'),
            "line-break" => Role::Character('\n'),
            "table-cell" => Role::Cell,
            "table-row" => Role::Row,
            "soft-page-break" => Role::PageBreak,
            "page" => Role::Slide,
            "notes" => Role::Notes,
            "image" | "object" => Role::Picture,
            "annotation" | "tracked-changes" | "page-number" | "binary-data" => Role::Ignored,
            _ => Role::Other,
        };
    }
    match name {
        "t" => Role::Run,
        "p" => Role::Paragraph,
        "tab" => Role::Character('\t'),
        "noBreakHyphen" => Role::Character('-'),
        "br" if prefixed_attribute(element, "type").as_deref() == Some("page") => Role::PageBreak,
        "br" | "cr" => Role::Character('\n'),
        "lastRenderedPageBreak" => Role::PageBreak,
        "pic" | "chart" => Role::Picture,
        "tc" => Role::Cell,
        "tr" => Role::Row,
        // Tab stops, and second copies of text.
        "tabs" | "tabLst" | "Fallback" | "moveFrom" => Role::Ignored,
        "fld" if dialect == Dialect::OfficeNotes => Role::Ignored,
        _ => Role::Other,
    }
}

#[derive(Default)]
struct Pages {
    done: Vec<RawPage>,
    current: RawPage,
    in_notes: bool,
    open_runs: usize,
}

impl Pages {
    fn text(&mut self) -> &mut String {
        if self.in_notes { &mut self.current.notes } else { &mut self.current.text }
    }

    fn characters(&mut self, characters: &str) {
        if self.open_runs > 0 {
            self.text().push_str(characters);
        }
    }

    fn open(&mut self, role: Role) {
        match role {
            Role::Run | Role::TextParagraph => self.open_runs += 1,
            Role::Character(character) => self.text().push(character),
            Role::Notes => self.in_notes = true,
            Role::Picture => self.current.is_illustrated = true,
            // Word marks a break that was typed a second time, as one that it rendered.
            Role::PageBreak if !self.current.text.trim_start().is_empty() => self.turn_page(),
            _ => {}
        }
    }

    fn close(&mut self, role: Role) {
        if matches!(role, Role::Run | Role::TextParagraph) {
            self.open_runs -= 1;
        }
        match role {
            Role::Paragraph | Role::TextParagraph => self.text().push('\n'),
            Role::Cell => self.end_with('\t', '\n'),
            Role::Row => self.end_with('\n', '\t'),
            Role::Notes => self.in_notes = false,
            Role::Slide => self.turn_page(),
            _ => {}
        }
    }

    fn end_with(&mut self, separator: char, instead_of: char) {
        let text = self.text();
        if text.ends_with(instead_of) {
            text.pop();
        }
        text.push(separator);
    }

    fn turn_page(&mut self) {
        self.done.push(std::mem::take(&mut self.current));
    }
}

pub(super) fn pages_of(xml: &str, dialect: Dialect) -> Result<Vec<RawPage>, Error> {
    let mut reader = reader(xml);
    let mut pages = Pages::default();
    let mut open = Vec::new();
    loop {
        match reader.read_event().map_err(Error::broken)? {
            Event::Start(element) => match role(&element, dialect) {
                Role::Ignored => {
                    reader.read_to_end(element.name()).map_err(Error::broken)?;
                }
                role => {
                    pages.open(role);
                    open.push(role);
                }
            },
            Event::End(_) => pages.close(open.pop().unwrap_or(Role::Other)),
            Event::Text(text) => pages.characters(&text.xml10_content()),
            Event::CData(text) => pages.characters(&text.xml10_content()),
            Event::GeneralRef(name) => {
                pages.characters(&unescape(&format!("&{};", name.xml10_content())).map_err(Error::broken)?);
            }
            Event::Eof if open.is_empty() => break,
            Event::Eof => return Err(Error::broken("its text stops halfway")),
            _ => {}
        }
    }
    if pages.done.is_empty() || !pages.current.text.trim_start().is_empty() {
        pages.turn_page();
    }
    Ok(pages.done)
}

/// What `pick` finds in each element called `name`.
pub(super) fn elements<T>(xml: &str, name: &str, pick: impl Fn(&BytesStart<'_>) -> Option<T>) -> Result<Vec<T>, Error> {
    let mut reader = reader(xml);
    let mut found = Vec::new();
    loop {
        match reader.read_event().map_err(Error::broken)? {
            Event::Start(element) if element.local_name().into_inner() == name => found.extend(pick(&element)),
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}

pub(super) fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

pub(super) fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// The attribute `name` under whichever namespace prefix the file chose.
pub(super) fn prefixed_attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut keys = element.attributes().flatten().map(|attribute| attribute.key);
    let key = keys.find(|key| key.prefix().is_some() && key.local_name().into_inner() == name)?;
    attribute(element, key.into_inner())
}
