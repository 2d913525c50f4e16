//! Project tasks, run as `cargo xtask <task>`.

mod bench;
mod demo;
mod installs;
mod pages;
mod test;

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use lab::{Options, Server};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "\
Usage: cargo xtask <task> [--indico VERSION] [--prefix /PATH] [--profile plain|real-site]

  test [cargo test arguments]  Run the tests against a fresh Indico
  serve                        Keep an Indico running, for repeated `cargo test --test live`
  demo                         Show the program at work, and keep its Indico running
  bench [words]                Measure the jobs, or those with one of the words in their name
  bench peers                  Measure the jobs that a peer can do, whose mean speed-up is the headline
      --runs N                 Timed runs of each job (5)
  sweep [words]                Time every tool on four events, or on those with one of the words in their name
    Both take:
      --via stdio|http|cli     How the program is called (bench: stdio; sweep: all three)
      --delay MS               Added to each round trip to Indico (bench: 0; sweep: 0 and 30)
      --requests               List the program's requests under each row
  installs [--debug]           Install the program in every documented way, and run a job with each
  pages [words]                Save Indico's replies for the offline tests, for all cases or those with one of the words
  docs [--check]               Regenerate the reference pages, or check that they are current

demo uses the dev build, bench and sweep a release build, unless --program PATH names a program.";

fn main() -> ExitCode {
    match run(std::env::args().skip(1).collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut arguments: Vec<String>) -> Result {
    let default = Options::default();
    let options = Options {
        version: take_option(&mut arguments, "--indico")?.unwrap_or(default.version),
        prefix: take_option(&mut arguments, "--prefix")?.unwrap_or(default.prefix),
        profile: take_option(&mut arguments, "--profile")?.unwrap_or(default.profile),
        ..default
    };
    let program = take_option(&mut arguments, "--program")?;
    let via = take_option(&mut arguments, "--via")?.map(|via| via.parse()).transpose()?;
    let delay = take_option(&mut arguments, "--delay")?.map(|delay| delay.parse()).transpose();
    let delay = delay.map_err(|_| "--delay takes a whole number of milliseconds")?;
    let runs = take_option(&mut arguments, "--runs")?.unwrap_or("5".into());
    let runs = runs.parse().map_err(|_| format!("--runs takes a number above zero, not {runs:?}"))?;
    let list_requests = arguments.extract_if(.., |argument| argument == "--requests").count() > 0;
    let method = bench::Method { via, delay, runs, list_requests };
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // Figures are taken on Indico as it comes.
    let options = Options { thrifty: !matches!(arguments.first(), Some(&"bench" | &"sweep")), ..options };
    match arguments.as_slice() {
        ["test", rest @ ..] => test::run(&options, rest),
        ["serve"] => serve(&options),
        ["demo"] => demo::run(&options, &built(program, demo::BUILD, "debug")?),
        ["bench", words @ ..] => {
            let jobs = bench::jobs(words)?;
            bench::run(&options, &release_build(program)?, &jobs, &method)
        }
        ["sweep", words @ ..] => bench::sweep::run(&options, &release_build(program)?, words, &method),
        ["installs"] => installs::run(&options, "release"),
        ["installs", "--debug"] => installs::run(&options, "dev"),
        ["pages", words @ ..] => pages::run(words),
        ["docs"] => succeed(catalogue_test().env("UPDATE_DOCS", "1").env("INSTA_UPDATE", "always")),
        ["docs", "--check"] => succeed(catalogue_test().env_remove("UPDATE_DOCS")),
        _ => Err(USAGE.into()),
    }
}

/// Removes `name` and the value after it.
fn take_option(arguments: &mut Vec<String>, name: &str) -> Result<Option<String>> {
    let Some(position) = arguments.iter().position(|argument| argument == name) else {
        return Ok(None);
    };
    if position + 1 == arguments.len() {
        return Err(format!("{name} needs a value").into());
    }
    Ok(arguments.drain(position..position + 2).next_back())
}

fn serve(options: &Options) -> Result {
    let server = Server::start(options)?;
    eprintln!("Indico is at {}. Ctrl-C stops it.", server.lab().url());
    println!("export INDICO_LAB={}", server.description().display());
    Ok(server.wait()?)
}

/// The program that was named, or else the one that `cargo <build>` leaves in `<target>/<folder>`.
fn built(named: Option<String>, build: &[&str], folder: &str) -> Result<PathBuf> {
    if let Some(path) = named {
        return Ok(std::fs::canonicalize(&path).map_err(|error| format!("--program {path}: {error}"))?);
    }
    succeed(&mut cargo(build))?;
    Ok(target_folder()?.join(folder).join("indico-mcp"))
}

fn release_build(named: Option<String>) -> Result<PathBuf> {
    built(named, &["build", "--release", "--package", "indico-mcp"], "release")
}

/// This program is `<target>/debug/xtask`.
fn target_folder() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("..").canonicalize()?)
}

fn catalogue_test() -> Command {
    cargo(&["test", "--workspace", "--test", "catalogue"])
}

fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments).current_dir(lab::repository());
    forget_xtask(&mut command);
    command
}

/// `cargo run` describes xtask in the environment. Build scripts that watch those variables would run again.
fn forget_xtask(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
}

fn succeed(command: &mut Command) -> Result {
    let status = command.status()?;
    ensure(status.success(), format!("{} failed ({status})", command.get_program().display()))
}

fn ensure(holds: bool, otherwise: impl ToString) -> Result {
    if holds { Ok(()) } else { Err(otherwise.to_string().into()) }
}
