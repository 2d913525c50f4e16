//! The settings that a user can store, each in place of a variable.

pub struct StorableSetting {
    pub variable: &'static str,
    pub kind: ValueKind,
    pub help: &'static str,
    /// It fences an agent in, or spares its context; a person at the command line needs neither.
    pub only_for_agents: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ValueKind {
    Switch,
    Folder,
    /// With what the help calls its value.
    Text(&'static str),
}

pub const TOOLSETS: &str = "INDICO_TOOLSETS";
pub const READ_ONLY: &str = "INDICO_READ_ONLY";
pub const ALLOW_DELETE: &str = "INDICO_ALLOW_DELETE";
pub const UPLOAD_DIR: &str = "INDICO_UPLOAD_DIR";
pub const DOWNLOAD_DIR: &str = "INDICO_DOWNLOAD_DIR";
pub const DEFAULT_INSTANCE: &str = "INDICO_DEFAULT_INSTANCE";
pub const ALLOW_HTTP: &str = "INDICO_ALLOW_HTTP";
pub const TIMEOUT: &str = "INDICO_TIMEOUT";
pub const TIME_BUDGET: &str = "INDICO_TIME_BUDGET";

pub const CHOICES: &[StorableSetting] = &[
    for_agents(TOOLSETS, ValueKind::Text("LIST"), "The toolsets that an agent gets, such as default,rooms or all"),
    for_agents(DOWNLOAD_DIR, ValueKind::Folder, "The folder into which an agent may save files"),
    for_agents(UPLOAD_DIR, ValueKind::Folder, "The folder whose files an agent may read and upload"),
    for_all(ALLOW_DELETE, ValueKind::Switch, "Allow deleting, which cannot be undone"),
    for_all(READ_ONLY, ValueKind::Switch, "Allow no writing at all"),
    for_all(DEFAULT_INSTANCE, ValueKind::Text("NAME"), "Of several instances, the one for calls that name none"),
    for_all(TIMEOUT, ValueKind::Text("SECONDS"), "How long to wait for one request"),
    for_all(TIME_BUDGET, ValueKind::Text("SECONDS"), "How long a call takes up further files or events"),
    for_all(ALLOW_HTTP, ValueKind::Switch, "Let a token travel over plain http to another machine"),
];

const fn for_all(variable: &'static str, kind: ValueKind, help: &'static str) -> StorableSetting {
    StorableSetting { variable, kind, help, only_for_agents: false }
}

const fn for_agents(variable: &'static str, kind: ValueKind, help: &'static str) -> StorableSetting {
    StorableSetting { variable, kind, help, only_for_agents: true }
}

impl StorableSetting {
    /// `upload-dir` for `INDICO_UPLOAD_DIR`.
    pub fn flag(&self) -> String {
        flag_of(self.variable)
    }
}

pub(super) fn flag_of(variable: &str) -> String {
    variable.trim_start_matches("INDICO_").to_lowercase().replace('_', "-")
}
