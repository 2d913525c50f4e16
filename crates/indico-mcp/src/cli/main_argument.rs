//! What a command takes with no flag: a link or an id, and words to search for. The tool's parameters decide which.

use clap::{Arg, ArgAction, ArgMatches};
use indico::{inspect, links};
use indico_model::{Error, LinkKind, Result};

use super::flags;
use crate::runtime::{CATEGORY_IDS, Instances, Object, Tool, as_link};

const FIRST: &str = "FIRST";
const WORDS: &str = "WORDS";

/// The id that a number with no flag is.
pub fn main_id(tool: &Tool) -> Option<&'static str> {
    let required_change = tool.requires("change_id").then_some("change_id");
    required_change.or(tool.takes("event_id").then_some("event_id")).or_else(|| category(tool))
}

/// Beside a required event, a category is where that goes, and not what the call is about.
fn category(tool: &Tool) -> Option<&'static str> {
    CATEGORY_IDS.into_iter().find(|name| tool.takes(name) && !tool.requires("event_id"))
}

/// A write's `query` chooses whom it concerns, which a stray word must not do.
pub fn takes_words(tool: &Tool) -> bool {
    tool.takes("query") && !tool.writes()
}

pub fn args(tool: &Tool) -> impl Iterator<Item = Arg> {
    let first = match main_id(tool) {
        Some("change_id") => Some(("CHANGE", "The id of the change.")),
        Some("event_id") if category(tool).is_some() => {
            Some(("LINK", "The link of a category, an event or something in it; or an event's id."))
        }
        Some("event_id") => Some(("LINK", "The link of the event, or of a talk, session or file in it; or its id.")),
        Some(id) if tool.requires(id) => Some(("LINK", "The category's link or id.")),
        Some(_) => Some(("LINK", "A category's link.")),
        None => (!tool.writes()).then_some(("LINK", "Any link on the Indico to ask.")),
    };
    let words = Arg::new(WORDS).action(ArgAction::Append).help("What to look for, as with --query.");
    let first = first.map(|(name, help)| Arg::new(FIRST).value_name(name).help(help));
    first.into_iter().chain(takes_words(tool).then_some(words))
}

pub struct MainArgument {
    pub link: Option<String>,
    rest: Vec<String>,
}

impl MainArgument {
    pub fn of(tool: &Tool, flags: &ArgMatches, instances: &Instances) -> Result<Self> {
        let given = [FIRST, WORDS].into_iter().filter_map(|name| flags.try_get_many::<String>(name).ok()?).flatten();
        let is_link = |word: &String| match takes_words(tool) {
            true => is_link_among_words(word, instances),
            false => word.contains('/') && !tool.requires("change_id"),
        };
        let (mut links, rest): (Vec<_>, Vec<_>) = given.cloned().partition(is_link);
        match links.len() {
            0 | 1 => Ok(Self { link: links.pop(), rest }),
            _ => Err(Error::invalid_input("Give only one link. To search for an address, put it after --query.")),
        }
    }

    /// The link must by now be on one of `instances`.
    pub fn add_to(mut self, arguments: &mut Object, tool: &Tool, instances: &Instances) -> Result<()> {
        let mut bare = Vec::new();
        if let Some(link) = self.link.take() {
            bare.push((place_of(&link, tool, arguments, instances)?, link));
        } else if let Some(name) = self.id_in_front(tool, arguments)? {
            bare.push((name, self.rest.remove(0)));
        }
        bare.extend((!self.rest.is_empty()).then(|| ("query", self.rest.join(" "))));
        for (name, text) in bare {
            if arguments.contains_key(name) {
                let flag = flags::long(name);
                return Err(Error::invalid_input(format!("{text:?} stands for --{flag}, which is given too.")));
            }
            arguments.insert(name.to_owned(), text.into());
        }
        Ok(())
    }

    /// The parameter that the first word is for, unless it begins the query.
    fn id_in_front(&self, tool: &Tool, arguments: &Object) -> Result<Option<&'static str>> {
        let Some((first, others)) = self.rest.split_first() else { return Ok(None) };
        if !takes_words(tool) {
            return Ok(Some(main_id(tool).unwrap_or("instance")));
        }
        let is_number = first.trim().parse::<u64>().is_ok();
        let Some(id) = main_id(tool).filter(|_| is_number && !tool.requires("query")) else { return Ok(None) };
        let has = |names: &[&str]| names.iter().any(|name| arguments.contains_key(*name));
        if others.is_empty() && (id == "event_id" || tool.requires(id)) {
            return Ok(Some(id));
        }
        if has(&[id, "category_id", "url", "file_path"]) {
            return Ok(None);
        }
        if tool.requires(id) || has(&["query", "contribution_id", "session_id", "attachment_id"]) {
            return Ok(Some(id));
        }
        let (flag, all) = (flags::long(id), self.rest.join(" "));
        Err(Error::invalid_input(format!(
            "{first} could be an id or a word to look for. Write `--{flag} {first}` or `--query '{all}'`."
        )))
    }
}

/// `I/O` and `H.264/AVC` are words.
fn is_link_among_words(word: &str, instances: &Instances) -> bool {
    let Some(link) = as_link(word).filter(|_| word.contains('/')) else { return false };
    let has_host = link.port().is_some() || link.host_str().is_some_and(|host| host.contains('.'));
    word.contains("://") || instances.find(Some(word)).is_ok() || (has_host && inspect::address_in(&link).is_some())
}

/// The parameter that takes this link. If none does, one whose refusal says what the link is.
fn place_of(text: &str, tool: &Tool, arguments: &Object, instances: &Instances) -> Result<&'static str> {
    let (instance, link) = instances.find(Some(text))?;
    let (site, id) = (&instance.site, main_id(tool));
    let link = link.unwrap_or_else(|| site.base().clone());
    if tool.takes("url")
        && !tool.writes()
        && !arguments.contains_key("attachment_id")
        && links::is_document(site, &link)
    {
        return Ok("url");
    }
    let place = match links::kind_of(site, &link) {
        LinkKind::Category => category(tool).or(id),
        LinkKind::Site => id.filter(|id| tool.requires(id) || (tool.writes() && *id == "event_id")),
        _ => id,
    };
    Ok(place.unwrap_or("instance"))
}
