//! Addresses from before Indico 2, which sites still redirect. Their ids are not today's.

use indico_model::{Error, Result};
use url::Url;

use super::OwnerPath;
use crate::http::{Client, Route};

pub(crate) const OLD_ADDRESS: Route = Route::get("{old address}");

/// A script's address leads to an old event id, that to the present id, and that to the thing.
const MOST_STEPS: usize = 4;
const SCRIPTS: &[&str] = &[
    "getFile.py/access",
    "materialDisplay.py",
    "contributionDisplay.py",
    "subContributionDisplay.py",
    "sessionDisplay.py",
];
const IDS: &[&str] = &["confId", "sessionId", "contribId", "subContId", "materialId", "resId"];

/// The path of a link on this site, in today's spelling. Only old addresses are requested, never where they lead.
pub(crate) async fn present_path(client: &Client, link: &Url) -> Result<String> {
    let mut path = client.site().path_of(link).unwrap_or_default().to_owned();
    let unknown =
        || Error::not_found("This is an address of an earlier Indico, and the site does not know what it led to.");
    for _ in 0..MOST_STEPS {
        if !is_old(&path) {
            return Ok(path);
        }
        let mut target = OLD_ADDRESS.at(&[&OwnerPath(path.clone())]);
        if SCRIPTS.contains(&path.as_str()) {
            for (name, id) in link.query_pairs().filter(|(name, _)| IDS.contains(&&**name)) {
                target = target.query(&name, id);
            }
        }
        let next = client.read(target).redirect().await;
        path = next.map_err(|error| error.or_missing(unknown()))?.ok_or_else(unknown)?;
    }
    if is_old(&path) { Err(unknown()) } else { Ok(path) }
}

fn is_old(path: &str) -> bool {
    let kind = path.strip_prefix("event/").and_then(|rest| rest.split('/').nth(1));
    SCRIPTS.contains(&path) || matches!(kind, Some("material" | "contribution" | "session"))
}
