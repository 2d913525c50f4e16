//! The ways in which people write speakers.

use indico_model::Result;

use crate::sheets::{columns, one_day, read_with, summary};
use crate::{applied, plan, sheet, titled};

fn people(cells: &[&str], told: &[&str]) -> Result<Vec<String>> {
    let rows: String = cells.iter().map(|cell| format!("\nT,\"{cell}\"")).collect();
    let agenda = read_with(format!("Title,Speaker{rows}"), &columns(told), &one_day())?;
    Ok(summary(&agenda).iter().map(|line| line.trim_start_matches("- T ").to_owned()).collect())
}

#[test]
fn a_cell_with_one_reading_needs_no_help() {
    for (cell, wanted) in [
        ("Prof. Dr. Ada Example", "Ada|Example"),
        ("Ada Example, PhD", "Ada|Example"),
        ("Cy De Sample", "Cy|De Sample"),
        ("Dr Dorothea (Dee) Demo", "Dorothea (Dee)|Demo"),
        ("Dee Demo; others are chosen on the day", "Dee|Demo"),
        ("Ada Example，Bo Test， and Cy Sample", "Ada|Example Bo|Test Cy|Sample"),
        ("Ada Example/Bo Test (North/South Lab)", "Ada|Example Bo|Test (North/South Lab)"),
        ("J&#246;rg Beispiel, Zo&euml; Exemple & Bo Test", "Jörg|Beispiel Zoë|Exemple Bo|Test"),
        ("Di Test, Ada (Addy) Example, Le Sample", "Di|Test Ada (Addy)|Example Le|Sample"),
        ("Ada Example @ North Star", "Ada|Example (North Star)"),
        ("○山 田, 川 上, 森 野", "山|田 川|上 森|野"),
        ("Van Test, Jan", "Jan|Van Test"),
        ("Dee Demo et al.", "Dee|Demo"),
        ("Eli Mock (Lab)<br>Fay Trial", "Eli|Mock (Lab) Fay|Trial"),
        ("Eli Mock|Fay Trial*", "Eli|Mock Fay|Trial"),
        ("(Chair) Ada Example", "Ada|Example"),
        ("Ada Example (moderator), Bo Test (remote)", "Ada|Example Bo|Test"),
        ("Ada Example, De Wei Sample, and Bo Test, Jr.", "Ada|Example De Wei|Sample Bo|Test Jr."),
        ("Example, Ada and van Test, Jan", "Ada|Example Jan|van Test"),
        ("Diaz Ejemplo, A.", "A.|Diaz Ejemplo"),
        ("Bo Test, Example University", "Bo|Test (Example University)"),
        ("Bo Test (Example Lab (North))", "Bo|Test (Example Lab (North))"),
        ("DE LA TOUR Jean; IBM Research; MS Example", "Jean|DE LA TOUR IBM|Research MS|Example"),
    ] {
        assert_eq!(people(&[cell], &[]).unwrap(), [wanted], "{cell}");
    }
}

#[test]
fn a_cell_with_two_readings_is_refused_with_both_and_columns_settles_it() {
    let cell = ["Ada Example, Northlab"];
    let message = people(&cell, &[]).unwrap_err().message;
    let readings = r#""Northlab Ada Example" with columns ["Speaker=last_first"], or "Ada Example (Northlab)" with columns ["Speaker=name_affiliation"]"#;
    assert!(message.starts_with("Row 2, cell B2") && message.contains(readings), "{message}");
    assert_eq!(people(&cell, &["Speaker=last_first"]).unwrap(), ["Northlab|Ada Example"]);
    assert_eq!(people(&cell, &["Speaker=name_affiliation"]).unwrap(), ["Ada|Example (Northlab)"]);
    assert_eq!(people(&cell, &["B=name_list"]).unwrap(), ["Ada|Example |Northlab"]);
}

#[test]
fn an_affiliation_never_becomes_a_person_unasked() {
    for (cell, affiliation) in [
        ("Ada Example, Institute of Glass and Light", "Institute of Glass and Light"),
        ("Ada Example - North Star", "North Star"),
        ("Ada Example / Example University", "Example University"),
        ("Ada Example\nExample University", "Example University"),
    ] {
        assert!(people(&[cell], &[]).unwrap_err().message.contains("Speaker=name_affiliation"), "{cell}");
        assert_eq!(people(&[cell], &["Speaker=name_affiliation"]).unwrap(), [format!("Ada|Example ({affiliation})")]);
    }
    let column = ["Ada Example, North Star", "Bo Test, Example University"];
    assert!(people(&column, &[]).unwrap_err().message.starts_with("Row 2, cell B2"));
    assert!(people(&["12:Ada"], &[]).unwrap_err().message.contains("does not look like a name"));
}

#[test]
fn a_role_neither_merges_people_who_have_affiliations_nor_makes_a_name_of_anything() {
    let both = people(&["Ada Example (North), Bo Test (South)"], &["Speaker=name_affiliation"]).unwrap();
    assert_eq!(both, ["Ada|Example (North) Bo|Test (South)"]);
    assert!(people(&["Panelists: Ada Example"], &["Speaker=name_list"]).is_err());
}

#[test]
fn two_speakers_of_one_name_change_nothing_the_second_time() {
    let csv = "start,title,speakers\n09:00,Lenses,Ada Example (North Lab); Ada Example (South Lab)";
    let programme = applied(&one_day(), csv);
    assert_eq!(programme[titled(&programme, "Lenses")].people.len(), 2);
}

#[test]
fn an_export_without_checksums_keeps_a_name_that_has_a_title() {
    let mut programme = applied(&one_day(), "start,title,speaker\n09:00,Lenses,Ada Example");
    let lenses = titled(&programme, "Lenses");
    programme[lenses].people[0].first_name = "Dr Ada".into();
    let csv = format!("Speakers,Contribution ID\nDr Ada Example,{}", programme[lenses].contribution_id.unwrap());
    assert_eq!(plan(&programme, &sheet(&csv, &programme), None).unwrap().0.steps, []);
}
