//! The first `--help`, which fits on two screens, and `commands`, which has the rest.

use clap::Command;

use super::terminal::HEADING;
use super::{PROGRAM, examples, serve, terminal, wrap};

pub const COMMANDS: &str = "commands";

const GROUPS: &[(&str, &[(&str, &str)])] = &[
    (
        "Begin",
        &[
            ("login LINK", "Sign in, with any link on your Indico"),
            ("config CLIENT", "Connect an AI agent, such as claude-code"),
            ("doctor", "Check the address and the token"),
        ],
    ),
    (
        "Find and read",
        &[
            ("list-my-events", "Your events and talks"),
            ("search-events WORDS", "Events, by their title"),
            ("search WORDS", "Talks, minutes and slides"),
            ("list-category-events LINK", "The events of a category"),
            ("get-event LINK", "An event's dates, place and talks"),
            ("get-timetable LINK", "Its timetable"),
            ("read-minutes LINK", "Its minutes"),
            ("read-material LINK", "The text of a file"),
            ("download-material LINK", "Save all slides into folders"),
        ],
    ),
    (
        "Change (--dry-run previews)",
        &[
            ("upload-file LINK", "Attach a file to an event or a talk"),
            ("write-minutes LINK", "Write an event's or a talk's minutes"),
            ("update-contribution LINK", "Edit a talk"),
            ("apply-agenda LINK", "Build the timetable from a spreadsheet"),
            ("undo CHANGE", "Take a change back"),
        ],
    ),
    (
        "More",
        &[
            (COMMANDS, "All commands, and the options for serving MCP"),
            ("COMMAND --help", "A command's flags, with examples"),
            ("--version", "This program's version"),
        ],
    ),
];

pub fn command() -> Command {
    Command::new(COMMANDS).about("List all commands, and the options for serving MCP")
}

pub fn first() -> String {
    let groups =
        GROUPS.iter().map(|(heading, rows)| (*heading, rows.iter().map(|(a, b)| (*a, (*b).to_owned())).collect()));
    format!(
        "Work in Indico. With no command, serves MCP to an AI agent.\nA public link needs no sign-in.\n\n\
         {HEADING}Usage:{HEADING:#} {PROGRAM} COMMAND [LINK] [WORDS] [FLAGS]\n\n{}\n\n{}",
        listed(groups.collect()),
        examples::first_steps()
    )
}

/// `commands` come with the name of their toolset.
pub fn all(commands: &[(&str, Command)]) -> String {
    let groups = commands.chunk_by(|(one, _), (other, _)| one == other).filter_map(|group| {
        let about = |command: &Command| command.get_about().map(ToString::to_string).unwrap_or_default();
        Some((group.first()?.0, group.iter().map(|(_, command)| (command.get_name(), about(command))).collect()))
    });
    let serving = Command::new(PROGRAM).args(serve::options()).disable_help_flag(true).help_template("{options}");
    let serving = serving.term_width(terminal::width()).render_help();
    format!("{}\n\n{HEADING}serving MCP, with no command{HEADING:#}\n{serving}", listed(groups.collect()))
}

fn listed(groups: Vec<(&str, Vec<(&str, String)>)>) -> String {
    let indent = groups.iter().flat_map(|(_, rows)| rows).map(|(name, _)| name.len() + 4).max().unwrap_or_default();
    let row = |(name, about): &(&str, String)| {
        wrap::hanging(&wrap::padded(&format!("  {name}"), indent), indent, about, terminal::width())
    };
    let groups = groups.iter().map(|(heading, rows)| {
        format!("{HEADING}{heading}{HEADING:#}\n{}", rows.iter().map(row).collect::<Vec<_>>().join("\n"))
    });
    groups.collect::<Vec<_>>().join("\n\n")
}
