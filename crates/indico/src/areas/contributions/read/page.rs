//! A contribution's own page, which only conferences have.

use indico_model::Result;
use indico_model::ids::{ContributionId, EventId};
use indico_model::time::SignedDuration;
use scraper::{ElementRef, Html};

use crate::contributions::Subcontribution;
use crate::html::{numbers_after, select, text_of};
use crate::http::{Client, Route};

pub const PAGE: Route = Route::get("event/{event}/contributions/{contribution}/");

#[derive(Clone)]
pub struct ContributionPage {
    /// With ids and titles alone.
    pub(crate) parts: Vec<Subcontribution>,
    /// `1h 30m`, in the page's language.
    length: Option<String>,
}

impl ContributionPage {
    /// `None` in a meeting.
    pub async fn read(client: &Client, event: EventId, contribution: ContributionId) -> Result<Option<Self>> {
        let page = client.read(PAGE.at(&[&event, &contribution])).page_unless_redirected().await?;
        Ok(page.as_deref().map(Self::parse))
    }

    fn parse(page: &str) -> Self {
        let page = Html::parse_document(page);
        let part = |link: ElementRef| {
            let id = numbers_after(link.attr("href")?, "/subcontributions/").next()?;
            Some(Subcontribution { id, title: text_of(link), minutes: None, speakers: Vec::new(), has_material: false })
        };
        let parts = select(page.root_element(), ".group-list a.js-mathjax[href]").into_iter().filter_map(part);
        let length = select(page.root_element(), "i.icon-time.header-data + .time-info").pop().map(text_of);
        Self { parts: parts.collect(), length }
    }

    /// A poster's page shows its block's length, so a contribution whose page shows its own is at its own time. Units
    /// in other letters give `false`, which only costs a look at the timetable.
    pub fn shows_length(&self, length: SignedDuration) -> bool {
        let units =
            [(length.as_hours(), 'h'), (length.as_mins() % 60, 'm')].into_iter().filter(|(count, _)| *count > 0);
        let own: String = units.map(|(count, unit)| format!("{count}{unit}")).collect();
        self.length.as_ref().is_some_and(|shown| shown.replace(' ', "").replace("min", "m") == own)
    }
}
