//! `--html FILE`: a tool's drawing as a page on disk.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, value_parser};
use indico_model::{Error, Result};
use serde_json::Value;

use crate::view;

const HTML: &str = "html";

pub fn flag() -> Arg {
    let help = "Also draw the timetable as a web page. Replaces only an earlier page.";
    Arg::new(HTML).long(HTML).value_name("FILE").value_parser(value_parser!(PathBuf)).help(help).help_heading("Output")
}

/// The file to write, checked before the call, which may change Indico.
pub fn target(flags: &ArgMatches) -> Result<Option<&PathBuf>> {
    let Ok(Some(path)) = flags.try_get_one::<PathBuf>(HTML) else { return Ok(None) };
    let has_folder = || std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(Path::is_dir));
    match path.metadata() {
        Ok(found) if found.is_file() && (found.len() == 0 || is_our_page(path)) => Ok(Some(path)),
        Ok(_) => Err(Error::conflict(format!("{path:?} exists, and is no timetable page. Choose another name."))),
        Err(error) if error.kind() == ErrorKind::NotFound && has_folder() => Ok(Some(path)),
        Err(error) => Err(unwritable(path, &error)),
    }
}

pub fn write(path: &Path, drawing: &Value) -> Result<()> {
    std::fs::write(path, view::page(Some(drawing))).map_err(|error| unwritable(path, &error))
}

fn is_our_page(path: &Path) -> bool {
    let mut start = [0; view::OPENING.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == view::OPENING.as_bytes()
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::invalid_input(format!("{path:?} cannot be written: {error}."))
}
