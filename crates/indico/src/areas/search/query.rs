//! Asking the index, a page at a time.

use indico_model::ids::CategoryId;
use indico_model::{ContentKind, Error, Result};
use serde::Deserialize;

use super::Hit;
use crate::http::{Client, Route};

pub const SEARCH: Route = Route::get("search/api/search");

/// The words of a query that the index can look for.
pub(crate) fn indexed_words(query: &str) -> Result<Vec<&str>> {
    let words = query.split(|letter: char| letter.is_whitespace() || "\"“”".contains(letter));
    let words: Vec<_> = words.filter(|word| word.contains(char::is_alphanumeric)).collect();
    if words.is_empty() {
        return Err(Error::invalid_input("query needs a word with a letter or a digit."));
    }
    Ok(words)
}

#[derive(Default)]
pub struct Hits {
    /// The most recently added first; from a plugin, the best first.
    pub hits: Vec<Hit>,
    pub has_more: bool,
    pub is_from_plugin: bool,
}

/// The hits of the first `pages`.
pub async fn find(
    client: &Client,
    query: &str,
    kind: ContentKind,
    category: Option<CategoryId>,
    pages: usize,
) -> Result<Hits> {
    #[derive(Deserialize)]
    struct Page {
        results: Vec<Hit>,
        /// Indico's own search has a cursor; a search plugin may count its pages instead.
        pagenav: Option<Navigation>,
        pages: Option<u64>,
    }
    #[derive(Deserialize)]
    struct Navigation {
        next: Option<u64>,
    }

    let types: &[&str] = match kind {
        // Either alone finds nothing.
        ContentKind::Contribution => &["contribution", "subcontribution"],
        ContentKind::Minutes => &["event_note"],
        ContentKind::Material => &["attachment"],
    };
    let first = SEARCH.at(&[]).query("q", indexed_words(query)?.join(" "));
    let first = types.iter().fold(first, |target, name| target.query("type", name));
    let first = category.into_iter().fold(first, |target, category| target.query("category_id", category));
    let (mut found, mut target) = (Hits::default(), first.clone());
    for number in (1..).take(pages) {
        let page: Page = client.read(target).json().await?;
        found.hits.extend(page.results);
        found.is_from_plugin |= page.pages.is_some();
        let counted = page.pages.filter(|pages| *pages > number).map(|_| number + 1);
        match page.pagenav.and_then(|navigation| navigation.next).or(counted) {
            Some(next) => target = first.clone().query("page", next),
            None => return Ok(found),
        }
    }
    Ok(Hits { has_more: true, ..found })
}
