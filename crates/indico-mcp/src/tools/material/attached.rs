//! What the tools that write material share.

use indico::Owner;
use indico::material::NewAttachment;
use indico_model::Title;

use crate::tools::common::owner::Within;
use crate::tools::prelude::*;

/// The file or link that a write is about.
#[derive(Serialize)]
pub struct Attached {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
    /// Not before it exists.
    attachment_id: Option<AttachmentId>,
    title: String,
    folder: String,
    /// Only when true: Indico's pages do not show its folder.
    hidden: Option<bool>,
    url: Option<String>,
}

impl Attached {
    pub fn new(owner: Owner, attachment_id: Option<AttachmentId>, title: &str) -> Self {
        let (event_id, within, (folder, hidden, url)) = (owner.event(), owner.into(), Default::default());
        Self { event_id, within, attachment_id, title: title.to_owned(), folder, hidden, url }
    }
}

pub struct Addition {
    pub owner: Owner,
    pub new: NewAttachment,
}

impl Addition {
    fn result(&self) -> Attached {
        let Self { owner, new } = self;
        let (folder, hidden) = (new.folder_title().to_owned(), new.is_hidden().then_some(true));
        Attached { folder, hidden, ..Attached::new(*owner, None, new.title()) }
    }
}

impl Change for Addition {
    async fn preview(&self, _: &Client) -> Result<Preview> {
        Ok(Preview::new(self.result(), self.new.changes()))
    }

    async fn apply(self, writer: &Writer) -> Result<Receipt> {
        let expected = self.result();
        let created = self.new.create(writer).await?;
        Ok(Receipt::new(Attached {
            attachment_id: Some(created.id),
            title: created.title,
            url: created.url,
            ..expected
        }))
    }
}

/// An empty title means no folder.
pub fn folder_title(folder: &str) -> Result<Option<Title>> {
    (!folder.trim().is_empty()).then(|| folder.parse().map_err(|error: Error| error.about("folder"))).transpose()
}
