//! Indico's search index: whole words and their beginnings, with accents, ten rows a page and no dates. A site may
//! replace it with a plugin, which ranks by relevance and also looks inside files.

mod hit;
mod query;

pub use hit::Hit;
pub(crate) use query::indexed_words;
pub use query::{Hits, SEARCH, find};
