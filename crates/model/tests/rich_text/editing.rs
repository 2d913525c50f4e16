use indico_model::Cause;
use indico_model::text::{Format, TextChange};

use crate::{assert_pairs, edit, replace};

fn assert_edits<const N: usize>(format: Format, cases: [(&str, &str, &str, &'static str); N]) {
    assert_pairs(cases.map(|(stored, find, text, wanted)| {
        (
            edit(stored, format, find, text).map_or_else(|error| format!("{find}: {error}"), Option::unwrap_or_default),
            wanted,
        )
    }));
}

#[test]
fn an_edit_of_html_touches_only_the_letters_that_differ() {
    assert_edits(
        Format::Html,
        [
            (
                "<p>R&amp;D&nbsp;on <u>Mon</u>day</p>",
                "R&D on Monday",
                "R&D on Friday",
                "<p>R&amp;D&nbsp;on <u>Fri</u>day</p>",
            ),
            ("<p title=a>a</p>", "a", "<b> & *c*", "<p title=a>&lt;b&gt; &amp; *c*</p>"),
            ("<p><b>Ada</b> at 10</p>", "**Ada** at 10", "**Bob** at 11", "<p><b>Bob</b> at 11</p>"),
            ("<p>a <b>big</b> deal</p>", "a big deal", "a deal", "<p>a deal</p>"),
            ("<p>a *b* c</p>", "a \\*b\\* c", "a \\*d\\* c", "<p>a *d* c</p>"),
            (
                "<table><td>Mon<td>Ada<tr><td>Tue<td>Ada</table>",
                "Tue | Ada",
                "Tue | Bo Li",
                "<table><td>Mon<td>Ada<tr><td>Tue<td>Bo Li</table>",
            ),
            ("<ul><li>a</li><li><b>b</b></li></ul>", "b", "", "<ul><li>a</li></ul>"),
            (
                "<ul><li><input type=checkbox>Pay</ul>",
                "[ ] Pay",
                "[ ] Pay now",
                "<ul><li><input type=checkbox>Pay now</ul>",
            ),
            ("<p><img src='data:,AA'>a</p>", "a", "b\nc", "<p><img src='data:,AA'>b<br>c</p>"),
            ("one\ntwo", "two", "two\nthree", "one\ntwo\nthree"),
            ("<a href='https://a.ch/1'>Zoom</a>", "a.ch/1", "a.ch/2", "<a href='https://a.ch/2'>Zoom</a>"),
            (
                "<a href='https://a.ch/1'>https://a.ch/1</a>",
                "ch/1",
                "ch/2",
                "<a href='https://a.ch/2'>https://a.ch/2</a>",
            ),
            ("<a href='mailto:al@a.ch'>al@a.ch</a>", "al@", "bo@", "<a href='mailto:bo@a.ch'>bo@a.ch</a>"),
        ],
    );
}

#[test]
fn new_text_stays_text_in_markdown() {
    assert_edits(
        Format::Markdown,
        [
            ("a\\_b &amp; **c**", "a_b & c", "a_b & d", "a\\_b &amp; **d**"),
            ("Ask Ada", "Ada", "*Bob* <b>", "Ask \\*Bob\\* &lt;b>"),
            ("Ada is in", "Ada", "#3", "\\#3 is in"),
            ("$5 or **so**, ten", "ten", "$10", "$5 or **so**, &#36;10"),
            ("Run `a &amp; b`", "&amp; b", "&amp; <c>", "Run `a &amp; <c>`"),
            ("a | b\n--|--\n1 | 2", "1", "x|y", "a | b\n--|--\nx&#124;y | 2"),
            ("- [ ] Pay\n- [ ] Book", "[ ] Pay", "[x] Pay", "- [x] Pay\n- [ ] Book"),
            ("1. Pay\n2. **Book**\n3. Go", "Book", "", "1. Pay\n3. Go"),
            ("[Zoom](https://a.ch/Zoom) at 1", "Zoom at 1", "Teams at 2", "[Teams](https://a.ch/Zoom) at 2"),
            ("See <https://a.ch/1>", "ch/1", "ch/2", "See <https://a.ch/2>"),
        ],
    );
}

#[test]
fn an_edit_that_is_unclear_or_not_about_words_is_refused() {
    let stored = "<p>Ada and <s>Adam</s></p><table><td>x<td>y</table>";
    for (find, text, cause) in [
        ("Ada", "Bo", "occurs 2 times"),
        ("Eve", "Bo", "is not in the text"),
        (" ", "Bo", "must not be empty"),
        ("~~Adam~~", "Adam", "formatting or layout"),
        ("x y", "z", "formatting or layout"),
    ] {
        let refusal = edit(stored, Format::Html, find, text).unwrap_err();
        assert!(refusal.message.contains(cause), "{find}: {refusal}");
    }
    assert_eq!(edit(stored, Format::Html, "Adam", "Adam"), Ok(None));
}

#[test]
fn replacing_names_what_would_be_lost_and_the_way_out() {
    let stored = "<p><u style='color:red'>a</u>&nbsp;b <img src='data:,AA'></p>";
    assert_eq!(replace(stored, Format::Html, "a b ![](pasted-picture)\n"), Ok(None));
    let refusal = replace(stored, Format::Html, "c").unwrap_err();
    assert!(refusal.message.contains("colours, pasted pictures, underlining"), "{refusal}");
    assert_eq!(refusal.causes, [Cause::ReplacesFormattedDescription]);
    assert_eq!(replace(stored, Format::MinutesHtml, "c").unwrap_err().causes, [Cause::ReplacesFormattedMinutes]);
    let dropped = TextChange::whole("c ![](pasted-picture)", true).apply(stored, Format::Html);
    assert_eq!(dropped, Ok(Some("<p>c</p>".to_owned())));
    assert!(edit(stored, Format::LegacyHtml, "b", "c").unwrap_err().message.contains("colours"));
    assert_eq!(edit("<p><b>a</b></p>", Format::LegacyHtml, "a", "c"), Ok(Some("<p><b>c</b></p>".to_owned())));
}

#[test]
fn new_letters_are_raised_only_if_the_edit_says_so() {
    assert_edits(
        Format::Html,
        [
            ("<p>Le 1<sup>er</sup> mars</p>", "1er", "15", "<p>Le 15<sup></sup> mars</p>"),
            ("<p>1<sup>er</sup> mars</p>", "1<sup>er</sup> mars", "12 mars", "<p>12<sup></sup> mars</p>"),
            ("<p>M<sup>me</sup> Roy</p>", "Mme Roy", "Marc Roy", "<p>Marc<sup></sup> Roy</p>"),
            ("<p>10<sup>53</sup></p>", "10<sup>53</sup>", "10<sup>54</sup>", "<p>10<sup>54</sup></p>"),
            ("<p>10<sup>53</sup></p>", "53", "54", "<p>10<sup>54</sup></p>"),
        ],
    );
    let refusal = edit("<p>10<sup>5</sup></p>", Format::Html, "105", "100000").unwrap_err();
    assert!(refusal.message.contains("raised"), "{refusal}");
}

#[test]
fn a_keyboards_apostrophe_finds_a_curly_one_and_leaves_it() {
    assert_edits(Format::Html, [("<p>L’équipe part</p>", "L'équipe part", "L'équipe reste", "<p>L’équipe reste</p>")]);
}
