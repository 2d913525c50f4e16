//! `login`, `logout` and `settings`: the commands that change what is stored.

mod browser;
mod choosing;
mod questions;
mod sign_in;
mod sign_out;

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{ArgMatches, Command};
use indico_model::Result;
use serde_json::{Value, json};

use super::{render, terminal};
use crate::runtime::settings::{self, CHOICES, Variables};
use crate::runtime::{Object, without_empty};
use crate::store::{StoredSettings, StoredToken};

pub fn commands() -> [Command; 3] {
    [sign_in::command(), sign_out::command(), choosing::command()]
}

pub async fn run(name: &str, flags: &ArgMatches) -> Result<()> {
    print(match name {
        sign_in::NAME => sign_in::run(flags).await?,
        sign_out::NAME => sign_out::run(flags)?,
        _ => choosing::run(flags)?,
    })
}

fn print(report: Value) -> Result<()> {
    terminal::print(&match without_empty(report) {
        Value::Object(report) if std::io::stdout().is_terminal() => render::result(report, terminal::width()),
        report => terminal::json(&report),
    })
}

fn data_dir() -> Result<PathBuf> {
    Variables::of_process().required_data_dir()
}

/// What is stored, for showing.
fn describe(saved: &StoredSettings, mut warnings: Vec<String>) -> Result<Value> {
    let data_dir = &data_dir()?;
    let instances = saved.instances.iter().map(|instance| {
        let place = StoredToken { data_dir, url: &instance.url }.describe(&instance.token);
        json!({"name": instance.name, "url": instance.url, "user": instance.user, "token_in": place})
    });
    let chosen = CHOICES.iter().filter_map(|choice| Some((choice.flag(), json!(saved.settings.get(choice.variable)?))));
    let variables = Variables::of_process();
    if variables.name_an_instance() {
        warnings
            .push("INDICO_URL or INDICO_INSTANCES is set in this shell, so here nothing stored is used.".to_owned());
    } else {
        let overridden = saved.settings.keys().filter(|name| variables.has(name));
        warnings.extend(overridden.map(|name| format!("{name} is set in this shell, and wins over what is stored.")));
    }
    if saved.instances.len() > 1 && !saved.settings.contains_key(settings::DEFAULT_INSTANCE) {
        let advice = "With several instances a call needs a link, or --instance. `indico-mcp settings \
            --default-instance NAME` picks one for calls that have neither.";
        warnings.push(advice.to_owned());
    }
    Ok(
        json!({"instances": instances.collect::<Vec<_>>(), "settings": chosen.collect::<Object>(), "warnings": warnings}),
    )
}
