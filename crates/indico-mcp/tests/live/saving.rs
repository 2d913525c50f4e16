//! Which material is saved, where, and what a second run does. `once/saving.rs` has what is the same on any Indico.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::support::*;

pub const MANIFEST: &str = "indico-manifest.json";

/// A download folder with nothing else near it.
pub struct Downloads {
    pub outside: TempDir,
    pub path: PathBuf,
}

impl Downloads {
    pub fn new() -> Self {
        let outside = TempDir::new().unwrap();
        let path = outside.path().canonicalize().unwrap().join("downloads");
        std::fs::create_dir(&path).unwrap();
        Self { outside, path }
    }

    pub fn agent(&self, token: &str) -> Agent {
        self.agent_with(&[("INDICO_TOKEN", token)])
    }

    pub fn agent_with(&self, settings: &[(&str, &str)]) -> Agent {
        Agent::with(&[&[("INDICO_DOWNLOAD_DIR", self.path.to_str().unwrap())], settings].concat())
    }

    /// The text of each file by its path, without the manifest and the lock.
    pub fn files(&self) -> Value {
        fn walk(folder: &Path, prefix: &str, found: &mut BTreeMap<String, String>) {
            for entry in folder.read_dir().unwrap().map(Result::unwrap) {
                let (path, kind) = (format!("{prefix}{}", entry.file_name().display()), entry.file_type().unwrap());
                if kind.is_dir() {
                    walk(&entry.path(), &format!("{path}/"), found);
                } else if kind.is_file() && ![MANIFEST, ".indico-saving/lock"].contains(&&*path) {
                    found.insert(path, std::fs::read_to_string(entry.path()).unwrap());
                }
            }
        }

        let mut found = BTreeMap::new();
        walk(&self.path, "", &mut found);
        json!(found)
    }

    pub fn texts(&self) -> Vec<String> {
        let mut texts: Vec<String> =
            serde_json::from_value(self.files().as_object().unwrap().values().cloned().collect()).unwrap();
        texts.sort();
        texts
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.path.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn manifest(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.path.join(MANIFEST)).unwrap()).unwrap()
    }
}

pub fn file(name: &str, text: &str) -> Value {
    json!({"title": name, "content": text})
}

pub fn id_of(event: &Value) -> Value {
    json!({"event_id": event["event_id"]})
}

pub fn counts(result: &Value) -> Value {
    json!([result["new"], result["updated"], result["unchanged"]])
}

pub fn replace(event: &Value, title: &str, filename: &str, text: &str) {
    let id = &event["files"][title]["attachment_id"];
    lab().fixture("new_version", json!({"attachment_id": id, "filename": filename, "text": text}));
}

pub fn downloads_by(token: &str) -> usize {
    let is_download = |path: &str| path.contains("/attachments/") && !path.contains("/export/") && !path.ends_with('/');
    lab().requests_by(token).iter().filter(|request| is_download(&request.path)).count()
}

fn workshop() -> Value {
    let parts = json!([
        {"title": "Hers", "speakers": ["Anna Müller"], "files": [file("a.txt", "her part")]},
        {"title": "His", "speakers": ["Bo Berg"], "files": [file("a.txt", "his part")]},
        {"title": "Nobody's", "files": [file("a.txt", "open part")]},
    ]);
    let backup = with(&file("plot.txt", "plot"), json!({"folder": "Backup"}));
    let tracking = json!({
        "title": "Tracking: status", "speakers": ["Anna Müller"], "subcontributions": parts,
        "files": [file("slides.txt", "tracking"), backup],
    });
    let secret = with(&file("secret.txt", "secret"), json!({"protected": true}));
    lab().fixture("event", json!({
        "title": "Workshop", "start": "2027-05-03T00:30", "timezone": "Asia/Tokyo",
        "files": [file("map.txt", "map"), secret, {"title": "Film", "url": "https://example.org/film"}],
        "sessions": [{
            "title": "Sensors", "files": [file("intro.txt", "intro")], "blocks": [{"entries": [tracking]}],
            "unscheduled": [{"title": "Later", "files": [file("slides.txt", "later")]}],
        }],
        "entries": [
            {"title": "Cooling", "start": "2027-05-04T10:00", "speakers": ["Bo Berg"], "files": [file("slides.txt", "cooling")]},
            {"title": "Closed", "protected": true, "files": [file("slides.txt", "closed")]},
        ],
    }))
}

#[test]
fn an_event_becomes_folders_of_what_the_caller_may_open_with_a_manifest() {
    let (event, folder) = (workshop(), Downloads::new());
    let result = folder.agent(lab().token("reader")).ok("download_material", id_of(&event));
    let expected = json!({
        "2027-05-03 Workshop/map.txt": "map",
        "2027-05-03 Workshop/Cooling/slides.txt": "cooling",
        "2027-05-03 Workshop/Later/slides.txt": "later",
        "2027-05-03 Workshop/Sensors/intro.txt": "intro",
        "2027-05-03 Workshop/Tracking - status/slides.txt": "tracking",
        "2027-05-03 Workshop/Tracking - status/Backup/plot.txt": "plot",
        "2027-05-03 Workshop/Tracking - status/Hers/a.txt": "her part",
        "2027-05-03 Workshop/Tracking - status/His/a.txt": "his part",
        "2027-05-03 Workshop/Tracking - status/Nobody's/a.txt": "open part",
    });
    assert_eq!(folder.files(), expected);
    let (place, manifest) = (folder.path.join("2027-05-03 Workshop"), folder.path.join(MANIFEST));
    let counted = json!({"new": 9, "updated": 0, "unchanged": 0, "bytes": 57, "links": 1});
    assert_eq!(result, with(&counted, json!({"folder": place, "manifest": manifest})));
    let folders = &folder.manifest()["folders"];
    assert_eq!(each(&folders[0]["links"], "url"), json!(["https://example.org/film"]));
    let cooling = folders.as_array().unwrap().iter().find(|it| it["title"] == "Cooling").unwrap();
    assert_eq!((&cooling["speakers"], &cooling["start"]), (&json!(["Bo Berg"]), &json!("2027-05-04T10:00")));
}

#[test]
fn an_owner_a_speaker_words_or_a_day_narrow_it() {
    let event = workshop();
    let talk = json!({"contribution_id": event["talks"]["Tracking: status"]["contribution_id"]});
    for (more, expected) in [
        (json!({"speaker": "muller"}), &["her part", "open part", "plot", "tracking"][..]),
        (json!({"speaker": "Berg"}), &["cooling", "his part"]),
        (json!({"query": "tracking backup"}), &["plot"]),
        (json!({"from_date": "2027-05-04", "query": "slides"}), &["cooling", "later"]),
        (with(&talk, event["subcontributions"]["His"].clone()), &["his part"]),
        (talk, &["her part", "his part", "open part", "plot", "tracking"]),
        (
            event["sessions"]["Sensors"].clone(),
            &["her part", "his part", "intro", "later", "open part", "plot", "tracking"],
        ),
    ] {
        let folder = Downloads::new();
        folder.agent(lab().token("reader")).ok("download_material", with(&id_of(&event), more.clone()));
        assert_eq!(folder.texts(), expected, "{more}");
    }
}

#[test]
fn what_is_missing_forbidden_or_a_draft_is_an_error_and_leaves_the_folder_empty() {
    let (seed, folder) = (lab().seed(), Downloads::new());
    let mut agent = folder.agent(lab().token("reader"));
    let first_talk = |event: &Value| {
        let talk = event["talks"].as_object().unwrap().values().next().unwrap();
        with(&id_of(event), json!({"contribution_id": talk["contribution_id"]}))
    };
    agent.fails("download_material", id_of(&seed["protected"]), "forbidden");
    agent.fails("download_material", with(&id_of(&seed["chicago"]), json!({"session_id": 99_999_999})), "not_found");
    agent.fails("download_material", first_talk(&seed["draft"]), "unpublished");
    let undated = json!({"category_id": seed["series"]["category_id"]});
    assert_mentions(agent.fails("download_material", undated, "invalid_input"), "from_date");
    let nobody = agent.ok("download_material", with(&id_of(&seed["chicago"]), json!({"speaker": "Nobody"})));
    assert_mentions(&nobody["warnings"], "nothing was saved");
    assert_eq!(folder.path.read_dir().unwrap().count(), 0);
}

#[test]
fn a_second_run_fetches_only_what_changed_and_spares_the_users_work() {
    let names = ["same", "new", "edited", "both", "renamed", "gone", "deleted", "uploaded"];
    let talk = json!({"title": "Peat", "files": names.map(|name| file(&format!("{name}.txt"), name))});
    let event = lab().fixture("event", json!({"title": "Bogs", "entries": [talk]}));
    let (user, folder) = (account("Rhea Reader"), Downloads::new());
    let token = user["token"].as_str().unwrap();
    let mut agent = folder.agent(token);
    let path = |name: &str| format!("2027-05-03 Bogs/Peat/{name}.txt");
    agent.ok("download_material", id_of(&event));
    assert_eq!(counts(&agent.ok("download_material", id_of(&event))), json!([0, 0, 8]));
    assert_eq!(downloads_by(token), 8);

    ["edited", "both", "uploaded"].into_iter().for_each(|name| folder.write(&path(name), "mine"));
    std::fs::remove_file(folder.path.join(path("deleted"))).unwrap();
    replace(&event, "new.txt", "new.txt", "NEW");
    replace(&event, "both.txt", "both.txt", "BOTH");
    replace(&event, "renamed.txt", "final.txt", "final");
    replace(&event, "uploaded.txt", "uploaded.txt", "mine");
    let (gone, talk) = (&event["files"]["gone.txt"]["attachment_id"], &event["talks"]["Peat"]["contribution_id"]);
    lab().sql(&format!("update attachments.attachments set is_deleted = true where id = {gone}"));
    let edit = json!({"contribution_id": talk, "title": "Peat bogs"});
    Agent::manager().ok("update_contribution", with(&id_of(&event), edit));
    let later = json!({"start": "2027-06-01T09:00", "end": "2027-06-01T18:00", "title": "Mires"});
    Agent::manager().ok("update_event", with(&id_of(&event), later));

    let result = agent.ok("download_material", id_of(&event));
    assert_eq!((counts(&result), downloads_by(token)), (json!([1, 3, 3]), 8 + 4));
    let [file, new_version] = ["both", "both (2)"].map(|name| folder.path.join(path(name)));
    assert_eq!(result["kept_edits"], json!([{"file": file, "new_version": new_version}]));
    let mut expected = json!({
        path("same"): "same", path("new"): "NEW", path("edited"): "mine", path("both"): "mine", path("both (2)"): "BOTH",
        path("renamed"): "renamed", path("final"): "final", path("gone"): "gone", path("deleted"): "deleted",
        path("uploaded"): "mine",
    });
    assert_eq!(folder.files(), expected);
    assert_eq!(each(&folder.manifest()["folders"], "title"), json!(["Mires", "Peat bogs"]));

    // What the user made stays theirs, also once Indico has had it.
    replace(&event, "both.txt", "both.txt", "third");
    replace(&event, "uploaded.txt", "uploaded.txt", "theirs");
    agent.ok("download_material", id_of(&event));
    (expected[path("both (2)")], expected[path("uploaded (2)")]) = (json!("third"), json!("theirs"));
    assert_eq!(folder.files(), expected);
}

#[test]
fn a_manager_also_gets_hidden_folders_once() {
    let hidden = with(&file("costs.txt", "costs"), json!({"folder": "Internal"}));
    let (event, folder) = (lab().fixture("event", json!({"files": [hidden]})), Downloads::new());
    lab().fixture("folder_settings", json!({"folder_id": event["files"]["costs.txt"]["folder_id"], "hidden": true}));
    folder.agent(lab().token("reader")).ok("download_material", id_of(&event));
    assert_eq!(folder.files(), json!({}));
    let mut agent = folder.agent(lab().token("manager"));
    let results = [(); 2].map(|()| counts(&agent.ok("download_material", id_of(&event))));
    assert_eq!((json!(results), folder.texts()), (json!([[1, 0, 0], [0, 0, 1]]), vec!["costs".to_owned()]));
}

#[test]
fn a_speakers_slides_of_a_year_arrive_over_as_many_calls_as_time_requires() {
    let folder = Downloads::new();
    let mut agent = folder.agent_with(&[("INDICO_TOKEN", lab().token("reader")), ("INDICO_TIME_BUDGET", "0.001")]);
    let question = json!({
        "category_id": lab().seed()["series"]["category_id"], "from_date": "2026-01-01", "to_date": "2026-08-31",
        "speaker": "Müller", "query": "tracking",
    });
    let pages = agent.pages("download_material", question.clone());
    assert!(pages.len() > 1 && pages.last().unwrap().get("left").is_none(), "{pages:?}");
    let found = Agent::seeded("reader").all("search", question, "results");
    let expected: Vec<_> =
        found.as_array().unwrap().iter().rev().map(|talk| &talk["material"][0]["attachment_id"]).collect();
    let manifest = folder.manifest();
    let files: Vec<_> = manifest["folders"].as_array().unwrap().iter().filter_map(|it| it["files"].get(0)).collect();
    assert!(expected.len() > 7 && files.iter().all(|file| folder.path.join(file["path"].as_str().unwrap()).is_file()));
    assert_eq!(files.iter().map(|file| &file["attachment_id"]).collect::<Vec<_>>(), expected);
}
