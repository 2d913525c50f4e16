//! Searching in events that are read whole.

use indico::contents::{ContentItem, Contents};
use indico::events::{Event, Scan};
use indico::material::{Attachment, Folder};
use indico::{Client, Owner};
use indico_model::ContentKind::{self, Contribution, Material, Minutes};
use indico_model::Result;
use indico_model::ids::{CategoryId, EventId};
use indico_model::people::StoredPerson;

use super::index::confirm_times;
use super::{Match, Search, snippet};
use crate::workflows::scan::{self, ListStart};
use crate::workflows::speaker::{Speaker, presented_by};

impl Search {
    pub async fn in_event(&self, client: &Client, event: EventId) -> Result<Vec<Match>> {
        let mut contents = match self.kinds[..] {
            [Contribution] => Contents::read_contributions(client, event).await?,
            _ => Contents::read(client, event).await?,
        };
        if self.wants(Material) {
            contents.add_hidden_material(client).await?;
        }
        Contents::warn_of_drafts(client, [&contents]);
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
        // The index has people's names, but not their addresses.
        let suits_index = !self.words.is_empty() && !matches!(self.speaker, Some(Speaker::Addressed(_)));
        let Some((start, local)) = scanned.gave_up_at.filter(|_| suits_index) else {
            return Ok(scanned.finish(client));
        };
        client.warn(format!(
            "Events before {local} were searched in Indico's index, which needs the accents and the beginnings of words."
        ));
        let older = self.index_matches(client, category).await?.into_iter().filter(|found| found.event_start < start);
        confirm_times(client, scanned.list.items.into_iter().chain(older).collect(), wanted).await
    }

    pub(super) fn in_contents(&self, contents: &Contents) -> Vec<Match> {
        self.parts_in(contents).flat_map(|part| self.in_part(&contents.event, part)).collect()
    }

    /// Those that are within the dates, and the speaker's.
    pub(super) fn parts_in<'a>(&self, contents: &'a Contents) -> impl Iterator<Item = &'a ContentItem> {
        let (event, is_presented) = (&contents.event, presented_by(self.speaker.as_ref(), contents));
        contents.parts.iter().filter(move |part| {
            self.has_in_window(event, part.start.filter(|_| part.owner != Owner::Event(event.id))) && is_presented(part)
        })
    }

    pub(super) fn material_of<'a>(&self, part: &'a ContentItem) -> impl Iterator<Item = (&'a Folder, &'a Attachment)> {
        let all = part.material.iter().flat_map(|folder| folder.attachments.iter().map(move |it| (folder, it)));
        all.filter(|(_, attachment)| self.is_new(attachment.modified))
    }

    pub(super) fn warn_of_undated(&self, client: &Client, contents: &Contents) {
        let mut folders = self.parts_in(contents).flat_map(|part| &part.material);
        if self.changed_since.is_some() && folders.any(|folder| folder.is_hidden && !folder.attachments.is_empty()) {
            client.warn("Material in hidden folders is left out, as Indico does not tell when it changed.");
        }
    }

    fn in_part(&self, event: &Event, part: &ContentItem) -> Vec<Match> {
        let mut found = Vec::new();
        // A lecture is its own contribution.
        let is_contribution = part.owner.contribution().is_some() || !part.speakers.is_empty();
        if self.wants(Contribution) && is_contribution && (self.speaker.is_none() || !part.speakers.is_empty()) {
            let (description, speakers) = (part.description(), part.speakers.iter().map(StoredPerson::name));
            if self.words.all_in([part.title.clone(), description.clone()].into_iter().chain(speakers)) {
                let (snippet, material) = (snippet(&self.words, &description), part.material.clone());
                found.push(Match { snippet, material, ..Match::of_part(Contribution, event, part) });
            }
        }
        let note = part.note.as_ref().filter(|note| self.wants(Minutes) && self.is_new(note.modified));
        if let Some(note) = note.filter(|note| self.words.all_in([&note.text])) {
            let (snippet, modified) = (snippet(&self.words, &note.text), note.modified);
            found.push(Match { snippet, modified, ..Match::of_part(Minutes, event, part) });
        }
        // Slides are mostly called slides.pdf, so a search for material alone goes by the contribution's title too.
        let contribution = Some(&part.title).filter(|_| is_contribution && !self.wants(Contribution));
        for (folder, attachment) in self.material_of(part).filter(|_| self.wants(Material)) {
            let texts = [Some(&attachment.title), attachment.filename.as_ref(), folder.title.as_ref(), contribution];
            if self.words.all_in(texts.into_iter().flatten()) {
                found.push(Match::of_material(event, part, folder, attachment));
            }
        }
        found
    }
}

impl Match {
    fn of_part(kind: ContentKind, event: &Event, part: &ContentItem) -> Self {
        Self {
            title: part.title.clone(),
            speakers: part.speakers.iter().map(StoredPerson::name).collect(),
            url: part.url.clone(),
            ..Self::new(kind, part.owner, Some(event), part.start)
        }
    }

    pub(super) fn of_material(event: &Event, part: &ContentItem, folder: &Folder, attachment: &Attachment) -> Self {
        Self {
            title: attachment.title.clone(),
            attachment: Some(attachment.id),
            is_hidden: folder.is_hidden,
            owner_title: Some(part.title.clone()).filter(|_| part.owner != Owner::Event(event.id)),
            modified: attachment.modified,
            snippet: part.title.clone(),
            url: attachment.link_url.as_ref().unwrap_or(&attachment.download_url).clone(),
            ..Self::of_part(Material, event, part)
        }
    }
}
