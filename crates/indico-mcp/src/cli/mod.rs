//! The command line: serving MCP, or running one tool.

mod client_config;
mod csv;
mod examples;
mod flags;
mod help;
mod html;
mod login;
mod main_argument;
mod render;
mod run;
mod serve;
mod spelling;
mod subcommand;
mod table;
mod terminal;
mod visiting;
mod wrap;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Arg, Command, value_parser};
use clap_complete::Shell;
use indico_model::{Code, Error, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use crate::runtime::{Front, Settings, Tool, brief};
use crate::tools::{CATALOGUE, commands};

const PROGRAM: &str = env!("CARGO_PKG_NAME");

/// Unoptimised, the nested futures of a long call outgrow tokio's 2 MiB. Only what is used takes memory.
const STACK_SIZE: usize = 8 << 20;
/// Where the help lists the commands of no toolset.
const OWN_GROUP: &str = "other";
const COMPLETIONS: &str = "completions";

pub fn main() -> ExitCode {
    crate::files::run_if_child().unwrap_or_else(|| dispatch().unwrap_or_else(|error| fail(&error)))
}

fn fail(error: &Error) -> ExitCode {
    terminal::tell(brief(&error.to_string()));
    ExitCode::from(match error.code {
        Code::InvalidInput => 2,
        Code::NotFound => 3,
        Code::Auth => 4,
        Code::Forbidden => 5,
        Code::Unpublished => 6,
        Code::Locked => 7,
        Code::Conflict => 8,
        Code::Disabled => 9,
        Code::Rejected => 10,
        Code::Unsupported => 11,
        Code::TooLarge => 12,
        Code::Unavailable => 13,
        Code::UnknownOutcome => 14,
    })
}

fn dispatch() -> Result<ExitCode> {
    let shared = CATALOGUE.tools().into_iter().map(|(toolset, tool)| (toolset.name, tool));
    let tools: Vec<_> = shared.chain(commands::tools().into_iter().map(|tool| (OWN_GROUP, tool))).collect();
    let words: Vec<OsString> = std::env::args_os().collect();
    // Every start pays for what is set up here, so only a tool that is named gets its schema and its flags.
    let names = |word: &OsString, tool: &Tool| word == tool.name || *word == *subcommand::name(tool);
    let program = match words.get(1).map(|first| tools.iter().find(|(_, tool)| names(first, tool))) {
        None => without_commands(),
        Some(Some((_, tool))) => without_commands().subcommand(subcommand::whole(tool)),
        Some(None) => with_all_commands(&tools, |tool| words.iter().any(|word| names(word, tool))),
    };
    let words = flags::join_switches(&program, words);
    let matches = match program.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => return Err(Error::invalid_input(error.to_string().trim_start_matches("error: ").trim_end())),
    };
    let Some((name, flags)) = matches.subcommand() else { return block_on(serve::run(&matches)) };
    if let Some((_, tool)) = tools.iter().find(|(_, tool)| subcommand::name(tool) == name) {
        return block_on(run::tool(tool, flags));
    }
    match name {
        client_config::NAME => client_config::print(flags)?,
        help::COMMANDS => terminal::print(&help::all(&all_commands(&tools, |_| false)))?,
        COMPLETIONS => flags.get_one("shell").map_or(Ok(()), |shell| print_completions(*shell, &tools))?,
        _ => block_on(login::run(name, flags))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Also starts the log, if they ask for one.
fn settings_for(front: Front) -> Result<Settings> {
    let settings = Settings::load(&CATALOGUE, front)?;
    settings.notices.iter().for_each(|notice| terminal::tell(format_args!("{PROGRAM}: {notice}")));
    if let Some(level) = settings.log_level {
        // Libraries log headers and whole messages, which can hold secrets.
        let only_ours = Targets::new().with_target("indico", level);
        tracing_subscriber::registry().with(fmt::layer().with_writer(std::io::stderr)).with(only_ours).init();
    }
    Ok(settings)
}

fn block_on<T>(job: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .thread_stack_size(STACK_SIZE)
        .build()
        .map_err(|error| Error::unavailable(format!("Cannot start: {error}.")))?;
    let outcome = runtime.block_on(async {
        crate::signals::survive_file_size_limit();
        job.await
    });
    // A blocked read of stdin would otherwise keep the process alive.
    runtime.shutdown_background();
    outcome
}

fn without_commands() -> Command {
    Command::new(PROGRAM)
        .version(env!("CARGO_PKG_VERSION"))
        .args(serve::options())
        .args_conflicts_with_subcommands(true)
        .max_term_width(120)
}

fn with_all_commands(tools: &[(&str, Tool)], needs_flags: impl Fn(&Tool) -> bool) -> Command {
    without_commands()
        .help_template(help::first())
        .subcommands(all_commands(tools, needs_flags).into_iter().map(|(_, command)| command))
}

/// Each with the name of its group.
fn all_commands<'a>(tools: &[(&'a str, Tool)], needs_flags: impl Fn(&Tool) -> bool) -> Vec<(&'a str, Command)> {
    let completions = Command::new(COMPLETIONS)
        .about("Print the script that completes commands and flags in a shell")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)));
    let of_tool = |tool| if needs_flags(tool) { subcommand::whole(tool) } else { subcommand::outline(tool) };
    let own = login::commands().into_iter().chain([client_config::command(), completions, help::command()]);
    tools.iter().map(|(group, tool)| (*group, of_tool(tool))).chain(own.map(|command| (OWN_GROUP, command))).collect()
}

fn print_completions(shell: Shell, tools: &[(&str, Tool)]) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut with_all_commands(tools, |_| true), PROGRAM, &mut script);
    // For bash, clap_complete spells the hyphen in a program's name in two ways, and then finds no command's flags.
    terminal::print(&String::from_utf8_lossy(&script).replace("indico__subcmd__mcp", "indico__mcp"))
}
