//! Nothing is invented: talks without a slot, and the limits of assumed times.

use indico_agenda::{Agenda, ItemOutcome, Plan, Programme, SameTitle};
use indico_model::{Code, Result};
use serde_json::{Value, json};

use crate::cases::item;
use crate::{applied, carry_out, conference, instant, outline, plan, sheet, titled};

fn planned(programme: &Programme, items: Value) -> Result<(Plan, Vec<ItemOutcome>)> {
    plan(programme, &Agenda::new(items.as_array().unwrap().iter().cloned().map(item).collect()).unwrap(), None)
}

/// The programme after these items, which a second run must leave alone.
pub fn with_items(programme: &Programme, items: Value) -> Programme {
    let result = carry_out(&planned(programme, items.clone()).unwrap().0);
    assert_eq!(planned(&result, items).unwrap().0.steps, []);
    result
}

fn unscheduled(programme: &Programme) -> Vec<String> {
    let talks = programme.activities().filter(|(_, activity)| activity.start.is_none());
    let line = |(_, talk): (_, &indico_agenda::Activity)| {
        let session = talk.session.map(|session| programme[session].title.clone());
        let words =
            [talk.title.clone()].into_iter().chain(talk.speakers().map(|it| it.last_name.clone())).chain(session);
        words.collect::<Vec<_>>().join(" ")
    };
    talks.map(line).collect()
}

fn meeting() -> Programme {
    let mut meeting = conference();
    (meeting.is_conference, meeting.period.end) = (false, instant("27T10:00"));
    meeting
}

#[test]
fn a_list_of_talks_gets_no_times_and_no_blocks() {
    let result = applied(&conference(), "Title,Speaker,Session\nLenses,Ada Example,Optics\nMirrors,Bo Test,");
    assert_eq!(
        (outline(&result), unscheduled(&result)),
        (vec![], vec!["Lenses Example Optics".into(), "Mirrors Test".into()])
    );
}

#[test]
fn talks_of_one_title_are_told_apart_by_their_speakers_after_any_cut() {
    let agenda = sheet("Title,Speaker\nPoster,Ada Example\nPoster,\nPoster,Bo Test\nPoster,Bo Test", &conference());
    let (first, _) = plan(&conference(), &agenda, None).unwrap();
    assert!(first.batches().iter().all(|batch| batch.len() == 1), "each is found by its title once it is made");
    for cut in 0..=first.steps.len() {
        let halfway = crate::simulator::run(&first, &first.steps[..cut]);
        let result = carry_out(&plan(&halfway, &agenda, None).unwrap().0);
        assert_eq!(unscheduled(&result), ["Poster Example", "Poster", "Poster Test", "Poster Test"], "cut after {cut}");
    }
}

#[test]
fn a_list_leaves_the_talks_that_were_scheduled_since_in_their_slots() {
    let list = "Title,Speaker\nLenses,Ada Example\nMirrors,Bo Test";
    let programme =
        with_items(&applied(&conference(), list), json!([{"title": "Lenses", "start": "2027-03-28T11:00"}]));
    assert_eq!(outline(&applied(&programme, list)), ["28T11:00-11:20 Lenses"]);

    let other_speaker = sheet("Title,Speaker\nLenses,Cy Sample", &programme);
    assert_eq!(plan(&programme, &other_speaker, None).unwrap_err().code, Code::Conflict);
    let added = carry_out(&plan(&programme, &other_speaker, Some(SameTitle::Create)).unwrap().0);
    assert_eq!(unscheduled(&added), ["Mirrors Test", "Lenses Sample"]);
}

#[test]
fn the_id_of_an_unscheduled_talk_schedules_it_only_when_asked() {
    let programme = with_items(&conference(), json!([{"title": "Old"}, {"title": "Lenses", "scheduled": false}]));
    let [old, id] = ["Old", "Lenses"].map(|title| programme[titled(&programme, title)].contribution_id.unwrap());
    let edited =
        with_items(&programme, json!([{"contribution_id": old}, {"contribution_id": id, "session": "Optics"}]));
    assert_eq!(unscheduled(&edited), ["Lenses Optics"]);
    let from_a_sheet =
        applied(&programme, &format!("Start,Title,Duration,Contribution ID\n2027-03-28 10:00,New,20,\n,,30,{id}"));
    assert_eq!(unscheduled(&from_a_sheet), ["Lenses"]);
    let after_old = |asks| json!([{"contribution_id": old, "start": "2027-03-27T10:00"}, {"contribution_id": id, "scheduled": asks}]);
    let (unasked, _) = planned(&programme, after_old(None)).unwrap();
    assert!(unscheduled(&unasked.after) == ["Lenses"] && unasked.remarks[0].contains("scheduled: true"));
    assert_eq!(
        outline(&with_items(&programme, after_old(Some(true)))),
        ["27T10:00-10:20 Old", "27T10:20-10:40 Lenses"]
    );
}

#[test]
fn scheduled_false_takes_a_talk_out_of_its_slot_but_only_in_a_conference() {
    for (programme, is_allowed) in [(conference(), true), (meeting(), false)] {
        let programme = with_items(&programme, json!([{"title": "Lenses", "session": "Optics"}]));
        let items =
            json!([{"contribution_id": programme[titled(&programme, "Lenses")].contribution_id, "scheduled": false}]);
        match is_allowed {
            true => assert_eq!(unscheduled(&with_items(&programme, items)), ["Lenses Optics"]),
            false => assert!(planned(&programme, items).unwrap_err().message.contains("only a conference")),
        }
    }
}

#[test]
fn assumed_times_lead_neither_past_midnight_nor_past_the_events_end() {
    let talks = |count: usize| (0..count).map(|n| json!({"title": format!("T{n}"), "duration_minutes": 60})).collect();
    assert_eq!(outline(&with_items(&conference(), talks(15)))[14], "27T23:00-00:00 T14");
    for (programme, count, words) in
        [(conference(), 60, ["items[15].start", "midnight"]), (meeting(), 3, ["items[1].start", "27T10:00"])]
    {
        let refusal = planned(&programme, talks(count)).unwrap_err().message;
        assert!(words.iter().all(|word| refusal.contains(word)) && refusal.lines().count() == 1, "{refusal}");
    }
    let late = |start| json!([{"title": "Late", "start": start}]);
    assert_eq!(outline(&with_items(&conference(), late("2027-03-27T23:55"))), ["27T23:55-00:00 Late"]);
    assert_eq!(outline(&with_items(&meeting(), late("2027-03-27T09:50"))), ["27T09:50-10:00 Late"]);
}

#[test]
fn every_value_that_an_item_does_not_give_is_named() {
    let items = json!([
        {"title": "A", "start": "2027-03-27T10:00", "duration_minutes": 5},
        {"title": "B", "duration_minutes": 5},
        {"title": "C"},
        {"title": "C1", "kind": "subcontribution"},
        {"title": "D", "scheduled": false},
    ]);
    let assumed: Vec<_> = planned(&conference(), items).unwrap().1.iter().map(|it| it.assumed.join(" ")).collect();
    assert_eq!(assumed, ["", "start", "start duration_minutes", "duration_minutes", "duration_minutes"]);
}

#[test]
fn a_break_in_a_list_without_times_is_skipped_and_listed() {
    let mut agenda = sheet("Title,Speaker\nLenses,Ada Example\nLunch,", &conference());
    agenda.reconcile(&conference()).unwrap();
    assert_eq!((agenda.items.len(), agenda.skipped[0].row), (1, 3));
}
