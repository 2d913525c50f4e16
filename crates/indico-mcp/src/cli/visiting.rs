//! A link that a person types needs no settings. An agent's links never come here.

use indico::inspect;
use indico_model::Result;

use super::{PROGRAM, terminal};
use crate::runtime::{CATEGORY_IDS, Object, Settings, Tool, as_link};

/// If the call's link is on no configured instance, that site becomes the only one, without a token. `bare` is the
/// link that came with no flag.
pub async fn follow_link(settings: &mut Settings, tool: &Tool, bare: Option<&str>, arguments: &Object) -> Result<()> {
    let names = ["event_id", "instance"].into_iter().chain(CATEGORY_IDS).chain((!tool.writes()).then_some("url"));
    let mut texts = bare.into_iter().chain(names.filter_map(|name| arguments.get(name)?.as_str()));
    let Some(text) = texts.find(|text| text.contains('/')) else { return Ok(()) };
    let Some(link) = as_link(text).filter(|_| settings.instances.find(Some(text)).is_err()) else { return Ok(()) };
    let link = settings.connecting.secured(link);
    let address = match inspect::address_in(&link) {
        Some(address) => address,
        None if link.path() == "/" => link.join("/").unwrap_or(link),
        // Only the site can tell how much of such a link is its address.
        None if text.contains("://") => inspect::locate(&link, settings.connecting.timeout).await?,
        None => return Ok(()),
    };
    // The user may think that this site is set up.
    settings.instances.wrong_addresses().for_each(|advice| terminal::tell(format_args!("{PROGRAM}: {advice}")));
    settings.visit(address)
}
