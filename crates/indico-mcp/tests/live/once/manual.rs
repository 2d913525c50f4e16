//! The commands that the manual shows do work.

use crate::support::*;

#[test]
fn every_command_in_the_manual_runs() {
    let (full, folder) = (lab().fixture("full_event", json!({})), tempfile::tempdir().unwrap());
    let slides = &lab().sql(&format!(
        "select f.event_id, a.id from attachments.attachments a join attachments.folders f on f.id = a.folder_id \
         join events.events e on e.id = f.event_id where e.category_id = {} and a.title like '%.pdf' order by a.id",
        lab().seed()["series"]["category_id"]
    ))[0];
    let event = &full["event_id"];
    let person = Person::manager().with("INDICO_DATA_DIR", folder.path().display());
    let mistake = person.gets(&format!("add-link {event} --url https://example.org/ --title Mistake"));
    let [first, second] = [(); 2].map(|()| lab().fixture("event", json!({"type": "meeting"}))["event_id"].take());
    let shelf = lab().fixture("category", json!({}))["category_id"].take();
    // A number that is left as it stands would be one of the seed's, which other tests read.
    let real_things = [
        ("12 --category-id 7 --and-events 13,14,15,16", format!("{first} --category-id {shelf} --and-events {second}")),
        ("c4f09a1b27e", mistake["change_id"].as_str().unwrap().to_owned()),
        ("https://indico.example.org/event/7/", format!("{}/event/{event}/", lab().url())),
        ("contributions/12/", format!("contributions/{}/", full["contribution_id"])),
        (
            "--event-id 56 --attachment-id 29",
            format!("--event-id {} --attachment-id {}", slides["event_id"], slides["id"]),
        ),
        ("--contribution-id 12 ", format!("--contribution-id {} ", full["contribution_id"])),
        ("--event-id 7 ", format!("--event-id {event} ")),
        ("list-contributions 7 ", format!("list-contributions {event} ")),
        ("--category-id 2 ", format!("--category-id {} ", lab().seed()["series"]["category_id"])),
    ];
    // Some commands change what is stored, which a set-up by variables does not use.
    let newcomer = Person::without_settings().with("INDICO_DATA_DIR", folder.path().join("own").display());
    let newcomer = newcomer.with("HOME", folder.path().display());
    let sign_in = format!("login {} --with-token <<END\n{}\nEND", lab().url(), lab().token("manager"));
    let run = |line: &str| {
        let is_about_storing = ["login", "logout", "settings"].iter().any(|name| line.starts_with(name));
        let line = real_things.iter().fold(format!("{line} "), |line, (shown, real)| line.replace(shown, real));
        if is_about_storing {
            newcomer.gets(&sign_in);
            let script = [("[1/2]", "2"), ("folder]", "n"), ("unseen", lab().token("manager"))];
            let ran = newcomer.converses(&line, &script);
            return assert_eq!(ran.code, Some(0), "indico-mcp {line}: {}", ran.out);
        }
        let output = person.command(&line).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "indico-mcp {line}: {}", String::from_utf8_lossy(&output.stderr));
    };
    let seeded = format!(
        "select id, category_id, start_dt, title from events.events where id <= {} order by id",
        lab().seed()["big"]["event_id"]
    );
    let before = lab().sql(&seeded);
    run("export-agenda --event-id 7 programme.xlsx");

    let docs = lab::repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain([lab::repository().join("README.md")]).filter(|page| page.extension().is_some_and(|it| it == "md"));
    let manual: String = pages.map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let commands: Vec<_> =
        manual.lines().filter_map(|line| line.strip_prefix("indico-mcp ")?.split(" | ").next()).collect();
    assert!(commands.len() >= 10, "{commands:?}");
    commands.into_iter().for_each(run);
    assert_eq!(lab().sql(&seeded), before);
}
