//! Sheets that Indico itself writes, and sheets that need a word from the caller.

use lab::web;

use crate::agendas::counts;
use crate::support::*;
use crate::timetable::on;

fn indicos_export(event: &Value, name: &str) -> Vec<u8> {
    let url = format!("{}/event/{}/manage/contributions/{name}", lab().url(), event["event_id"]);
    let ids = stored(&format!("select json_agg(id) from events.contributions where event_id = {}", event["event_id"]));
    let form = ids.as_array().unwrap().iter().map(|id| ("contribution_id", id.to_string()));
    let request = web::agent().post(url).header("Authorization", format!("Bearer {}", lab().token("manager")));
    let mut reply = request.send_form(form).unwrap();
    assert_eq!(reply.status(), 200);
    reply.body_mut().read_to_vec().unwrap()
}

/// Each talk's title, start, length, session and speakers.
fn talks(event: &Value) -> Value {
    stored(&format!(
        "select json_agg(concat_ws('|', c.title, e.start_dt, c.duration, s.title, (
             select string_agg(concat_ws(' ', coalesce(l.first_name, p.first_name), coalesce(l.last_name, p.last_name),
                 coalesce(l.affiliation, p.affiliation), p.email), ';' order by p.last_name)
             from events.contribution_person_links l join events.persons p on p.id = l.person_id
             where l.contribution_id = c.id and l.is_speaker)) order by c.title)
         from events.contributions c left join events.timetable_entries e on e.contribution_id = c.id
         left join events.sessions s on s.id = c.session_id where c.event_id = {} and not c.is_deleted",
        event["event_id"]
    ))
}

#[test]
fn indicos_own_export_changes_nothing_in_its_event_and_fills_another() {
    let full = lab().fixture("full_event", json!({}));
    let (mut agent, folder) = Agent::uploading(lab().token("manager"), &[]);
    let header = stored(&format!(
        "select json_build_object('type', 'conference', 'timezone', timezone,
             'start', to_char(start_dt at time zone 'UTC' at time zone timezone, 'YYYY-MM-DD\"T\"HH24:MI'),
             'end', to_char(end_dt at time zone 'UTC' at time zone timezone, 'YYYY-MM-DD\"T\"HH24:MI'))
         from events.events where id = {}",
        full["event_id"]
    ));
    for name in ["contributions.csv", "contributions.xlsx"] {
        std::fs::write(folder.path().join(name), indicos_export(&full, name)).unwrap();
        let (file, empty) = (json!({"file_path": name}), lab().fixture("event", header.clone()));
        assert_eq!(counts(&agent.changes_only("apply_agenda", on(&full, file.clone()), &[]))[..2], [0, 0], "{name}");
        agent.ok("apply_agenda", on(&empty, file));
        assert_eq!(talks(&empty), talks(&full), "{name}");
    }
}

#[test]
fn an_unclear_sheet_is_loaded_after_one_answer() {
    let event = lab().fixture("event", json!({}));
    let sheet = "Kdy;Co;Kdo\n09:00-09:30;Lenses;Ada Example, DESY\n";
    let (mut agent, _folder) = Agent::uploading(lab().token("manager"), &[("plan.csv", sheet)]);
    let file = on(&event, json!({"file_path": "plan.csv"}));
    let refusal = agent.refusal("apply_agenda", file.clone(), "invalid_input");
    assert_mentions_all(refusal, &["B \"Co\"", "Ada Example, DESY", "columns", "layout: grid", "read_material"]);
    let columns = ["Kdy=start", "B=title", "Kdo=name_affiliation", "2027-05-03=date"];
    agent.ok("apply_agenda", with(&file, json!({"columns": columns})));
    assert_mentions_all(talks(&event), &["Lenses|2027-05-03", "00:30:00|Ada Example DESY"]);
}
