//! The email addresses that one person goes by in events.

use indico_model::people::StoredPerson;
use indico_model::{Error, Result, if_allowed};
use md5::{Digest, Md5};
use scraper::Html;

use super::{WHO, who};
use crate::html::{select, text_of};
use crate::http::{Client, Route};

pub const OWN_ADDRESSES: Route = Route::get("user/emails/").also(&[WHO]);

/// As hashes, which is how exports give them to readers.
#[derive(Debug, Clone)]
pub struct Addresses(Vec<String>);

impl Addresses {
    pub fn new<T: AsRef<str>>(addresses: impl IntoIterator<Item = T>) -> Self {
        Self(addresses.into_iter().map(|address| hash(address.as_ref())).collect())
    }

    /// All of the caller's; only the first for a token that may not open their profile.
    pub async fn own(client: &Client) -> Result<Self> {
        client.require_token()?;
        let page = if_allowed(client.read(OWN_ADDRESSES.at(&[])).page().await)?;
        let listed = page.as_deref().map(listed_on).unwrap_or_default();
        if !listed.is_empty() {
            return Ok(Self::new(listed));
        }
        let user = who(client).await?.ok_or_else(|| Error::auth("Indico does not say whose token this is."))?;
        Ok(Self::new([user.email]))
    }

    pub fn include(&self, address: &str) -> bool {
        self.0.contains(&hash(address))
    }

    pub fn belong_to(&self, person: &StoredPerson) -> bool {
        person.email_hash.as_ref().is_some_and(|hash| self.0.contains(hash))
            || person.email.as_deref().is_some_and(|address| self.include(address))
    }
}

/// Indico stores addresses in lower case.
fn hash(address: &str) -> String {
    format!("{:x}", Md5::digest(address.to_lowercase()))
}

fn listed_on(page: &str) -> Vec<String> {
    let page = Html::parse_document(page);
    let cells = select(page.root_element(), "ul.group-list > li > span:first-child");
    cells.into_iter().map(text_of).filter(|text| text.contains('@')).collect()
}
