//! What is kept on disk, readable by the user alone.

mod folder;
mod history;
mod settings;
mod texts;
mod tokens;

pub use folder::usual_folder;
pub use history::{CallEnd, ChangeRow, History, OwnHistory, Recorder, SavedChange, State, TokenOnSite};
pub use settings::{StoredInstance, StoredSettings};
pub use texts::TextCache;
pub use tokens::{StoredToken, TokenPlace, token_folder};
