use indico_model::Cause;
use indico_model::text::{Format, markdown_to_html, shows_the_same};

use crate::cases::Generator;
use crate::{edit, replace};

const SEEDS: u64 = 100;

/// The numbered words that a Markdown text shows.
fn words_in(markdown: &str) -> Vec<String> {
    let page = scraper::Html::parse_fragment(&markdown_to_html(markdown));
    let text: String = page.root_element().text().collect();
    let numbers = text.split('w').filter_map(|rest| rest.split_once('x')?.0.parse::<usize>().ok());
    numbers.map(|number| format!("w{number}x")).collect()
}

#[test]
fn every_word_of_html_is_read_in_order_and_in_its_column() {
    for seed in 0..SEEDS {
        let mut generator = Generator::new(seed);
        let html = generator.html();
        let read = Format::Html.read(&html);
        assert_eq!(words_in(&read), generator.words, "seed {seed}: {html}\n\n{read}");
        let page = scraper::Html::parse_fragment(&markdown_to_html(&read));
        let rows: Vec<_> = page.select(&scraper::Selector::parse("tr").unwrap()).collect();
        for (word, column) in &generator.columns {
            let has_word = |cell: scraper::ElementRef| cell.text().collect::<String>().contains(word);
            let found = rows.iter().find_map(|row| row.child_elements().position(has_word));
            assert_eq!(found, Some(*column), "seed {seed}, {word}: {html}\n\n{read}");
        }
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    for seed in 0..SEEDS {
        let markdown = Generator::new(seed).markdown();
        for format in [Format::Html, Format::Markdown, Format::MinutesMarkdown] {
            let stored = format.write(&markdown).unwrap();
            let read = format.read(&stored);
            assert!(shows_the_same(&read, &markdown), "seed {seed}, {format:?}: {markdown}\n\n{stored}\n\n{read}");
            assert_eq!(replace(&stored, format, &read), Ok(None));
        }
    }
}

#[test]
fn one_word_changes_by_an_edit_and_by_a_replacement_unless_that_is_refused() {
    for seed in 0..SEEDS {
        for format in [Format::MinutesHtml, Format::Markdown] {
            let mut generator = Generator::new(seed);
            let stored = if format == Format::Markdown { generator.markdown() } else { generator.html() };
            let (read, word) = (format.read(&stored), generator.some_word());
            let (new, about) = (word.replace('w', "Qw"), format!("seed {seed}, {word}: {stored}\n\n{read}"));
            // Indico's Markdown itself drops some words, such as cells beyond a table's header.
            if !words_in(&read).contains(&word) {
                continue;
            }
            let change = |text: &str| text.replace(&word, &new);
            let edited = edit(&stored, format, &word, &new).expect(&about).unwrap();
            assert_eq!(edited.replace('Q', ""), stored.trim_end(), "{about}");
            assert_eq!(format.read(&edited).trim_end(), change(&read).trim_end(), "{about}");
            match replace(&stored, format, &change(&read)) {
                Ok(replaced) => assert!(shows_the_same(&format.read(&replaced.unwrap()), &change(&read)), "{about}"),
                Err(refusal) => {
                    // To Indico's Markdown `\<b>` is a tag, which makes later code blocks bold.
                    let is_formatted =
                        if format == Format::Markdown { stored.contains("\\<b>") } else { seed % 2 == 1 };
                    let can_be_edited = matches!(
                        refusal.causes[..],
                        [Cause::ReplacesFormattedDescription | Cause::ReplacesFormattedMinutes | Cause::PastedPicture]
                    );
                    assert!(is_formatted && can_be_edited, "{refusal} {about}");
                }
            }
        }
    }
}

#[test]
fn ragged_and_absurd_texts_are_read_in_proportion_to_their_size() {
    let (wide, tall) = ("<td>a".repeat(12_000), "<tr><td>b".repeat(12_000));
    let spanned = "<td rowspan=0 colspan=1000>a".repeat(3000);
    for html in [format!("<table><tr>{wide}{tall}</table>"), format!("<table><tr>{spanned}{tall}</table>")] {
        let read = Format::Html.read(&html);
        assert!(read.len() < 20 * html.len(), "{} bytes", read.len());
        assert_eq!(read.matches('b').count(), 12_000);
    }
    for piece in [
        "<div>",
        "<b>",
        "<ul><li>",
        "<table><td>",
        "[",
        "*a",
        "`` `",
        "> ",
        "- ",
        "<!--",
        "<a href=\"",
        "#a\n",
        "```a\n",
    ] {
        let text = format!("Start {0}\n\n{0}", piece.repeat(500));
        for format in [Format::Html, Format::Markdown] {
            let read = format.read(&text);
            assert!(read.starts_with("Start") && read.len() < 100 * text.len(), "{piece} as {format:?}");
        }
    }
}
