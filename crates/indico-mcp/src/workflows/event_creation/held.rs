//! All that can be read under an event.

use futures::future::try_join_all;
use indico::access::{self, Access, Entry};
use indico::events::traces::{self, Belonging};
use indico::timetable::{self, Timetable};
use indico::{Client, Owner, Route, contributions, material, minutes, sessions};
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::text::comma_list;

pub(super) const READ: Route = Route::group(&[
    traces::READ,
    timetable::READ,
    access::FORMS,
    material::LIST_ALL,
    minutes::READ,
    sessions::LIST,
    contributions::LIST,
]);

pub(super) async fn held_by(client: &Client, event: EventId) -> Result<Vec<Belonging>> {
    let owner = Owner::Event(event);
    let (mut held, folders, note, sessions, talks, timetable) = tokio::try_join!(
        traces::belongings(client, event),
        material::all_folders_of(client, owner),
        minutes::read(client, owner),
        sessions::list(client, event),
        contributions::list(client, event),
        Timetable::read(client, event),
    )?;
    let named = |module, what: &str, title: &str| Belonging::new(module, format!("the {what} {title:?}"));
    held.extend(folders.iter().filter_map(|folder| Some(named("Materials", "folder", folder.title.as_ref()?))));
    held.extend(
        folders.iter().flat_map(|folder| &folder.attachments).map(|it| named("Materials", "material", &it.title)),
    );
    held.extend(note.map(|_| Belonging::new("Minutes", "minutes")));
    held.extend(sessions.iter().map(|session| named("Sessions", "session", &session.title)));
    held.extend(talks.iter().map(|talk| named("Contributions", "talk", &talk.title)));
    held.extend(timetable.entries.iter().map(|entry| named("Timetable", "timetable entry", entry.shown_title())));

    // The log has nothing of the access lists of sessions and talks.
    let owners = sessions.iter().map(|session| (Owner::Session(event, session.id), "a session"));
    let owners = owners.chain(talks.iter().map(|talk| (Owner::Contribution(event, talk.id), "a talk")));
    let lists: Vec<_> = owners.chain([(owner, "it")]).map(|(owner, on)| entries_of(client, owner, on)).collect();
    held.extend(try_join_all(lists).await?.concat());
    Ok(held)
}

async fn entries_of(client: &Client, owner: Owner, on: &str) -> Result<Vec<Belonging>> {
    let described = |entry: &Entry| {
        let permissions = if entry.manages() { "manage".to_owned() } else { comma_list(&entry.permissions, 20) };
        let words = format!("{permissions} for {} on {on}", entry.principal.name);
        Belonging { module: "Protection", words, content: Some(entry.principal.email.clone().unwrap_or_default()) }
    };
    Ok(Access::load(client, owner).await?.stored().entries.iter().map(described).collect())
}
