//! Sheets with a row for each person.

use lab::Proxy;
use tempfile::TempDir;

use super::*;

pub(super) struct Clerk {
    pub agent: Agent,
    pub proxy: Proxy,
    folder: TempDir,
}

impl Clerk {
    pub fn new() -> Self {
        Self::with_seconds("600")
    }

    pub fn with_seconds(budget: &str) -> Self {
        let (proxy, folder) = (Proxy::start(lab().url()), TempDir::new().unwrap());
        let settings = [
            ("INDICO_TOKEN", lab().token("manager")),
            ("INDICO_UPLOAD_DIR", folder.path().to_str().unwrap()),
            ("INDICO_TIME_BUDGET", budget),
        ];
        Self { agent: Agent::at(proxy.url(), &settings), proxy, folder }
    }

    pub fn sheet(&self, form: &Value, content: impl AsRef<[u8]>) -> Value {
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
    clerk.agent.refuses(UPDATE, sheet.clone(), "invalid_input", "marks nobody as paid");
    let done = clerk.agent.ok(UPDATE, with(&sheet, json!({"paid": true})));
    assert_eq!((count(&form, &format!("state = 1 and {IS_PAID}")), &done["updated"]), (json!(10), &json!(10)));
    assert_eq!((mails(&people[0]).len(), mails(&people[1]).len()), (0, 1));
    assert_eq!(clerk.agent.changes_only(UPDATE, with(&sheet, json!({"paid": true})), &[])["unchanged"], 10);
    undo(&mut clerk.agent, &done);
    assert_eq!(count(&form, &format!("state = 5 and not {IS_PAID}")), 11);
}

#[test]
fn an_amount_that_is_not_the_price_marks_nobody_as_paid() {
    let ((form, people), mut clerk) = (form_of("paying_people", json!({"count": 7})), Clerk::new());
    let transfers = |clerk: &Clerk, heading: &str, amounts: &[&str]| {
        let rows = people[1..].iter().zip(amounts).map(|(it, amount)| format!("\n{};{amount}", email(it)));
        with(&clerk.sheet(&form, format!("Courriel;{heading}{}", rows.collect::<String>())), json!({"paid": true}))
    };
    let mixed = transfers(&clerk, "Montant", &["50", "1'200.50", "CHF 1200.50", "", "half", "-1.200,50"]);
    let refusal = clerk.agent.refusal(UPDATE, mixed, "conflict");
    let short = "Row 2: Payer1 Müller sent 50.00 EUR, but the price is 1200.50 EUR";
    assert_mentions_all(&refusal, &[short, "1200.50 CHF", "Row 5", "half", "-1200.50 EUR", "registration_ids"]);
    assert!(!refusal.contains("Row 3"), "{refusal}");
    for (heading, amount) in [("Amount (USD)", "1200.50"), ("Betrag;Währung", "1200,50;USD")] {
        let foreign = transfers(&clerk, heading, &[amount]);
        clerk.agent.refuses(UPDATE, foreign, "conflict", "1200.50 USD");
    }
    let unnamed = transfers(&clerk, "Eingang", &["EUR 1,200.50", "1 200,50 €"]);
    clerk.agent.refuses(UPDATE, unnamed.clone(), "invalid_input", "\"Eingang\"");
    clerk.agent.ok(UPDATE, with(&unnamed, json!({"columns": ["Eingang=amount"]})));
    assert_eq!(count(&form, IS_PAID), 2);
    let again = transfers(&clerk, "Amount", &["50"]);
    assert_mentions(&clerk.agent.changes_only(UPDATE, again, &[])["warnings"], "50.00 EUR");
}

#[test]
fn ticks_and_headings_are_understood_in_other_languages() {
    let ((form, people), mut clerk) = (form_of("paying_people", json!({"count": 5})), Clerk::new());
    let headers = [
        "Nom;Prénom;Courriel;Payé",
        "Name;Vorname;E-Mail-Adresse;Bezahlt",
        "Apellidos;Nombre;Correo;Pagado",
        "Cognome;Nome;Email;Pagato",
    ];
    for ((header, tick), person) in headers.into_iter().zip(["x", "✔\u{fe0f}", "Sí", "pagato"]).zip(&people[1..]) {
        let sheet = clerk.sheet(&form, format!("{header};Conference dinner\nRoy;Zoé;{};{tick};X", email(person)));
        clerk.agent.ok(UPDATE, sheet);
    }
    let dines = answered("Conference dinner", "true");
    assert_eq!(count(&form, &format!("first_name = 'Zoé' and last_name = 'Roy' and {IS_PAID} and {dines}")), 4);
    let whole_name = clerk.sheet(&form, format!("Nom;Prénom;Courriel\nZoé Roy;Zoé;{}", email(&people[1])));
    assert_mentions(&clerk.agent.changes_only(UPDATE, whole_name, &[])["warnings"][0], "Nom");
}

#[test]
fn one_refusal_has_every_bad_heading_row_and_cell() {
    let ((form, people), mut clerk) = (form_of("registrations", json!({})), Clerk::new());
    let (ann, bob, cy) = (email(&people[0]), email(&people[1]), email(&people[2]));
    let rows = format!("{ann},Paleo,maybe,half,1\nno@example.org,,,soon\n{bob},Keto\n{cy},Keto");
    let sheet = clerk.sheet(&form, format!("email,Diet,Conference dinner,paid,Settled\n{rows}"));
    let named = [
        "\"Settled\"",
        "paid, amount",
        "\"Comments\"",
        "Paleo",
        "maybe",
        "half",
        "no@example.org",
        "soon",
        "Rows 4, 5",
    ];
    assert_mentions_all(clerk.agent.refusal(UPDATE, sheet, "invalid_input"), &named);

    let rows = "Al,,al@,Paleo,,1\nBo,Berg,bo@example.org,Keto,maybe\nBob,Berg,BO@example.org";
    let sheet = clerk.sheet(&form, format!("Prénom,Nom,Courriel,Diet,Conference dinner,Age\n{rows}"));
    let named = ["\"Age\"", "no last_name", "al@", "Paleo", "Row 3: Diet", "maybe", "Row 4: row 3"];
    assert_mentions_all(clerk.agent.refusal("register", sheet, "invalid_input"), &named);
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

#[test]
fn a_column_with_no_amount_in_it_marks_nobody_as_paid() {
    let ((form, people), mut clerk) = (form_of("paying_people", json!({"count": 2})), Clerk::new());
    let who = email(&people[1]);
    for (text, columns) in [
        (format!("Date;Courriel;Montant\n05.01.2027;{who};"), json!([])),
        (format!("Courriel;Crédit;Débit\n{who};;1200.50"), json!(["Débit=ignore"])),
        (format!("Courriel;Eingang\n{who};"), json!(["Eingang=amount"])),
    ] {
        let sheet = with(&clerk.sheet(&form, text), json!({"paid": true, "columns": columns}));
        clerk.agent.refuses(UPDATE, sheet, "invalid_input", "is empty");
    }
    assert_eq!(count(&form, IS_PAID), 0);
}

#[test]
fn a_banks_list_names_payers_by_their_whole_names_and_ends_in_a_total() {
    let ((form, people), mut clerk) = (form_of("paying_people", json!({"count": 6})), Clerk::new());
    let transfers = |clerk: &Clerk, text: &str| with(&clerk.sheet(&form, text), json!({"paid": true}));
    let halves = transfers(&clerk, "Date;Nom;Prénom;Montant\n05.01.2027;MULLER;Payer1;1'200.50\n;Total;;1'200.50");
    assert_mentions_all(&clerk.agent.ok(UPDATE, halves)["warnings"], &["whole names", "Row 3"]);
    let whole = transfers(&clerk, "Name;Betrag\nMüller, Payer2;1200,50");
    clerk.agent.ok(UPDATE, whole);
    let paid = |person: &Value| count(&form, &format!("{IS_PAID} and email = '{}'", email(person)));
    assert_eq!((paid(&people[1]), paid(&people[2])), (json!(1), json!(1)));

    let again =
        json!({"form_id": form["form_id"], "name": "Payer4 Müller", "email": format!("other.{}", email(&people[4]))});
    let namesake = lab().fixture("submitted_registration", again);
    let unclear = transfers(&clerk, "Name;Betrag\nMüller;1200,50\nPayer4 Müller;1200,50\nPayer3 Müller;1200,50");
    assert_mentions_all(clerk.agent.refusal(UPDATE, unclear, "not_found"), &["Row 2", "Row 3", &namesake.to_string()]);
    assert_eq!(count(&form, IS_PAID), 2);
}

#[test]
fn dates_are_read_as_their_column_spells_them() {
    let ((form, people), mut clerk) = (form_of("arriving_people", json!({})), Clerk::new());
    let arrivals = |clerk: &Clerk, one: &str, other: &str| {
        clerk.sheet(&form, format!("Email;Arrival\n{};{one}\n{};{other}", email(&people[0]), email(&people[1])))
    };
    let unclear = arrivals(&clerk, "05/06/2027", "06/06/2027");
    clerk.agent.refuses(UPDATE, unclear, "invalid_input", "2027-06-05 or 2027-05-06");
    let settled = arrivals(&clerk, "05/06/2027", "13.06.2027");
    clerk.agent.ok(UPDATE, settled);
    for day in ["2027-06-05", "2027-06-13"] {
        assert_eq!(count(&form, &answered("Arrival", &format!("{day}T00:00:00"))), 1);
    }
}
