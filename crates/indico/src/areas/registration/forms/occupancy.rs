//! How full an event's forms are. The check-in API counts those who withdrew or were rejected too.

use std::collections::BTreeMap;

use indico_model::Result;
use indico_model::ids::{EventId, RegistrationFormId};
use scraper::ElementRef;

use crate::html::{first, numbers_after, select, text_of};
use crate::http::{Client, Route};

pub const OCCUPANCY: Route = Route::get("event/{event}/manage/registration/");

#[derive(Debug, Clone, Copy)]
pub struct Occupancy {
    /// By active registrations, and their accompanying persons if those count against the capacity.
    pub taken: u64,
    pub capacity: Option<u64>,
}

pub async fn occupancy(client: &Client, event: EventId) -> Result<BTreeMap<RegistrationFormId, Occupancy>> {
    let page = client.read(OCCUPANCY.at(&[&event])).document().await?;
    let read = |link: ElementRef| {
        let form = numbers_after(link.attr("href")?, "/manage/registration/").next()?;
        let badge = text_of(first(link, ".badge")?);
        let mut numbers = badge.split('/').map(|number| number.trim().parse().ok());
        Some((form, Occupancy { taken: numbers.next()??, capacity: numbers.next().flatten() }))
    };
    Ok(select(page.root_element(), ".regform-list a[href$='/registrations/']").into_iter().filter_map(read).collect())
}
