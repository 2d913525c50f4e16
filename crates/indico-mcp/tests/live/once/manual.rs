//! The commands that the manual shows do work. Those of one page run in order, on a terminal, as one job.
//!
//! A block labelled `sh` has commands, one labelled `console` a command after `$` and lines that it must print, and
//! one labelled `csv NAME` a file that later commands read.

use lab::HttpServer;
use regex_lite::{Captures, Regex};
use tempfile::TempDir;

use crate::support::manual::{Page, pages};
use crate::support::*;

const SHOWN_SITE: &str = "https://indico.example.org";
const SHOWN_CHANGE: &str = "c4f09a1b27e";
const SHOWN_FINGERPRINT: &str = "9d1c07be52a4f863";

/// Those with a test of their own. All others are run on the seed, and may only read.
const JOBS: [&str; 7] =
    ["getting-started", "weekly-meeting", "programme", "registration", "abstracts", "undo", "hosting"];

/// Someone who has signed in, and types what a page shows.
struct Follower {
    person: Person,
    folder: TempDir,
    token: String,
    /// For each id that the page shows, the query that finds the real one once a command names it.
    ids: Vec<(u32, String)>,
    /// Other words of the page, and what is typed in their place. Later ones win.
    words: Vec<(&'static str, String)>,
}

impl Follower {
    fn with_token(token: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let person = Person::without_settings().inside(folder.path()).with("COLUMNS", 100);
        let person = person.with("HOME", folder.path().display());
        let person = person.with("INDICO_DATA_DIR", folder.path().join("data").display());
        person.gets(&format!("login {} --with-token <<END\n{token}\nEND", lab().url()));
        let words = vec![(SHOWN_SITE, lab().url().to_owned())];
        Self { person, folder, token: token.to_owned(), ids: Vec::new(), words }
    }

    /// The manager of a new category, which pages call 4. They call its first event 7.
    fn organiser() -> Self {
        let (user, category) = (account("Ada Example"), lab().fixture("category", json!({}))["category_id"].take());
        lab().fixture("category_access", json!({"category_id": category, "manager_ids": [user["user_id"]]}));
        let mut follower = Self::with_token(user["token"].as_str().unwrap());
        // Deadlines must stay in the future.
        follower.words.push(("2027-", "2036-".to_owned()));
        follower.words.push(("ada@example.org", user["email"].as_str().unwrap().to_owned()));
        follower
            .calls(4, format!("select {category}"))
            .calls(7, "select min(id) from events.events where category_id = $4")
    }

    fn organiser_of(event: Value) -> Self {
        let follower = Self::organiser();
        lab().fixture("event", with(&event, json!({"category_id": follower.real(4), "start": "2036-05-03T09:00"})));
        follower
    }

    /// In `query`, `$7` is the real id of what the page calls 7.
    fn calls(mut self, shown: u32, query: impl ToString) -> Self {
        self.ids.push((shown, query.to_string()));
        self
    }

    fn real(&self, shown: u32) -> Value {
        // Left as it stands, it would be one of the seed's, which other tests read.
        let (_, query) = self.ids.iter().find(|(id, _)| *id == shown).unwrap_or_else(|| panic!("what is {shown}?"));
        self.stored(query)
    }

    fn stored(&self, query: &str) -> Value {
        stored(&self.with_real_ids(query, r"()\$(\d+)"))
    }

    fn with_real_ids(&self, text: &str, pattern: &str) -> String {
        let real = |found: &Captures| format!("{}{}", &found[1], self.real(found[2].parse().unwrap()));
        Regex::new(pattern).unwrap().replace_all(text, real).into_owned()
    }

    fn with_real_words(&self, text: &str) -> String {
        self.words.iter().rev().fold(text.to_owned(), |text, (shown, real)| text.replace(shown, real))
    }

    fn types(&mut self, shown: &str) -> Ran {
        let ids = r"(^[a-z-]+ |-ids? |-talks |/(?:event|category|contributions)/)(\d+)\b";
        let line = self.with_real_words(&self.with_real_ids(shown.split(" | ").next().unwrap(), ids));
        let ran = self.person.converses(&line, &[("[1/2]", "2"), ("folder]", "n"), ("unseen", &self.token)]);
        for (word, pattern) in [(SHOWN_CHANGE, r"indico-mcp undo (\w+)"), (SHOWN_FINGERPRINT, r"ingerprint\W+(\w{16})")]
        {
            self.words.extend(Regex::new(pattern).unwrap().captures(&ran.out).map(|found| (word, found[1].to_owned())));
        }
        println!("$ indico-mcp {shown}\n{}", ran.out);
        ran
    }

    fn follows(mut self, page: &str) -> Self {
        for block in Page::read(page).blocks {
            match block.label.split(' ').collect::<Vec<_>>()[..] {
                ["csv", name] => {
                    std::fs::write(self.folder.path().join(name), self.with_real_words(&block.text)).unwrap()
                }
                ["sh"] => {
                    for line in block.text.lines().filter_map(|line| line.strip_prefix("indico-mcp ")) {
                        assert_eq!(self.types(line).code, Some(0), "{page}: {line}");
                    }
                }
                ["console"] => self.sees(page, &block.text),
                _ => {}
            }
        }
        self
    }

    /// Widths of columns and ends of lines may differ, and `…` stands for what is left out.
    fn sees(&mut self, page: &str, exchange: &str) {
        let (line, shown) = exchange.strip_prefix("$ indico-mcp ").unwrap().split_once('\n').unwrap();
        let unspaced = |text: &str| text.split_whitespace().collect::<String>();
        let printed = unspaced(&self.types(line).out);
        for piece in self.with_real_words(shown).split('…') {
            assert!(printed.contains(&unspaced(piece)), "{page}: {line} does not print {piece}");
        }
    }

    /// How many rows follow `from`.
    #[track_caller]
    fn finds(&self, count: usize, rows: &str) {
        assert_eq!(self.stored(&format!("select count(*) from {rows}")), count, "{rows}");
    }
}

fn guide(name: &str) -> String {
    assert!(JOBS.contains(&name));
    format!("docs/guides/{name}.md")
}

fn talk(title: &str) -> String {
    format!("select id from events.contributions where event_id = $7 and title = '{title}'")
}

#[test]
fn the_pages_that_only_read() {
    let seed = lab().seed();
    let slides = "from attachments.attachments a join attachments.folders f on f.id = a.folder_id \
        join events.events e on e.id = f.event_id where e.category_id = $2 and a.title = 'slides.pdf'";
    let has_commands = |page: &str| Page::read(page).blocks.iter().any(|block| block.text.contains("indico-mcp "));
    let others: Vec<_> =
        pages().into_iter().filter(|page| !JOBS.map(guide).contains(page) && has_commands(page)).collect();
    assert!(others.len() >= 4, "{others:?}");
    for page in others {
        let reader = Follower::with_token(lab().token("manager_read_only"));
        reader.person.gets("settings --read-only");
        reader
            .calls(2, format!("select {}", seed["series"]["category_id"]))
            .calls(56, format!("select max(e.id) {slides}"))
            .calls(29, format!("select a.id {slides} and e.id = $56"))
            .calls(7, format!("select {}", seed["full"]["event_id"]))
            .calls(999_999, "select 999999")
            .follows(&page);
    }
}

#[test]
fn getting_started() {
    let signed_out = Follower::organiser_of(json!({})).follows(&guide("getting-started"));
    assert_mentions(signed_out.person.fails("list-my-events", 2), "login");
}

#[test]
fn a_weekly_meeting() {
    let chair = Follower::organiser()
        .calls(12, talk("News"))
        .calls(8, "select id from events.events where category_id = $4 and start_dt::date = '2036-05-11'")
        .calls(9, "select id from events.events where category_id = $4 and start_dt::date = '2036-05-18'");
    std::fs::copy(sample("beamer.pdf"), chair.folder.path().join("slides.pdf")).unwrap();
    let done = chair.follows(&guide("weekly-meeting"));
    done.finds(
        13,
        "events.contributions c join events.events e on e.id = event_id where category_id = $4 and not c.is_deleted",
    );
    done.finds(9, "events.events where category_id = $4 and start_dt::time = '08:00'");
    done.finds(1, "events.events where id = $8 and label_id is not null");
    done.finds(1, "attachments.folders where contribution_id = $12");
    done.finds(1, "events.notes where event_id = $7 and html like '%by Friday%'");
}

#[test]
fn a_programme() {
    let done = Follower::organiser().calls(12, talk("Lenses")).follows(&guide("programme"));
    done.finds(3, "events.timetable_entries where event_id = $7 and contribution_id is not null");
    done.finds(1, "events.contributions where id = $12 and duration = '45 minutes'");
    done.finds(
        1,
        "events.logs where event_id = $7 and data->>'subject' like '%Your slides' and data->>'body' like '%Lenses%'",
    );
}

#[test]
fn registration() {
    let registrant =
        |name| format!("select id from event_registration.registrations where event_id = $7 and first_name = '{name}'");
    let done = Follower::organiser_of(json!({}))
        .calls(2, "select id from event_registration.forms where event_id = $7")
        .calls(40, registrant("Ada"))
        .calls(41, registrant("Bo"))
        .follows(&guide("registration"));
    done.finds(3, "event_registration.registrations where event_id = $7");
    done.finds(1, "event_registration.registrations where id = $41 and transaction_id is not null and checked_in");
    done.finds(2, "events.logs where event_id = $7 and data->>'subject' like '%Your fee'");
}

#[test]
fn abstracts() {
    let done = Follower::organiser_of(json!({}))
        .calls(3, "select id from events.tracks where event_id = $7")
        .calls(21, "select id from event_abstracts.abstracts where event_id = $7")
        .calls(12, "select id from events.contributions where abstract_id = $21")
        .follows(&guide("abstracts"));
    done.finds(1, "event_abstracts.abstract_reviews where abstract_id = $21");
    done.finds(1, "events.timetable_entries where contribution_id = $12");
}

#[test]
fn undoing() {
    let done = Follower::organiser_of(json!({"title": "Optics workshop"})).follows(&guide("undo"));
    done.finds(1, "events.events where id = $7 and title = 'Optics workshop'");
    done.finds(2, "events.logs where event_id = $7 and data::text like '%Otpics%'");
}

#[test]
fn hosting() {
    let (mut exported, mut without_token) = (Vec::new(), Vec::new());
    let shell: String = Page::read(guide("hosting")).blocks.into_iter().map(|block| block.text).collect();
    let shell = shell.replace(SHOWN_SITE, lab().url()).replace('…', OAUTH_KEY);
    for line in shell.lines() {
        if let Some(settings) = line.strip_prefix("export ") {
            exported.extend(settings.split(' ').map(|setting| setting.split_once('=').unwrap()));
        } else if let Some(options) = line.strip_prefix("indico-mcp --transport http --port 8001 ") {
            let server = HttpServer::start(lab::program(PROGRAM, &exported).args(options.split(' ')));
            let caller = server.caller(&[("Host", PUBLIC_NAME), ("X-Indico-Token", lab().token("reader"))]);
            assert_eq!(caller.call("indico_whoami", json!({})).ok()["user"]["email"], "reader@example.org");
            without_token.push(server.caller(&[]).post("tools/list", json!({})).unwrap().0);
        }
    }
    assert_eq!(without_token, [200, 401]);
}
