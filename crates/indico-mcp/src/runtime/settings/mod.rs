//! The settings, which apply to the whole process. They come from the environment, and from what `login` stored
//! unless the environment names an instance.

mod choices;
mod oauth;
mod variables;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indico::http::{Site, Token};
use indico_model::{Error, Result};
use tracing_subscriber::filter::LevelFilter;
use url::Url;

pub use choices::{
    ALLOW_DELETE, ALLOW_HTTP, CHOICES, DEFAULT_INSTANCE, DOWNLOAD_DIR, READ_ONLY, StorableSetting, TIME_BUDGET,
    TIMEOUT, TOOLSETS, UPLOAD_DIR, ValueKind,
};
pub use oauth::{OAuthSettings, PUBLIC_URL, REDIRECT_HOSTS};
pub use variables::{Variables, absolute};

use super::{Catalogue, ConnectionOptions, Credential, Front, Instance, Instances, Toolset};
use crate::store::StoredSettings;
use variables::{folder, log_level, seconds, toolsets};

pub const DATA_DIR: &str = "INDICO_DATA_DIR";

/// With what is then under way, a call stays within the minute that many clients wait for a result.
const DEFAULT_TIME_BUDGET: Duration = Duration::from_secs(25);

pub struct Settings {
    pub instances: Instances,
    pub read_only: bool,
    pub allow_delete: bool,
    pub upload_dir: Option<PathBuf>,
    pub download_dir: Option<PathBuf>,
    /// It is made when it is first needed.
    pub data_dir: Option<PathBuf>,
    /// How long a call goes on taking up further files or events.
    pub time_budget: Duration,
    /// `None` unless the user chose.
    pub toolsets: Option<Vec<Toolset>>,
    pub log_level: Option<LevelFilter>,
    pub access_key: Option<Token>,
    /// Only a server over HTTP has them.
    pub oauth: Option<OAuthSettings>,
    pub connecting: ConnectionOptions,
    /// The variables that are set, and so win over whatever is stored under their names.
    overriding: Vec<&'static str>,
    /// What is ignored, for standard error.
    pub notices: Vec<String>,
}

impl Settings {
    /// Only the command line does without an instance, as a link can name one.
    pub(crate) fn load(catalogue: &Catalogue, front: Front) -> Result<Self> {
        let variables = Variables::of_process();
        let data_dir = variables.data_dir()?.filter(|_| front != Front::Http && !variables.name_an_instance());
        let settings = match data_dir {
            Some(data_dir) => Self::stored(catalogue, variables, &data_dir, front)?,
            None => Self::of(catalogue, variables, None)?,
        };
        match front {
            Front::Stdio if settings.instances.all.is_empty() => Err(super::how_to_begin()),
            Front::Http if settings.instances.all.is_empty() => Err(Error::invalid_input(
                "Set INDICO_URL or INDICO_INSTANCES: a server over HTTP never uses what `indico-mcp login` stored.",
            )),
            Front::Http => Ok(Self { oauth: OAuthSettings::read(Variables::of_process(), &settings)?, ..settings }),
            _ => Ok(settings),
        }
    }

    pub fn from_variables(catalogue: &Catalogue, variables: impl Iterator<Item = (String, String)>) -> Result<Self> {
        Self::of(catalogue, Variables::default().or(variables), None)
    }

    /// Whether the program would start with these, once their folders are made.
    pub(crate) fn check(catalogue: &Catalogue, saved: &StoredSettings, data_dir: &Path) -> Result<()> {
        let others = CHOICES.iter().filter(|choice| choice.kind != ValueKind::Folder);
        let chosen = others.filter_map(|it| Some((it.variable.to_owned(), saved.settings.get(it.variable)?.clone())));
        Self::of(catalogue, Variables::default().or(chosen), Some((saved, data_dir))).map(drop)
    }

    fn stored(catalogue: &Catalogue, variables: Variables, data_dir: &Path, front: Front) -> Result<Self> {
        let saved = StoredSettings::read(data_dir)?;
        let (mut chosen, mut notices) = (Vec::new(), Vec::new());
        for choice in CHOICES.iter().filter(|choice| !(choice.only_for_agents && front == Front::CommandLine)) {
            let Some(value) = saved.settings.get(choice.variable) else { continue };
            // People clear out their downloads, and unplug disks.
            match (choice.kind == ValueKind::Folder).then(|| std::fs::create_dir_all(value)) {
                Some(Err(error)) => notices.push(format!("{value} cannot be made ({error}), so it is not used.")),
                _ => chosen.push((choice.variable.to_owned(), value.clone())),
            }
        }
        let overriding = CHOICES.iter().map(|choice| choice.variable).filter(|name| variables.has(name)).collect();
        let mut settings = Self { overriding, ..Self::of(catalogue, variables.or(chosen), Some((&saved, data_dir)))? };
        settings.notices.append(&mut notices);
        Ok(settings)
    }

    fn of(catalogue: &Catalogue, mut env: Variables, stored: Option<(&StoredSettings, &Path)>) -> Result<Self> {
        let connecting = env.connecting()?;
        let mut instances = match stored {
            Some((saved, data_dir)) => Instances::stored(saved, data_dir, connecting)?,
            None => Instances { all: env.instances(connecting)?, default: None },
        };
        instances.default = env.take(DEFAULT_INSTANCE, |name| Ok(instances.find(Some(name))?.0.site.name.clone()))?;
        Ok(Self {
            instances,
            read_only: env.switch(READ_ONLY)?,
            allow_delete: env.switch(ALLOW_DELETE)?,
            upload_dir: env.take(UPLOAD_DIR, folder)?,
            download_dir: env.take(DOWNLOAD_DIR, folder)?,
            data_dir: env.take(DATA_DIR, absolute)?,
            time_budget: env.take(TIME_BUDGET, seconds)?.unwrap_or(DEFAULT_TIME_BUDGET),
            toolsets: env.take(TOOLSETS, |list| toolsets(list, catalogue.toolsets))?,
            log_level: env.take("INDICO_LOG", log_level)?,
            access_key: env.take("INDICO_ACCESS_KEY", Token::new)?,
            oauth: None,
            connecting,
            overriding: Vec::new(),
            notices: env.unused_tokens().map(|name| format!("no instance uses {name}, so it is ignored.")).collect(),
        })
    }

    /// Makes the site at this address the only instance, with no token.
    pub(crate) fn visit(&mut self, address: Url) -> Result<()> {
        let site = Site::new(self.connecting.secured(address).as_str(), self.connecting.timeout)?;
        let visited = Instance { site: Arc::new(site), credential: Credential::Visitor, allow_http: false };
        self.instances = Instances { all: vec![visited], default: None };
        Ok(())
    }

    pub fn are_stored(&self) -> bool {
        self.instances.all.iter().any(|instance| matches!(instance.credential, Credential::Stored(_)))
    }

    /// Whether storing a value under this name would take effect.
    fn can_store(&self, variable: &str) -> bool {
        self.are_stored() && CHOICES.iter().any(|it| it.variable == variable) && !self.overriding.contains(&variable)
    }

    /// Follows advice that names a variable, which works for everyone. One who has signed in has a handier way.
    pub fn with_way_to_store(&self, advice: &str, variable: &str, value: &str) -> String {
        let way = format!(" To store that, {}; an MCP client then needs a restart.", self.how_to_set(variable, value));
        format!("{advice}{}", if self.can_store(variable) { &way } else { "" })
    }

    /// What this user does to give a setting this value: "set …", or "run …".
    pub fn how_to_set(&self, variable: &str, value: &str) -> String {
        match self.can_store(variable) {
            true => format!("run `indico-mcp settings --{} {value}`", choices::flag_of(variable)),
            false => format!("set {variable}={value}"),
        }
    }
}
