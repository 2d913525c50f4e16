//! Agendas from spreadsheets, and a day that runs late.

use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::same;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};
use crate::{Result, ensure};

const FILE: &str = "sheet.csv";

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("A sheet of 60 talks without times", |trial| list_of_talks(trial, 60)).targets(&[Calls(1)]),
        Job::new("A sheet of 600 talks without times, one run", |trial| list_of_talks(trial, 600)).once(),
        Job::new("Preview a sheet of 2,000 timed talks", preview).targets(&[Calls(1)]),
        Job::new("One edit in the exported sheet, big conference", round_trip).targets(&[Calls(1)]),
        Job::new("Running late before 15 parallel sessions", running_late).targets(&[Calls(1)]),
    ]
}

fn upload_folder(trial: &mut Trial) -> Result<TempDir> {
    let folder = TempDir::new()?;
    trial.upload_dir = folder.path().to_string_lossy().into();
    Ok(folder)
}

/// In a folder that the program may read, and that lasts as long as what this gives.
pub(super) fn write_sheet(
    trial: &mut Trial,
    header: &str,
    rows: impl Iterator<Item = String>,
) -> Result<(TempDir, PathBuf)> {
    let folder = upload_folder(trial)?;
    let file = folder.path().join(FILE);
    std::fs::write(&file, rows.fold(header.to_owned(), |sheet, row| sheet + "\n" + &row))?;
    Ok((folder, file))
}

/// Applies a sheet to a new conference of five days.
fn apply(trial: &mut Trial, header: &str, rows: impl Iterator<Item = String>, dry_run: bool) -> Result<Value> {
    let (_folder, file) = write_sheet(trial, header, rows)?;
    let event = trial.lab.fixture("event", json!({"end": "2027-05-07T20:00"}));
    trial.call("apply_agenda", json!({"event_id": event["event_id"], "file_path": file, "dry_run": dry_run}))
}

fn list_of_talks(trial: &mut Trial, count: usize) -> Result {
    let rows = (0..count).map(|number| format!("Talk {number},Sam Speaker{number} (Example Lab)"));
    let event_id = &apply(trial, "Title,Speaker", rows, false)?["event_id"];
    let talks = format!(
        "select count(*) from events.contributions talk join events.contribution_person_links on contribution_id = talk.id
         where event_id = {event_id} and not exists (select from events.timetable_entries where contribution_id = talk.id)"
    );
    same("unscheduled talks with a speaker", trial.count(&talks)?, count)
}

fn preview(trial: &mut Trial) -> Result {
    let row = |number: usize| {
        let (room, day, slot) = (number / 200, 3 + number / 40 % 5, number % 40);
        let time = format!("{}:{:02}", 9 + slot / 4, slot % 4 * 15);
        format!("{day} May,{time},Talk {number},Sam Speaker{number},Session {room},Room {room}")
    };
    let result = apply(trial, "Date,Time,Title,Speaker,Session,Room", (0..2000).map(row), true)?;
    same("new talks", &result["created"], &json!(2000))
}

/// Only applying is on the clock.
fn round_trip(trial: &mut Trial) -> Result {
    let (folder, event_id) = (upload_folder(trial)?, trial.lab.seed()["big"]["event_id"].clone());
    let file = folder.path().join(FILE);
    let exported = trial.program().args(["export-agenda", "--event-id", &event_id.to_string()]).arg(&file).output()?;
    ensure(exported.status.success(), String::from_utf8_lossy(&exported.stderr))?;
    let (sheet, board) = (std::fs::read_to_string(&file)?, format!("B{}", trial.number));
    let (up_to_board, checksum) = sheet.rsplit_once(',').ok_or("the sheet has no checksum")?;
    let (before_board, _) = up_to_board.rsplit_once(',').ok_or("the sheet has no board number")?;
    std::fs::write(&file, format!("{before_board},{board},{checksum}"))?;
    trial.start_over();
    let result = trial.call("apply_agenda", json!({"event_id": event_id, "file_path": file}))?;
    let edited =
        format!("select count(*) from events.contributions where event_id = {event_id} and board_number = '{board}'");
    same("updated items and talks", (&result["updated"], trial.count(&edited)?), (&json!(1), 1))
}

fn running_late(trial: &mut Trial) -> Result {
    let talks: Vec<_> = (0..6).map(|number| json!({"title": format!("Talk {number}")})).collect();
    let session = |number: usize| {
        let block = |start| json!({"start": start, "room": format!("Room {number}"), "entries": talks});
        json!({"title": format!("Session {number}"), "blocks": [block("10:30"), block("14:00")]})
    };
    let entries = json!([
        {"title": "Keynote", "minutes": 60, "room": "Aula"},
        {"break": true, "title": "Coffee", "minutes": 30, "room": "Foyer"},
    ]);
    let event =
        trial.lab.fixture("event", json!({"entries": entries, "sessions": Vec::from_iter((0..15).map(session))}));
    let (event_id, keynote) = (&event["event_id"], &event["talks"]["Keynote"]["contribution_id"]);
    let longer = json!({"event_id": event_id, "contribution_id": keynote, "duration_minutes": 75, "shift_later": true});
    trial.call("update_contribution", longer)?;
    let shifted = format!(
        "select count(*) from events.timetable_entries where event_id = {event_id} and session_block_id is not null
         and start_dt in ('2027-05-03 08:45', '2027-05-03 12:15')"
    );
    same("blocks that start 15 minutes later", trial.count(&shifted)?, 30)
}
