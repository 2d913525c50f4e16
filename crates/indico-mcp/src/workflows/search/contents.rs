//! Searching in events that are read whole.

use indico::contents::{ContentItem, Contents};
use indico::events::{Event, Scan};
use indico::{Client, Owner};
use indico_model::ContentKind::{Contribution, Material, Minutes};
use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};
use indico_model::people::StoredPerson;

use super::index::confirm_times;
use super::{Match, Search};
use crate::workflows::scan::{self, ListStart};

impl Search {
    pub async fn in_event(&self, client: &Client, event: EventId) -> Result<Vec<Match>> {
        let mut contents = match self.kinds[..] {
            [Contribution] => Contents::read_contributions(client, event).await?,
            _ => Contents::read(client, event).await?,
        };
        if self.wants(Material) {
            contents.add_hidden_material(client).await?;
        }
        contents.warn_if_draft(client);
        Ok(self.in_contents(&contents))
    }

    /// Newest event first. `None` is the whole site. Where the scan gives up, the index takes over.
    pub async fn in_category(
        &self,
        client: &Client,
        category: Option<CategoryId>,
        wanted: usize,
    ) -> Result<ListStart<Match>> {
        let scan = Scan::new(client, category.unwrap_or(CategoryId(0)), self.window, true);
        let matches = |contents: &Contents| self.in_contents(contents);
        let scanned = scan::in_contents(client, scan, self.wants(Material), wanted, matches).await?;
        let Some((start, local)) = scanned.gave_up_at.filter(|_| !self.words.is_empty()) else {
            return Ok(scanned.finish(client));
        };
        client.warn(format!(
            "Events before {local} were searched in Indico's index, which needs the accents and the beginnings of words."
        ));
        let older = self.index_matches(client, category).await?.into_iter().filter(|found| found.event_start < start);
        confirm_times(client, scanned.list.items.into_iter().chain(older).collect(), wanted).await
    }

    fn in_contents(&self, Contents { event, parts }: &Contents) -> Vec<Match> {
        let is_in_window = |part: &&ContentItem| {
            self.has_in_window(event, part.start.filter(|_| part.owner != Owner::Event(event.id)))
        };
        parts.iter().filter(is_in_window).flat_map(|part| self.in_part(event, part)).collect()
    }

    fn in_part(&self, event: &Event, part: &ContentItem) -> Vec<Match> {
        let speakers: Vec<_> = part.speakers.iter().map(StoredPerson::name).collect();
        let mut found = Vec::new();
        if !self.accepts_speakers(&speakers) {
            return found;
        }
        let base = |kind| Match {
            title: part.title.clone(),
            speakers: speakers.clone(),
            url: part.url.clone(),
            ..Match::new(kind, part.owner, Some(event), part.start)
        };
        // A lecture is its own contribution.
        let is_contribution = part.owner.contribution().is_some() || !speakers.is_empty();
        if self.wants(Contribution) && is_contribution {
            let description = part.description();
            if self.words.all_in([&part.title, &description].into_iter().chain(&speakers)) {
                let (snippet, material) = (self.snippet(&description), part.material.clone());
                found.push(Match { snippet, material, ..base(Contribution) });
            }
        }
        if let Some(note) = part.note.as_ref().filter(|note| self.wants(Minutes) && self.words.all_in([&note.text])) {
            found.push(Match { snippet: self.snippet(&note.text), ..base(Minutes) });
        }
        // Slides are mostly called slides.pdf, so a search for material alone goes by the contribution's title too.
        let contribution = Some(&part.title).filter(|_| is_contribution && !self.wants(Contribution));
        for folder in part.material.iter().filter(|_| self.wants(Material)) {
            for attachment in &folder.attachments {
                let texts =
                    [Some(&attachment.title), attachment.filename.as_ref(), folder.title.as_ref(), contribution];
                if self.words.all_in(texts.into_iter().flatten()) {
                    found.push(Match {
                        title: attachment.title.clone(),
                        attachment: Some(attachment.id),
                        is_hidden: folder.is_hidden,
                        snippet: part.title.clone(),
                        url: attachment.link_url.as_ref().unwrap_or(&attachment.download_url).clone(),
                        ..base(Material)
                    });
                }
            }
        }
        found
    }
}
