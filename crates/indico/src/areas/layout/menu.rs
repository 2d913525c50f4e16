//! The menu as managers see it. It can have pages only once it is customised.

use indico_model::ids::{EventId, MenuEntryId};
use indico_model::text::fold;
use indico_model::{Error, Result};
use scraper::{ElementRef, Html};

use crate::html::{first, has, select, text_of};
use crate::http::{Client, Route, Verb, Writer, confirm};

pub const MENU: Route = Route::get("event/{event}/manage/layout/menu/");
pub(super) const CUSTOMISE: Route = Route::new(Verb::Post, "event/{event}/manage/layout/menu/toggle-customize");

pub struct Menu {
    pub(super) event: EventId,
    pub(super) is_customised: bool,
    pub(super) pages: Vec<PageEntry>,
}

pub(super) struct PageEntry {
    pub id: MenuEntryId,
    pub title: String,
    pub is_home_page: bool,
    pub has_children: bool,
}

impl Menu {
    pub async fn read(client: &Client, event: EventId) -> Result<Self> {
        let missing = Error::not_found(format!("There is no conference {event}. Meetings and lectures have no pages."));
        let page = client.read(MENU.at(&[&event])).page().await.map_err(|error| error.or_missing(missing))?;
        let page = Html::parse_document(&page);
        let list = select(page.root_element(), "#menu-entries").pop();
        let entries = list.map(|list| select(list, ".menu-entry")).unwrap_or_default();
        Ok(Self { event, is_customised: list.is_some(), pages: entries.into_iter().filter_map(page_entry).collect() })
    }

    /// The entry of the page with this title, in any letter case.
    pub fn find(&self, title: &str) -> Result<Option<MenuEntryId>> {
        match self.titled(title).collect::<Vec<_>>()[..] {
            [_, _, ..] => Err(Error::conflict(format!("Several pages are titled {title:?}. Rename one in Indico."))),
            ref one => Ok(one.first().map(|page| page.id)),
        }
    }

    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().map(|page| page.title.as_str())
    }

    fn titled(&self, title: &str) -> impl Iterator<Item = &PageEntry> {
        let title = fold(title);
        self.pages.iter().filter(move |page| fold(&page.title) == title)
    }

    pub(super) async fn customise(&self, writer: &Writer) -> Result<()> {
        let request = writer.write(CUSTOMISE.at(&[&self.event]), "customising the menu");
        let sent = request.field("enabled", 1).done().await;
        confirm(sent, async { Ok(Self::read(writer, self.event).await?.is_customised.then_some(())) }).await
    }
}

fn page_entry(entry: ElementRef) -> Option<PageEntry> {
    let label = first(entry, ".i-label")?;
    first(label, "i.entry-page")?;
    Some(PageEntry {
        id: entry.attr("data-entry-id")?.parse().ok()?,
        title: text_of(first(label, ".title")?),
        is_home_page: has(label, "a.default"),
        has_children: has(entry, ".menu-entry"),
    })
}
