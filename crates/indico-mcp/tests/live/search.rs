//! Searching talks, minutes and material.

mod changes;
mod every_reader;
mod inside_files;

use crate::support::*;

/// `word` is in no other test's data.
fn workshop(word: &str) -> Value {
    let category = lab().fixture("category", json!({}))["category_id"].clone();
    lab().fixture("event", json!({
        "category_id": category, "start": "2004-05-03T09:00", "timezone": "America/Chicago",
        "notes": format!("We agreed to feed the {word} daily."),
        "sessions": [{"title": "Care", "notes": format!("{word} session"),
            "unscheduled": [{"title": format!("{word} in C++"), "speakers": ["Zoë Dvořák"]}],
            "blocks": [{"entries": [
                {"title": format!("{word} révision"), "speakers": ["Anna Müller"], "files": [{"title": "slides.txt", "content": "x"}]},
                {"title": format!("Secret {word}"), "protected": true},
                {"title": "Costs", "description": format!("{} {word} and more", "filler ".repeat(50)),
                 "files": [{"title": format!("{word} budget"), "content": "x"}],
                 "subcontributions": [{"title": "Hay", "speakers": ["Anna Müller"]}]},
            ]}]}],
    }))
}

fn titles(agent: &mut Agent, arguments: Value) -> Value {
    each(&agent.all("search", arguments, "results"), "title")
}

#[test]
fn within_an_event_a_category_or_dates_everything_is_found_without_accents() {
    let event = workshop("Échidna");
    let mut agent = Agent::anonymous();
    for scope in [
        json!({"event_id": event["event_id"]}),
        json!({"category_id": event["category_id"]}),
        json!({"from_date": "2004-05-03", "to_date": "2004-05-03"}),
    ] {
        let found = agent.all("search", with(&scope, json!({"query": "ECHIDNA"})), "results");
        let expected = json!([event["title"], "Care", "Échidna révision", "Costs", "Échidna budget", "Échidna in C++"]);
        assert_eq!(each(&found, "title"), expected, "{scope}");
        assert_eq!(
            each(&found, "kind"),
            json!(["minutes", "minutes", "contribution", "contribution", "material", "contribution"])
        );
        assert_eq!(
            (&found[3]["start"], &found[3]["timezone"]),
            (&json!("2004-05-03T09:40"), &json!("America/Chicago"))
        );
        assert_eq!(found[3]["snippet"], format!("…{}Échidna and more", "filler ".repeat(10)));
        assert_eq!(
            titles(&mut agent, with(&scope, json!({"speaker": "muller, anna"}))),
            json!(["Échidna révision", "Hay"])
        );
    }
    let scope = json!({"event_id": event["event_id"]});
    assert_eq!(titles(&mut agent, with(&scope, json!({"query": "\"c++\""}))), json!(["Échidna in C++"]));
    assert_eq!(
        titles(&mut agent, with(&scope, json!({"speaker": "Müller", "kind": "material"}))),
        json!(["slides.txt"])
    );
    assert_eq!(titles(&mut agent, with(&scope, json!({"query": "echidna", "from_date": "2004-05-04"}))), json!([]));
    assert_eq!(Agent::manager().ok("search", with(&scope, json!({"query": "secret"})))["total"], 1);
}

#[test]
fn the_whole_site_is_searched_in_the_index_with_local_times() {
    let event = lab().fixture("event", json!({
        "start": "2005-05-03T09:00", "timezone": "America/Chicago", "notes": "Feed the bilby.",
        "entries": [{"title": "Bilby in C++", "start": "10:00", "files": [{"title": "bilby budget", "content": "x"}]}, {"title": "Bilby care"}],
    }));
    let mut agent = Agent::anonymous();
    let found = agent.all("search", json!({"query": "BILBY"}), "results");
    assert_eq!(each(&found, "kind"), json!(["minutes", "material", "contribution", "contribution"]));
    assert_eq!(found[1]["attachment_id"], event["files"]["bilby budget"]["attachment_id"]);
    assert_eq!((&found[2]["start"], &found[2]["event_title"]), (&json!("2005-05-03T10:00"), &event["title"]));
    assert!(found[2]["url"].as_str().unwrap().starts_with(&format!("{}/event/", lab().url())));
    assert_eq!(titles(&mut agent, json!({"query": "bilby \"C++\""})), json!(["Bilby in C++"]));
    assert_eq!(titles(&mut agent, json!({"query": "bilby/x it's (!) a:b \\"})), json!([]));
    assert_mentions(&agent.ok("search", json!({"query": "a", "kind": "contribution"}))["warnings"], "category_id");
}

#[test]
fn a_search_plugins_hits_are_kept_with_their_highlights() {
    let common = (0..101).map(|number| json!({"title": format!("{number}.txt"), "content": "common"}));
    let files: Value = common.chain([json!({"title": "slides.txt", "content": "Ported to C++"})]).collect();
    let notes = format!("{}\n\nWe chose C++ today", "filler ".repeat(50));
    let event = lab().fixture("event", json!({"title": "A fulltext workshop", "files": files, "notes": notes}));
    let mut agent = Agent::anonymous();
    let found = agent.all("search", json!({"query": "fulltext C++"}), "results");
    assert_eq!(each(&found, "attachment_id"), json!([null, event["files"]["slides.txt"]["attachment_id"]]));
    assert_eq!(found[0]["snippet"], "We chose C++ today");
    assert_mentions(&agent.ok("search", json!({"query": "fulltext common"}))["warnings"], "100");
}

#[test]
fn a_search_that_cannot_be_answered_says_why() {
    let mut agent = Agent::seeded("reader");
    let of = |key: &str| json!({"event_id": lab().seed()[key]["event_id"], "query": "sensor"});
    assert_mentions(agent.fails("search", json!({"speaker": "Müller"}), "invalid_input"), "category_id");
    agent.fails("search", json!({"kind": "minutes"}), "invalid_input");
    agent.fails("search", of("protected"), "forbidden");
    assert_mentions(&agent.ok("search", of("draft"))["warnings"], "unpublished");
}

#[test]
fn a_speakers_talks_and_then_slide_twelve_take_two_calls() {
    let mut agent = Agent::anonymous();
    let question = json!({
        "speaker": "Muller", "query": "tracking", "category_id": lab().seed()["series"]["category_id"],
        "from_date": "2026-01-01", "to_date": "2026-12-31",
    });
    let found = agent.ok("search", question);
    assert!(found["total"] == 13 && found.to_string().len() < 8000, "{found}");
    let talk = &found["results"][0];
    let slide =
        json!({"event_id": talk["event_id"], "attachment_id": talk["material"][0]["attachment_id"], "pages": 12});
    assert_eq!(
        agent.ok("read_material", slide)["pages"],
        json!([{"page": 12, "text": "Slide 12\nTracking efficiency in week 52 is 92 percent in layer 12."}])
    );
}
