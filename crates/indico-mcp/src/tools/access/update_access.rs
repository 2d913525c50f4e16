use indico::access::{self, AccessEdit, Protectable, Protection};
use indico_model::ProtectionMode;
use tokio::sync::OwnedMutexGuard;

use super::protectable::ProtectableIds;
use super::rows::EntryRow;
use crate::tools::prelude::*;
use crate::workflows::access::{AccessUpdate, ROUTES};

const MOST_PRINCIPALS: usize = 200;

pub fn tool() -> Tool {
    let description = "Change who may see or manage an event, session, talk or category; other entries stay. A \
                       principal is an email or comes from search_principals. To narrow someone's rights, revoke \
                       and grant them in one call. Sends no mail.";
    let undo = Undo::Except("A manager's further permissions, which Indico drops whenever the list is saved");
    Tool::write("update_access", Effects { undo, ..Effects::EDITS }, description, prepare).routes(&[ROUTES])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    #[serde(flatten)]
    ids: ProtectableIds,
    protection_mode: Option<ProtectionMode>,
    /// Adds to what each already has.
    #[serde(default)]
    grant: Vec<Grant>,
    /// Principals to take off the list.
    #[serde(default)]
    revoke: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Grant {
    principal: String,
    /// read (the default), manage, or others that get_access lists, like registration.
    permissions: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Updated {
    #[serde(flatten)]
    ids: ProtectableIds,
    url: String,
    protected: bool,
}

struct Update {
    result: Updated,
    edit: AccessEdit,
    /// The runtime locks only events.
    _category_lock: Option<OwnedMutexGuard<()>>,
}

async fn prepare(call: Call, Parameters { ids, protection_mode, grant, revoke }: Parameters) -> Result<Update> {
    let (client, protectable) = (call.client(), ids.required()?);
    if grant.len() + revoke.len() > MOST_PRINCIPALS {
        return Err(Error::too_large(format!("One call takes {MOST_PRINCIPALS} principals at most. Use a group.")));
    }
    if grant.iter().any(|grant| grant.permissions.as_ref().is_some_and(Vec::is_empty)) {
        return Err(Error::invalid_input("permissions is empty. To take someone off the list, use revoke."));
    }
    let lock = match protectable {
        Protectable::Category(category) => Some(client.site().lock_category(category).await),
        Protectable::InEvent(_) => None,
    };
    let with_default = |grant: Grant| (grant.principal, grant.permissions.unwrap_or(vec![access::READ.to_owned()]));
    let update = AccessUpdate { mode: protection_mode, revoke, grant: grant.into_iter().map(with_default).collect() };
    let edit = update.prepare(client, protectable).await?;
    let result = Updated { ids, url: protectable.url(client), protected: edit.is_protected() };
    Ok(Update { result, edit, _category_lock: lock })
}

impl Change for Update {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(&self.result, changes(self.edit.access.stored(), &self.edit.outcome())))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let (before, now) = self.edit.save(writer).await?;
        Ok(Receipt::changed(Updated { protected: now.is_protected(), ..self.result }, changes(&before, now.stored())))
    }
}

/// Of the entries, only those that differ.
fn changes(before: &Protection, after: &Protection) -> Changes {
    let only_in = |one: &Protection, other| one.entries_unlike(other).map(EntryRow::new).collect::<Vec<_>>();
    let mut changes = Changes::default();
    changes.note("protection_mode", before.mode, after.mode);
    changes.note("entries", only_in(before, after), only_in(after, before));
    changes
}
