//! A site's address, from any link on it. It may be served under a path.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use indico_model::{Error, Result};
use url::Url;

use crate::http::{Client, Site};
use crate::{events, users};

const DEEPEST_PREFIX: usize = 3;

/// Without asking the site, for a link into an event or a category.
pub fn address_in(link: &Url) -> Option<Url> {
    let segments: Vec<_> = link.path_segments()?.collect();
    let is_kind = |segment: &str| ["event", "e", "category", "export"].contains(&segment);
    let opens_route = |depth: &usize| match segments.get(*depth..) {
        Some(["export", kind, _, ..]) => *kind == "categ" || events::EXPORT_KINDS.contains(kind),
        Some(["c" | "categ", id, ..]) => id.parse::<u32>().is_ok(),
        // The addresses from before Indico 2.
        Some([script] | [script, "access"]) if script.ends_with(".py") => true,
        Some([kind, name, ..]) => is_kind(kind) && !name.is_empty() && !is_kind(name),
        _ => false,
    };
    (0..=DEEPEST_PREFIX).find(opens_route).map(|depth| cut_to(link, depth))
}

/// The same for any of Indico's usual pages. It is only a guess, as a site could be served under such a name.
pub fn address_around(link: &Url) -> Option<Url> {
    const PAGES: &[&str] =
        &["about", "admin", "category", "contact", "event", "login", "news", "rooms", "search", "user"];
    let depth = link.path_segments()?.take(DEEPEST_PREFIX + 1).position(|segment| PAGES.contains(&segment));
    address_in(link).or(depth.map(|depth| cut_to(link, depth)))
}

/// The longest start of the link under which an Indico answers.
pub async fn locate(link: &Url, timeout: Duration) -> Result<Url> {
    let depth = link.path_segments().into_iter().flatten().filter(|segment| !segment.is_empty()).count();
    let every_start = || (0..=depth.min(DEEPEST_PREFIX)).map(|depth| cut_to(link, depth)).collect();
    let candidates: Vec<_> = address_in(link).map_or_else(every_start, |address| vec![address]);
    let ask = async |address: Url| {
        let visitor = Client::new(Arc::new(Site::new(address.as_str(), timeout)?), None);
        users::who(&visitor).await.map(drop)
    };
    let answers = join_all(candidates.iter().cloned().map(ask)).await;
    // A site may show nothing before its own sign-in. Room booking denies the same path, so that counts for less.
    let denied = || answers.iter().position(|answer| answer.as_ref().is_err_and(Error::is_denial));
    let found = answers.iter().rposition(Result::is_ok).or_else(denied).and_then(|place| candidates.get(place));
    let failure = answers.into_iter().find_map(Result::err);
    found.cloned().ok_or_else(|| failure.unwrap_or_else(|| Error::invalid_input("That is not the link of a site.")))
}

fn cut_to(link: &Url, depth: usize) -> Url {
    let prefix: String = link.path_segments().into_iter().flatten().take(depth).flat_map(|it| [it, "/"]).collect();
    let mut address = link.clone();
    address.set_path(&format!("/{prefix}"));
    address.set_query(None);
    address.set_fragment(None);
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_into_an_event_or_a_category_shows_where_the_site_begins() {
        for (path, prefix) in [
            ("/event/7/timetable/?view=standard#20270503", Some("/")),
            ("/indico/category/4/", Some("/indico/")),
            ("/event/event/7", Some("/event/")),
            ("/a/b/e/workshop", Some("/a/b/")),
            ("/indico/export/event/7.json", Some("/indico/")),
            ("/old/conferenceDisplay.py?confId=7", Some("/old/")),
            ("/old/getFile.py/access?confId=7", Some("/old/")),
            ("/indico/c/4", Some("/indico/")),
            ("/event/", None),
            ("/indico/rooms/book", None),
            ("/", None),
        ] {
            let address = address_in(&Url::parse(&format!("https://example.org{path}")).unwrap());
            assert_eq!(address.map(String::from), prefix.map(|it| format!("https://example.org{it}")), "{path}");
        }
    }
}
