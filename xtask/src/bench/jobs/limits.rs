//! Input past each stated limit, given to a program that may allocate 128 MiB at most.

use std::time::Instant;

use lab::HttpServer;
use serde_json::{Value, json};

use super::{mentions, same};
use crate::Result;
use crate::bench::Target::*;
use crate::bench::{Attempt, Job, Trial, stand_in};

const MEBIBYTE: usize = 1 << 20;

pub fn jobs() -> Vec<Job> {
    let limits: [(&str, Attempt); 5] = [
        ("Refuse an agenda of 2,001 items", agenda),
        ("Refuse to upload a file over 1 GiB", upload),
        ("Refuse to read a document over 200 MiB", document),
        ("Refuse a reply over 200 MiB, stand-in", reply),
        ("Refuse an HTTP request over 4 MiB", request),
    ];
    limits.into_iter().map(|(name, attempt)| Job::new(name, attempt).targets(&[Milliseconds(1000)])).collect()
}

fn cap_memory(trial: &mut Trial) {
    trial.memory_cap = Some(128 * MEBIBYTE);
}

fn refused(trial: &mut Trial, tool: &str, arguments: Value) -> Result {
    cap_memory(trial);
    mentions(trial.call(tool, arguments).err().ok_or("it was not refused")?, "[too_large]")
}

fn event_id(trial: &Trial) -> Value {
    trial.shared_fixture("event", json!({"title": "Limits"}))["event_id"].take()
}

fn agenda(trial: &mut Trial) -> Result {
    let items: Vec<_> = (0..2001).map(|number| json!({"title": format!("Talk {number}")})).collect();
    refused(trial, "apply_agenda", json!({"event_id": event_id(trial), "items": items}))
}

fn upload(trial: &mut Trial) -> Result {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("recording.mp4");
    std::fs::File::create(&path)?.set_len((1 << 30) + 1)?;
    trial.upload_dir = folder.path().to_string_lossy().into();
    refused(trial, "upload_file", json!({"event_id": event_id(trial), "file_path": path}))
}

fn document(trial: &mut Trial) -> Result {
    let file = trial.shared_fixture("large_file", json!({"size": 200 * MEBIBYTE + 1}));
    refused(trial, "read_material", file)
}

fn reply(trial: &mut Trial) -> Result {
    trial.url = stand_in::start(|_| stand_in::head(200 * MEBIBYTE + 1))?;
    refused(trial, "get_timetable", json!({"event_id": 1}))
}

fn request(trial: &mut Trial) -> Result {
    cap_memory(trial);
    let server = HttpServer::start(&mut trial.program());
    let call = json!({"name": "indico_search", "arguments": {"query": "x".repeat(4 * MEBIBYTE)}});
    let (status, _) = trial.timed(Instant::now(), server.pid(), 1, || server.caller(&[]).post("tools/call", call))?;
    same("HTTP status", status, 413)
}
