//! Picking things out of an abstract's page.

use indico_model::ids::AbstractId;
use indico_model::text::Format;
use indico_model::time::Timestamp;
use scraper::ElementRef;

use crate::html::{first, numbers_after, select};

/// Plain text that someone typed, with its line breaks.
pub(super) fn typed_text(root: ElementRef, css: &str) -> String {
    first(root, css).map(|element| element.text().collect::<String>().trim().to_owned()).unwrap_or_default()
}

/// Without the text of the elements inside it.
pub(super) fn own_text(element: ElementRef) -> String {
    let parts = element.children().filter_map(|child| child.value().as_text());
    parts.flat_map(|part| part.split_whitespace()).collect::<Vec<_>>().join(" ")
}

/// Indico's classes, unlike its words, are the same in every language.
pub(super) fn by_class<T: Copy>(element: Option<ElementRef>, meanings: &[(&str, T)]) -> Option<T> {
    element?.value().classes().find_map(|class| Some(meanings.iter().find(|(name, _)| *name == class)?.1))
}

pub(super) fn time_in(item: ElementRef) -> Option<Timestamp> {
    first(item, "time")?.attr("datetime")?.parse().ok()
}

/// The titles of the tracks inside what matches `css`.
pub(super) fn tracks_in(root: ElementRef, css: &str) -> Vec<String> {
    let tracks = select(root, &format!("{css} .review-group [title]"));
    tracks.into_iter().filter_map(|track| track.attr("title").map(str::to_owned)).collect()
}

/// The abstract that a link among the children of `parent` leads to.
pub(super) fn linked_abstract(parent: ElementRef) -> Option<AbstractId> {
    let mut links = select(parent, ":scope > a").into_iter().filter_map(|link| link.attr("href"));
    links.find_map(|link| numbers_after(link, "/abstracts/").next())
}

pub(super) fn markdown(element: Option<ElementRef>) -> String {
    element.map(|element| Format::Html.read(&element.inner_html())).unwrap_or_default()
}

/// What follows the last match of `css` inside an element.
pub(super) fn markdown_after(element: Option<ElementRef>, css: &str) -> String {
    let rest = element.and_then(|element| select(element, css).pop()).into_iter().flat_map(|mark| mark.next_siblings());
    Format::Html.read(&rest.filter_map(ElementRef::wrap).map(|part| part.html()).collect::<String>())
}
