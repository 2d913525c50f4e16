//! Adding a page at the end of the menu, and taking it away again.

use indico_model::ids::{EventId, MenuEntryId};
use indico_model::text::{Format, TextChange, is_same_text};
use indico_model::{Changes, Error, Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::edit::{EDIT, load, view};
use super::menu::{CUSTOMISE, MENU, Menu};
use crate::http::{Client, Route, Verb, Writer, confirm};
use crate::undo::{Record, Reversal, Undoing, added_under, changed_since};

pub const CREATE: Route =
    Route::form("event/{event}/manage/layout/menu/add?type={page}", &["title", "html"]).also(&[MENU, CUSTOMISE]);
const DELETE: Route = Route::new(Verb::Delete, "event/{event}/manage/layout/menu/{menu_entry}/delete");

/// Indico shows the form only once the menu is customised, so it is loaded late.
pub struct NewPage {
    menu: Menu,
    page: PageCreated,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PageCreated {
    event: EventId,
    title: String,
    html: String,
    in_menu: bool,
    entry: Option<MenuEntryId>,
}

impl NewPage {
    /// `menu` has no page of this title.
    pub fn prepare(client: &Client, menu: Menu, title: &Title, text: &TextChange, in_menu: bool) -> Result<Self> {
        let html = text.apply("", Format::Html).map_err(|error| error.about("text"))?;
        let html = html.ok_or_else(|| Error::invalid_input("A page needs text."))?;
        if !menu.is_customised {
            // Turning it off again would delete whatever else has been done to the menu.
            client.cannot_undo_part("The menu stays customisable, which visitors cannot tell.");
        }
        Ok(Self { page: PageCreated { event: menu.event, title: title.to_string(), html, in_menu, entry: None }, menu })
    }

    pub fn changes(&self) -> Changes {
        let PageCreated { title, html, in_menu, .. } = &self.page;
        Changes::creating(json!({"title": title, "text": Format::Html.read(html), "in_menu": in_menu}))
    }

    pub async fn create(self, writer: &Writer) -> Result<()> {
        let PageCreated { event, title, html, in_menu, .. } = &self.page;
        if !self.menu.is_customised {
            self.menu.customise(writer).await?;
        }
        let mut form = load(writer, CREATE.at(&[event, &"page"])).await?;
        form.set("title", title)?;
        form.set("html", html)?;
        form.tick("is_enabled", *in_menu)?;
        let writer = writer.recording(&self.page);
        let sent = form.submit_for_redirect(&writer, format!("creating the page {title:?}")).await;
        let entry = confirm(sent, async { Menu::read(&writer, *event).await?.find(title) }).await?;
        writer.amend(&PageCreated { entry: Some(entry), ..self.page });
        Ok(())
    }
}

impl Record for PageCreated {
    const KIND: &'static str = "page_created";
    const ROUTES: Route = Route::group(&[MENU, EDIT, DELETE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, event) = (&undoing.client, self.event);
        let menu = Menu::read(client, event).await?;
        let entry = self.entry.map_or_else(|| menu.find(&self.title), |entry| Ok(Some(entry)))?;
        let Some(page) = menu.pages.iter().find(|page| Some(page.id) == entry) else { return Ok(Reversal::default()) };
        let (entry, thing) = (page.id, format!("the page {:?}", self.title));
        let form = load(client, EDIT.at(&[&event, &entry])).await?;
        for (field, name, sent) in [("title", "title", &self.title), ("html", "text", &self.html)] {
            if !is_same_text(form.text(field), sent) {
                return Err(changed_since(&thing, name, view(&form)?.get(name)));
            }
        }
        let additions = [
            (page.is_home_page, "the place of the home page"),
            (page.has_children, "entries below it in the menu"),
            (form.text("protection_mode") == "protected", "a protection of its own"),
        ];
        added_under(&thing, additions.iter().filter(|(is_so, _)| *is_so).map(|(_, it)| (*it).to_owned()).collect())?;
        let changes = vec![(thing.clone(), Changes::removing(json!({"title": self.title})))];
        Ok(Reversal::new(changes, async move |writer| {
            let sent = writer.write(DELETE.at(&[&event, &entry]), format!("deleting {thing}")).done().await;
            let is_gone = |menu: Menu| menu.pages.iter().all(|page| page.id != entry).then_some(());
            confirm(sent, async { Menu::read(&writer, event).await.map(is_gone) }).await
        }))
    }
}
