//! Small helpers for the pages that Indico has no JSON for.

use scraper::{ElementRef, Html, Selector};
use serde::de::DeserializeOwned;

/// The elements under `root` that match a CSS selector of ours.
pub(crate) fn select<'a>(root: ElementRef<'a>, css: &str) -> Vec<ElementRef<'a>> {
    let selector = Selector::parse(css);
    debug_assert!(selector.is_ok(), "bad selector {css}");
    selector.map(|selector| root.select(&selector).collect()).unwrap_or_default()
}

/// An element's text, with single spaces.
pub(crate) fn text_of(element: ElementRef) -> String {
    element.text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn plain_text(html: &str) -> String {
    text_of(Html::parse_fragment(html).root_element())
}

/// The JSON value that follows `marker` in a page's script.
pub(crate) fn json_after<T: DeserializeOwned>(page: &str, marker: &str) -> Option<T> {
    let (_, rest) = page.split_once(marker)?;
    serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()
}

/// The number after each `marker` in a page or link: `numbers_after(url, "/event/")`.
pub(crate) fn numbers_after<'a, T: std::str::FromStr>(text: &'a str, marker: &'a str) -> impl Iterator<Item = T> + 'a {
    text.split(marker).skip(1).filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}
