//! A tool as a subcommand. Flags carry text, which the runtime coerces as it does for any client.

use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::Value;

use super::{csv, examples, flags, html, main_argument, spelling};
use crate::runtime::{Object, Tool};

pub const JSON: &str = "json";
pub const ALL: &str = "all";

pub fn name(tool: &Tool) -> String {
    tool.name.replace('_', "-")
}

/// Enough to list it. Results in a pipe spell a tool's name as agents do, so that spelling works too.
pub fn outline(tool: &Tool) -> Command {
    let sentence = tool.description.split(". ").next().unwrap_or_default();
    let summary = sentence.split([':', ';', '(']).next().unwrap_or_default().trim_end_matches(['.', ' ']);
    Command::new(name(tool)).about(summary).aliases(tool.name.contains('_').then_some(tool.name))
}

pub fn whole(tool: &Tool) -> Command {
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(help).help_heading("Output")
    };
    let paging = ["cursor", "limit"].into_iter().filter(|name| tool.takes(name));
    let all = switch(ALL, "Give the whole result, not only its first page.").conflicts_with_all(paging);
    outline(tool)
        .args(main_argument::args(tool))
        .args(tool.parameters().map(|(name, schema)| flags::of(tool, name, schema)))
        .arg(switch(JSON, "Print JSON, as in a pipe."))
        .args((!tool.writes()).then_some(all.hide(tool.saves_files)))
        .args(csv::flag(tool))
        .args(tool.draws.then(html::flag))
        .allow_missing_positional(tool.takes(flags::POSITIONAL))
        .before_help(spelling::as_typed(tool.description, tool))
        // Only the template's own text is never wrapped, which keeps examples fit for pasting.
        .help_template(format!("{{before-help}}{{usage-heading}} {{usage}}\n\n{{all-args}}\n\n{}", examples::of(tool)))
}

/// Those given by their flags.
pub fn arguments(tool: &Tool, flags: &ArgMatches) -> Object {
    let given = tool.parameters().filter_map(|(name, _)| {
        let mut texts: Vec<_> = flags.get_many::<String>(name)?.cloned().map(Value::String).collect();
        Some((name.clone(), if texts.len() == 1 { texts.pop()? } else { texts.into() }))
    });
    given.collect()
}
