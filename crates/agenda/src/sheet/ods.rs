//! The cells of an ODS file, one by one. The workbook library would hold the whole rectangle up to a stray cell, and
//! does not report merged cells.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::ops::Range;

use indico_model::Result;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::grid::{Grid, Span, clock, trimmed, unreadable};

const MEDIA_TYPE: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";
/// A run of spaces is stored as its length, which a file can make up.
const MOST_SPACES: u32 = 1000;

/// The tabs; `None` if the file is no ODS.
pub(super) fn read(file: &[u8]) -> Option<Result<Vec<Grid>>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).ok()?;
    let mut media_type = [0; MEDIA_TYPE.len()];
    archive.by_name("mimetype").ok()?.read_exact(&mut media_type).ok()?;
    let content = archive.by_name("content.xml").ok().filter(|_| media_type == MEDIA_TYPE)?;
    let mut reader = Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    Some(Markup { reader, buffer: Vec::new() }.tabs())
}

struct Markup<R> {
    reader: Reader<R>,
    buffer: Vec<u8>,
}

impl<R: BufRead> Markup<R> {
    fn next(&mut self) -> Result<Event<'static>> {
        self.buffer.clear();
        match self.reader.read_event_into(&mut self.buffer).map_err(unreadable)? {
            Event::Eof => Err(unreadable("it stops halfway")),
            event => Ok(event.into_owned()),
        }
    }

    fn skip(&mut self, element: &BytesStart) -> Result<()> {
        self.reader.read_to_end_into(element.name(), &mut self.buffer).map(drop).map_err(unreadable)
    }

    /// The next element at any depth before the end of `parent`.
    fn next_in(&mut self, parent: &str) -> Result<Option<BytesStart<'static>>> {
        loop {
            match self.next()? {
                Event::Start(element) => return Ok(Some(element)),
                Event::End(element) if element.name().into_inner() == parent => return Ok(None),
                _ => {}
            }
        }
    }

    fn tabs(mut self) -> Result<Vec<Grid>> {
        let (mut tabs, mut style, mut hiding_styles) = (Vec::new(), None, HashSet::new());
        while let Some(element) = self.next_in("office:spreadsheet")? {
            let attribute = |name| attribute(&element, name);
            match element.name().into_inner() {
                "style:style" => style = attribute("style:name"),
                "style:table-properties" if attribute("table:display").is_some_and(|shown| shown == "false") => {
                    hiding_styles.extend(style.take());
                }
                "table:table" => {
                    let is_hidden = attribute("table:style-name").is_some_and(|style| hiding_styles.contains(&style));
                    // A table without a name is the cache of a link to another file.
                    match attribute("table:name") {
                        Some(name) if !is_hidden => tabs.push(self.tab(name)?),
                        name => {
                            tabs.extend(name.map(Grid::hidden));
                            self.skip(&element)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(tabs)
    }

    fn tab(&mut self, name: String) -> Result<Grid> {
        let mut grid = Grid::named(name);
        let after = |before: &Range<u32>, count| before.end..before.end.saturating_add(count);
        let (mut rows, mut columns) = (0..0, 0..0);
        while let Some(element) = self.next_in("table:table")? {
            let count = |name| count(&element, name);
            match element.name().into_inner() {
                "table:table-row" => (rows, columns) = (after(&rows, count("table:number-rows-repeated")), 0..0),
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = after(&columns, count("table:number-columns-repeated"));
                    let text = self.cell(&element)?;
                    let text = trimmed(&text);
                    if text.is_empty() || columns.is_empty() {
                        continue;
                    }
                    for row in rows.clone() {
                        columns.clone().try_for_each(|column| grid.set(row as usize, column as usize, text))?;
                    }
                    let last_row = rows.start.saturating_add(count("table:number-rows-spanned") - 1);
                    let last_column = columns.start.saturating_add(count("table:number-columns-spanned") - 1);
                    let (start, end) = ((rows.start, columns.start), (last_row, last_column));
                    grid.merged.extend((end != start).then_some(Span { start, end }));
                }
                "table:shapes" => self.skip(&element)?,
                _ => {}
            }
        }
        Ok(grid)
    }

    /// A cell's value, which for numbers, dates and times is not the text that it shows.
    fn cell(&mut self, cell: &BytesStart) -> Result<String> {
        let (shown, attribute) = (self.text_in(cell)?, |name| attribute(cell, name));
        let number = |text: String| text.parse::<f64>().map_or(text, |number| number.to_string());
        let length = |text: String| text.parse::<jiff::SignedDuration>().map_or(text, |it| clock(it.as_secs_f64()));
        let value =
            (attribute("office:value").map(number)).or_else(|| attribute("office:time-value").map(length)).or_else(
                || ["office:date-value", "office:boolean-value", "office:string-value"].into_iter().find_map(attribute),
            );
        let is_error = attribute("calcext:value-type").is_some_and(|kind| kind == "error");
        Ok(value.filter(|value| !value.is_empty() && !is_error).unwrap_or(shown))
    }

    fn text_in(&mut self, cell: &BytesStart) -> Result<String> {
        let mut text = String::new();
        loop {
            match self.next()? {
                Event::Text(part) => text.push_str(&part.xml10_content()),
                Event::GeneralRef(name) => {
                    text.push_str(&unescape(&format!("&{};", name.xml10_content())).map_err(unreadable)?);
                }
                Event::Start(element) => match element.name().into_inner() {
                    "text:p" | "text:line-break" => text.push('\n'),
                    "text:tab" => text.push('\t'),
                    "text:s" => text.push_str(&" ".repeat(count(&element, "text:c").min(MOST_SPACES) as usize)),
                    // Comments and drawings hang on a cell, but are not its text.
                    name if !name.starts_with("text:") => self.skip(&element)?,
                    _ => {}
                },
                Event::End(element) if element.name() == cell.name() => return Ok(text),
                _ => {}
            }
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}
