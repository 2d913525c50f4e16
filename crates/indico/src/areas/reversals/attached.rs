//! All that hangs on a contribution, subcontribution or session besides its own fields.

use std::collections::{HashMap, HashSet};

use futures::future::try_join_all;
use indico_model::ids::{ContributionId, EventId, SubcontributionId};
use indico_model::reviewing::PaperState;
use indico_model::{Code, Error, ProtectionMode, Result, if_allowed};
use scraper::Html;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::access::{self, Access};
use crate::events::{self, Event};
use crate::html::{numbers_after, select};
use crate::http::{Client, Route};
use crate::material::{self, Folder};
use crate::papers::PaperSummary;
use crate::users::principals::Principal;
use crate::{Owner, contributions, minutes, papers, people};

const EDITABLES: Route = Route::get("event/{event}/editing/api/{kind}/list");
const BOOKINGS: Route = Route::get("event/{event}/manage/rooms/");
pub const ATTACHED: Route = Route::group(&[
    Route::group(&[events::READ, access::FORMS, material::LIST_ALL, minutes::READ_SOURCE, papers::LIST]),
    Route::group(&[contributions::SUBCONTRIBUTIONS, contributions::READ_STORED, EDITABLES, BOOKINGS]),
]);

/// Up to here, asking about each thing is quicker than the export of a large event.
const FEW: usize = 8;

#[derive(Debug, Default)]
pub struct Attached {
    /// The titles of files and links, also those in hidden folders.
    pub material: Vec<String>,
    pub subcontributions: Vec<(SubcontributionId, String)>,
    /// Those on its access list who may submit, and no more.
    pub submitters: Vec<Principal>,
    /// All else, in words: `minutes`, `the folder "Slides"`.
    pub others: Vec<String>,
}

impl Attached {
    fn add_folders(&mut self, folders: Vec<Folder>) {
        for Folder { title, attachments, .. } in folders {
            self.others.extend(title.filter(|_| attachments.is_empty()).map(|title| format!("the folder {title:?}")));
            self.material.extend(attachments.into_iter().map(|attachment| attachment.title));
        }
    }

    fn add_if(&mut self, is_there: bool, what: &str) {
        self.others.extend(is_there.then(|| what.to_owned()));
    }

    fn add_access(&mut self, access: &Access) {
        let protection = access.stored();
        self.add_if(protection.mode != ProtectionMode::Inheriting, "a protection of its own");
        for entry in &protection.entries {
            match entry.permissions.iter().all(|name| name == people::SUBMIT) {
                true => self.submitters.push(entry.principal.clone()),
                false => self.others.push(format!("rights for {}", entry.principal.name)),
            }
        }
    }
}

/// For those who manage these things, which must exist. Many take a few reads of the whole event, and one of each
/// access list, as Indico shows those only one by one.
pub async fn attached_to(client: &Client, event: EventId, owners: &[Owner]) -> Result<HashMap<Owner, Attached>> {
    let talk = |owner: &Owner| if let Owner::Contribution(_, id) = owner { Some(*id) } else { None };
    let talks: Vec<_> = owners.iter().filter_map(talk).collect();
    let with_lists: Vec<_> = owners.iter().filter(|owner| !matches!(owner, Owner::Subcontribution(..))).collect();
    let lists = with_lists.iter().map(|owner| Access::load(client, **owner)).collect::<Vec<_>>();
    let contents = async {
        let is_many = owners.iter().filter_map(|owner| owner.contribution()).count() > FEW;
        let mut exported = if is_many { exported(client, event).await? } else { HashMap::new() };
        let contents = owners.iter().map(|owner| contents_of(client, *owner, exported.remove(owner)));
        try_join_all(contents.collect::<Vec<_>>()).await
    };
    let (contents, papers, lists, editables, bookings) = tokio::try_join!(
        contents,
        with_papers(client, event, &talks),
        try_join_all(lists),
        with_editables(client, event, &talks),
        with_bookings(client, event, &talks)
    )?;
    let mut all: HashMap<_, _> = owners.iter().copied().zip(contents).collect();
    for (owner, access) in with_lists.into_iter().zip(lists) {
        let attached = all.entry(*owner).or_default();
        attached.add_access(&access);
        for (holders, what) in
            [(&papers, "a paper or its reviewers"), (&editables, "files in editing"), (&bookings, "a room booking")]
        {
            attached.add_if(talk(owner).is_some_and(|id| holders.contains(&id)), what);
        }
    }
    Ok(all)
}

async fn contents_of(client: &Client, owner: Owner, exported: Option<Attached>) -> Result<Attached> {
    if let Some(exported) = exported {
        return Ok(exported);
    }
    let of_talk = async {
        let Owner::Contribution(event, id) = owner else { return Ok((Vec::new(), false)) };
        let parts = contributions::subcontributions_of(client, event, id, None);
        tokio::try_join!(parts, contributions::has_references(client, event, id))
    };
    let (folders, note, (parts, has_references)) =
        tokio::try_join!(material::all_folders_of(client, owner), minutes::read_source(client, owner), of_talk)?;
    let subcontributions = parts.into_iter().map(|part| (part.id, part.title)).collect();
    let mut attached = Attached { subcontributions, ..Attached::default() };
    attached.add_folders(folders);
    attached.add_if(note.is_some(), "minutes");
    attached.add_if(has_references, "external ids");
    Ok(attached)
}

/// A contribution or subcontribution in the event's export.
#[derive(Deserialize)]
struct Exported<Id> {
    db_id: Id,
    title: String,
    folders: Vec<Folder>,
    /// The named folders again, but with those that are hidden or protected.
    material: Vec<OldFolder>,
    note: Map<String, Value>,
    references: Vec<IgnoredAny>,
    #[serde(default, rename = "subContributions")]
    parts: Vec<Exported<SubcontributionId>>,
}

#[derive(Deserialize)]
struct OldFolder {
    id: String,
    resources: Vec<OldAttachment>,
}

#[derive(Deserialize)]
struct OldAttachment {
    name: String,
}

impl<Id> Exported<Id> {
    fn attached(&self) -> Attached {
        let is_hidden = |old: &&OldFolder| self.folders.iter().all(|folder| folder.id.to_string() != old.id);
        let hidden = self.material.iter().filter(is_hidden).flat_map(|folder| &folder.resources);
        let mut attached = Attached {
            material: hidden.map(|attachment| attachment.name.clone()).collect(),
            subcontributions: self.parts.iter().map(|part| (part.db_id, part.title.clone())).collect(),
            ..Attached::default()
        };
        attached.add_folders(self.folders.clone());
        attached.add_if(!self.note.is_empty(), "minutes");
        attached.add_if(!self.references.is_empty(), "external ids");
        attached
    }
}

/// Empty for all but the event's managers, from whom nothing in it is kept.
async fn exported(client: &Client, event: EventId) -> Result<HashMap<Owner, Attached>> {
    #[derive(Deserialize)]
    struct Programme {
        contributions: Vec<Exported<ContributionId>>,
        allowed: Option<IgnoredAny>,
    }

    let programme = if_allowed(Event::read_as::<Programme>(client, event, "subcontributions").await)?;
    let mut all = HashMap::new();
    for talk in programme.into_iter().filter(|it| it.allowed.is_some()).flat_map(|it| it.contributions) {
        all.insert(Owner::Contribution(event, talk.db_id), talk.attached());
        all.extend(talk.parts.iter().map(|it| (Owner::Subcontribution(event, talk.db_id, it.db_id), it.attached())));
    }
    Ok(all)
}

type Holders = HashSet<ContributionId>;

fn is_absent(error: &Error) -> bool {
    matches!(error.code, Code::NotFound | Code::Disabled)
}

/// Those that have a paper, or reviewers or a judge for one. Only managers get a list of all. For the rest there is the
/// paper itself, which Indico looks for before it checks rights.
async fn with_papers(client: &Client, event: EventId, talks: &[ContributionId]) -> Result<Holders> {
    let if_submitted = async |id: &ContributionId| match client.read(papers::READ.at(&[&event, id])).json().await {
        Err(error) if error.code == Code::NotFound => Ok(None),
        read => if_allowed::<IgnoredAny>(read).map(|_| Some(*id)),
    };
    let Some(first) = talks.first() else { return Ok(Holders::new()) };
    if if_submitted(first).await.is_err_and(|error| error.code == Code::Disabled) {
        return Ok(Holders::new());
    }
    let listed = if_allowed(papers::list(client, event, true).await)?.unwrap_or_default();
    let unlisted = talks.iter().filter(|id| listed.iter().all(|paper| paper.contribution != **id));
    let submitted = try_join_all(unlisted.map(if_submitted).collect::<Vec<_>>()).await?;
    let is_begun = |it: &&PaperSummary| {
        !matches!(it.state, None | Some(PaperState::Missing))
            || [&it.judges, &it.content_reviewers, &it.layout_reviewers].iter().any(|it| !it.is_empty())
    };
    Ok(listed.iter().filter(is_begun).map(|paper| paper.contribution).chain(submitted.into_iter().flatten()).collect())
}

async fn with_editables(client: &Client, event: EventId, talks: &[ContributionId]) -> Result<Holders> {
    #[derive(Deserialize)]
    struct Row {
        id: ContributionId,
        editable: Option<IgnoredAny>,
    }

    let mut holders = Holders::new();
    for kind in ["paper", "slides", "poster"].iter().filter(|_| !talks.is_empty()) {
        match client.read(EDITABLES.at(&[&event, kind])).json::<Vec<Row>>().await {
            Err(error) if is_absent(&error) => break,
            rows => holders.extend(rows?.into_iter().filter(|row| row.editable.is_some()).map(|row| row.id)),
        }
    }
    Ok(holders)
}

async fn with_bookings(client: &Client, event: EventId, talks: &[ContributionId]) -> Result<Holders> {
    let links = if talks.is_empty() { Vec::new() } else { booked_for(client, event).await? };
    Ok(links.iter().filter_map(|(address, _)| numbers_after(address, "/contributions/").next()).collect())
}

/// The address and title of each contribution and block that a room is booked for. A booking outlives those, so a
/// caller who may not see the event's bookings gets none and can go ahead.
pub async fn booked_for(client: &Client, event: EventId) -> Result<Vec<(String, String)>> {
    let page = match client.read(BOOKINGS.at(&[&event])).page().await {
        Err(error) if is_absent(&error) || error.is_denial() => return Ok(Vec::new()),
        page => Html::parse_document(&page?),
    };
    let links = select(page.root_element(), ".js-bookings-table td:not(.action-column) > a").into_iter();
    Ok(links.filter_map(|link| Some((link.attr("href")?.to_owned(), link.attr("title")?.to_owned()))).collect())
}
