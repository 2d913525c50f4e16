//! What a link to a session, a talk or a file means for a call. The tool's parameters decide.

use indico::links::LinkedPart;
use indico::{Client, Owner};
use indico_model::ids::EventId;
use indico_model::{Error, LinkKind, Result};
use url::Url;

use super::link::{is_given, wrong_kind};
use super::{Object, Tool};

/// The ids that a tool may be about, each with the name of its thing.
const SUBJECTS: [(&str, &str); 3] =
    [("contribution_id", "a talk"), ("session_id", "a session"), ("attachment_id", "a file")];

pub(super) async fn add_ids(
    client: &Client,
    tool: &Tool,
    link: &Url,
    event: EventId,
    arguments: &mut Object,
) -> Result<()> {
    if !tool.writes() && !SUBJECTS.iter().any(|(name, _)| tool.takes(name)) {
        return Ok(());
    }
    let part = LinkedPart::in_link(client, link, event).await?;
    let ids = ids_of(client, tool, part, event, arguments).await?;
    if ids.is_empty() {
        return refuse_unused(tool, part, link, arguments);
    }
    for (name, id) in ids {
        let given = arguments.insert(name.to_owned(), id.into()).unwrap_or_default();
        if !(given.is_null() || given == id || given.as_str() == Some(&id.to_string())) {
            return Err(Error::invalid_input(format!("The link has {name} {id}, but the call gives another.")));
        }
    }
    Ok(())
}

/// Those that the tool takes. No other is looked up.
async fn ids_of(
    client: &Client,
    tool: &Tool,
    part: LinkedPart,
    event: EventId,
    arguments: &Object,
) -> Result<Vec<(&'static str, u32)>> {
    let is_open = |name| tool.takes(name) && !is_given(arguments, name);
    let takes_owner = match (part, part.kind()) {
        (LinkedPart::File(_, file), _) if needs(tool, "attachment_id", arguments) => {
            return Ok(vec![("attachment_id", file.0)]);
        }
        (_, LinkKind::File) => {
            may_only_locate(tool, arguments) && (tool.takes("contribution_id") || tool.takes("session_id"))
        }
        (_, LinkKind::Session) => tool.takes("session_id"),
        // A meeting shows a session only as its blocks. But the others must not be deleted with this one.
        (_, LinkKind::SessionBlock) => tool.takes("session_id") && !tool.always_deletes(),
        (_, LinkKind::Contribution | LinkKind::Subcontribution) => tool.takes("contribution_id"),
        _ => false,
    };
    let mut ids = match part.kind() {
        _ if takes_owner => ids_in(part.owner(client, event).await?),
        LinkKind::Contribution | LinkKind::SessionBlock if is_open("entry_id") => {
            vec![("entry_id", part.entry(client, event).await?.id.0)]
        }
        LinkKind::Contribution if is_open("contribution_ids") => {
            Vec::from_iter(part.owner(client, event).await?.contribution().map(|id| ("contribution_ids", id.0)))
        }
        LinkKind::SessionBlock if is_open("session_block_id") && !tool.takes("entry_id") => {
            Vec::from_iter(part.entry(client, event).await?.block.map(|id| ("session_block_id", id.0)))
        }
        _ => Vec::new(),
    };
    ids.retain(|(name, _)| tool.takes(name));
    Ok(ids)
}

fn ids_in(owner: Owner) -> Vec<(&'static str, u32)> {
    match owner {
        Owner::Event(_) => Vec::new(),
        Owner::Session(_, session) => vec![("session_id", session.0)],
        Owner::Contribution(_, contribution) => vec![("contribution_id", contribution.0)],
        Owner::Subcontribution(_, contribution, subcontribution) => {
            vec![("contribution_id", contribution.0), ("subcontribution_id", subcontribution.0)]
        }
    }
}

/// For a link that gave the call nothing but its event.
fn refuse_unused(tool: &Tool, part: LinkedPart, link: &Url, arguments: &Object) -> Result<()> {
    if part == LinkedPart::Unknown && tool.writes() && !names_its_subject(arguments) {
        return Err(Error::invalid_input(
            "It is not known what the link's part after # points to. Leave that out if the whole event is meant, or \
             give the id of the talk or session.",
        ));
    }
    let lacking = SUBJECTS.iter().find(|(name, _)| needs(tool, name, arguments) && !arguments.contains_key(*name));
    let but = match lacking {
        Some((name, thing)) => format!("this needs {thing}: its own link, or {name}"),
        None if part.kind() == LinkKind::Event || may_only_locate(tool, arguments) => return Ok(()),
        None => "this would act on more than that. If that is meant, give the link of the whole".to_owned(),
    };
    Err(wrong_kind(link, part.kind(), &but))
}

/// Whether the tool cannot do without this id, given the other ways in which the call could have named the thing.
fn needs(tool: &Tool, name: &str, arguments: &Object) -> bool {
    let other_ways: &[&str] = match name {
        "attachment_id" => &["url", "file_path"],
        "contribution_id" => &["public_id"],
        _ => &[],
    };
    let has_other_ways = tool.takes(name) && other_ways.iter().any(|way| tool.takes(way));
    tool.requires(name) || (has_other_ways && !other_ways.iter().any(|way| is_given(arguments, way)))
}

/// Whether a link that points deeper can do no harm by only naming the event: the call reads, makes something new
/// with a title of its own, or says itself what it changes.
fn may_only_locate(tool: &Tool, arguments: &Object) -> bool {
    !tool.writes() || tool.requires("title") || names_its_subject(arguments)
}

fn names_its_subject(arguments: &Object) -> bool {
    let ids = arguments.keys().filter(|name| name.ends_with("_id") || name.ends_with("_ids"));
    let mut own = ids.filter(|name| !["event_id", "category_id", "room_id", "revision_id"].contains(&name.as_str()));
    own.any(|name| is_given(arguments, name))
}
