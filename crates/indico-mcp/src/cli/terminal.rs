//! The way out to the terminal. Text from Indico is shown there, and never acts on it.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};
use indico_model::{Error, Result};
use serde_json::Value;

use super::wrap;

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

pub fn width() -> usize {
    known_width().unwrap_or(100)
}

/// `None` where nobody is looking.
pub fn known_width() -> Option<usize> {
    let asked = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|width| *width > 0);
    terminal_size::terminal_size().map(|(width, _)| width.0.into()).or_else(asked)
}

/// Styles are dropped for a pipe and under `NO_COLOR`.
pub fn print(text: &str) -> Result<()> {
    printed(writeln!(anstream::stdout().lock(), "{}", text.trim_end()))
}

/// Only for a file or a pipe.
pub fn print_exactly(bytes: &[u8]) -> Result<()> {
    printed(std::io::stdout().lock().write_all(bytes))
}

fn printed(outcome: std::io::Result<()>) -> Result<()> {
    match outcome {
        // A reader that has closed the pipe has seen enough.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::unavailable(format!("The command succeeded, but its result cannot be printed: {error}.")))
        }
        _ => Ok(()),
    }
}

/// A message on stderr. Only a terminal gets it broken into lines.
pub fn tell(message: impl Display) {
    let width = known_width().filter(|_| std::io::stderr().is_terminal()).unwrap_or(usize::MAX);
    _ = writeln!(std::io::stderr(), "{}", wrap::lines(&harmless(&message.to_string()), width).join("\n"));
}

/// Control characters, and those that reorder the text around them.
fn acts_on_terminal(letter: char) -> bool {
    (letter.is_control() && letter != '\n') || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn harmless(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\t', "    ").replace(acts_on_terminal, "\u{fffd}")
}

pub fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

/// Indented for a terminal. JSON itself escapes only some of the control characters.
pub fn json(value: &Value) -> String {
    let json = if std::io::stdout().is_terminal() { format!("{value:#}") } else { value.to_string() };
    let mut escaped = String::with_capacity(json.len());
    for letter in json.chars() {
        match acts_on_terminal(letter) {
            true => escaped.push_str(&format!("\\u{:04x}", u32::from(letter))),
            false => escaped.push(letter),
        }
    }
    escaped
}
