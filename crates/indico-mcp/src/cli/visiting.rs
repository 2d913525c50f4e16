//! A link that a person types needs no settings. An agent's links never come here.

use indico::inspect;
use indico_model::Result;

use crate::runtime::{Object, Settings, Tool, as_link};

/// If the call's link is on no configured instance, that site becomes the only one, without a token.
pub fn follow_link(settings: &mut Settings, tool: &Tool, arguments: &Object) -> Result<()> {
    let names = ["event_id", "category_id", "instance"].into_iter().chain((!tool.writes()).then_some("url"));
    let mut texts = names.filter_map(|name| Some((name, arguments.get(name)?.as_str()?)));
    let Some((name, text)) = texts.find(|(_, text)| text.contains('/')) else { return Ok(()) };
    let Some(link) = as_link(text).filter(|_| settings.instances.find(Some(text)).is_err()) else { return Ok(()) };
    let is_address = name == "instance" && link.path() == "/";
    match inspect::address_in(&link).or(is_address.then_some(link)) {
        Some(address) => settings.visit(address),
        None => Ok(()),
    }
}
