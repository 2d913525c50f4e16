//! Lets the fuzzer reach parsers that are private to this crate.

use std::sync::LazyLock;

use futures::FutureExt;
use indico::{Client, categories, events, links};
use indico_model::ids::EventId;
use tokio_util::sync::CancellationToken;

pub use crate::mcp::fuzz_seal as seal;
use crate::runtime::Settings;
pub use crate::runtime::fuzz_cursor as cursor;
use crate::tools::CATALOGUE;

static SETTINGS: LazyLock<Option<Settings>> = LazyLock::new(|| {
    let instances = "a=https://lab.example.org/indico,b=https://lab.example.org:8443";
    Settings::from_variables(&CATALOGUE, [("INDICO_INSTANCES".to_owned(), instances.to_owned())].into_iter()).ok()
});

pub fn link(text: &str) -> Option<()> {
    let (instance, link) = SETTINGS.as_ref()?.instances.find(Some(text)).ok()?;
    let link = link?;
    assert_eq!(link.origin(), instance.site.base().origin());
    // A cancelled client sends nothing.
    let cancelled = CancellationToken::new();
    cancelled.cancel();
    let client = Client::new(instance.site.clone(), None).cancelled_by(cancelled);
    links::kind_of(client.site(), &link);
    categories::in_link(&client, &link).now_or_never();
    links::Part::in_link(&client, &link, EventId(1)).now_or_never();
    events::in_link(&client, &link).now_or_never().map(drop)
}
