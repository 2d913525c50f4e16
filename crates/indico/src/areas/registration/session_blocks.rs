//! The names of the session blocks that a form offers to choose from.

use std::collections::BTreeMap;

use indico_model::questions::number_repeats;
use indico_model::{Result, if_allowed};
use serde::Deserialize;

use super::RegistrationForm;
use super::layout::Choice;
use crate::http::Route;

pub(super) const BLOCKS: Route = Route::get("event/{event}/api/registration/session-blocks?force_event_tz=1");

pub(super) struct SessionBlock {
    pub id: String,
    pub title: String,
    /// The title, with the start if another block has that title too.
    pub name: String,
}

/// In the order of time.
#[derive(Default)]
pub(super) struct SessionBlocks(pub Vec<SessionBlock>);

#[derive(Deserialize)]
struct WireBlock {
    id: u32,
    start_date: String,
    /// From and to, in the user's language.
    time: String,
    full_title: String,
}

impl WireBlock {
    fn start(&self) -> String {
        let mut words = self.time.split(|c: char| !(c.is_ascii_digit() || ":.".contains(c)));
        let time = words.find_map(|word| jiff::civil::Time::strptime("%H:%M", word.replace('.', ":")).ok());
        format!(
            "{} {}",
            self.start_date,
            time.map_or_else(|| self.time.clone(), |time| time.strftime("%H:%M").to_string())
        )
    }
}

impl SessionBlocks {
    /// Those that the caller may see.
    pub async fn read(regform: &RegistrationForm) -> Result<Self> {
        let days = regform.client.read(BLOCKS.at(&[&regform.event])).json::<BTreeMap<String, Vec<WireBlock>>>();
        let mut listed: Vec<_> = if_allowed(days.await)?.unwrap_or_default().into_values().flatten().collect();
        listed.sort_by_cached_key(|block| (block.start(), block.full_title.clone(), block.id));
        let block = |block: &WireBlock| {
            let title = block.full_title.clone();
            let is_alone = listed.iter().all(|other| other.id == block.id || other.full_title != title);
            let name = if is_alone { title.clone() } else { format!("{title} ({})", block.start()) };
            SessionBlock { id: block.id.to_string(), title, name }
        };
        let mut blocks: Vec<_> = listed.iter().map(block).collect();
        number_repeats(blocks.iter_mut().map(|block| &mut block.name));
        Ok(Self(blocks))
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.0.iter().any(|block| block.id == id)
    }

    /// Adds the blocks of protected sessions, which the managers' table names as `day: time - title`.
    pub(super) fn add_missing<'a>(&mut self, captions: impl IntoIterator<Item = &'a Choice>) {
        for Choice { id, caption, .. } in captions {
            if !self.has(id) {
                let title = caption.split_once(" - ").map_or(caption.as_str(), |(_, title)| title).to_owned();
                let is_alone = self.0.iter().all(|block| block.title != title);
                let name = if is_alone { title.clone() } else { caption.clone() };
                self.0.push(SessionBlock { id: id.clone(), title, name });
            }
        }
    }

    pub(super) fn among(&self, ids: &[String]) -> impl Iterator<Item = &SessionBlock> {
        self.0.iter().filter(|block| ids.contains(&block.id))
    }
}
