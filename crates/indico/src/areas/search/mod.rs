//! Indico's search index: whole words and their beginnings, with accents, ten rows a page and no dates. A site may
//! replace it with a plugin, which ranks by relevance and also looks inside files.

use std::collections::BTreeMap;

use indico_model::ids::{AttachmentId, CategoryId, ContributionId, EventId, SubcontributionId};
use indico_model::time::Timestamp;
use indico_model::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::http::{Client, Route};

pub const SEARCH: Route = Route::get("search/api/search");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Contribution,
    Minutes,
    Material,
}

#[derive(Deserialize)]
pub struct Hit {
    pub event_id: EventId,
    pub contribution_id: Option<ContributionId>,
    pub subcontribution_id: Option<SubcontributionId>,
    pub attachment_id: Option<AttachmentId>,
    pub title: String,
    #[serde(default, alias = "description", alias = "content")]
    pub text: String,
    #[serde(rename = "start_dt")]
    pub start: Option<Timestamp>,
    /// A talk's own, in minutes.
    pub duration: Option<f64>,
    /// The passages that match, by field. Only a plugin gives them.
    #[serde(default)]
    highlight: BTreeMap<String, Vec<String>>,
    /// The event, then the talk.
    #[serde(default)]
    event_path: Vec<Titled>,
    #[serde(default)]
    persons: Vec<Named>,
    /// From the root of the host.
    url: String,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Titled {
    title: String,
}

impl Hit {
    pub fn event_title(&self) -> Option<&str> {
        self.event_path.first().map(|event| event.title.as_str())
    }

    pub fn highlight(&self) -> Option<String> {
        let passages: Vec<_> = self.highlight.values().flatten().map(String::as_str).collect();
        (!passages.is_empty()).then(|| passages.join(" … ").replace("<em>", "").replace("</em>", ""))
    }

    /// Speakers and authors, whom the index does not tell apart.
    pub fn people(&self) -> Vec<String> {
        self.persons.iter().map(|person| person.name.clone()).collect()
    }

    pub fn url(&self, client: &Client) -> String {
        client.site().base().join(&self.url).map(String::from).unwrap_or_default()
    }
}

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
    kind: Kind,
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
        Kind::Contribution => &["contribution", "subcontribution"],
        Kind::Minutes => &["event_note"],
        Kind::Material => &["attachment"],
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
