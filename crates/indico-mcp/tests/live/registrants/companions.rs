//! Accompanying persons as an answer.

use super::sheets::Clerk;
use super::*;

fn companions(person: &Value) -> Value {
    stored(&format!(
        "select d.data from event_registration.registration_data d
         join event_registration.form_field_data v on v.id = d.field_data_id
         join event_registration.form_items i on i.id = v.field_id
         where registration_id = {} and input_type = 'accompanying_persons'",
        person["registration_id"]
    ))
}

fn families(clerk: &Clerk, form: &Value, partners: &[&str]) -> Value {
    let row = |(n, partners)| format!("\nHost,No{n},host{n}.f{}@example.org,\"{partners}\"", form["form_id"]);
    let rows: String = partners.iter().enumerate().map(row).collect();
    with(&clerk.sheet(form, format!("first_name,last_name,email,Partners{rows}")), json!({"max_price": 80}))
}

#[test]
fn companions_are_entered_within_their_limits_and_at_their_price() {
    let (form, mut clerk) = (lab().fixture("family_form", json!({"capacity": 6})), Clerk::new());
    let bad = families(&clerk, &form, &["Al Ash; Bo Berg; Cy Cole", "Tom", "Tom Thumb, Ann Lee"]);
    assert_mentions_all(clerk.agent.refusal("register", bad, "invalid_input"), &["at most 2", "Row 3", "Row 4"]);
    let too_many = families(&clerk, &form, &["Al Ash; Bo Berg", "", "Cy Cole; Di Dunn"]);
    clerk.agent.refuses("register", too_many, "conflict", "Row 4: Partners: the form's capacity leaves room for 1");

    let sheet = families(&clerk, &form, &["Jo van Dyk; García López, Ana", "", "no"]);
    let people = clerk.agent.ok("register", sheet)["registrations"].as_array().unwrap().clone();
    assert_eq!(people[0]["price"], "80.00 EUR");
    assert_eq!(each(&companions(&people[0]), "lastName"), json!(["van Dyk", "García López"]));
    let tally = format!("list-registrations {} --form-id {} --tally Partners --csv", form["event_id"], form["form_id"]);
    let lines = "\u{feff}question,answer,people,guests\nPartners,No,2,\nPartners,Yes,1,2\n";
    assert_eq!(Person::manager().runs(&tally).out, lines);
    let one_more = answers(&[("Partners", "Cy Cole")]);
    clerk.agent.refuses(UPDATE, chosen(&form, &people[1..], one_more.clone()), "conflict", "room for 0");
    let [done, _] = clerk.agent.is_undone_exactly(UPDATE, chosen(&form, &people[2..], one_more), false);
    assert_eq!(done["registrations"][0]["changed"]["price"]["to"], "40.00 EUR");
}

#[test]
fn a_companion_who_stays_keeps_their_ticket() {
    let ((form, people), mut agent) = (form_of("answered_form", json!({})), Agent::manager());
    let before = companions(&people[0]);
    let both = json!({"answers": [{"question": "Companions", "choices": ["Ann Lee", "Tom Thumb"]}]});
    let done = agent.ok(UPDATE, chosen(&form, &people[..1], both));
    assert_eq!(
        done["registrations"][0]["changed"]["Companions"],
        json!({"from": "Tom Thumb", "to": "Ann Lee; Tom Thumb"})
    );
    assert_eq!(companions(&people[0])[1], before[0]);
    undo(&mut agent, &done);
    assert_eq!(companions(&people[0]), before);
    agent.is_undone_exactly(UPDATE, chosen(&form, &people[..1], answers(&[("Companions", "")])), false);
}

#[test]
fn anonymous_companions_are_a_number() {
    if is_old_indico() {
        return;
    }
    let (form, mut clerk) = (lab().fixture("family_form", json!({"is_anonymous": true})), Clerk::new());
    let sheet = families(&clerk, &form, &["2"]);
    let people = clerk.agent.ok("register", sheet)["registrations"].as_array().unwrap().clone();
    assert_eq!(json!([companions(&people[0]), people[0]["price"]]), json!([2, "80.00 EUR"]));
    clerk.agent.refuses(UPDATE, chosen(&form, &people, answers(&[("Partners", "Al Ash")])), "invalid_input", "number");
    clerk.agent.is_undone_exactly(UPDATE, chosen(&form, &people, answers(&[("Partners", "0")])), false);
}
