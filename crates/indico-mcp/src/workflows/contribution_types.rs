//! Adding and renaming an event's contribution types. A new one can be taken back while nothing uses it.

use indico::abstracts::notifications::{self, Templates};
use indico::contributions::{self, types};
use indico::undo::{Record, Reversal, Undoing, added_under, as_conflict};
use indico::{Client, Edit, Route, Writer, abstracts};
use indico_model::ids::EventId;
use indico_model::text::{fold, pick, single_spaced};
use indico_model::{Changes, Code, Error, Result, Title};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub const ROUTES: Route = types::WRITE;

#[derive(Clone)]
pub struct WantedTypes {
    /// Those that the event has already stay as they are.
    pub add: Vec<Title>,
    /// Each old name with its new one. Renaming goes first.
    pub rename: Vec<(Title, Title)>,
}

/// Changes that are checked but not yet sent.
#[derive(Default)]
pub struct TypesEdit {
    renamings: Vec<Edit>,
    additions: Vec<String>,
    pub changes: Changes,
}

impl WantedTypes {
    pub fn is_given(&self) -> bool {
        !self.add.is_empty() || !self.rename.is_empty()
    }

    pub async fn prepare(self, client: &Client, event: EventId) -> Result<TypesEdit> {
        let mut edit = TypesEdit::default();
        if !self.is_given() {
            return Ok(edit);
        }
        let known = types::list(client, event).await?;
        let before: Vec<_> = known.iter().map(|it| it.name.clone()).collect();
        let mut names = before.clone();
        for (from, to) in &self.rename {
            let to = single_spaced(to);
            let old = match pick(&known, &single_spaced(from), |it| vec![&it.name]) {
                // The same call again.
                Err(_) if before.contains(&to) => {
                    client.warn(format!("There is no contribution type {:?} to rename, but {to:?} exists.", &**from));
                    continue;
                }
                old => old.map_err(|error| error.about("rename_contribution_types"))?,
            };
            if names.iter().chain(&before).any(|name| *name != old.name && fold(name) == fold(&to)) {
                return Err(Error::conflict(format!("Event {event} has a contribution type {to:?} already.")));
            }
            let name = names.iter_mut().find(|name| **name == old.name);
            let name = name.ok_or_else(|| Error::invalid_input(format!("{:?} is renamed twice.", old.name)))?;
            edit.renamings.push(old.rename(client, &to).await?);
            *name = to;
        }
        for name in self.add.iter().map(|name| single_spaced(name)) {
            let is_among = |names: &[String]| names.iter().any(|known| fold(known) == fold(&name));
            match (is_among(&before), is_among(&names)) {
                (_, true) => {}
                (true, false) => {
                    return Err(Error::invalid_input(format!("{name:?} is both renamed and added. Take two calls.")));
                }
                (false, false) => {
                    names.push(name.clone());
                    edit.additions.push(name);
                }
            }
        }
        edit.changes.note("contribution_types", before, names);
        Ok(edit)
    }
}

impl TypesEdit {
    pub async fn save(self, writer: &Writer, event: EventId) -> Result<Changes> {
        for renaming in self.renamings {
            renaming.save(writer).await?;
        }
        for name in self.additions {
            let record = TypeCreated { event, name, id: None };
            let writer = writer.recording(&record);
            let id = types::create(&writer, event, &record.name).await?;
            writer.amend(&TypeCreated { id: Some(id), ..record });
        }
        Ok(self.changes)
    }
}

#[derive(Serialize, Deserialize)]
pub struct TypeCreated {
    event: EventId,
    name: String,
    /// Until it is known, the name tells the type.
    id: Option<u32>,
}

/// Nothing while the event has no call for abstracts.
async fn uses_in_reviewing(client: &Client, event: EventId, id: u32) -> Result<Vec<String>> {
    let rules = async { Templates::read(client, event).await?.rules(client, event).await };
    match tokio::try_join!(abstracts::titles_with_type(client, event, id), rules) {
        Err(error) if error.code == Code::Disabled => Ok(Vec::new()),
        read => read.map(|(titles, rules)| {
            let rule = rules.name_type(id).then(|| "a rule for mail to authors".to_owned());
            titles.iter().map(|title| format!("the abstract {title:?}")).chain(rule).collect()
        }),
    }
}

impl Record for TypeCreated {
    const KIND: &'static str = "contribution_type_created";
    const ROUTES: Route =
        Route::group(&[types::DELETE, contributions::LIST, abstracts::EXPORT, notifications::READ_RULES]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, Self { event, name, id }) = (&undoing.client, self);
        let mut known = types::list(client, event).await?.into_iter();
        let Some(made) = known.find(|it| id.map_or(it.name == name, |id| it.id == id)) else {
            return Ok(Reversal::default());
        };
        let thing = format!("the contribution type {name:?} of event {event}");
        let read = tokio::try_join!(
            made.require_unedited(client, &name, &thing),
            contributions::list(client, event),
            uses_in_reviewing(client, event, made.id),
        );
        let ((), talks, mut uses) = read.map_err(|error| as_conflict(&thing, error))?;
        let talks = talks.iter().filter(|talk| talk.kind.as_ref() == Some(&name));
        uses.extend(talks.map(|talk| format!("the talk {:?}", talk.title)));
        added_under(&thing, uses)?;
        let changes = vec![(thing, Changes::removing(json!({"name": name})))];
        Ok(Reversal::new(changes, async move |writer| made.delete(&writer).await))
    }
}
