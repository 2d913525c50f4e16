//! `settings`, and the same flags on `login`.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{Arg, ArgMatches, Command, ValueHint};
use indico::inspect::Scopes;
use indico_model::text::yes_or_no;
use indico_model::{Error, Result};
use serde_json::Value;

use super::{data_dir, describe};
use crate::cli::flags;
use crate::runtime::Settings;
use crate::runtime::settings::{CHOICES, READ_ONLY, ValueKind, absolute};
use crate::store::StoredSettings;
use crate::tools::CATALOGUE;

pub const NAME: &str = "settings";

/// By variable. `None` takes a setting back.
#[derive(Default)]
pub struct SettingChanges(pub BTreeMap<&'static str, Option<String>>);

pub fn command() -> Command {
    Command::new(NAME)
        .about("Show or change the stored settings")
        .args(flags())
        .after_help("An empty value takes a setting back: --upload-dir ''. An MCP client needs a restart to follow.")
}

pub fn flags() -> impl Iterator<Item = Arg> {
    CHOICES.iter().map(|choice| {
        let flag = Arg::new(choice.variable).long(choice.flag()).help(choice.help).help_heading("Settings");
        match choice.kind {
            ValueKind::Switch => flags::as_switch(flag),
            ValueKind::Folder => flag.value_name("FOLDER").value_hint(ValueHint::DirPath),
            ValueKind::Text(name) => flag.value_name(name),
        }
    })
}

pub fn run(flags: &ArgMatches) -> Result<Value> {
    let (data_dir, chosen) = (&data_dir()?, SettingChanges::by(flags)?);
    let before = StoredSettings::read(data_dir)?;
    if before.instances.is_empty() {
        return Err(Error::invalid_input("Nothing is stored yet. Begin with `indico-mcp login LINK`."));
    }
    if chosen.0.is_empty() {
        return describe(&before, Vec::new());
    }
    StoredSettings::change(data_dir, |saved| {
        chosen.apply(saved, data_dir)?;
        let mut warnings = vec!["An MCP client that is running follows once it is restarted.".to_owned()];
        if before.settings.contains_key(READ_ONLY) && !saved.settings.contains_key(READ_ONLY) {
            let [_, scope] = Scopes::to_tick(true);
            warnings
                .push(format!("Writing also takes the scope {scope}. `indico-mcp doctor` says if the token has it."));
        }
        describe(saved, warnings)
    })
}

impl SettingChanges {
    pub fn by(flags: &ArgMatches) -> Result<Self> {
        let mut chosen = Self::default();
        for choice in CHOICES {
            let Some(value) = flags.get_one::<String>(choice.variable).map(|value| value.trim()) else { continue };
            let value = match choice.kind {
                _ if value.is_empty() => None,
                ValueKind::Switch if yes_or_no(value) == Some(false) => None,
                ValueKind::Folder => Some(absolute(value)?.display().to_string()),
                _ => Some(value.to_owned()),
            };
            chosen.0.insert(choice.variable, value);
        }
        Ok(chosen)
    }

    /// Fails unless the program would start with the outcome. A folder that is missing is made.
    pub fn apply(&self, saved: &mut StoredSettings, data_dir: &Path) -> Result<()> {
        for (variable, value) in &self.0 {
            match value {
                Some(value) => saved.settings.insert((*variable).to_owned(), value.clone()),
                None => saved.settings.remove(*variable),
            };
        }
        Settings::check(&CATALOGUE, saved, data_dir)?;
        let folders = CHOICES.iter().filter(|choice| choice.kind == ValueKind::Folder);
        folders.filter_map(|choice| self.0.get(choice.variable)?.as_ref()).try_for_each(|folder| {
            std::fs::create_dir_all(folder)
                .map_err(|error| Error::invalid_input(format!("The folder {folder:?} cannot be made: {error}.")))
        })
    }
}
