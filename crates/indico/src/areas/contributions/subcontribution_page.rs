//! A subcontribution's description as Indico shows it. No route gives its source but the form, which strips it.

use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::{Code, Result};
use scraper::{ElementRef, Html};

use crate::html::{numbers_after, select};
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
        let request = client.read(PAGE.at(&[&event, &contribution, &id])).expect_redirect();
        Ok(match request.parse(|reply| reply.redirect.is_none().then(|| reply.page()).transpose()).await? {
            Some(page) => opening_code(Html::parse_document(&page).root_element(), ".description .item-description"),
            None => in_meeting(&client.read(MEETING.at(&[&event])).page().await?, id),
        })
    };
    let opening: Result<_> = read.await;
    match opening {
        Err(error) if error.is_denial() || error.code == Code::NotFound => Ok(None),
        opening => opening,
    }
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
    let first = select(within, css).first()?.child_elements().next().filter(|it| it.value().name() == "pre")?;
    Some(format!("    {}", first.text().collect::<String>().lines().next()?))
}
