//! An event's link in place of `--event-id` and `--instance`.

use clap::{Arg, ArgMatches};
use indico::text::shorten;
use indico::{Error, Owner, Result, events};
use serde_json::Value;

use super::subcommand::takes;
use crate::registry::{Caller, Object, Registry, Tool};
use crate::shapes::owner::Within;

const EVENT: &str = "EVENT";

pub fn argument() -> Arg {
    let help = "The event's link or id. The link of a talk or session gives that id too.";
    Arg::new(EVENT).conflicts_with("event_id").help(help)
}

/// Puts the instance and the ids that a link stands for among the arguments.
pub async fn resolve(
    registry: &Registry,
    tool: &Tool,
    flags: &ArgMatches,
    arguments: &mut Object,
    caller: &Caller,
) -> Result<()> {
    if let Ok(Some(event)) = flags.try_get_one::<String>(EVENT) {
        arguments.insert("event_id".to_owned(), event.as_str().into());
    }
    let Some(text) = arguments.get("event_id").and_then(Value::as_str).filter(|text| text.contains('/')) else {
        return Ok(());
    };
    let instances = &registry.settings.instances;
    let (instance, link) = instances.find(Some(text))?;
    let no_event = || Error::invalid_input(format!("{:?} is not the link of an event.", shorten(text, 200)));
    let (client, link) = (instance.client(None)?.cancelled_by(caller.cancelled.clone()), link.ok_or_else(no_event)?);
    let event = events::in_link(&client, &link).await?.ok_or_else(no_event)?;
    if let Some(named) = arguments.get("instance").and_then(Value::as_str)
        && instances.find(Some(named))?.0.name != instance.name
    {
        return Err(Error::invalid_input(format!("The link is on {}, but --instance names another.", instance.name)));
    }
    arguments.insert("instance".to_owned(), instance.name.as_str().into());
    arguments.insert("event_id".to_owned(), event.0.into());

    let within = serde_json::json!(Within::from(Owner::linked(&client, &link, event).await?));
    for (name, id) in within.as_object().into_iter().flatten().filter(|(name, id)| !id.is_null() && takes(tool, name)) {
        let id = Value::from(id.to_string());
        if *arguments.entry(name).or_insert(id.clone()) != id {
            return Err(Error::invalid_input(format!("The link has {name} {id}, but a flag gives another.")));
        }
    }
    Ok(())
}
