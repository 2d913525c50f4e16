//! Lets the fuzzer reach parsers that are private to this crate.

use std::sync::LazyLock;

use futures::FutureExt;
use indico::http::{Journal, Token};
use indico::{Client, categories, events, links};
use indico_model::Lasting;
use indico_model::ids::EventId;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub use crate::mcp::fuzz_seal as seal;
use crate::runtime::Settings;
pub use crate::runtime::fuzz_cursor as cursor;
use crate::store::{CallEnd, History, State, TokenOnSite};
use crate::tools::CATALOGUE;
use crate::workflows::undo::Kind;

static SETTINGS: LazyLock<Option<Settings>> = LazyLock::new(|| {
    let instances = "a=https://lab.example.org/indico,b=https://lab.example.org:8443";
    Settings::from_variables(&CATALOGUE, [("INDICO_INSTANCES".to_owned(), instances.to_owned())].into_iter()).ok()
});

pub fn link(text: &str) -> Option<()> {
    let (instance, link) = SETTINGS.as_ref()?.instances.find(Some(text)).ok()?;
    let link = link?;
    assert_eq!(link.origin(), instance.site.base().origin());
    // A cancelled client sends nothing.
    let cancelled = CancellationToken::new();
    cancelled.cancel();
    let client = Client::new(instance.site.clone(), None).cancelled_by(cancelled);
    links::kind_of(client.site(), &link);
    categories::in_link(&client, &link).now_or_never();
    links::LinkedPart::in_link(&client, &link, EventId(1)).now_or_never();
    events::in_link(&client, &link).now_or_never().map(drop)
}

/// The lines are a record's kind, its data, and any number of `column=value` with which its rows are then damaged.
pub fn history(text: &str) -> Option<()> {
    let mut lines = text.lines();
    let (kind, data): (_, Value) = (lines.next()?, serde_json::from_str(lines.next()?).ok()?);
    let rewrite = |data: &Value| (Kind::named(kind)?.rewrite)(data);
    let record = rewrite(&data).inspect(|record| assert_eq!(rewrite(record).as_ref(), Ok(record)));
    let data = record.as_ref().unwrap_or(&data);

    let folder = tempfile::tempdir().ok()?;
    let token = TokenOnSite::new(&SETTINGS.as_ref()?.instances.all.first()?.site, &Token::new("indp_a").ok()?);
    let open = || History::open(folder.path());
    let recorder = open().ok()?.recorder(&token, None, "fuzz", Some(EventId(1)));
    recorder.add_write(text, &Lasting::default());
    recorder.add_record(kind, data);
    let ending = CallEnd { state: State::Done, summary: text.to_owned(), events: vec![], lasting: Lasting::default() };
    let read = recorder.finish(ending).and_then(|id| open()?.of(&token, None).take(&id.unwrap_or_default()));
    let read = read
        .map(|it| (it.row.summary, it.row.writes, Vec::from_iter(it.records.into_iter().map(|it| (it.kind, it.data)))));
    assert_eq!(read, Ok((text.to_owned(), vec![text.to_owned()], vec![(kind.to_owned(), data.clone())])));

    let file = folder.path().join("history.sqlite3");
    let database = rusqlite::Connection::open(&file).ok()?;
    let is_name = |column: &str| column.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    for (column, value) in lines.filter_map(|line| line.split_once('=')).filter(|(column, _)| is_name(column)) {
        for table in ["changes", "lines"] {
            // Hexadecimal after an x stands for bytes that need not be UTF-8.
            let value_or_bytes = "coalesce(iif(?1 LIKE 'x%', CAST(unhex(?1, 'x') AS TEXT), NULL), ?1)";
            _ = database.execute(&format!("UPDATE {table} SET {column} = {value_or_bytes}"), [value]);
        }
    }
    if let Ok(history) = open().map(|history| history.of(&token, None)) {
        for row in [None, Some(EventId(1))].into_iter().flat_map(|event| history.newest(event, 9)).flatten() {
            _ = (history.later_than(&row), history.take(&row.id));
        }
    }
    assert!(file.exists());
    record.ok().map(drop)
}
