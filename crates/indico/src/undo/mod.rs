//! Taking a write back: what is recorded before it is sent, and the reversal that is made of that record later.

mod conflicts;
mod recording;
mod reversal;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use conflicts::{added_under, as_conflict, changed_since, is_about, must_restore};
pub use recording::{LARGEST_KEPT_FILE, Recording};
pub use reversal::{KeptFiles, Reversal, StoredRecord, Undoing, parse};

pub use crate::http::KeptFile;
use crate::http::Route;

/// What a write replaces or makes: all that taking it back needs, and no secret.
///
/// Its JSON stays on users' disks, so later releases must read it. It is stored before the write is sent, and so must
/// make sense whether or not the write arrived.
pub trait Record: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name in the history.
    const KIND: &'static str;
    /// What reversing it may take.
    const ROUTES: Route;
    /// Other kinds that it reverses itself if the same change has them; see [`Undoing::records`].
    const INCLUDES: &'static [&'static str] = &[];

    /// Reads afresh and writes nothing. It gives `conflict` if reversing would destroy later work.
    fn reverse(self, undoing: &Undoing) -> impl Future<Output = indico_model::Result<Reversal>> + Send;
}
