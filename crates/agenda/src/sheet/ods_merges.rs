//! The merged cells of an ODS file, which the workbook library does not report.

use std::error::Error;
use std::io::{BufReader, Cursor};

use calamine::Dimensions;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

pub(super) fn in_tab(file: &[u8], tab: &str) -> Result<Vec<Dimensions>, Box<dyn Error>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file))?;
    let mut markup = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml")?));
    let (mut merges, mut buffer) = (Vec::new(), Vec::new());
    let (mut is_in_tab, mut row, mut next_row, mut column) = (false, 0_u32, 0_u32, 0_u32);
    loop {
        buffer.clear();
        let element = match markup.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => element,
            Event::Eof => return Ok(merges),
            _ => continue,
        };
        let count = |name| attribute(&element, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1).max(1);
        match element.name().into_inner() {
            "table:table" => (is_in_tab, next_row) = (attribute(&element, "table:name").as_deref() == Some(tab), 0),
            "table:table-row" => {
                (row, next_row, column) = (next_row, next_row.saturating_add(count("table:number-rows-repeated")), 0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let last_row = row.saturating_add(count("table:number-rows-spanned") - 1);
                if is_in_tab && last_row > row {
                    merges.push(Dimensions { start: (row, column), end: (last_row, column) });
                }
                column = column.saturating_add(count("table:number-columns-repeated"));
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
