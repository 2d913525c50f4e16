//! Elements and attributes of an office file's XML.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Error;

/// Calls `visit` with each element's name, the element, and the names of those around it.
pub(super) fn walk(xml: &str, mut visit: impl FnMut(&str, &BytesStart<'_>, &[String])) -> Result<(), Error> {
    let mut reader = reader(xml);
    let mut parents = Vec::new();
    loop {
        match reader.read_event().map_err(Error::broken)? {
            Event::Start(element) => {
                let name = element.local_name().into_inner();
                visit(name, &element, &parents);
                parents.push(name.to_owned());
            }
            Event::End(_) => drop(parents.pop()),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// What `pick` finds in each element called `name`.
pub(super) fn elements<T>(xml: &str, name: &str, pick: impl Fn(&BytesStart<'_>) -> Option<T>) -> Result<Vec<T>, Error> {
    let mut found = Vec::new();
    walk(xml, |own, element, _| found.extend(Some(element).filter(|_| own == name).and_then(&pick)))?;
    Ok(found)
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
