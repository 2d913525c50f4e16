//! Small helpers for the pages that Indico has no JSON for.

use indico_model::text::single_spaced;
use scraper::{ElementRef, Html, Selector};
use serde::de::DeserializeOwned;

fn selector(css: &str) -> Option<Selector> {
    let selector = Selector::parse(css).ok();
    debug_assert!(selector.is_some(), "bad selector {css}");
    selector
}

/// The elements under `root` that match a CSS selector of ours.
pub(crate) fn select<'a>(root: ElementRef<'a>, css: &str) -> Vec<ElementRef<'a>> {
    selector(css).map(|selector| root.select(&selector).collect()).unwrap_or_default()
}

pub(crate) fn first<'a>(root: ElementRef<'a>, css: &str) -> Option<ElementRef<'a>> {
    root.select(&selector(css)?).next()
}

pub(crate) fn has(root: ElementRef, css: &str) -> bool {
    first(root, css).is_some()
}

/// An element's text, with single spaces.
pub(crate) fn text_of(element: ElementRef) -> String {
    single_spaced(&element.text().collect::<String>())
}

/// That of the first match; empty if there is none.
pub(crate) fn text_at(root: ElementRef, css: &str) -> String {
    first(root, css).map(text_of).unwrap_or_default()
}

pub(crate) fn plain_text(html: &str) -> String {
    text_of(Html::parse_fragment(html).root_element())
}

/// A page shows any white space as one space.
pub(crate) fn is_same_title(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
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
