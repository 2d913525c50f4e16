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
    list_material,
    read_material,
    download_material,
    export_file,
    add_link,
    upload_file,
    update_material,
    read_minutes,
    write_minutes,
    delete_material
];
