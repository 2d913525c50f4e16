//! Reading and checking settings, by the names of their variables.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indico::http::{Site, Token};
use indico::inspect;
use indico_model::text::{comma_list, yes_or_no};
use indico_model::{Error, Result};
use tracing_subscriber::filter::LevelFilter;

use super::{ALLOW_HTTP, DATA_DIR, TIMEOUT};
use crate::files::expand_home;
use crate::runtime::{Caller, ConnectionOptions, Credential, Instance, Toolset, as_link, refuse_unexpanded};
use crate::store;

/// The variables that are set and not yet read.
#[derive(Clone, Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn of_process() -> Self {
        let variables = std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
        let ours = variables.filter(|(name, _)| name.starts_with("INDICO_"));
        Self::default().or(ours.map(|(name, value)| (name, value.to_string_lossy().into_owned())))
    }

    /// Adds those that are not set.
    pub fn or(mut self, others: impl IntoIterator<Item = (String, String)>) -> Self {
        for (name, value) in others.into_iter().filter(|(_, value)| !value.trim().is_empty()) {
            self.0.entry(name).or_insert(value.trim().to_owned());
        }
        self
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn name_an_instance(&self) -> bool {
        self.has("INDICO_URL") || self.has("INDICO_INSTANCES")
    }

    /// `None` if the user has no home, and has named none.
    pub(super) fn data_dir(&self) -> Result<Option<PathBuf>> {
        Ok(self.clone().take(DATA_DIR, absolute)?.or_else(store::usual_folder))
    }

    pub fn required_data_dir(&self) -> Result<PathBuf> {
        self.data_dir()?
            .ok_or_else(|| Error::invalid_input("There is no home folder. Set INDICO_DATA_DIR to a folder."))
    }

    pub fn connecting(&mut self) -> Result<ConnectionOptions> {
        let timeout = self.take(TIMEOUT, seconds)?.unwrap_or(ConnectionOptions::default().timeout);
        Ok(ConnectionOptions { timeout, allow_http: self.switch(ALLOW_HTTP)? })
    }

    pub(super) fn unused_tokens(self) -> impl Iterator<Item = String> {
        self.0.into_keys().filter(|name| name.starts_with("INDICO_TOKEN"))
    }

    pub(super) fn take<T>(&mut self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        self.0
            .remove(name)
            .map(|value| refuse_unexpanded(&value).and_then(parse).map_err(|error| error.about(name)))
            .transpose()
    }

    /// A slip such as `ture` must not quietly mean "off".
    pub(super) fn switch(&mut self, name: &str) -> Result<bool> {
        let value = self.take(name, |value| {
            yes_or_no(value).ok_or_else(|| {
                Error::invalid_input(format!("{value:?} is neither on (1, true, yes, on) nor off (0, false, no, off)."))
            })
        })?;
        Ok(value.unwrap_or(false))
    }

    pub(super) fn instances(
        &mut self,
        ConnectionOptions { timeout, allow_http }: ConnectionOptions,
    ) -> Result<Vec<Instance>> {
        let sites: Vec<_> = match self.take("INDICO_INSTANCES", |list| named_sites(list, timeout))? {
            Some(sites) => {
                sites.into_iter().map(|site| (format!("INDICO_TOKEN_{}", site.name.to_uppercase()), site)).collect()
            }
            None => {
                let site = self.take("INDICO_URL", |address| site_at(address, timeout))?;
                site.map(|site| ("INDICO_TOKEN".to_owned(), site)).into_iter().collect()
            }
        };
        let mut all = Vec::new();
        for (name, site) in sites {
            let credential = Credential::Variable { token: self.take(&name, Token::new)?, name };
            let instance = Instance { site: Arc::new(site), credential, allow_http };
            // Refuses a token that would travel in the clear.
            instance.connect(&Caller::default())?;
            all.push(instance);
        }
        Ok(all)
    }
}

/// The refusal of a pasted link says what the address would be, unless that would show a password.
fn site_at(address: &str, timeout: Duration) -> Result<Site> {
    Site::new(address, timeout).map_err(|error| {
        let meant = as_link(address).and_then(|link| inspect::address_around(&link));
        match meant.and_then(|meant| Site::new(meant.as_str(), timeout).ok()) {
            Some(site) => error.and(format_args!("This is the link of a page. The site's address is {}", site.base())),
            None => error,
        }
    })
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
        let mut site = site_at(address, timeout).map_err(|error| error.about(&name))?;
        site.name = name;
        sites.push(site);
    }
    if sites.is_empty() { Err(Error::invalid_input("it has no name=url entry.")) } else { Ok(sites) }
}

pub(super) fn seconds(value: &str) -> Result<Duration> {
    let seconds = value.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| Error::invalid_input(format!("{value:?} is not a number of seconds up to 86400.")))
}

pub(super) fn log_level(value: &str) -> Result<LevelFilter> {
    value.parse().map_err(|_| Error::invalid_input(format!("{value:?} is not a level, such as debug or off.")))
}

pub fn absolute(value: &str) -> Result<PathBuf> {
    std::path::absolute(expand_home(value)).map_err(|error| Error::invalid_input(format!("{value:?}: {error}.")))
}

pub(super) fn folder(value: &str) -> Result<PathBuf> {
    let path = absolute(value).ok().filter(|path| path.is_dir());
    path.ok_or_else(|| Error::invalid_input(format!("{value:?} is not an existing folder.")))
}

pub(super) fn toolsets(list: &str, all: &[Toolset]) -> Result<Vec<Toolset>> {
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
