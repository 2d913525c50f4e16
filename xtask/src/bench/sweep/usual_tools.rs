//! The tour of the default toolsets.

use serde_json::{Value, json};

use super::tour::Tour;
use crate::Result;

pub fn call_all(tour: &mut Tour) -> Result {
    events(tour)?;
    let talk_id = reading(tour)?;
    top_level(tour)?;
    session(tour)?;
    material(tour, &talk_id)?;
    registration(tour)
}

fn events(tour: &mut Tour) -> Result {
    tour.on_site("list_instances", json!({}))?;
    tour.on_site("whoami", json!({}))?;
    tour.on_site("list_categories", json!({}))?;
    let event = tour.call("get_event", json!({}))?;
    let day = tour.shape.first_day;
    tour.on_site("search_events", json!({"query": event["title"]}))?;
    tour.on_site(
        "list_category_events",
        json!({"category_id": event["category_id"], "from_date": day, "to_date": day}),
    )?;
    tour.on_site("list_my_events", json!({"from_date": day, "to_date": day}))?;
    tour.call("update_event", json!({"title": tour.unique("Renamed")}))?;
    let scratch = &tour.trial.lab.seed()["categories"]["scratch"];
    tour.call("clone_event", json!({"start": "2028-05-08T08:00", "dry_run": tour.shape.is_large}))?;
    let (start, end) = ("2028-06-05T09:00", "2028-06-05T11:00");
    let new = json!({"category_id": scratch, "title": "Brief", "start": start, "end": end, "timezone": "UTC"});
    let event_id = tour.on_site("create_event", new)?["event_id"].take();
    tour.on_site("delete_event", json!({"event_id": event_id, "confirm_title": "Brief"})).map(drop)
}

/// Gives the id of some talk.
fn reading(tour: &mut Tour) -> Result<Value> {
    let entry = tour.first("get_timetable", "entries", json!({"day": tour.shape.first_day}))?;
    if !entry["session_id"].is_null() {
        tour.first("get_timetable, one session", "entries", json!({"session_id": entry["session_id"]}))?;
    }
    let talk = tour.first("list_contributions", "contributions", json!({"query": "status luminosity"}))?;
    tour.call("get_contribution", json!({"contribution_id": talk["contribution_id"]}))?;
    tour.call("list_sessions", json!({}))?;
    tour.call("check_timetable", json!({}))?;
    tour.first("search", "results", json!({"query": "status luminosity"}))?;
    Ok(talk["contribution_id"].clone())
}

fn top_level(tour: &mut Tour) -> Result {
    let new = json!({"title": "Drinks", "start": tour.at("19:00"), "duration_minutes": 10});
    let entry_id = tour.call("create_break", new)?["entry_id"].take();
    tour.call("update_break", json!({"entry_id": entry_id, "title": "Apéro"}))?;
    tour.call("unschedule_timetable_entry", json!({"entry_id": entry_id}))?;
    let (start, persons) = (tour.at("19:00"), [tour.newcomer("ada")]);
    let new = json!({"title": "Evening talk", "start": start, "duration_minutes": 20, "persons": persons});
    let talk = tour.call("create_contribution, with a slot", new)?;
    let talk_id = &talk["contribution_id"];
    tour.call("move_timetable_entry", json!({"entry_id": talk["entry_id"], "start": tour.at("19:10")}))?;
    tour.call("update_contribution", json!({"contribution_id": talk_id, "title": "Public lecture"}))?;
    tour.call("update_contribution, its length", json!({"contribution_id": talk_id, "duration_minutes": 30}))?;
    tour.call("delete_contribution", json!({"contribution_id": talk_id})).map(drop)
}

fn session(tour: &mut Tour) -> Result {
    let title = tour.unique("Evening session");
    let session_id = tour.call("create_session", json!({"title": title}))?["session_id"].take();
    tour.call("update_session", json!({"session_id": session_id, "description": "Late results."}))?;
    let new = json!({"session_id": session_id, "start": tour.at("19:00"), "duration_minutes": 50});
    let block = tour.call("create_session_block", new)?;
    tour.call("update_session_block", json!({"entry_id": block["entry_id"], "title": "Part 1"}))?;
    let new = json!({"title": tour.unique("Late result"), "duration_minutes": 10, "persons": [tour.newcomer("ben")]});
    let talk_id = tour.call("create_contribution", new)?["contribution_id"].take();
    tour.call("assign_contribution_session", json!({"contribution_id": talk_id, "session_id": session_id}))?;
    tour.call("schedule_contribution", json!({"contribution_id": talk_id, "start": tour.at("19:00")}))?;
    let item = |time: &str| {
        let talk = tour.unique(&format!("Flash talk at {time},"));
        json!({"title": talk, "start": tour.at(time), "duration_minutes": 10, "session": title})
    };
    let agenda = tour.call("apply_agenda", json!({"items": (["19:10", "19:20", "19:30"].map(item))}))?;
    tour.first("list_my_changes", "changes", json!({}))?;
    tour.on_site("undo, that agenda", json!({"change_id": agenda["change_id"]}))?;
    tour.call("delete_session", json!({"session_id": session_id, "delete_contents": true})).map(drop)
}

fn material(tour: &mut Tour, talk_id: &Value) -> Result {
    let link = json!({"contribution_id": talk_id, "url": "https://example.org/recording", "title": "Recording"});
    tour.call("add_link", link)?;
    let file = json!({"contribution_id": talk_id, "file_path": tour.slides()});
    let file_id = tour.call("upload_file", file)?["attachment_id"].take();
    tour.first("list_material", "material", json!({}))?;
    tour.first("list_material, one talk's", "material", json!({"contribution_id": talk_id}))?;
    tour.first("read_material", "pages", json!({"attachment_id": file_id}))?;
    if tour.trial.saves_files {
        tour.call("download_material, one talk's", json!({"contribution_id": talk_id}))?;
        tour.call("export_file, a calendar of talks", json!({"what": "calendar", "talks": true}))?;
    }
    tour.call("update_material", json!({"attachment_id": file_id, "title": "Slides"}))?;
    tour.call("delete_material", json!({"attachment_id": file_id}))?;
    tour.call("write_minutes", json!({"contribution_id": talk_id, "text": "We agree."}))?;
    tour.first("read_minutes", "minutes", json!({}))?;
    tour.first("read_minutes, one talk's", "minutes", json!({"contribution_id": talk_id})).map(drop)
}

fn registration(tour: &mut Tour) -> Result {
    tour.first("list_people", "people", json!({"role": "speakers"}))?;
    tour.first("list_registration_forms", "forms", json!({}))?;
    let pending = json!({"form_id": tour.ids["form_id"], "state": "pending"});
    let id = tour.first("list_registrations", "registrations", pending)?["registration_id"].take();
    tour.on_form("get_registration", json!({"registration_id": id}))?;
    tour.on_form("moderate_registration", json!({"registration_id": id, "action": "approve"}))?;
    tour.on_form("set_checkin", json!({"registration_id": id, "checked_in": true})).map(drop)
}
