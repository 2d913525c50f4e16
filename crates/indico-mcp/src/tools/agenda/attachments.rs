//! What a deletion's preview says of material.

use indico::{Owner, material};

use crate::tools::prelude::*;

pub async fn attachment_titles(client: &Client, owner: Owner) -> Result<Vec<String>> {
    let folders = indico_model::if_allowed(material::all_folders_of(client, owner).await)?.unwrap_or_default();
    Ok(folders.into_iter().flat_map(|folder| folder.attachments).map(|attachment| attachment.title).collect())
}
