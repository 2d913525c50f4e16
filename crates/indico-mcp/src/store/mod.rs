//! What is kept on disk, readable by the user alone.

mod folder;
mod history;
mod texts;

pub use folder::usual_folder;
pub use history::{ChangeRow, Ending, History, OwnHistory, Recorder, SavedChange, State, TokenOnSite};
pub use texts::TextCache;
