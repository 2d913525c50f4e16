use indico::contents::Contents;
use indico::{Owner, material};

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
    material: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    attachment: MaterialRow,
    #[serde(flatten)]
    within: Within,
    owner_title: Option<String>,
}

async fn run(call: Call, Parameters { event_id, within }: Parameters) -> Result<Material> {
    let rows = |folders, within: Within, owner_title: Option<String>| {
        MaterialRow::all(folders).into_iter().map(move |attachment| Row {
            attachment,
            within,
            owner_title: owner_title.clone(),
        })
    };
    let material = match within.owner(event_id)? {
        Owner::Event(_) => {
            let mut contents = Contents::read(call.client(), event_id).await?;
            contents.add_hidden_material(call.client()).await?;
            contents.warn_if_draft(call.client());
            contents
                .parts
                .into_iter()
                .flat_map(|part| rows(part.material, part.owner.into(), Some(part.title)))
                .collect()
        }
        owner => rows(material::all_folders_of(call.client(), owner).await?, within, None).collect(),
    };
    Ok(Material { event_id, material })
}
