//! Headers that are not the usual words.

use indico_agenda::sheet::Reading;

use crate::sheets::{columns, one_day, read_with, summary};
use crate::{conference, sheet};

#[test]
fn numbered_speakers_each_get_their_own_affiliation_and_name_is_then_the_title() {
    let csv = "Name,Presenter1,Company1,Presenter2,Company2,Presenter3,Company3\n\
        Lenses,Ada Example,,Bo Test,\"Lab, Inc\",,\nMirrors,Cy Sample,North,,,,";
    let agenda = sheet(csv, &conference());
    assert_eq!(summary(&agenda), ["- Lenses Ada|Example Bo|Test (Lab, Inc)", "- Mirrors Cy|Sample (North)"]);
    assert!(agenda.notes.concat().contains("titles: \"Name\""), "{:?}", agenda.notes);
}

#[test]
fn a_header_with_more_words_is_known_and_dashes_say_nothing() {
    let csv = "paperTitle,Authors_Name (comma separated),Room,Email\nLenses,Ada Example,---,ada@example.org*\nMirrors,---,Aula,";
    assert_eq!(summary(&sheet(csv, &conference())), ["- Lenses Ada|Example <ada@example.org>", "- Mirrors @Aula"]);
}

#[test]
fn a_heading_above_rows_with_lengths_is_no_talk_and_markup_in_a_title_is_named() {
    let agenda = sheet("Title,Length\nMorning session,\n<b>Lenses</b>,20", &conference());
    assert_eq!((summary(&agenda), agenda.skipped[0].row), (vec!["+ 20 <b>Lenses</b>".to_owned()], 2));
    assert!(agenda.notes.concat().contains("markup"), "{:?}", agenda.notes);
}

#[test]
fn a_row_without_a_title_takes_a_session_of_its_own_before_its_type() {
    let csv = "Time,Format,Session,Title\n09:00-09:10,plenary,Opening,\n09:10-10:00,oral,Optics,Lenses";
    assert_eq!(summary(&sheet(csv, &one_day())), ["27T09:00 10 Opening", "27T09:10 50 Lenses [Optics]"]);
}

#[test]
fn a_name_beside_a_last_name_is_the_first_or_the_whole() {
    let csv = "Title,Name,Surname\nLenses,Ada,Example\nMirrors,Bo de Test,de Test\nPrisms,Rosample,Sample";
    assert_eq!(
        summary(&sheet(csv, &conference())),
        ["- Lenses Ada|Example", "- Mirrors Bo|de Test", "- Prisms Rosample|Sample"]
    );
}

#[test]
fn a_row_called_session_does_not_take_in_talks_that_run_in_parallel() {
    let csv = "Time,Title,Speaker\n09:00-10:00,Pitch session,\n09:00-09:30,Lenses,Ada Example\n\
        09:00-09:30,Lasers,Bo Test\n09:30-10:00,Mirrors,Cy Sample";
    assert!(sheet(csv, &one_day()).items.iter().all(|item| item.session.is_none()));
}

#[test]
fn a_second_email_without_a_second_speaker_is_not_read() {
    let csv = "Title,Name,Email,Email 2\nLenses,Ada Example,ada@example.org,other@example.org";
    assert_eq!(summary(&sheet(csv, &conference())), ["- Lenses Ada|Example <ada@example.org>"]);
}

#[test]
fn times_during_the_event_under_an_unknown_header_are_not_passed_over() {
    let csv = |day| format!("Title,Onstage\nLenses,{day} Mar 2027 10:00 AM");
    let refusal = read_with(csv(28), &Reading::default(), &conference()).unwrap_err().message;
    assert!(refusal.contains("Onstage=start"), "{refusal}");
    assert_eq!(summary(&read_with(csv(28), &columns(&["Onstage=start"]), &conference()).unwrap()), ["28T10:00 Lenses"]);
    assert_eq!(summary(&sheet(&csv(2), &conference())), ["- Lenses"]);
}

#[test]
fn days_are_counted_from_zero_only_if_they_then_fill_the_event() {
    let csv = "Day,Starting Time,Programme\n0,09:00 hrs,Lenses\n1,09:00,Mirrors\n";
    assert!(read_with(csv, &Reading::default(), &conference()).is_err());
    let all_days = sheet(&format!("{csv}2,09:00,Prisms"), &conference());
    assert_eq!(summary(&all_days), ["27T09:00 Lenses", "28T09:00 Mirrors", "29T09:00 Prisms"]);
}

#[test]
fn a_japanese_date_is_read_and_a_company_without_a_speaker_is_listed() {
    let agenda = sheet("Day,Time,Title,Speaker,Company\n3月28日（日）,09:00,Demo,,North Star", &conference());
    assert_eq!(summary(&agenda), ["28T09:00 Demo"]);
    assert!(agenda.notes.concat().contains("North Star"), "{:?}", agenda.notes);
}

#[test]
fn a_speakers_row_is_titled_from_its_session_unless_that_has_other_talks() {
    let csv = |first| {
        format!("Time,Session,Speaker,Title\n09:00-09:10,{first},Ada Example,\n09:10-10:00,Optics,Bo Test,Lenses")
    };
    assert_eq!(summary(&sheet(&csv("Welcome"), &one_day()))[0], "27T09:00 10 Welcome Ada|Example");
    assert!(
        read_with(csv("Optics"), &Reading::default(), &one_day()).unwrap_err().message.contains("a title is needed")
    );
}

#[test]
fn control_characters_are_left_out_of_an_abstract_and_are_no_edit_of_one() {
    let agenda = sheet("Title,Abstract\nLenses,Bent\u{8} glass", &conference());
    assert_eq!(agenda.items[0].description.as_deref(), Some("Bent glass"));
    assert!(agenda.notes.concat().contains("control characters: 2"), "{:?}", agenda.notes);

    let mut event = crate::applied(&conference(), "Title\nLenses");
    let key = crate::titled(&event, "Lenses");
    event[key].description = "Bent\u{8} glass".to_owned();
    let export = format!("Abstract,Contribution ID\nBent\u{8} glass,{}", event[key].contribution_id.unwrap());
    assert_eq!(crate::plan(&event, &sheet(&export, &event), None).unwrap().0.steps, []);
}
