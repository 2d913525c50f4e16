//! Sheets with a row for each person.

use lab::Proxy;
use tempfile::TempDir;

use super::*;

struct Clerk {
    agent: Agent,
    proxy: Proxy,
    folder: TempDir,
}

impl Clerk {
    fn new() -> Self {
        let (proxy, folder) = (Proxy::start(lab().url()), TempDir::new().unwrap());
        let settings =
            [("INDICO_TOKEN", lab().token("manager")), ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap())];
        Self { agent: Agent::at(proxy.url(), &settings), proxy, folder }
    }

    fn sheet(&self, form: &Value, content: impl AsRef<[u8]>) -> Value {
        let file = self.folder.path().join("people");
        std::fs::write(&file, content).unwrap();
        with(form, json!({"file_path": file}))
    }
}

fn email(person: &Value) -> &str {
    person["email"].as_str().unwrap()
}

#[test]
fn bank_transfers_are_marked_as_paid_from_the_banks_own_sheet() {
    let ((form, people), mut clerk) = (form_of("paying_people", json!({"count": 11})), Clerk::new());
    let rows = people[1..].iter().map(|it| format!("Müller; {} ;1.200,50\r\n;;\r\n", email(it).to_uppercase()));
    let text = format!("Überweisungen, März\r\n\r\nName;E-Mail;Betrag\r\n{}", rows.collect::<String>());
    let sheet = clerk.sheet(&form, text.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    clerk.agent.refuses(UPDATE, sheet.clone(), "invalid_input", "\"Betrag\"");
    let done = clerk.agent.ok(UPDATE, with(&sheet, json!({"paid": true})));
    assert_eq!((count(&form, &format!("state = 1 and {IS_PAID}")), &done["updated"]), (json!(10), &json!(10)));
    assert_eq!((mails(&people[0]).len(), mails(&people[1]).len()), (0, 1));
    assert_eq!(clerk.agent.changes_only(UPDATE, with(&sheet, json!({"paid": true})), &[])["unchanged"], 10);
    undo(&mut clerk.agent, &done);
    assert_eq!(count(&form, &format!("state = 5 and not {IS_PAID}")), 11);
}

#[test]
fn many_are_corrected_at_about_a_request_each() {
    let ((form, people), mut clerk) = (form_of("registrations", json!({"count": 24})), Clerk::new());
    let row = |(n, it): (usize, &Value)| {
        format!("{},Someone,\"'+Late, by {} days\",{}\n", it["registration_id"], n % 2, ["Vegan", ""][n % 2])
    };
    let rows: String = people.iter().enumerate().map(row).collect();
    let sheet = clerk.sheet(&form, format!("\u{feff}registration_id,name,Comments,Food\n{rows}"));
    let (before, sheet) = (lab().essence(form["event_id"].clone()), with(&sheet, json!({"columns": ["food=Diet"]})));
    let done = clerk.agent.ok(UPDATE, sheet);
    assert!(clerk.proxy.seen().len() <= 24 + 12, "{:#?}", clerk.proxy.seen());
    let counts =
        [("Comments", "+Late, by 1 days"), ("Diet", "Vegan")].map(|(title, text)| count(&form, &answered(title, text)));
    assert_eq!(json!(counts), json!([12, 16]));
    undo(&mut clerk.agent, &done);
    assert_eq!(before.diff(&lab().essence(form["event_id"].clone())), []);
}

#[test]
fn an_exported_list_changes_only_the_cell_that_was_edited() {
    let ((form, people), folder) = (form_of("answered_form", json!({})), TempDir::new().unwrap());
    let path = folder.path().to_str().unwrap();
    let mut agent = Agent::with(&[
        ("INDICO_TOKEN", lab().token("manager")),
        ("INDICO_UPLOAD_DIR", path),
        ("INDICO_DOWNLOAD_DIR", path),
    ]);
    let mut export = |format| {
        let saved = agent.ok("export_file", with(&form, json!({"what": "registrations", "format": format})));
        saved["saved_to"].as_str().unwrap().to_owned()
    };
    let (workbook, text) = (export("xlsx"), export("csv"));
    assert_eq!(agent.changes_only(UPDATE, with(&form, json!({"file_path": workbook})), &[])["unchanged"], 4);
    std::fs::write(&text, std::fs::read_to_string(&text).unwrap().replace("Fellow", "Reader")).unwrap();
    let [done, _] = agent.is_undone_exactly(UPDATE, with(&form, json!({"file_path": text})), false);
    assert_eq!(each(&done["registrations"], "registration_id"), json!([people[0]["registration_id"]]));
    assert_eq!(done["registrations"][0]["changed"], json!({"Position": {"from": "Fellow", "to": "Reader"}}));
}

#[test]
fn an_unclear_sheet_is_refused_with_all_its_causes() {
    let ((form, people), mut clerk) = (form_of("registrations", json!({})), Clerk::new());
    let (ann, bob, id) = (email(&people[0]), email(&people[1]), &people[0]["registration_id"]);
    for (content, named) in [
        ("Who,Diet\nAnn,Vegan".to_owned(), &["email", "\"Who\""][..]),
        (format!("email,Diet\n{ann},Vegan\n{ann},Vegan\nno@example.org,Vegan\n,Vegan"), &["Row 3", "Row 4", "Row 5"]),
        (format!("email,Diet\n{ann},Vegan\n{bob},Paleo"), &["Paleo", "Vegetarian"]),
        (format!("email,Comments\n{ann},Late, sorry"), &["column 3"]),
        (format!("email,Comments\n{ann},\"Late"), &["Row 2", "quotation"]),
        (format!("email,paid\n{ann},half"), &["Row 2", "half"]),
        (format!("registration_id,email,Diet\n{id},{bob},Vegan"), &["new_email", ann]),
        (format!("email,E-Mail,Diet\n{ann},{bob},Vegan"), &["\"E-Mail\""]),
    ] {
        let sheet = clerk.sheet(&form, content);
        assert_mentions_all(clerk.agent.refusal(UPDATE, sheet, "invalid_input"), named);
    }
}

#[test]
fn a_column_of_ids_may_have_indicos_short_numbers_unless_both_fit() {
    let ((form, people), mut clerk) = (form_of("registrations", json!({})), Clerk::new());
    let renumber = |number: &Value| {
        let id = &people[1]["registration_id"];
        lab().sql(&format!(
            "update event_registration.registrations set friendly_id = {number} where id = {id} returning id"
        ))
    };
    renumber(&json!(900_000));
    let sheet = clerk.sheet(&form, "ID\tComments\n#900000\tBy number");
    assert_eq!(clerk.agent.ok(UPDATE, sheet)["registrations"][0]["registration_id"], people[1]["registration_id"]);
    lab().sql(&format!(
        "update event_registration.registrations set friendly_id = friendly_id + 1000000 where event_id = {} returning id",
        form["event_id"]
    ));
    let sheet = clerk.sheet(&form, format!("ID\tComments\n{}\tBy id", people[0]["registration_id"]));
    assert_eq!(
        clerk.agent.ok(UPDATE, sheet.clone())["registrations"][0]["registration_id"],
        people[0]["registration_id"]
    );
    renumber(&people[0]["registration_id"]);
    clerk.agent.refuses(UPDATE, sheet, "invalid_input", "ID=registration_id");
}

#[test]
fn people_are_registered_from_a_workbook() {
    let ((form, people), mut clerk) = (form_of("registrations", json!({})), Clerk::new());
    let (zoe, yan) = (format!("zoe.f{}@example.org", form["form_id"]), format!("yan.f{}@example.org", form["form_id"]));
    let rows = [
        &["Summer school"][..],
        &["Surname", "First name", "Contact", "Institute", "Diet"],
        &["Ørsted", "Zoë", &zoe, "Bog Institute", "vegan"],
        &[],
        &["Li", "Yan", &yan],
        &["Known", "Ann", email(&people[0])],
    ];
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for name in ["Draft", "Final"] {
        let tab = workbook.add_worksheet().set_name(name).unwrap();
        for (number, row) in (0..).zip(rows) {
            tab.write_row(number, 0, row.iter().copied()).unwrap();
        }
    }
    let sheet = with(&clerk.sheet(&form, workbook.save_to_buffer().unwrap()), json!({"columns": ["Contact=email"]}));
    clerk.agent.refuses("register", sheet.clone(), "invalid_input", "\"Final\"");
    let done = clerk.agent.ok("register", with(&sheet, json!({"tab": "final"})));
    assert_eq!(each(&done["registrations"], "name"), json!(["Zoë Ørsted", "Yan Li"]));
    assert_eq!(each(&done["skipped"], "email"), json!([people[0]["email"]]));
    let (diet, affiliation) = (answered("Diet", "Vegan"), answered("Affiliation", "Bog Institute"));
    assert_eq!(count(&form, &format!("last_name = 'Ørsted' and {diet} and {affiliation}")), 1);
    let nameless = clerk.sheet(&form, "first_name,last_name,email\nAl,,al@example.org\nBo,Berg,bo@");
    assert_mentions_all(clerk.agent.refusal("register", nameless, "invalid_input"), &["Row 2", "Row 3"]);
}
