//! Commands for people only. They are declared like tools, but no agent sees them and no gate applies.

mod doctor;
mod export_agenda;

super::toolset![doctor, export_agenda];
