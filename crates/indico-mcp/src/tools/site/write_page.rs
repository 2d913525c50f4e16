use indico::Edit;
use indico::layout::{self, Menu, NewLogo, NewPage, PageEdit};
use indico_model::Title;
use indico_model::text::{TextChange, TextEdit, comma_list, is_same_text};

use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "Add or change a page of a conference's site, such as Venue, with its menu entry; or set the \
        logo. get_event lists the pages, and read_material reads one by its url.";
    let effects = Effects { undo: Undo::Except("That the menu is customisable"), ..Effects::EDITS };
    let routes = &[layout::CREATE, layout::EDIT, layout::SET_LOGO, layout::LIST];
    Tool::write("write_page", effects, description, prepare).routes(routes)
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    /// The page with this title is changed, or else added.
    title: Option<Title>,
    /// Markdown for the whole page; with find, the plain text that replaces those words.
    text: Option<String>,
    /// Words that occur once on the page.
    find: Option<String>,
    new_title: Option<Title>,
    /// false takes it off the menu; its address still works.
    in_menu: Option<bool>,
    /// Replace even if colours and the like are lost.
    #[serde(default)]
    drop_formatting: bool,
    /// A local PNG, JPEG or GIF.
    logo_path: Option<String>,
}

#[derive(Serialize)]
struct Written {
    event_id: EventId,
    title: Option<String>,
    new_page: Option<bool>,
    /// The page's own once it is in the menu, and else the event's.
    url: String,
}

enum PageWrite {
    New(NewPage),
    Edit(Box<Edit>),
}

struct Writing {
    result: Written,
    page: Option<PageWrite>,
    logo: Option<NewLogo>,
}

async fn prepare(call: Call, given: Parameters) -> Result<Writing> {
    let Parameters { event_id, title, text, find, new_title, in_menu, drop_formatting, logo_path } = given;
    let (client, is_whole) = (call.client(), find.is_none());
    let text = match (text, find) {
        (Some(text), Some(find)) => Some(TextChange::part(TextEdit { find, text }, drop_formatting)),
        (None, Some(_)) => return Err(Error::invalid_input("find needs text: the words that replace it.")),
        (Some(text), None) if text.trim().is_empty() => return Err(Error::invalid_input("text must not be empty.")),
        (text, None) => text.map(|text| TextChange::whole(text, drop_formatting)),
    };
    let changes_page = text.is_some() || new_title.is_some() || in_menu.is_some();
    if changes_page != title.is_some() || !changes_page && logo_path.is_none() {
        return Err(Error::invalid_input("Give title with text, new_title or in_menu; or logo_path."));
    }
    let upload = logo_path.map(|path| call.uploads().open(&path)).transpose()?;
    let page = async {
        let Some(title) = &title else { return Ok(None) };
        let edit = PageEdit { title: new_title, text, in_menu };
        page_write(client, event_id, title, edit, is_whole).await.map(Some)
    };
    let logo = async {
        let Some(upload) = upload else { return Ok(None) };
        NewLogo::prepare(client, event_id, upload).await.map(Some)
    };
    let (page, logo) = tokio::try_join!(page, logo)?;
    let (title, new_page) = match &page {
        Some(PageWrite::Edit(edit)) => (Some(edit.title()), Some(false)),
        new => (title.map(|title| title.to_string()), new.as_ref().map(|_| true)),
    };
    Ok(Writing {
        result: Written { event_id, title, new_page, url: indico::events::url(client, event_id) },
        page,
        logo,
    })
}

async fn page_write(
    client: &Client,
    event: EventId,
    title: &Title,
    edit: PageEdit,
    is_whole: bool,
) -> Result<PageWrite> {
    let menu = Menu::read(client, event).await?;
    let entry = menu.find(title)?;
    if let Some(new) = &edit.title
        && menu.find(new)?.is_some_and(|other| entry.is_some_and(|entry| entry != other))
    {
        return Err(Error::conflict(format!("Another page is titled {:?}.", &**new)));
    }
    match (entry, &edit.text) {
        (Some(entry), _) => Ok(PageWrite::Edit(Box::new(edit.prepare(client, event, entry).await?))),
        (None, Some(text)) if is_whole && edit.title.is_none() => {
            NewPage::prepare(client, menu, title, text, edit.in_menu.unwrap_or(true)).map(PageWrite::New)
        }
        (None, _) => {
            let (title, pages) = (&**title, comma_list(menu.titles(), 30));
            Err(Error::not_found(format!("Event {event} has no page {title:?}. Its pages: {pages}.")))
        }
    }
}

impl Change for Writing {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        let mut changes = self.logo.as_ref().map(NewLogo::changes).unwrap_or_default();
        match &self.page {
            Some(PageWrite::New(page)) => changes.merge(page.changes()),
            Some(PageWrite::Edit(edit)) => changes.merge(edit.changes()?),
            None => {}
        }
        Ok(Preview::new(&self.result, changes))
    }

    async fn apply(mut self, writer: &Writer) -> Result<Receipt> {
        // Only Indico can tell whether it takes the picture, so that goes first.
        let mut changes = match self.logo {
            Some(logo) => logo.save(writer).await?,
            None => Changes::default(),
        };
        match self.page {
            Some(PageWrite::New(page)) => {
                changes.merge(page.changes());
                page.create(writer).await?;
            }
            Some(PageWrite::Edit(edit)) => changes.merge(edit.save(writer).await?),
            None => {}
        }
        if let Some(title) = &self.result.title {
            // The page is written, so failing to learn its address is no failure of the call.
            let pages = layout::list(writer, self.result.event_id).await.unwrap_or_default();
            let page = pages.into_iter().find(|page| is_same_text(&page.title, title));
            self.result.url = page.map_or(self.result.url, |page| page.url);
        }
        Ok(Receipt::changed(self.result, changes))
    }
}
