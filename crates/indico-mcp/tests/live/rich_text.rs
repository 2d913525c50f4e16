//! Generated texts, held to Indico's own rendering.

#[allow(dead_code)]
#[path = "../../../model/tests/rich_text/cases.rs"]
mod cases;

use indico_model::text::{Format, TextChange, TextEdit, markdown_to_html};

use self::cases::Generator;
use crate::minutes::{current, meeting};
use crate::support::*;

const SEEDS: u64 = 40;

/// The words on Indico's page for each text. `None` is HTML that is shown as it is.
fn shown<const N: usize>(texts: [(Option<Format>, &str); N]) -> [Value; N] {
    let texts = texts.map(|(format, text)| json!([format.map_or("Page".to_owned(), |it| format!("{it:?}")), text]));
    let pages = lab().fixture("shown_words", json!({"texts": texts.as_slice()}));
    std::array::from_fn(|place| pages[place].clone())
}

#[track_caller]
fn assert_same_words(got: &Value, wanted: &Value, about: &str) {
    let (got, wanted) = (got.as_array().unwrap(), wanted.as_array().unwrap());
    let place = (0..got.len().max(wanted.len())).find(|place| got.get(*place) != wanted.get(*place));
    assert_eq!(place.map(|place| (got.get(place), wanted.get(place))), None, "{about}");
}

fn with_word(page: &Value, old: &str, new: &str) -> Value {
    serde_json::from_str(&page.to_string().replace(old, new)).unwrap()
}

#[test]
fn what_is_written_renders_as_typed() {
    for seed in 0..SEEDS {
        let markdown = Generator::new(seed).markdown();
        for format in [Format::Html, Format::Markdown, Format::MinutesHtml, Format::MinutesMarkdown] {
            let stored = format.write(&markdown).unwrap();
            let [page, typed] = shown([(Some(format), &stored), (None, &markdown_to_html(&markdown))]);
            assert_same_words(&page, &typed, &format!("seed {seed}, {format:?}: {markdown}\n\n{stored}"));
        }
    }
}

#[test]
fn markdown_is_read_as_indico_shows_it() {
    for seed in 0..SEEDS {
        let stored = Generator::new(seed).markdown();
        // Indico 3.3.6 takes `<` between two dollar signs for a tag, and garbles the rest of its page.
        let stored = if is_old_indico() && stored.contains('$') { stored.replace(['<', '&'], "") } else { stored };
        for format in [Format::Markdown, Format::MinutesMarkdown] {
            let read = format.read(&stored);
            let [page, ours] = shown([(Some(format), &stored), (None, &markdown_to_html(&read))]);
            assert_same_words(&ours, &page, &format!("seed {seed}, {format:?}: {stored}\n\n{read}"));
        }
    }
}

#[test]
fn every_word_of_html_is_read_in_order_and_in_its_cell() {
    // Lists and tables inside a cell gain signs of ours.
    let in_cells = |page: &Value| -> Value {
        let words = page.as_array().unwrap().iter().filter_map(|shown| {
            let cell = shown["place"][0].as_str().filter(|place| place.starts_with("cell"));
            let is_sign = cell.is_some() && ["-", "¦", "1.", "2.", "3.", "4.", "5."].contains(&shown["word"].as_str()?);
            (!is_sign).then(|| json!([shown["word"], cell]))
        });
        words.collect()
    };
    for seed in 0..SEEDS {
        let stored = Generator::new(seed).html();
        let read = Format::Html.read(&stored);
        let [page, ours] = shown([(Some(Format::Html), &stored), (None, &markdown_to_html(&read))]);
        assert_same_words(&in_cells(&ours), &in_cells(&page), &format!("seed {seed}: {stored}\n\n{read}"));
    }
}

#[test]
fn changing_one_word_changes_one_word() {
    let mut replaced = 0;
    for seed in 0..SEEDS {
        for format in [Format::Html, Format::Markdown] {
            let mut generator = Generator::new(seed);
            let stored =
                if format == Format::Html { generator.html() } else { format.write(&generator.markdown()).unwrap() };
            let (find, text) = (generator.some_word(), "new".to_owned());
            let whole = TextChange::whole(format.read(&stored).replace(&find, &text), false).apply(&stored, format);
            let edited = TextChange::part(TextEdit { find: find.clone(), text }, false).apply(&stored, format).unwrap();
            replaced += u64::from(whole.is_ok());
            for new in [edited, whole.unwrap_or_default()].into_iter().flatten() {
                let [before, after] = shown([(Some(format), &stored), (Some(format), &new)]);
                assert_same_words(
                    &after,
                    &with_word(&before, &find, "new"),
                    &format!("seed {seed}: {stored}\n\n{new}"),
                );
            }
        }
    }
    assert!((SEEDS * 3 / 2..2 * SEEDS).contains(&replaced), "{replaced} replacements were accepted");
}

#[test]
fn an_agent_changes_one_word_of_minutes_by_replacing_them_or_else_by_an_edit() {
    let mut agent = Agent::manager();
    for seed in 0..6 {
        let mut generator = Generator::new(seed);
        let (event, word) = (meeting(&generator.html(), "html"), generator.some_word());
        let page = || {
            let [page] = shown([(Some(Format::Html), current(&event, "html").as_str().unwrap())]);
            page
        };
        let (before, read) = (page(), agent.ok("read_minutes", event.clone())["minutes"][0].clone());
        let text = read["text"].as_str().unwrap().replace(&word, "new");
        let whole = with(&event, json!({"mode": "replace", "text": text, "revision_id": read["revision_id"]}));
        let result = agent.mcp.call("indico_write_minutes", whole);
        if result.is_error {
            assert_mentions(result.text, "mode \"edit\"");
            agent.ok("write_minutes", with(&event, json!({"mode": "edit", "find": word, "text": "new"})));
        }
        assert_same_words(&page(), &with_word(&before, &word, "new"), &format!("seed {seed}"));
    }
}
