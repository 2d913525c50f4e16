//! What the settings allow: which tools exist, and what a change may delete.

use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::{Deletes, Losses, Runtime, Tool, Toolset};

impl Runtime {
    pub(super) fn permit_tool(&self, toolset: &Toolset, tool: &Tool) -> Result<()> {
        let deletes = tool.effects.is_some_and(|effects| effects.deletes == Deletes::Always);
        let remedy = if self.settings.read_only && tool.writes() {
            "INDICO_READ_ONLY is set".to_owned()
        } else if !self.toolsets.contains(toolset) {
            format!("add {} to INDICO_TOOLSETS", toolset.name)
        } else if tool.uses_history && self.data_dir.is_none() {
            "set INDICO_DATA_DIR to the folder that the history of changes is kept in".to_owned()
        } else if deletes && !self.settings.allow_delete {
            "set INDICO_ALLOW_DELETE=1 to allow deleting".to_owned()
        } else if tool.needs_local_files && !self.uploads.is_on() {
            "set INDICO_UPLOAD_DIR to the folder that files may be read from".to_owned()
        } else if tool.saves_files && !self.downloads.is_on() {
            "set INDICO_DOWNLOAD_DIR to the folder that files may be saved in; over HTTP it is always off".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::disabled(format!("{} is off: {remedy}.", tool.name)))
    }

    /// Undoing a tool's change is work in its toolset.
    pub(super) fn permit_toolset_of(&self, name: &str) -> Result<()> {
        match self.tools.iter().find(|(toolset, tool)| tool.name == name && !self.toolsets.contains(toolset)) {
            Some((toolset, _)) => Err(Error::disabled(format!(
                "This change was made by {name}, which is off: add {} to INDICO_TOOLSETS.",
                toolset.name
            ))),
            None => Ok(()),
        }
    }

    /// The operator must allow any loss, and the call must also ask for that of contributions.
    pub(super) fn permit_losses(&self, losses: &Losses, delete_contents: bool) -> Result<()> {
        let titles = |titles: &[String]| comma_list(titles.iter().map(|title| format!("{title:?}")), 20);
        let Losses { contributions, are_movable, others } = losses;
        let way_out = if *are_movable { "Move them elsewhere first, or" } else { "To go ahead," };
        let lost_contributions = format!(
            "Indico would delete {} talk(s) with their material and minutes: {}.",
            contributions.len(),
            titles(contributions)
        );
        match (self.settings.allow_delete, contributions.is_empty()) {
            (true, false) if !delete_contents => Err(Error::conflict(lost_contributions)
                .and(format_args!("{way_out} repeat the call with delete_contents: true."))),
            (false, false) => Err(Error::disabled(lost_contributions)
                .and(format_args!("{way_out} set INDICO_ALLOW_DELETE and give delete_contents: true."))),
            (false, true) if !others.is_empty() => Err(Error::disabled(format!(
                "This would delete {}. Set INDICO_ALLOW_DELETE to allow it.",
                titles(others)
            ))),
            _ => Ok(()),
        }
    }
}
