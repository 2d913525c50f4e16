use indico::Owner;
use indico::contents::Contents;
use indico::events::Event;
use indico::material::{self, Folder};
use indico_model::if_allowed;
use indico_model::time::{LocalTime, Zone};

use crate::tools::common::owner::Within;
use crate::tools::common::rows::MaterialRow;
use crate::tools::prelude::*;

pub fn tool() -> Tool {
    let description = "List the files and links of a session, talk or subcontribution; with event_id alone, all in \
        the event. Gives attachment_id for read_material.";
    Tool::read("list_material", description, run)
        .lists(&["material"])
        .routes(&[indico::contents::READ, material::LIST_ALL])
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    event_id: EventId,
    #[serde(flatten)]
    within: Within,
}

#[derive(Serialize)]
struct Material {
    event_id: EventId,
    timezone: Zone,
    material: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    attachment: MaterialRow,
    /// Only when true: not everyone may open it.
    protected: Option<bool>,
    modified: Option<LocalTime>,
    #[serde(flatten)]
    within: Within,
    owner_title: Option<String>,
}

impl Row {
    fn all(folders: &[Folder], owner: Owner, owner_title: Option<&str>, zone: &Zone) -> Vec<Self> {
        let attachments = folders.iter().flat_map(|folder| folder.attachments.iter().map(move |it| (folder, it)));
        attachments
            .map(|(folder, attachment)| Self {
                attachment: MaterialRow::new(folder, attachment),
                protected: attachment.is_protected.filter(|is_protected| *is_protected),
                modified: attachment.modified.map(|modified| zone.local(modified)),
                within: owner.into(),
                owner_title: owner_title.map(str::to_owned),
            })
            .collect()
    }
}

async fn run(call: Call, Parameters { event_id, within }: Parameters) -> Result<Material> {
    let client = call.client();
    match within.owner(event_id)? {
        Owner::Event(_) => {
            let mut contents = Contents::read(client, event_id).await?;
            contents.add_hidden_material(client).await?;
            Contents::warn_of_drafts(client, [&contents]);
            let Contents { event: Event { zone, .. }, parts } = contents;
            let rows = parts.iter().flat_map(|part| Row::all(&part.material, part.owner, Some(&part.title), &zone));
            Ok(Material { event_id, material: rows.collect(), timezone: zone })
        }
        owner => {
            let (folders, event) = tokio::join!(material::all_folders_of(client, owner), Event::read(client, event_id));
            // A speaker may see their talk and not its event.
            let (folders, timezone) = (folders?, if_allowed(event)?.map_or(Zone::UTC, |event| event.zone));
            Ok(Material { event_id, material: Row::all(&folders, owner, None, &timezone), timezone })
        }
    }
}
