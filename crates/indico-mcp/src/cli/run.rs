//! One call of a tool, from its flags to its printed result.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use clap::ArgMatches;
use indicatif::{ProgressBar, ProgressStyle};
use indico::http::Progress;
use indico_model::{Code, Error, Result};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::main_argument::MainArgument;
use super::{csv, fail, html, render, settings_for, spelling, subcommand, terminal, visiting};
use crate::runtime::{Caller, Front, Runtime, Tool};
use crate::signals::stop_requested;
use crate::tools::CATALOGUE;

/// What shells report for a program that Ctrl-C has ended.
const INTERRUPTED: u8 = 130;

pub async fn tool(tool: &Tool, flags: &ArgMatches) -> Result<ExitCode> {
    let (mut settings, mut arguments) = (settings_for(Front::CommandLine)?, subcommand::arguments(tool, flags));
    let main = MainArgument::of(tool, flags, &settings.instances)?;
    visiting::follow_link(&mut settings, tool, main.link.as_deref(), &arguments).await?;
    main.add_to(&mut arguments, tool, &settings.instances)?;
    let several_instances = settings.instances.all.len() > 1;
    let runtime = Runtime::new(&CATALOGUE, settings, Front::CommandLine);
    let (bar, cancelled) = (progress_bar(), CancellationToken::new());
    let (shown, page) = (bar.clone(), html::target(flags)?);
    let caller = Caller {
        cancelled: cancelled.clone(),
        on_progress: Some(Arc::new(move |progress| show(&shown, &progress))),
        // The report of a write, or of saving, has no second page to ask for.
        wants_all: tool.writes() || tool.saves_files || flags.get_flag(subcommand::ALL) || csv::is_wanted(flags),
        wants_drawing: page.is_some(),
        ..Caller::default()
    };
    let call = runtime.call_tool(tool, arguments, caller);
    let outcome = tokio::select! {
        biased;
        error = give_up(tool, &cancelled, &bar) => Err(error),
        outcome = call => outcome,
    };
    bar.finish_and_clear();
    // A script gets the words that an agent gets.
    let outcome = outcome.map_err(|error| match std::io::stderr().is_terminal() {
        true => Error { message: spelling::as_typed(&error.message, tool), ..error },
        false => error,
    });
    let answer = match outcome {
        Err(error) if cancelled.is_cancelled() && error.code != Code::UnknownOutcome => {
            fail(&error);
            return Ok(INTERRUPTED.into());
        }
        outcome => outcome?,
    };
    let has_failed = answer.json.get("ok").is_some_and(|ok| ok == false);
    if csv::is_wanted(flags) {
        csv::print(tool, &answer.json)?;
    } else if flags.get_flag(subcommand::JSON) || !std::io::stdout().is_terminal() {
        terminal::print(&terminal::json(&Value::Object(answer.json)))?;
    } else {
        let (mut json, instance) = (answer.json, several_instances.then_some(answer.instance.as_str()));
        let undo = json.shift_remove("change_id").map(|id| render::undo_line(&id, instance));
        for warning in json.get_mut("warnings").and_then(Value::as_array_mut).into_iter().flatten() {
            *warning = spelling::as_typed(warning.as_str().unwrap_or_default(), tool).into();
        }
        terminal::print(&render::result(json, terminal::width()))?;
        undo.map_or(Ok(()), |line| terminal::print(&line))?;
    }
    if let Some((path, drawing)) = page.zip(answer.drawing) {
        html::write(path, &drawing)?;
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The first Ctrl-C stops the call between two writes. Only the second ends it wherever it is.
async fn give_up(tool: &Tool, cancelled: &CancellationToken, bar: &ProgressBar) -> Error {
    stop_requested().await;
    cancelled.cancel();
    if !tool.writes() {
        stop_requested().await;
        return Error::unavailable("The call was cancelled.");
    }
    bar.suspend(|| terminal::tell("Stopping once the write under way has ended. Ctrl-C again quits at once."));
    stop_requested().await;
    Error::unknown_outcome("Quit during a write, which Indico may yet store. Read before repeating it.")
}

/// It appears with the first progress, and only if stderr is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn show(bar: &ProgressBar, Progress { done, total, message }: &Progress) {
    bar.update(|state| {
        state.set_len(*total);
        state.set_pos(*done);
    });
    bar.set_message(terminal::one_line(&terminal::harmless(message)));
}
