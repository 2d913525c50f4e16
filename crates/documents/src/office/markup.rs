//! The text in an office file's XML.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::formula;
use super::looks::{Look, Styles, inserted_symbol};
use super::xml::{attribute, prefixed_attribute, reader};
use crate::Error;
use crate::pages::RawPage;
use crate::scripts::Writer;

/// In square centimetres. Those of the usual templates have 360 to 650.
const SLIDE_AREA: f64 = 500.0;
const OFFICE_UNITS_PER_CM: f64 = 360_000.0;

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
    Characters,
    /// Text of one look.
    Run,
    Paragraph,
    /// An OpenDocument paragraph, which holds its characters itself.
    TextParagraph,
    Character(char),
    FootnoteMark,
    Formula(formula::FormulaPart),
    Cell,
    Row,
    PageBreak,
    Slide,
    Notes,
    /// Has a size, and may hold a picture.
    Frame,
    Picture,
    Ignored,
    Other,
}

fn role(element: &BytesStart<'_>, dialect: Dialect) -> Role {
    let name = element.local_name().into_inner();
    if dialect == Dialect::OpenDocument {
        return match name {
            "p" | "h" => Role::TextParagraph,
            "span" => Role::Run,
            "note-citation" => Role::FootnoteMark,
            "frame" => Role::Frame,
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
        "t" => Role::Characters,
        "r" => Role::Run,
        "sym" if let Some(symbol) = inserted_symbol(element) => Role::Character(symbol),
        "p" => Role::Paragraph,
        "tab" => Role::Character('\t'),
        "noBreakHyphen" => Role::Character('-'),
        "br" if prefixed_attribute(element, "type").as_deref() == Some("page") => Role::PageBreak,
        "br" | "cr" => Role::Character('\n'),
        "lastRenderedPageBreak" => Role::PageBreak,
        "sld" => Role::Slide,
        "pic" | "graphicFrame" | "sp" => Role::Frame,
        "blip" | "chart" => Role::Picture,
        "tc" => Role::Cell,
        "tr" => Role::Row,
        // Tab stops, and second copies of text.
        "tabs" | "tabLst" | "Fallback" | "moveFrom" => Role::Ignored,
        "fld" if dialect == Dialect::OfficeNotes => Role::Ignored,
        "fld" => Role::Run,
        _ => formula::FormulaPart::of(element).map_or(Role::Other, Role::Formula),
    }
}

#[derive(Default)]
struct Frame {
    /// A picture without a size of its own has that of the slide's content.
    area: Option<f64>,
    has_picture: bool,
}

/// The area that `element` states, in square centimetres.
fn area(element: &BytesStart<'_>) -> Option<f64> {
    let office = |name| Some(attribute(element, name)?.parse::<f64>().ok()? / OFFICE_UNITS_PER_CM);
    let open = |name| {
        let length = prefixed_attribute(element, name)?;
        let mut units = [("cm", 1.0), ("mm", 0.1), ("in", 2.54)].into_iter();
        units.find_map(|(unit, factor)| Some(length.strip_suffix(unit)?.parse::<f64>().ok()? * factor))
    };
    match element.local_name().into_inner() {
        "ext" => Some(office("cx")? * office("cy")?),
        "frame" => Some(open("width")? * open("height")?),
        _ => None,
    }
}

#[derive(Default)]
struct Pages {
    done: Vec<RawPage>,
    text: Writer,
    notes: Writer,
    in_notes: bool,
    open_texts: usize,
    /// Of the open paragraphs and runs.
    looks: Vec<(Role, Look)>,
    formula: Vec<formula::OpenPart>,
    frames: Vec<Frame>,
    picture_area: f64,
}

impl Pages {
    fn writer(&mut self) -> &mut Writer {
        match self.formula.last_mut() {
            Some(part) => &mut part.writer,
            None if self.in_notes => &mut self.notes,
            None => &mut self.text,
        }
    }

    fn look(&self) -> Look {
        self.looks.last().map(|(_, look)| *look).unwrap_or_default()
    }

    fn characters(&mut self, characters: &str) {
        if self.open_texts > 0 {
            let look = self.look();
            self.writer().push(look.level(), &characters.chars().map(|letter| look.shown(letter)).collect::<String>());
        }
    }

    fn open(&mut self, role: Role, element: &BytesStart<'_>, styles: &Styles) {
        let style = || styles.look(prefixed_attribute(element, "style-name"));
        self.open_texts += usize::from(matches!(role, Role::Characters | Role::TextParagraph));
        match role {
            Role::Paragraph | Role::TextParagraph => {
                // A text box is anchored in the middle of another paragraph.
                if self.writer().text().ends_with(|letter: char| !letter.is_whitespace()) {
                    self.writer().separate('\n');
                }
                self.looks.push((role, style()));
            }
            Role::Run => self.looks.push((role, style().over(self.look()))),
            Role::FootnoteMark => self.looks.push((role, Look::RAISED)),
            Role::Character(separator @ ('\n' | '\t')) => self.writer().text().push(separator),
            Role::Character(character) => {
                let level = self.look().level();
                self.writer().push(level, &character.to_string());
            }
            Role::Formula(part) => self.formula.push(formula::OpenPart::new(part)),
            Role::Notes => self.in_notes = true,
            Role::Frame => self.frames.push(Frame { area: area(element), has_picture: false }),
            Role::Picture => self.frames.last_mut().into_iter().for_each(|frame| frame.has_picture = true),
            // Word marks a break that was typed a second time, as one that it rendered.
            Role::PageBreak if self.has_text() => self.turn_page(0.0),
            Role::Other => self.note_property(element, styles),
            _ => {}
        }
    }

    fn note_property(&mut self, element: &BytesStart<'_>, styles: &Styles) {
        // A paragraph's own properties are those of its bullet and its end.
        if let Some((Role::Run, look)) = self.looks.last_mut() {
            match element.local_name().into_inner() {
                "rStyle" => *look = styles.look(prefixed_attribute(element, "val")),
                _ => look.note(element),
            }
        }
        if let Some(part) = self.formula.last_mut() {
            part.note(element);
        }
        if let Some(frame) = self.frames.last_mut() {
            frame.area = frame.area.or(area(element));
        }
    }

    fn close(&mut self, role: Role) {
        self.open_texts -= usize::from(matches!(role, Role::Characters | Role::TextParagraph));
        self.looks.pop_if(|(opener, _)| *opener == role);
        match role {
            Role::Paragraph | Role::TextParagraph => self.writer().text().push('\n'),
            Role::Cell => self.writer().end_with('\t', '\n'),
            Role::Row => self.writer().end_with('\n', '\t'),
            Role::Formula(_) if let Some(part) = self.formula.pop() => {
                part.close(self.formula.last_mut(), if self.in_notes { &mut self.notes } else { &mut self.text });
            }
            Role::Frame if let Some(Frame { area, has_picture: true }) = self.frames.pop() => {
                self.picture_area += area.unwrap_or(SLIDE_AREA / 3.0);
            }
            Role::Notes => self.in_notes = false,
            Role::Slide => self.turn_page((self.picture_area / SLIDE_AREA).min(1.0)),
            _ => {}
        }
    }

    fn has_text(&mut self) -> bool {
        !self.text.text().trim_start().is_empty()
    }

    fn turn_page(&mut self, figure_share: f64) {
        let [text, notes] = [&mut self.text, &mut self.notes].map(|writer| std::mem::take(writer).finish());
        self.done.push(RawPage { text, notes, figure_share });
        self.picture_area = 0.0;
    }
}

pub(super) fn pages_of(xml: &str, dialect: Dialect, styles: &Styles) -> Result<Vec<RawPage>, Error> {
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
                    pages.open(role, &element, styles);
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
    if pages.done.is_empty() || pages.has_text() {
        pages.turn_page(0.0);
    }
    Ok(pages.done)
}
