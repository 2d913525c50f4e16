//! The settings, which all come from the environment and apply to the whole process.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indico::http::{Site, Token};
use indico_model::text::{comma_list, yes_or_no};
use indico_model::{Error, Result};
use tracing_subscriber::filter::LevelFilter;

use super::instances::{Instance, Instances};
use super::{Caller, Catalogue, Toolset, refuse_unexpanded};
use crate::files::expand_home;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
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
    /// Variables that hold a token which no instance uses.
    pub unused_tokens: Vec<String>,
}

impl Settings {
    pub fn from_env(catalogue: &Catalogue) -> Result<Self> {
        let variables = std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        let ours = variables.filter(|(name, _)| name.starts_with("INDICO_"));
        Self::from_variables(catalogue, ours.map(|(name, value)| (name, value.to_string_lossy().into_owned())))
    }

    pub fn from_variables(catalogue: &Catalogue, variables: impl Iterator<Item = (String, String)>) -> Result<Self> {
        let set = variables.map(|(name, value)| (name, value.trim().to_owned())).filter(|(_, value)| !value.is_empty());
        let mut env = Variables(set.collect());
        Ok(Self {
            instances: env.instances()?,
            read_only: env.switch("INDICO_READ_ONLY")?,
            allow_delete: env.switch("INDICO_ALLOW_DELETE")?,
            upload_dir: env.take("INDICO_UPLOAD_DIR", folder)?,
            download_dir: env.take("INDICO_DOWNLOAD_DIR", folder)?,
            data_dir: env.take("INDICO_DATA_DIR", absolute)?,
            time_budget: env.take("INDICO_TIME_BUDGET", seconds)?.unwrap_or(DEFAULT_TIME_BUDGET),
            toolsets: env.take("INDICO_TOOLSETS", |list| toolsets(list, catalogue.toolsets))?,
            log_level: env.take("INDICO_LOG", log_level)?,
            access_key: env.take("INDICO_ACCESS_KEY", Token::new)?,
            unused_tokens: env.0.into_keys().filter(|name| name.starts_with("INDICO_TOKEN")).collect(),
        })
    }
}

/// The variables that are set and not yet read.
struct Variables(BTreeMap<String, String>);

impl Variables {
    fn take<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.0
            .remove(name)
            .map(|value| refuse_unexpanded(&value).and_then(parse).map_err(|error| error.about(name)))
            .transpose()
    }

    /// A slip such as `ture` must not quietly mean "off".
    fn switch(&mut self, name: &str) -> Result<bool> {
        let value = self.take(name, |value| {
            yes_or_no(value).ok_or_else(|| {
                Error::invalid_input(format!("{value:?} is neither on (1, true, yes, on) nor off (0, false, no, off)."))
            })
        })?;
        Ok(value.unwrap_or(false))
    }

    fn instances(&mut self) -> Result<Instances> {
        let timeout = self.take("INDICO_TIMEOUT", seconds)?.unwrap_or(DEFAULT_TIMEOUT);
        let allow_http = self.switch("INDICO_ALLOW_HTTP")?;
        let sites = match self.take("INDICO_INSTANCES", |list| named_sites(list, timeout))? {
            Some(sites) => {
                sites.into_iter().map(|site| (format!("INDICO_TOKEN_{}", site.name.to_uppercase()), site)).collect()
            }
            None => {
                let site = self.take("INDICO_URL", |address| Site::new(address, timeout))?.ok_or_else(how_to_begin)?;
                vec![("INDICO_TOKEN".to_owned(), site)]
            }
        };
        let mut all = Vec::new();
        for (token_setting, site) in sites {
            let token = self.take(&token_setting, Token::new)?;
            let instance = Instance { site: Arc::new(site), token, token_setting, allow_http };
            // Refuses a token that would travel in the clear.
            instance.connect(&Caller::default())?;
            all.push(instance);
        }
        let mut instances = Instances { all, default: None };
        instances.default =
            self.take("INDICO_DEFAULT_INSTANCE", |name| Ok(instances.find(Some(name))?.0.site.name.clone()))?;
        Ok(instances)
    }
}

fn how_to_begin() -> Error {
    Error::invalid_input(
        "No Indico is configured. Set INDICO_URL to its address, such as https://indico.example.org.\n\
         For protected events and for writing, also set INDICO_TOKEN: create one under My profile > API tokens.\n\
         Then try `indico-mcp whoami`, or `indico-mcp --help` for all commands.",
    )
}

fn named_sites(list: &str, timeout: Duration) -> Result<Vec<Site>> {
    let mut sites: Vec<Site> = Vec::new();
    for entry in list.split(',').filter(|entry| !entry.trim().is_empty()) {
        let (name, address) =
            entry.split_once('=').ok_or_else(|| Error::invalid_input("each entry must be name=url."))?;
        let name = name.trim().to_lowercase();
        let is_valid = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_valid {
            return Err(Error::invalid_input(format!(
                "the name {name:?} must be a letter, then letters, digits or _."
            )));
        }
        if sites.iter().any(|other| other.name == name) {
            return Err(Error::invalid_input(format!("the name {name:?} is used twice.")));
        }
        let mut site = Site::new(address, timeout).map_err(|error| error.about(&name))?;
        site.name = name;
        sites.push(site);
    }
    if sites.is_empty() { Err(Error::invalid_input("it has no name=url entry.")) } else { Ok(sites) }
}

fn seconds(value: &str) -> Result<Duration> {
    let seconds = value.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::invalid_input(format!("{value:?} is not a number of seconds up to 86400.")))
}

fn log_level(value: &str) -> Result<LevelFilter> {
    value.parse().map_err(|_| Error::invalid_input(format!("{value:?} is not a level, such as debug or off.")))
}

fn absolute(value: &str) -> Result<PathBuf> {
    std::path::absolute(expand_home(value)).map_err(|error| Error::invalid_input(format!("{value:?}: {error}.")))
}

fn folder(value: &str) -> Result<PathBuf> {
    let path = absolute(value).ok().filter(|path| path.is_dir());
    path.ok_or_else(|| Error::invalid_input(format!("{value:?} is not an existing folder.")))
}

fn toolsets(list: &str, all: &[Toolset]) -> Result<Vec<Toolset>> {
    let mut chosen = Vec::new();
    for name in list.to_lowercase().split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let matches = |set: &Toolset| name == set.name || name == "all" || (name == "default" && set.is_default);
        if !all.iter().any(matches) {
            let names = comma_list(all.iter().map(|set| set.name), 20);
            return Err(Error::invalid_input(format!("{name:?} is not a toolset. Choose from default, all, {names}.")));
        }
        chosen.extend(all.iter().copied().filter(matches));
    }
    if chosen.is_empty() { Err(Error::invalid_input("it names no toolset.")) } else { Ok(chosen) }
}
