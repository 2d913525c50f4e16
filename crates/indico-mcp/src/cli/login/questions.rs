//! What `login` asks at a terminal.

use std::io::Write;

use indico::http::Site;
use indico::inspect::Scopes;
use indico_model::{Error, Result};

use super::browser;
use super::choosing::SettingChanges;
use crate::cli::terminal;
use crate::runtime::settings::{DOWNLOAD_DIR, READ_ONLY, TOOLSETS, absolute};
use crate::store::StoredSettings;

const USUAL_DOWNLOADS: &str = "~/Downloads/Indico";

/// Gives whether the user will write on this site. `others` are stored besides it, and share the settings.
pub fn ask_for_work(saved: &StoredSettings, others: usize, chosen: &mut SettingChanges) -> Result<bool> {
    terminal::tell("What do you do in Indico?\n  1  Read: timetables, slides and minutes\n  2  Also organise or edit");
    let organises = ask("Your choice [1/2]: ", |answer| match answer.to_lowercase().as_str() {
        "1" | "read" => Some(false),
        "2" | "organise" | "organize" | "edit" => Some(true),
        _ => None,
    })?;
    if organises {
        chosen.0.insert(READ_ONLY, None);
        if !saved.settings.contains_key(TOOLSETS) {
            chosen.0.entry(TOOLSETS).or_insert(Some("all".to_owned()));
        }
    } else if others == 0 {
        chosen.0.insert(READ_ONLY, Some("true".to_owned()));
    }
    Ok(organises)
}

pub fn offer_download_folder(chosen: &mut SettingChanges) -> Result<()> {
    let question =
        format!("May an agent save slides and sheets in {USUAL_DOWNLOADS}? [Y/n, or the path of a folder]: ");
    let folder = ask(&question, |answer| match answer.to_lowercase().as_str() {
        "" | "y" | "yes" => Some(Some(USUAL_DOWNLOADS.to_owned())),
        "n" | "no" => Some(None),
        // A word alone is more likely a slip than a folder.
        _ => answer.contains(['/', '\\']).then(|| Some(answer.trim_matches(['"', '\'']).to_owned())),
    })?;
    let folder = folder.map(|folder| absolute(&folder)).transpose()?;
    chosen.0.insert(DOWNLOAD_DIR, folder.map(|folder| folder.display().to_string()));
    Ok(())
}

pub fn explain_token(site: &Site, may_write: bool) {
    let (page, [first, second]) = (site.token_page(), Scopes::to_tick(may_write));
    terminal::tell(format_args!("\nCreate a token at {page}\nand tick these two scopes:\n  {first}\n  {second}"));
    terminal::tell("If that page lets you create none, ask the site's administrators for a --client-id.");
    browser::open(page);
}

pub fn ask_for_token() -> Result<String> {
    rpassword::prompt_password("Paste the token here; it stays unseen: ").map_err(unanswered)
}

/// Asks until `understand` does.
fn ask<T>(question: &str, understand: impl Fn(&str) -> Option<T>) -> Result<T> {
    loop {
        let mut answer = String::new();
        _ = write!(std::io::stderr(), "{question}");
        if std::io::stdin().read_line(&mut answer).map_err(unanswered)? == 0 {
            return Err(unanswered(std::io::ErrorKind::UnexpectedEof.into()));
        }
        if let Some(understood) = understand(answer.trim()) {
            return Ok(understood);
        }
    }
}

fn unanswered(error: std::io::Error) -> Error {
    Error::invalid_input(format!("No answer could be read ({error}), so nothing was stored."))
}
