//! Files, links and minutes.

mod add_link;
mod attached;
mod delete_material;
mod download_material;
mod export_file;
mod list_material;
mod read_material;
mod read_minutes;
mod update_material;
mod upload_file;
mod write_minutes;

super::toolset![
    list_material: "List material",
    read_material: "Read a file or page",
    download_material: "Download material",
    export_file: "Export a file",
    add_link: "Attach a link",
    upload_file: "Upload a file",
    update_material: "Edit material",
    read_minutes: "Read minutes",
    write_minutes: "Write minutes",
    delete_material: "Delete material",
];
