//! `logout`.

use clap::{Arg, ArgMatches, Command};
use indico_model::Result;
use serde_json::{Value, json};

use super::data_dir;
use crate::runtime::settings::DEFAULT_INSTANCE;
use crate::runtime::{ConnectionOptions, Instances};
use crate::store::{StoredSettings, StoredToken, TextCache};

pub const NAME: &str = "logout";
const INSTANCE: &str = "INSTANCE";

pub fn command() -> Command {
    Command::new(NAME)
        .about("Forget the stored tokens and settings, and the cached text of files")
        .arg(Arg::new(INSTANCE).help("Only this one, by its name or any link on it"))
}

pub fn run(flags: &ArgMatches) -> Result<Value> {
    let (data_dir, named) = (&data_dir()?, flags.get_one::<String>(INSTANCE));
    StoredSettings::change(data_dir, |saved| {
        let stored = Instances::stored(saved, data_dir, ConnectionOptions::default())?;
        let only = named.map(|name| stored.find(Some(name))).transpose()?.map(|(instance, _)| &*instance.site);
        let is_meant = |url: &str| only.is_none_or(|site| site.base().as_str() == url);
        let was_default =
            |name: &String| stored.find(Some(name)).is_ok_and(|(it, _)| is_meant(it.site.base().as_str()));
        let (mut forgotten, mut warnings) = (Vec::new(), Vec::new());
        for instance in saved.instances.extract_if(.., |instance| is_meant(&instance.url)) {
            let failure = StoredToken { data_dir, url: &instance.url }.forget(&instance.token).err();
            warnings.extend(failure.map(|error| error.message));
            let (known, _) = stored.find(Some(&instance.name))?;
            let page = match instance.client_id {
                Some(_) => known.site.applications_page(),
                None => known.site.token_page(),
            };
            warnings.push(format!("The token itself is valid until you revoke it at {page}."));
            forgotten.push(instance.name);
        }
        // Whoever signs in next must not inherit a leave to delete or upload.
        if saved.instances.is_empty() {
            saved.settings.clear();
        }
        saved.settings.retain(|name, value| name != DEFAULT_INSTANCE || !was_default(value));
        if forgotten.is_empty() {
            warnings.push("No sign-in was stored.".to_owned());
        }
        let folder = data_dir.display();
        warnings.push(format!("The history of your changes stays in {folder} for 30 days, so that you can undo them."));
        let failure = TextCache::erase(data_dir, only).err();
        warnings.extend(failure.map(|error| format!("The cached text of files cannot be erased: {error}.")));
        Ok(json!({"signed_out_of": forgotten, "warnings": warnings}))
    })
}
