//! Taking back a change of an access list, entry by entry.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::text::comma_list;
use indico_model::{Changes, Code, Error, ProtectionMode, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Access, AccessEdit, Entry, KEEP_OWN_RIGHTS, Protectable, Protection, READ, RESOLVE, SAVE};
use crate::http::{Client, Route};
use crate::undo::{Record, Reversal, Undoing, must_restore};
use crate::users::principals::Principal;

/// Empty for someone who is not on the list.
type Permissions = BTreeSet<String>;

#[derive(Serialize, Deserialize)]
pub struct AccessEdited {
    of: Protectable,
    /// Before, and as written.
    mode: Option<[ProtectionMode; 2]>,
    entries: Vec<EntryEdit>,
}

#[derive(Serialize, Deserialize)]
struct EntryEdit {
    principal: String,
    name: String,
    before: Permissions,
    written: Permissions,
}

impl AccessEdited {
    /// A manager's other permissions are left out, as no save can bring them back.
    pub(super) fn new(protectable: Protectable, before: &Protection, written: &Protection) -> Self {
        let before = before.as_saved();
        let gone = before.entries.iter().filter(|entry| written.entry(&entry.principal).is_none());
        let edit = |Entry { principal, .. }: &Entry| {
            let [before, written] =
                [&before, written].map(|it| it.permissions_of(principal).cloned().unwrap_or_default());
            EntryEdit { principal: principal.identifier.clone(), name: principal.name.clone(), before, written }
        };
        Self {
            of: protectable,
            mode: (before.mode != written.mode).then_some([before.mode, written.mode]),
            entries: written.entries_unlike(&before).chain(gone).map(edit).collect(),
        }
    }

    async fn restored(&self, client: &Client, access: Access) -> Result<AccessEdit> {
        let (thing, mut entries) = (access.protectable, Vec::new());
        for edit in &self.entries {
            let present = access.stored.entries.iter().find(|entry| edit.is_of(&entry.principal));
            let now = present.map(|entry| entry.as_saved().permissions).unwrap_or_default();
            if must_restore(thing, &format!("The entry for {}", edit.name), [&edit.before, &edit.written], &now)? {
                entries.push(edit.restored(client, &access, present));
            }
        }
        let entries = try_join_all(entries).await?;
        let mut edit = AccessEdit::new(access);
        entries.into_iter().for_each(|entry| edit.put(entry));
        if let Some([before, written]) = &self.mode
            && must_restore(thing, "protection_mode", [before, written], &edit.access.stored.mode)?
        {
            edit.set_mode(*before)?;
        }
        Ok(edit)
    }
}

impl EntryEdit {
    /// Indico turns an address into its user once that has an account.
    fn is_of(&self, principal: &Principal) -> bool {
        let addresses = self.principal.strip_prefix("Email:").zip(principal.email.as_ref());
        self.principal == principal.identifier || addresses.is_some_and(|(one, other)| one.eq_ignore_ascii_case(other))
    }

    async fn restored(&self, client: &Client, access: &Access, present: Option<&Entry>) -> Result<Entry> {
        let principal = match present {
            Some(entry) => entry.principal.clone(),
            None => access.resolve(client, &self.principal).await?,
        };
        Ok(Entry { principal, permissions: self.before.clone() })
    }
}

impl Record for AccessEdited {
    const KIND: &'static str = "access_edited";
    const ROUTES: Route = Route::group(&[SAVE, RESOLVE, KEEP_OWN_RIGHTS]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (client, protectable) = (&undoing.client, self.of);
        let lock = match protectable {
            Protectable::Category(category) => Some(client.site().lock_category(category).await),
            Protectable::InEvent(_) => None,
        };
        let edit = self.restored(client, Access::load(client, protectable).await?).await?;
        if !edit.has_changes() {
            return Ok(Reversal::default());
        }
        if let Some((name, lost)) = edit.dropped_permissions().next() {
            return Err(Error::conflict(format!(
                "On {protectable}, {name} has since got {lost} beside manage, which Indico drops whenever the list is \
                 saved."
            )));
        }
        edit.refuse_lockout(client).await.map_err(|error| match error.code {
            Code::InvalidInput => Error::conflict(error.message),
            _ => error,
        })?;
        // The rest of the change may give the thing another parent first.
        let openings = openings(&edit, undoing.stored.len() == 1);
        let reversal = Reversal::new(vec![(protectable.to_string(), changes(&edit))], async move |writer| {
            let _held = lock;
            edit.save(&writer).await.map(drop)
        });
        Ok(reversal.opening(openings))
    }
}

fn changes(edit: &AccessEdit) -> Changes {
    let (now, after) = (edit.access.stored.as_saved(), edit.outcome());
    let row = |Entry { principal, permissions }: &Entry| json!({"principal": principal.identifier, "name": principal.name, "permissions": permissions});
    let only_in = |one: &Protection, other| one.entries_unlike(other).map(row).collect::<Vec<_>>();
    let mut changes = Changes::default();
    changes.note("protection_mode", now.mode, after.mode);
    changes.note("entries", only_in(&now, &after), only_in(&after, &now));
    changes
}

fn openings(edit: &AccessEdit, keeps_parent: bool) -> Vec<String> {
    let (access, after) = (&edit.access, edit.outcome());
    let (thing, now) = (access.protectable, &access.stored);
    let by_mode = match (now.mode, after.mode) {
        (ProtectionMode::Protected, ProtectionMode::Inheriting) if edit.is_protected() || !keeps_parent => {
            Some(format!("All who may open what {thing} belongs to can open {thing} again."))
        }
        _ if access.is_protected() && !edit.is_protected() => Some(format!("Everyone can open {thing} again.")),
        _ => None,
    };
    let gain = |entry: &Entry| {
        let held = now.entry(&entry.principal);
        // Any entry lets its principal in, and nobody needs one for what is open.
        let is_let_in = held.is_none() && access.is_protected() && edit.is_protected();
        let is_new = |name: &&String| match held {
            _ if *name == READ => is_let_in,
            Some(held) => !held.manages() && !held.permissions.contains(*name),
            None => true,
        };
        let gained: Vec<_> = entry.permissions.iter().filter(is_new).collect();
        (!gained.is_empty())
            .then(|| format!("{} gets {} on {thing} again.", entry.principal.name, comma_list(gained, 10)))
    };
    by_mode.into_iter().chain(after.entries.iter().filter_map(gain)).collect()
}
