//! What the settings allow: which tools exist, and what a change may delete.

use indico_model::text::comma_list;
use indico_model::{Error, Result};

use super::settings::{ALLOW_DELETE, DATA_DIR, DOWNLOAD_DIR, READ_ONLY, TOOLSETS, UPLOAD_DIR};
use super::{Front, Losses, Runtime, Tool, Toolset};

/// Something that the settings can keep from a caller.
#[derive(Clone, Copy)]
pub(super) enum Gate {
    Writing,
    Toolset(&'static str),
    History,
    Deleting,
    Uploading,
    Saving,
}

impl Runtime {
    pub(super) fn permit_tool(&self, toolset: &Toolset, tool: &Tool) -> Result<()> {
        if tool.saves_files && self.front == Front::Http {
            return Err(Error::disabled(format!("{} is off: a server over HTTP never saves files.", tool.name)));
        }
        // All at once, as each try costs the user a restart.
        let closed = self.closed_gates(toolset, tool);
        match closed.is_empty() {
            true => Ok(()),
            false => Err(Error::disabled(format!("{} is off. To turn it on, {}.", tool.name, self.remedy(&closed)))),
        }
    }

    pub(super) fn closed_gates(&self, toolset: &Toolset, tool: &Tool) -> Vec<Gate> {
        let gates = [
            (Gate::Writing, tool.writes()),
            (Gate::Toolset(toolset.name), true),
            (Gate::History, tool.uses_history),
            (Gate::Deleting, tool.always_deletes()),
            (Gate::Uploading, tool.needs_local_files),
            (Gate::Saving, tool.saves_files),
        ];
        gates.into_iter().filter_map(|(gate, applies)| (applies && self.is_closed(gate)).then_some(gate)).collect()
    }

    pub(super) fn is_closed(&self, gate: Gate) -> bool {
        match gate {
            Gate::Writing => self.settings.read_only,
            Gate::Toolset(name) => self.toolsets.iter().all(|set| set.name != name),
            Gate::History => self.data_dir.is_none(),
            Gate::Deleting => !self.settings.allow_delete,
            Gate::Uploading => !self.uploads.is_on(),
            Gate::Saving => !self.downloads.is_on(),
        }
    }

    /// Undoing a tool's change is work in its toolset.
    pub(super) fn permit_toolset_of(&self, name: &str) -> Result<()> {
        match self.find(name).filter(|(toolset, _)| !self.toolsets.contains(toolset)) {
            Some((toolset, _)) => Err(Error::disabled(format!(
                "This change was made by {name}, which is off. To turn it on, {}.",
                self.remedy(&[Gate::Toolset(toolset.name)])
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
                .and(format_args!("{way_out} {}, and give delete_contents: true.", self.remedy(&[Gate::Deleting])))),
            (false, true) if !others.is_empty() => Err(Error::disabled(format!(
                "This would delete {}. To allow it, {}.",
                titles(others),
                self.remedy(&[Gate::Deleting])
            ))),
            _ => Ok(()),
        }
    }

    fn remedy(&self, gates: &[Gate]) -> String {
        self.ask_to(&gates.iter().map(|gate| self.how_to_open(*gate)).collect::<Vec<_>>().join(" and "))
    }

    /// An agent is not to widen its own limits, so it is told whom to ask.
    pub(super) fn ask_to(&self, act: &str) -> String {
        match self.front {
            Front::CommandLine => act.to_owned(),
            Front::Stdio => format!("ask the user to {act}, then restart the MCP client"),
            Front::Http => format!("ask the service's operator to {act}"),
        }
    }

    pub(super) fn how_to_open(&self, gate: Gate) -> String {
        let set = |variable, value: &str| self.settings.how_to_set(variable, value);
        match gate {
            Gate::Writing => set(READ_ONLY, "false"),
            Gate::Toolset(name) => set(TOOLSETS, &self.toolsets_and(name)),
            Gate::History => set(DATA_DIR, "FOLDER"),
            Gate::Deleting => set(ALLOW_DELETE, "true"),
            Gate::Uploading => set(UPLOAD_DIR, "FOLDER"),
            Gate::Saving => set(DOWNLOAD_DIR, "FOLDER"),
        }
    }

    /// A list of toolsets replaces the one before, so it must name those that are on as well.
    fn toolsets_and(&self, another: &str) -> String {
        let all = self.catalogue.toolsets;
        let has_defaults = all.iter().all(|set| !set.is_default || self.toolsets.contains(set));
        let comes_anyway = |set: &Toolset| self.tools.iter().any(|(of, tool)| of == set && tool.uses_history);
        let is_implied = |set: &Toolset| (has_defaults && set.is_default) || comes_anyway(set);
        let named = all.iter().filter(|set| self.toolsets.contains(set) && !is_implied(set)).map(|set| set.name);
        has_defaults.then_some("default").into_iter().chain(named).chain([another]).collect::<Vec<_>>().join(",")
    }
}
