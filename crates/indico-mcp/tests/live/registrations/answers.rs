//! Registrants' answers, in lists and as filters.

use super::{ids, one, user_with};
use crate::support::*;

#[test]
fn answers_read_and_filter_alike_by_either_route() {
    let ann = lab().fixture("varied_registrations", json!({}));
    let form = json!({"event_id": ann["event_id"], "form_id": ann["form_id"]});
    let czechia = if lab().is_real_site() { "Tchéquie" } else { "Czechia" };
    let expected = json!({
        "Phone Number": "+00 555 0100", "Country": czechia, "Tours": "Cavern; Lake, by boat", "Arrival": "2027-05-03",
        "State": "Illinois", "Comments (2)": "-5 <b>degrees</b>\nat night", "Conference dinner": "Yes",
    });
    let titles: Vec<_> = expected.as_object().unwrap().keys().map(|title| title.to_uppercase()).collect();
    // A token that may not POST cannot choose the table's columns, and reads person by person.
    for token in ["manager", "manager_read_only"] {
        let mut agent = Agent::seeded(token);
        let listed = agent.all("list_registrations", with(&form, json!({"answers": titles})), "registrations");
        assert_eq!((&listed[0]["answers"], &listed[0]["tags"]), (&expected, &json!(["Guest"])), "{token}");
        for (field, equals, names) in [
            ("tours", json!("lake, by boat"), json!(["Ann Ames"])),
            ("Tours", json!("Museum"), json!(["Bob Ames"])),
            ("Conference dinner", json!(false), json!(["Bob Ames"])),
            ("Country", json!("Czechia"), json!(["Ann Ames"])),
            ("Tours", json!("Lake"), json!([])),
        ] {
            let found =
                agent.ok("list_registrations", with(&form, json!({"where": [{"field": field, "equals": equals}]})));
            assert_eq!(each(&found["registrations"], "name"), names, "{token} {field} {equals}");
            assert_eq!(found["warnings"].to_string().contains("Museum"), names == json!([]));
        }
    }
}

/// The form of the fixture `answered_form`, and its people.
fn answered(lodgers: usize) -> (Value, Value) {
    let made = lab().fixture("answered_form", json!({"lodgers": lodgers}));
    (json!({"event_id": made["event_id"], "form_id": made["form_id"]}), made["registrations"].clone())
}

#[test]
fn lists_show_answers_as_one_registration_does() {
    let (form, people) = answered(0);
    let expected = json!({
        "Établissement": "DESY", "Conference dinner": "Yes", "Meals": "Dinner (+1)",
        "Lodging": "Hostel, shared, 2027-05-02 to 2027-05-04", "Poster": "poster.pdf",
        "Sessions": "Plenary (2027-05-03 09:00); Tools; and more", "Companions": "Tom Thumb", "Tags": "optics",
        "Allergies": "None", "Position": "Fellow",
    });
    let titles: Vec<_> = expected.as_object().unwrap().keys().collect();
    for token in ["manager", "manager_read_only"] {
        let mut agent = Agent::seeded(token);
        let listed = agent.all("list_registrations", with(&form, json!({"answers": titles})), "registrations");
        assert_eq!(listed[0]["answers"], expected, "{token}");
        assert_eq!(
            (&listed[1]["answers"], &listed[1]["tags"]),
            (
                &json!({"Conference dinner": "No", "Meals": "Dinner, guest only", "Lodging": "None", "Sessions": "Plenary (2027-05-04 09:00)"}),
                &json!(["optics"])
            ),
            "{token}"
        );
        for (person, row) in people.as_array().unwrap().iter().zip(listed.as_array().unwrap()) {
            let single = agent.ok("get_registration", one(&form, person, json!({})));
            assert_eq!(single["name"], row["name"]);
            for title in &titles {
                assert_eq!(single["answers"][title], row["answers"][title], "{token} {title}");
            }
        }
    }
    assert_eq!(Agent::manager().ok("get_registration", one(&form, &people[0], json!({})))["price"], "60.00 EUR");
}

#[test]
fn where_selects_exactly_those_who_gave_the_answer() {
    let (form, _) = answered(0);
    let least_right = if is_old_indico() { "registration" } else { "registration_moderation" };
    let (ann, bob, cy) = ("Ann O'Neill", "Bob van Dyk", "Cy Young");
    for mut agent in [Agent::of(&user_with(&form, least_right)), Agent::seeded("manager_read_only")] {
        for (field, equals, names) in [
            ("Meals", "Dinner", json!([ann, cy])),
            ("Meals", "dinner, guest only", json!([bob])),
            ("Meals", "guest only", json!([cy])),
            ("Sessions", "Plenary", json!([ann, bob])),
            ("Sessions", "Plenary (2027-05-04 09:00)", json!([bob])),
            ("Sessions", "Tools; and more", json!([ann])),
            ("Tags", "optics", json!([ann])),
            ("Lodging", "Hostel, shared", json!([ann])),
            ("Position", "Fellow", json!([ann])),
            ("Allergies", "None", json!([ann])),
            ("Poster", "None", json!([])),
            ("Country", "DE", json!([ann])),
            ("Affiliation", "desy", json!([ann])),
            ("first_name", "Bob", json!([bob])),
        ] {
            let found =
                agent.ok("list_registrations", with(&form, json!({"where": [{"field": field, "equals": equals}]})));
            assert_eq!(each(&found["registrations"], "name"), names, "{field} {equals}");
        }
    }
}

#[test]
fn counts_tell_active_people_apart() {
    let ((form, _), mut agent) = (answered(0), Agent::manager());
    let diners = agent
        .ok("list_registrations", with(&form, json!({"where": [{"field": "Conference dinner", "equals": "yes"}]})));
    assert_eq!(
        json!([diners["total"], diners["active_count"], diners["by_state"]]),
        json!([2, 1, {"complete": 1, "withdrawn": 1}])
    );
    let listed = &agent.ok("list_registration_forms", json!({"event_id": form["event_id"]}))["forms"][0];
    assert_eq!(json!([listed["registration_count"], listed["active_count"]]), json!([4, 3]));
}

#[test]
fn names_are_whole_whatever_format_indico_shows() {
    let (form, people) = answered(0);
    for token in ["manager", "manager_read_only"] {
        let found = Agent::seeded(token).ok("list_registrations", with(&form, json!({"query": "dyk bob"})));
        assert_eq!(each(&found["registrations"], "name"), json!(["Bob van Dyk"]), "{token}");
    }
    let mut agent = Agent::manager();
    assert_eq!(agent.ok("set_checkin", one(&form, &people[0], json!({"checked_in": true})))["name"], "Ann O'Neill");
    let both = ids(&people.as_array().unwrap()[1..3]);
    let done = agent.ok("moderate_registration", with(&form, json!({"registration_ids": both, "action": "approve"})));
    assert_eq!(json!([done["skipped"][0]["name"], done["approved"][0]["name"]]), json!(["Bob van Dyk", "Cy Young"]));
}

#[test]
fn many_stays_are_listed_with_their_days_in_a_few_requests() {
    let (form, _) = answered(10);
    let user = user_with(&form, "registration");
    let question = with(&form, json!({"query": "late", "answers": ["Lodging"]}));
    let listed = Agent::of(&user).all("list_registrations", question, "registrations");
    let stays = (0..10).map(|number| format!("Hostel, shared, 2027-05-02 to 2027-05-0{}", number % 5 + 3));
    assert_eq!(each(&each(&listed, "answers"), "Lodging"), stays.collect::<Value>());
    // That release's export has the days in the user's language, so each person is read. One request tells the currency.
    assert_eq!(lab().requests_by(user["token"].as_str().unwrap()).len(), if is_old_indico() { 15 } else { 5 });
}
