//! `login LINK`.

use std::io::{IsTerminal, Read};
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use indico::http::{Site, Token};
use indico::{Client, inspect};
use indico_model::{Code, Error, Result};
use serde_json::Value;

use super::choosing::{self, SettingChanges};
use super::{browser, data_dir, describe, questions};
use crate::cli::terminal;
use crate::runtime::as_link;
use crate::runtime::settings::{DOWNLOAD_DIR, READ_ONLY, Variables};
use crate::store::{StoredInstance, StoredSettings, StoredToken, TokenPlace};
use crate::workflows::identity::Identity;

pub const NAME: &str = "login";
const LINK: &str = "LINK";
const WITH_TOKEN: &str = "with-token";
const CLIENT_ID: &str = "client-id";
const PORT: &str = "callback-port";
const NO_KEYRING: &str = "no-keyring";
const LONGEST_TOKEN: u64 = 4096;
const TRIES: usize = 3;

pub fn command() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    Command::new(NAME)
        .about("Sign in to an Indico, once for the command line and all MCP clients")
        .arg(Arg::new(LINK).required(true).help("Any link on that Indico"))
        .arg(flag(WITH_TOKEN, "Read the token from standard input, and ask nothing").action(ArgAction::SetTrue))
        .arg(
            flag(CLIENT_ID, "Sign in through the browser, with an application of the site's administrators")
                .value_name("ID")
                .conflicts_with(WITH_TOKEN),
        )
        .arg(
            flag(PORT, "The port in that application's callback")
                .value_name("PORT")
                .default_value(browser::USUAL_PORT)
                .value_parser(value_parser!(u16).range(1..)),
        )
        .arg(
            flag(NO_KEYRING, "Keep the token in a private file, for SSH sessions and timed jobs")
                .action(ArgAction::SetTrue),
        )
        .args(choosing::flags())
}

pub async fn run(flags: &ArgMatches) -> Result<Value> {
    let (data_dir, mut chosen) = (&data_dir()?, SettingChanges::by(flags)?);
    let (is_piped, client_id) = (flags.get_flag(WITH_TOKEN), flags.get_one::<String>(CLIENT_ID));
    let may_ask = !is_piped && std::io::stdin().is_terminal();
    if !may_ask && !is_piped && client_id.is_none() {
        return Err(Error::invalid_input("There is no terminal to ask at. Pipe the token in, with --with-token."));
    }
    let mut planned = StoredSettings::read(data_dir)?;
    let site = find_site(flags.get_one::<String>(LINK).map_or("", String::as_str), &planned, &chosen).await?;
    let mut instance = StoredInstance {
        name: name_for(&site, &planned),
        url: site.base().to_string(),
        user: None,
        client_id: client_id.cloned(),
        token: TokenPlace::File,
        signed_in: jiff::Timestamp::now(),
    };
    // Indico shows a new token only once, so whatever can be wrong comes before it.
    put(&mut planned, instance.clone());
    chosen.apply(&mut planned, data_dir)?;
    let mut may_write = !planned.settings.contains_key(READ_ONLY);
    if may_ask {
        terminal::tell(format_args!("Signing in to {}\n", site.base()));
        if !chosen.0.contains_key(READ_ONLY) {
            may_write = questions::ask_for_work(&planned, planned.instances.len() - 1, &mut chosen)?;
        }
        if !planned.settings.contains_key(DOWNLOAD_DIR) && !chosen.0.contains_key(DOWNLOAD_DIR) {
            questions::offer_download_folder(&mut chosen)?;
        }
        chosen.apply(&mut planned, data_dir)?;
    }
    let (secret, identity) = match (client_id, flags.get_one::<u16>(PORT)) {
        (Some(id), Some(port)) => {
            checked(&site, browser::token(&Client::new(site.clone(), None), id, *port, may_write).await?).await?
        }
        _ if is_piped && !std::io::stdin().is_terminal() => checked(&site, piped_token()?).await?,
        _ => pasted_token(&site, may_write).await?,
    };
    instance.user = identity.user_shown();
    let report = StoredSettings::change(data_dir, |saved| {
        let token = StoredToken { data_dir, url: site.base().as_str() };
        instance.token = token.keep(&secret, !flags.get_flag(NO_KEYRING))?;
        let mut warnings = lacking_scopes(&site, &identity, may_write);
        let earlier = saved.instance_at(token.url).filter(|earlier| earlier.token != instance.token);
        warnings.extend(earlier.and_then(|earlier| token.forget(&earlier.token).err()).map(|error| error.message));
        put(saved, instance);
        chosen.apply(saved, data_dir)?;
        describe(saved, warnings)
    })?;
    terminal::tell("Signed in. Try `indico-mcp list-my-events`; `indico-mcp config CLIENT` connects an agent.");
    Ok(report)
}

async fn find_site(link: &str, saved: &StoredSettings, chosen: &SettingChanges) -> Result<Arc<Site>> {
    // The text is not echoed, as it may be the token.
    let link = as_link(link).filter(|link| link.host_str().is_some_and(|host| !host.contains('_')));
    let link = link.ok_or_else(|| Error::invalid_input("Give a link such as https://indico.example.org/event/7/."))?;
    let given = chosen.0.iter().filter_map(|(name, value)| Some(((*name).to_owned(), value.clone()?)));
    let connecting = Variables::of_process().or(given).or(saved.settings.clone()).connecting()?;
    let address = inspect::locate(&connecting.secured(link), connecting.timeout).await?;
    Site::new(address.as_str(), connecting.timeout).map(Arc::new)
}

/// The host, or more of the address where another instance has that name.
fn name_for(site: &Site, saved: &StoredSettings) -> String {
    let url = site.base().as_str();
    match saved.instance_at(url) {
        Some(known) => known.name.clone(),
        None if saved.instances.iter().all(|other| other.name != site.name) => site.name.clone(),
        None => url.trim_end_matches('/').to_owned(),
    }
}

fn piped_token() -> Result<String> {
    let text = std::io::read_to_string(std::io::stdin().take(LONGEST_TOKEN));
    let text = text.map_err(|error| Error::invalid_input(format!("Standard input holds no token: {error}.")))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

async fn pasted_token(site: &Arc<Site>, may_write: bool) -> Result<(String, Identity)> {
    questions::explain_token(site, may_write);
    for _ in 1..TRIES {
        match checked(site, questions::ask_for_token()?).await {
            Err(error) if matches!(error.code, Code::Auth | Code::Unavailable) => terminal::tell(error.message),
            outcome => return outcome,
        }
    }
    checked(site, questions::ask_for_token()?).await
}

async fn checked(site: &Arc<Site>, secret: String) -> Result<(String, Identity)> {
    let token = Token::new(&secret).map_err(|error| error.about("Not signed in"))?;
    let identity = Identity::read(&Client::new(site.clone(), Some(token))).await?;
    Ok((secret.trim().to_owned(), identity))
}

/// No refusal, as Indico lets the user add a scope to the same token.
fn lacking_scopes(site: &Site, identity: &Identity, may_write: bool) -> Vec<String> {
    let (lacking, page) = (identity.missing_scopes(may_write), site.token_page());
    lacking.into_iter().map(|scope| format!("The token lacks the scope {scope}. Add it at {page}.")).collect()
}

fn put(saved: &mut StoredSettings, instance: StoredInstance) {
    saved.instances.retain(|other| other.url != instance.url);
    saved.instances.push(instance);
}
