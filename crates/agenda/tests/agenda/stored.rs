//! Sheets as releases exported them, and as LibreOffice saved those again. They must apply for good: never edit one.

use indico_agenda::{Programme, Status, sheet};
use indico_model::ids::{ContributionId, EntryId, EventId, SubcontributionId};
use serde_json::json;

use crate::unscheduled::with_items;
use crate::{carry_out, conference, outline, plan, titled};

/// The event that they were exported from.
fn event() -> Programme {
    let zoe =
        json!({"first_name": "Zoë", "last_name": "Exemple", "email": "zoe@example.org", "affiliation": "North Lab"});
    let items = json!([
        {"title": "=Lenses", "session": "Optics", "room_name": "Aula", "persons": [zoe], "description": "Bent\n\nglass"},
        {"title": "May 5", "kind": "subcontribution", "duration_minutes": 5},
        {"title": "Coffee", "kind": "break", "duration_minutes": 30},
        {"title": "007", "scheduled": false},
    ]);
    let mut event = with_items(&conference(), items);
    let [block, talk, coffee, unscheduled] = ["Optics", "=Lenses", "Coffee", "007"].map(|title| titled(&event, title));
    event.event_id = Some(EventId(385));
    (event[block].entry_id, event[coffee].entry_id) = (Some(EntryId(4600)), Some(EntryId(4601)));
    (event[talk].contribution_id, event[unscheduled].contribution_id) =
        (Some(ContributionId(4211)), Some(ContributionId(4212)));
    event[talk].subcontributions[0].id = Some(SubcontributionId(186));
    event
}

/// The same after someone has changed every cell of the talk's row.
fn changed_since() -> Programme {
    let talk = json!({"contribution_id": 4211, "title": "Prisms", "start": "2027-03-27T09:05", "duration_minutes": 10,
        "room_name": "Hall", "persons": [{"last_name": "Test"}], "description": "Flat"});
    with_items(
        &event(),
        json!([talk, {"subcontribution_id": 186, "title": "June 6"}, {"contribution_id": 4212, "title": "8"}]),
    )
}

fn read(name: &str, event: &Programme) -> indico_agenda::Agenda {
    sheet::read(&std::fs::read(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap(), event).unwrap()
}

#[test]
fn a_sheet_of_version_1_applies_every_cell() {
    for name in ["export-1.csv", "export-1.xlsx"] {
        let (exported, now) = (event(), changed_since());
        assert_eq!(plan(&exported, &read(name, &exported), None).unwrap().0.steps, [], "{name}");
        let result = carry_out(&plan(&now, &read(name, &now), None).unwrap().0);
        let cells = |event: &Programme| {
            let key = titled(event, "=Lenses");
            (outline(event), event.room_of(key).to_owned(), event[key].people.clone(), event[key].description.clone())
        };
        assert_eq!(cells(&result), cells(&exported), "{name}");
    }
}

#[test]
fn a_sheet_of_version_2_knows_that_no_cell_was_edited() {
    for name in ["export-2.csv", "export-2.xlsx", "export-2-libreoffice.csv", "export-2-libreoffice.ods"] {
        let now = changed_since();
        let (_, outcomes) = plan(&now, &read(name, &now), None).unwrap();
        assert_eq!(outcomes.iter().map(|item| item.status).collect::<Vec<_>>(), [Status::Unchanged; 5], "{name}");
    }
}
