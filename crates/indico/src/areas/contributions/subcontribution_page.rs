//! A subcontribution's description as Indico shows it. No route gives its source but the form, which strips it.

use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::{Result, if_visible};
use scraper::{ElementRef, Html};

use crate::html::{first, numbers_after, select};
use crate::http::{Client, Route};

const PAGE: Route = Route::get("event/{event}/contributions/{contribution}/subcontributions/{subcontribution}");
/// Other themes leave descriptions out.
const MEETING: Route = Route::get("event/{event}/?view=standard");
pub(super) const SHOWN: Route = Route::group(&[PAGE, MEETING]);

/// The first line of the description with its indent, if it opens with code and the caller may see the page.
pub(super) async fn indented_opening(
    client: &Client,
    event: EventId,
    contribution: ContributionId,
    id: SubcontributionId,
) -> Result<Option<String>> {
    let read = async {
        Ok(match client.read(PAGE.at(&[&event, &contribution, &id])).page_unless_redirected().await? {
            Some(page) => opening_code(Html::parse_document(&page).root_element(), ".description .item-description"),
            None => in_meeting(&client.read(MEETING.at(&[&event])).page().await?, id),
        })
    };
    Ok(if_visible(read.await)?.flatten())
}

fn in_meeting(page: &str, id: SubcontributionId) -> Option<String> {
    let is_edit_link = |link: ElementRef| {
        link.attr("data-href").and_then(|address| numbers_after(address, "/subcontributions/").next()) == Some(id)
    };
    let page = Html::parse_document(page);
    let mut items = select(page.root_element(), ".timetable-subcontrib").into_iter();
    let item = items.find(|item| select(*item, ".subcontribution-edit").into_iter().any(is_edit_link))?;
    opening_code(item, ".subcontrib-description")
}

fn opening_code(within: ElementRef, css: &str) -> Option<String> {
    let code = first(within, css)?.child_elements().next().filter(|it| it.value().name() == "pre")?;
    Some(format!("    {}", code.text().collect::<String>().lines().next()?))
}
