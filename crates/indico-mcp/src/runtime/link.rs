//! A link in place of `instance` and the ids that it holds, for every front.

use indico::{Client, Owner, Writer, events};
use indico_model::text::shorten;
use indico_model::{Error, Result};
use serde_json::Value;
use url::Url;

use super::instances::{Instance, Instances};
use super::{Caller, Object, Tool, coerce, lengths};

/// Where a call goes.
pub(super) struct Destination<'a> {
    instance: &'a Instance,
    /// The call needs no instance and names none, so any will do.
    is_any: bool,
    /// What `instance` was, or else the link in `event_id`; empty if there was neither.
    pub as_named: String,
    link: Option<Url>,
    /// Whether the link came as `event_id`, and so must be one into an event.
    is_event_id: bool,
}

impl<'a> Destination<'a> {
    /// Removes `instance` from the arguments, and `event_id` if that is a link.
    pub fn take(instances: &'a Instances, tool: &Tool, arguments: &mut Object) -> Result<Self> {
        let named = coerce::take_text(arguments, "instance")?;
        let event = arguments.get("event_id").and_then(Value::as_str).filter(|text| text.contains('/'));
        let Some(event) = event.filter(|_| tool.takes("event_id")).map(str::to_owned) else {
            let is_local = tool.local_parameter.and_then(|name| arguments.get(name)).is_some_and(Value::is_string);
            let any = instances.all.first().filter(|_| is_local || !tool.needs_instance);
            let any = any.map(|instance| instance.site.name.as_str());
            let (instance, link) = instances.find(named.as_deref().or(any))?;
            let is_any = named.is_none() && any.is_some();
            return Ok(Self { instance, is_any, as_named: named.unwrap_or_default(), link, is_event_id: false });
        };
        lengths::check("event_id", &event)?;
        arguments.shift_remove("event_id");
        let (instance, link) = instances.find(Some(&event))?;
        if named.is_some() && instances.find(named.as_deref())?.0.site.name != instance.site.name {
            return Err(Error::invalid_input(format!(
                "The link is on {}, but instance names another.",
                instance.site.name
            )));
        }
        Ok(Self { instance, is_any: false, as_named: event, link, is_event_id: true })
    }

    /// A token that cannot be read must not stop a call that has no use for it.
    pub fn connect(&self, caller: &Caller) -> Result<Writer> {
        if self.is_any { Ok(self.instance.connect_with(None, caller)) } else { self.instance.connect(caller) }
    }

    /// Puts the link's event among the arguments, and its session, contribution or subcontribution where the tool
    /// takes one.
    pub async fn add_linked_ids(&self, client: &Client, tool: &Tool, arguments: &mut Object) -> Result<()> {
        let is_given = |name: &str| arguments.get(name).is_some_and(|given| !given.is_null());
        let wants_event = tool.requires("event_id") || (tool.prefers_linked_event && !is_given("category_id"));
        let is_needed = self.is_event_id || (wants_event && !is_given("event_id"));
        let Some(link) = self.link.as_ref().filter(|_| is_needed) else { return Ok(()) };
        // Beside ids of the call's own, a link in `instance` only says where those are.
        let only_locates = !self.is_event_id && ["session_id", "contribution_id"].into_iter().any(is_given);
        let event = match events::in_link(client, link).await? {
            Some(event) => event,
            None if !self.is_event_id => return Ok(()),
            None => {
                let link = shorten(&self.as_named, 200);
                return Err(Error::invalid_input(format!("{link:?} is not the link of an event.")));
            }
        };
        arguments.insert("event_id".to_owned(), event.0.into());
        if only_locates {
            return Ok(());
        }
        let ids = match Owner::linked(client, link, event).await? {
            Owner::Event(_) => Vec::new(),
            Owner::Session(_, session) => vec![("session_id", session.0)],
            Owner::Contribution(_, contribution) => vec![("contribution_id", contribution.0)],
            Owner::Subcontribution(_, contribution, subcontribution) => {
                vec![("contribution_id", contribution.0), ("subcontribution_id", subcontribution.0)]
            }
        };
        for (name, id) in ids.into_iter().filter(|(name, _)| tool.takes(name)) {
            let given = arguments.insert(name.to_owned(), id.into()).unwrap_or_default();
            if !(given.is_null() || given == id || given.as_str() == Some(&id.to_string())) {
                return Err(Error::invalid_input(format!("The link has {name} {id}, but the call gives another.")));
            }
        }
        Ok(())
    }

    /// Where the link is that of a subcontribution, a write must not go to its whole talk.
    pub async fn refuse_whole_for_part(&self, client: &Client, tool: &Tool, arguments: &Object) -> Result<()> {
        let id = |name: &str| arguments.get(name).filter(|id| !id.is_null()).cloned().map(serde_json::from_value);
        let event = arguments.get("event_id").cloned().map(serde_json::from_value);
        let (Some(link), Some(Ok(event)), Some(Ok(talk))) = (&self.link, event, id("contribution_id")) else {
            return Ok(());
        };
        let names_part = id("subcontribution_id").is_some();
        if !tool.writes() || names_part || !Owner::links_to_part_of(client, link, event, talk).await? {
            return Ok(());
        }
        let way =
            if tool.takes("subcontribution_id") { "Give subcontribution_id as well, or" } else { "If that is meant," };
        Err(Error::invalid_input(format!(
            "The link is that of a subcontribution, but the call would act on the whole talk {talk}. {way} use the \
             link of the talk or of its event."
        )))
    }
}
