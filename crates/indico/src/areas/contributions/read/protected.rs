//! Older releases export an event's protected contributions and sessions to anyone who may see the event.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;

use futures::future::try_join_all;
use indico_model::{Code, Result};
use url::Url;

use super::Slots;
use crate::http::{Client, Route, locked};
use crate::{Owner, material};

pub(crate) const PROTECTED: Route = Route::group(&[ANY_PAGE, super::SLOTS, material::LIST]);
/// A light one that every site shows to everyone. Its footer names the release.
const ANY_PAGE: Route = Route::get("search/");

const FIRST_TO_FILTER: [u32; 3] = [3, 3, 8];
/// Up to here, asking about each contribution is no slower than reading a timetable.
const FEW: usize = 4;

/// Those of an export's contributions and sessions that the caller may not see.
pub(crate) async fn protected_among(client: &Client, mut exported: Vec<Owner>) -> Result<HashSet<Owner>> {
    if exported.is_empty() || filters_exports(client).await {
        return Ok(HashSet::new());
    }
    if exported.len() > FEW {
        let events: BTreeSet<_> = exported.iter().map(|owner| owner.event()).collect();
        let slots = Slots::read(client, &Vec::from_iter(events)).await?;
        exported.retain(
            |owner| !matches!(owner, Owner::Contribution(_, contribution) if slots.get(*contribution).is_some()),
        );
    }
    let if_closed = |owner| async move {
        match material::folders_of(client, owner).await {
            Err(error) if matches!(error.code, Code::Forbidden | Code::NotFound) => Ok(Some(owner)),
            other => other.map(|_| None),
        }
    };
    Ok(try_join_all(exported.into_iter().map(if_closed)).await?.into_iter().flatten().collect())
}

/// An export looks the same either way, so this goes by the release. A site that does not name it counts as old.
async fn filters_exports(client: &Client) -> bool {
    static FILTERING: Mutex<BTreeSet<Url>> = Mutex::new(BTreeSet::new());

    let site = client.site().base();
    if locked(&FILTERING).contains(site) {
        return true;
    }
    let page = client.as_visitor().read(ANY_PAGE.at(&[])).page().await;
    let filters = page.ok().and_then(|page| release_in(&page)).is_some_and(|release| release >= FIRST_TO_FILTER);
    locked(&FILTERING).extend(filters.then(|| site.clone()));
    filters
}

fn release_in(page: &str) -> Option<[u32; 3]> {
    let name = page.rsplit_once("<span class=\"version\">v")?.1.split(['<', '-', '+']).next()?;
    let mut numbers = name.split('.').map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next().flatten().unwrap_or(0)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_release_is_read_from_the_footer() {
        let release = |name: &str| release_in(&format!("<a>Indico</a> <span class=\"version\">{name}</span>"));
        assert_eq!(release("v3.3.14"), Some([3, 3, 14]));
        assert_eq!(release("v3.3.7-pre"), Some([3, 3, 7]));
        assert_eq!(release("v3.4"), Some([3, 4, 0]));
        assert_eq!(release("ours"), None);
    }
}
