//! The parsers to fuzz. Each must answer any input without a panic or a hang.

use std::io::{Cursor, Write};

use indico_agenda::{Draft, Period, Programme, sheet};
use indico_documents::PageSelection;
use indico_model::time::{Day, LocalTime, Zone};

/// `None` only means that the input was turned down.
pub type Parser = fn(&str) -> Option<()>;

/// Each has its seeds, and any input that ever broke it, under `inputs/<name>`.
pub const PARSERS: &[(&str, Parser)] = &[
    ("forms", indico::fuzzing::form),
    ("links", indico_mcp::fuzzing::link),
    ("dates", date),
    ("cursors", indico_mcp::fuzzing::cursor),
    ("seals", indico_mcp::fuzzing::seal),
    ("history", indico_mcp::fuzzing::history),
    ("texts", indico_model::text::fuzzing::text),
    ("tables", table),
    ("slides", slides),
];

fn date(text: &str) -> Option<()> {
    let (zone, text) = text.split_once(',')?;
    let zone: Zone = zone.parse().ok()?;
    if let Ok(day) = text.parse::<Day>() {
        day.date_in(&zone);
    }
    let time: LocalTime = text.parse().ok()?;
    assert_eq!(zone.local(zone.instant(time).ok()?), time);
    Some(())
}

fn table(text: &str) -> Option<()> {
    let days = Period { start: "2027-03-27T08:00Z".parse().ok()?, end: "2027-03-29T16:00Z".parse().ok()? };
    let event = Programme::new("Europe/Zurich".parse().ok()?, days);
    let mut agenda = sheet::read(text.as_bytes(), &event).ok()?;
    agenda.reconcile(&event).ok()?;
    let mut draft = Draft::new(event);
    draft.apply(&agenda, None).ok()?;
    draft.plan().ok().map(drop)
}

/// The input is a package in the clear: parts between form feeds, each with its name on its first line.
fn slides(text: &str) -> Option<()> {
    let mut package = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in text.split('\x0c').filter_map(|part| part.split_once('\n')) {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        package.start_file(name, stored).ok()?;
        package.write_all(content.as_bytes()).ok()?;
    }
    indico_documents::read(package.finish().ok()?.into_inner(), &PageSelection::default()).ok().map(drop)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kept_input_is_survived_and_every_seed_accepted() {
        for (name, parser) in super::PARSERS {
            let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name);
            for input in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                let is_accepted = parser(&String::from_utf8_lossy(&std::fs::read(&input).unwrap())).is_some();
                let is_seed = input.file_name().unwrap().to_string_lossy().starts_with("seed");
                assert!(is_accepted || !is_seed, "{}", input.display());
            }
        }
    }
}
