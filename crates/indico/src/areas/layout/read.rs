//! The pages as a reader sees them.

use indico_model::ids::EventId;
use indico_model::text::html_to_markdown;
use indico_model::{Error, Result};
use scraper::Html;
use url::Url;

use crate::html::{first, select, text_of};
use crate::http::{Client, Route, decoded};

/// No export has the menu. This is the lightest page that every conference shows it on.
pub const LIST: Route = Route::get("event/{event}/overview");
pub const READ: Route = Route::get("event/{event}/page/{page}");

pub struct PageLink {
    pub title: String,
    pub url: String,
}

pub struct Page {
    pub event: EventId,
    pub link: PageLink,
    /// Markdown.
    pub text: String,
}

/// Those in a conference's menu, as far as the caller may open them.
pub async fn list(client: &Client, event: EventId) -> Result<Vec<PageLink>> {
    let overview = client.read(LIST.at(&[&event])).document().await?;
    let links = select(overview.root_element(), "#outer a").into_iter().filter_map(|link| {
        let url = client.site().base().join(link.attr("href")?).ok()?;
        let (owner, _) = page_in(client.site().path_of(&url)?)?;
        (owner == event).then(|| PageLink { title: text_of(link), url: url.into() })
    });
    Ok(links.collect())
}

impl Page {
    /// `None` if the link is not that of such a page.
    pub async fn at(client: &Client, link: &Url) -> Result<Option<Self>> {
        let Some((event, mut name)) = client.site().path_of(link).and_then(page_in) else { return Ok(None) };
        let missing = || Error::not_found(format!("Event {event} has no such page."));
        // The address ends in the title, and Indico redirects one that has an earlier title or none.
        for _ in 0..2 {
            let target = READ.at(&[&event, &name]);
            let url = client.link(format_args!("{}", target.path));
            let reply = client.read(target).expect_redirect().parse(|reply| match &reply.redirect {
                Some(path) => Ok(Err(page_in(path))),
                None => reply.page().map(Ok),
            });
            match reply.await.map_err(|error| error.or_missing(missing()))? {
                Ok(html) => return Self::parse(event, url, &html).map(Some),
                Err(moved) => name = moved.filter(|(owner, _)| *owner == event).ok_or_else(missing)?.1,
            }
        }
        Err(missing())
    }

    fn parse(event: EventId, url: String, html: &str) -> Result<Self> {
        let page = Html::parse_document(html);
        let root = page.root_element();
        let unknown = || Error::unsupported("This Indico shows its pages in a layout that we do not know.");
        let (title, body) =
            first(root, ".mainContent h2").zip(first(root, ".mainContent .editor-output")).ok_or_else(unknown)?;
        Ok(Self { event, link: PageLink { title: text_of(title), url }, text: html_to_markdown(&body.inner_html()) })
    }
}

/// The event, and the page's number with what follows it.
fn page_in(path: &str) -> Option<(EventId, String)> {
    let ["event", event, "page", name] = path.trim_end_matches('/').split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    name.split('-').next()?.parse::<u32>().ok()?;
    Some((event.parse().ok()?, decoded(name)))
}
