//! What kind of thing a link is for, without asking the site.

use indico_model::LinkKind;
use indico_model::ids::EventId;
use url::Url;

use super::{LinkedPart, anchor};
use crate::http::Site;
use crate::{Owner, categories, events};

pub fn kind_of(site: &Site, link: &Url) -> LinkKind {
    let Some(path) = site.path_of(link) else { return LinkKind::Other };
    match document_at(path) {
        Some(kind) => kind,
        None if events::name_in(path, link).is_some() => {
            let in_path = || LinkedPart::Owner(Owner::in_path(EventId(0), path));
            anchor::part_in(path, link).unwrap_or_else(in_path).kind()
        }
        None if categories::name_in(path, link).is_some() => LinkKind::Category,
        None if path.is_empty() => LinkKind::Site,
        None => LinkKind::Other,
    }
}

/// Whether it is the address of a file or of a conference's own page, and no anchor that leads to one.
pub fn is_document(site: &Site, link: &Url) -> bool {
    site.path_of(link).and_then(document_at).is_some()
}

fn document_at(path: &str) -> Option<LinkKind> {
    match path.split('/').collect::<Vec<_>>()[..] {
        ["event", _, "page", _, ..] => Some(LinkKind::Page),
        ["event" | "category", _, .., "attachments", _, _, name] if !name.is_empty() => Some(LinkKind::File),
        ["event", _, .., "abstracts", _, "attachments", _, _]
        | ["event", _, "papers", _, "files", _]
        | ["event" | "export", _, .., "material", _, _]
        | ["getFile.py", ..] => Some(LinkKind::File),
        _ => None,
    }
}
