//! A link in place of `instance` and the ids that it holds, for every front.

use indico::{Client, Owner, Writer, categories, events, links};
use indico_model::text::shorten;
use indico_model::{Cause, Error, LinkKind, Result};
use serde_json::Value;
use url::Url;

use super::instances::{Instance, Instances};
use super::{Caller, Object, Tool, coerce, lengths, linked_part};

/// The parameters that take a category's link.
pub const CATEGORY_IDS: [&str; 2] = ["category_id", "parent_id"];

/// Where a call goes.
pub(super) struct Destination<'a> {
    instance: &'a Instance,
    /// The call needs no instance and names none, so any will do.
    is_any: bool,
    /// The first link in place of an id, or else what `instance` was; empty if there was neither.
    pub as_named: String,
    /// That in `event_id`, or else in `instance`.
    link: Option<Url>,
    /// Whether the link came as `event_id`, and so must be one into an event.
    is_event_id: bool,
    categories: Vec<(&'static str, Url)>,
}

impl<'a> Destination<'a> {
    /// Removes `instance` from the arguments, and the ids that are links.
    pub fn take(instances: &'a Instances, tool: &Tool, arguments: &mut Object) -> Result<Self> {
        let named = coerce::take_text(arguments, "instance")?;
        let mut given = Vec::new();
        for name in ["event_id"].into_iter().chain(CATEGORY_IDS).filter(|name| tool.takes(name)) {
            if arguments.get(name).and_then(Value::as_str).is_some_and(|text| text.contains('/')) {
                given.extend(coerce::take_text(arguments, name)?.map(|text| (name, text)));
            }
        }
        let as_named = given.first().map(|(_, text)| text).or(named.as_ref()).cloned();
        // What a reading tool has as `url` is in Indico.
        let document = arguments.get("url").and_then(Value::as_str).filter(|_| tool.takes("url") && !tool.writes());
        document.map(|text| lengths::check("url", text)).transpose()?;
        let is_local = tool.local_parameter.and_then(|name| arguments.get(name)).is_some_and(Value::is_string);
        let any = instances.all.first().filter(|_| is_local || !tool.needs_instance);
        let any = any.map(|instance| instance.site.name.as_str());
        let (instance, _) = instances.find(as_named.as_deref().or(any).or(document))?;
        let link_in = |name: &str, text: &str| match instances.find(Some(text))? {
            (other, link) if other.site.name == instance.site.name => Ok(link),
            _ => Err(Error::invalid_input(format!("The link is on {}, but {name} names another.", instance.site.name))),
        };
        let mut destination = Self {
            instance,
            is_any: as_named.is_none() && any.is_some(),
            as_named: as_named.unwrap_or_default(),
            link: named.map(|text| link_in("instance", &text)).transpose()?.flatten(),
            is_event_id: false,
            categories: Vec::new(),
        };
        for (name, text) in given {
            // An instance may be named after its address.
            let link = link_in(name, &text)?.unwrap_or_else(|| instance.site.base().clone());
            match name {
                "event_id" => (destination.link, destination.is_event_id) = (Some(link), true),
                _ => destination.categories.push((name, link)),
            }
        }
        Ok(destination)
    }

    /// A token that cannot be read must not stop a call that can do without.
    pub fn connect(&self, caller: &Caller) -> Result<Writer> {
        match self.instance.connect(caller) {
            Err(_) if self.is_any => Ok(self.instance.connect_with(None, caller)),
            connected => connected,
        }
    }

    /// Puts the ids that the links hold among the arguments.
    pub async fn add_linked_ids(&self, client: &Client, tool: &Tool, arguments: &mut Object) -> Result<()> {
        for (name, link) in &self.categories {
            let kind = links::kind_of(client.site(), link);
            let category = categories::in_link(client, link).await?.filter(|_| kind != LinkKind::File);
            let category = category.ok_or_else(|| wrong_kind(link, kind, &format!("{name} needs a category")))?;
            arguments.insert((*name).to_owned(), category.0.into());
        }
        let is_given = |name: &str| is_given(arguments, name);
        let wants_event = tool.requires("event_id") || (tool.prefers_linked_event && !is_given("category_id"));
        let is_needed = self.is_event_id || (wants_event && !is_given("event_id"));
        let Some(link) = self.link.as_ref().filter(|_| is_needed) else { return Ok(()) };
        // Beside ids of the call's own, a link in `instance` only says where those are.
        let only_locates =
            !self.is_event_id && ["session_id", "contribution_id", "attachment_id"].into_iter().any(is_given);
        let event = match events::in_link(client, link).await? {
            Some(event) => event,
            None if !self.is_event_id => return Ok(()),
            None => return Err(wrong_kind(link, links::kind_of(client.site(), link), "event_id needs an event")),
        };
        arguments.insert("event_id".to_owned(), event.0.into());
        if only_locates { Ok(()) } else { linked_part::add_ids(client, tool, link, event, arguments).await }
    }

    /// Where the link is that of a subcontribution, a write must not go to its whole talk.
    pub async fn refuse_whole_for_part(&self, client: &Client, tool: &Tool, arguments: &Object) -> Result<()> {
        let (event, talk) = (coerce::id_in(arguments, "event_id"), coerce::id_in(arguments, "contribution_id"));
        let (Some(link), Some(event), Some(talk)) = (&self.link, event, talk) else { return Ok(()) };
        let names_part = is_given(arguments, "subcontribution_id");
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

pub(super) fn is_given(arguments: &Object, name: &str) -> bool {
    arguments.get(name).is_some_and(|given| !given.is_null())
}

pub(super) fn wrong_kind(link: &Url, kind: LinkKind, but: &str) -> Error {
    let link = shorten(link.as_str(), 200);
    Error::invalid_input(format!("{link} is the link of {kind}, but {but}.")).because(Cause::LinkTo(kind))
}
