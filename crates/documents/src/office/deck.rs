//! What is placed on the slides of a PPTX or an ODP, besides text.

use std::collections::{HashMap, HashSet};

use image::metadata::Orientation;
use quick_xml::events::BytesStart;

use super::package::Package;
use super::xml::{attribute, prefixed_attribute, walk};
use super::{Kind, is_office, is_workbook, open, slide_parts};
use crate::Error;

/// In the units of PPTX.
const QUARTER_TURN: f64 = 90.0 * 60_000.0;

pub(crate) struct Deck<'a> {
    package: Package<'a>,
    pub slides: Vec<Slide>,
}

#[derive(Clone, Default)]
pub(crate) struct Slide {
    pub is_hidden: bool,
    pub pictures: Vec<Placed>,
    /// The kind of each thing that only an office program can draw.
    pub drawings: Vec<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) struct Placed {
    /// The picture's files, if it is stored in several formats.
    pub parts: Vec<String>,
    /// The shares that are cut off at the left, top, right and bottom.
    pub crop: [f64; 4],
    pub turns: Vec<Orientation>,
}

impl<'a> Deck<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        if !is_office(bytes) || is_workbook(bytes) {
            return Err(Error::NoImages);
        }
        let (mut package, kind) = open(bytes)?;
        let slides = match kind {
            Kind::Pptx(main) => {
                let parts = slide_parts(&mut package, &main)?.into_iter();
                let slides = parts.map(|part| match part.and_then(|part| office_open_slide(&mut package, &part)) {
                    Err(Error::Broken(_)) => Ok(Slide { drawings: vec!["damaged slide"], ..Slide::default() }),
                    slide => slide,
                });
                slides.collect::<Result<_, _>>()?
            }
            Kind::Odp => open_document_slides(&package.part("content.xml")?)?,
            Kind::Docx(_) | Kind::Odt => return Err(Error::NoImages),
        };
        Ok(Self { package, slides })
    }

    pub fn file(&mut self, part: &str) -> Result<Vec<u8>, Error> {
        self.package.bytes(part)
    }

    pub fn size_of(&mut self, placed: &Placed) -> u64 {
        placed.parts.first().map_or(0, |part| self.package.size_of(part))
    }
}

fn office_open_slide(package: &mut Package<'_>, part: &str) -> Result<Slide, Error> {
    let files: HashMap<_, _> = package.related(part, "image")?.into_iter().collect();
    let mut slide = Slide::default();
    let mut is_shape = false;
    walk(&package.part(part)?, |name, element, parents| {
        let is_in = |parent: &str| parents.iter().any(|open| open == parent);
        let is_set = |name| attribute(element, name).is_some_and(|value| value == "1" || value == "true");
        match (name, slide.pictures.last_mut()) {
            ("sld", _) => slide.is_hidden = attribute(element, "show").is_some() && !is_set("show"),
            // A second copy, for older programs. Only that of an embedded object or a chart is a picture of its own.
            _ if is_in("Fallback") && !is_in("pic") => {}
            ("blip", _) if parents.last().is_some_and(|parent| parent == "blipFill") => {
                let file = prefixed_attribute(element, "embed").and_then(|id| files.get(&id).cloned());
                slide.pictures.push(Placed { parts: file.into_iter().collect(), ..Placed::default() });
            }
            ("srcRect", Some(placed)) => placed.crop = ["l", "t", "r", "b"].map(|side| share(element, side)),
            ("xfrm", Some(placed)) if is_in("pic") => {
                placed.turns.extend(is_set("flipH").then_some(Orientation::FlipHorizontal));
                placed.turns.extend(is_set("flipV").then_some(Orientation::FlipVertical));
                let angle = attribute(element, "rot").and_then(|angle| angle.parse().ok()).unwrap_or(0.0);
                let quarters = (angle / QUARTER_TURN).round().rem_euclid(4.0) as usize;
                placed.turns.extend(std::iter::repeat_n(Orientation::Rotate90, quarters));
            }
            ("cNvSpPr", _) => is_shape = !is_set("txBox"),
            ("ph", _) => is_shape = false,
            ("spPr", _) if std::mem::take(&mut is_shape) => slide.drawings.push("shape"),
            ("cxnSp" | "contentPart", _) => slide.drawings.push("shape"),
            ("chart", _) => slide.drawings.push("chart"),
            ("relIds", _) => slide.drawings.push("diagram"),
            ("tbl", _) => slide.drawings.push("table"),
            ("oMath", _) => slide.drawings.push("formula"),
            ("videoFile", _) => slide.drawings.push("video"),
            _ => {}
        }
    })?;
    Ok(slide)
}

/// Written as `12500` or as `12.5%`.
fn share(element: &BytesStart<'_>, name: &str) -> f64 {
    let value = attribute(element, name).unwrap_or_default();
    let (number, whole) = value.strip_suffix('%').map_or((value.as_str(), 100_000.0), |percent| (percent, 100.0));
    number.parse().unwrap_or(0.0) / whole
}

fn open_document_slides(xml: &str) -> Result<Vec<Slide>, Error> {
    let mut slides = Vec::<Slide>::new();
    let (mut style, mut hiding_styles) = (None, HashSet::new());
    // A frame's first child is its content, and the others stand in for that.
    let mut frame_content = None;
    walk(xml, |name, element, parents| {
        let value = |name| prefixed_attribute(element, name);
        match (name, slides.last_mut()) {
            ("style", _) => style = value("name"),
            ("drawing-page-properties", _) if value("visibility").as_deref() == Some("hidden") => {
                hiding_styles.extend(style.take());
            }
            ("page", _) => {
                let is_hidden = value("style-name").is_some_and(|style| hiding_styles.contains(&style));
                slides.push(Slide { is_hidden, ..Slide::default() });
            }
            _ if parents.iter().any(|parent| parent == "notes") => {}
            ("frame", _) => frame_content = None,
            ("image", Some(slide)) => {
                if frame_content.is_none() {
                    slide.pictures.push(Placed::default());
                }
                if let ("picture", Some(placed)) = (*frame_content.get_or_insert("picture"), slide.pictures.last_mut())
                {
                    placed.parts.extend(value("href"));
                }
            }
            ("table", Some(slide)) => slide.drawings.push(frame_content.insert("table")),
            ("object" | "object-ole" | "plugin", Some(slide)) => {
                slide.drawings.push(frame_content.insert("embedded object"));
            }
            ("custom-shape" | "rect" | "ellipse" | "circle" | "polygon" | "path", Some(slide))
            | ("line" | "polyline" | "connector", Some(slide)) => slide.drawings.push("shape"),
            _ => {}
        }
    })?;
    Ok(slides)
}
