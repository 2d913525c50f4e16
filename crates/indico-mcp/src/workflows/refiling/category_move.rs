//! Who could newly open an event that inherits its protection, if it went from one category to another.

use indico::Client;
use indico::access::{Access, Entry, Protectable};
use indico::categories::{Category, PathStep};
use indico_model::ids::CategoryId;
use indico_model::{ProtectionMode, Result, if_allowed};

pub(super) struct CategoryMove {
    /// `None` if the caller may not open it.
    pub from: Option<Category>,
    pub to: Category,
    /// Those whom only the new category lets in, besides its managers. `None` if no list names them all.
    newcomers: Option<Vec<Entry>>,
}

/// What the categories below a common ancestor do to those who may open that.
#[derive(Default)]
struct Branch {
    admitted: Vec<Entry>,
    /// The first mode that is not inherited.
    own_mode: Option<ProtectionMode>,
    is_known: bool,
}

impl CategoryMove {
    pub async fn between(client: &Client, from: CategoryId, to: CategoryId) -> Result<Self> {
        let (from, to) =
            tokio::try_join!(async { if_allowed(Category::read(client, from).await) }, Category::read(client, to))?;
        let newcomers = match &from {
            Some(from) if from.is_protected && to.is_protected => newcomers(client, &from.path, &to.path).await?,
            _ => None,
        };
        Ok(Self { from, to, newcomers })
    }

    /// `event` is its access list in the old category.
    pub fn opens(&self, event: &Access) -> bool {
        let is_listed = |entry: &Entry| event.stored().entry(&entry.principal).is_some();
        event.stored().mode == ProtectionMode::Inheriting
            && event.is_protected()
            && self.newcomers.as_ref().is_none_or(|newcomers| !newcomers.iter().all(is_listed))
    }
}

async fn newcomers(client: &Client, from: &[PathStep], to: &[PathStep]) -> Result<Option<Vec<Entry>>> {
    let shared = from.iter().zip(to).take_while(|(one, other)| one.id == other.id).count();
    let (old, mut new) = tokio::try_join!(Branch::read(client, from, shared), Branch::read(client, to, shared))?;
    let admits_only_its_lists = match new.own_mode {
        Some(mode) => mode == ProtectionMode::Protected,
        // The ancestor's readers get in, so they must have got in before.
        None => old.is_known && old.own_mode.is_none(),
    };
    let was_admitted =
        |entry: &Entry| old.admitted.iter().any(|it| it.principal.identifier == entry.principal.identifier);
    new.admitted.retain(|entry| !entry.manages() && !was_admitted(entry));
    Ok((new.is_known && admits_only_its_lists).then_some(new.admitted))
}

impl Branch {
    /// Only their managers can read the lists. Indico asks no parent of a category that has a mode of its own.
    async fn read(client: &Client, path: &[PathStep], shared: usize) -> Result<Self> {
        let mut branch = Self::default();
        for step in path.iter().skip(shared).rev() {
            let Some(access) = if_allowed(Access::load(client, Protectable::Category(step.id)).await)? else {
                return Ok(branch);
            };
            branch.admitted.extend(access.stored().entries.iter().cloned());
            if access.stored().mode != ProtectionMode::Inheriting {
                branch.own_mode = Some(access.stored().mode);
                break;
            }
        }
        Ok(Self { is_known: true, ..branch })
    }
}
