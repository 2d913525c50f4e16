use indico_model::text::{Format, as_markdown_source, markdown_to_html, shows_the_same};

use crate::assert_pairs;

#[test]
fn markdown_is_stored_as_typed_unless_indico_would_show_something_else() {
    let cases = [
        ("* _a_ $x_1$\n* b", "* _a_ $x_1$\n* b"),
        ("    code", "<!-- -->\n\n    code"),
        ("Actions:\n- a\n  - b", "Actions:\n\n- a\n    - b"),
        ("#3 is R\\&D", "\\#3 is R&D"),
        ("3. a\n4. b", "3\\. a\n4\\. b"),
        ("$5k **or** $2k", "&#36;5k **or** &#36;2k"),
        ("$m<M$", "$m< M$"),
        ("<!x", "&lt;\\!x"),
        ("a | b\n--|--:\n1 | 2", "a | b\n--|--:\n1 | 2"),
    ];
    assert_pairs(cases.map(|(typed, stored)| (Format::Markdown.write(typed).unwrap(), stored)));
    assert_eq!(
        Format::MinutesMarkdown.write("a | b\n-|-\n1 | 2").unwrap(),
        "<table><thead><tr><th>a</th><th>b</th></tr></thead><tbody><tr><td>1</td><td>2</td></tr></tbody></table>"
    );
}

#[test]
fn html_keeps_formulas_placeholders_and_false_tags() {
    let cases = [
        ("$a_1 * b_2 * c$\n**x**", "<p>$a_1 * b_2 * c$<br />\n<strong>x</strong></p>"),
        ("[here]({link})", "<p><a href=\"{link}\">here</a></p>"),
        ("<TBD>\n*x* `<y>` <u>z</u>", "<p>&lt;TBD&gt;<br />\n<em>x</em> <code>&lt;y&gt;</code> <u>z</u></p>"),
    ];
    assert_pairs(cases.map(|(typed, html)| (markdown_to_html(typed), html)));
}

#[test]
fn what_would_vanish_is_refused() {
    for (typed, cause) in [
        ("![](pasted-picture)", "on the web"),
        ("![](data:image/png;base64,AAAA)", "on the web"),
        ("[x](javascript:alert(1))", "would drop the address"),
        ("| a |\n|---|\n| b | c |", "more cells"),
        ("<span style='color:red'>hot</span>", "colours"),
    ] {
        let refusal = Format::Markdown.write(typed).unwrap_err();
        assert!(refusal.message.contains(cause), "{typed}: {refusal}");
    }
}

#[test]
fn old_html_becomes_markdown_that_looks_the_same_or_names_its_losses() {
    for (html, source, losses) in [
        (
            "x<sub>2</sub> *is* <div>big</div><ul><li>$a &lt; b$</li></ul>",
            "<p>x<sub>2</sub> *is* </p>\n<p>big</p>\n<ul><li>&#36;a &lt; b&#36;</li></ul>",
            [].as_slice(),
        ),
        ("one\r\ntwo <TBD>", "<p>one<br>two &lt;TBD&gt;</p>", &[]),
        ("<p><span style='text-decoration:line-through'>a</span></p>", "<p><del>a</del></p>", &[]),
        ("<p><font color=red>hot</font></p>", "<p>hot</p>", &["colours"]),
        ("<ol start=3><li>a<img src='data:,AA'></li></ol>", "3\\. a", &["list numbers", "pasted pictures"]),
        ("<table><tr><th colspan=2>a<th>b</table>", "| a | | b |\n| --- | --- | --- |", &["merged cells"]),
    ] {
        let converted = as_markdown_source(html);
        assert_eq!((converted.text.as_str(), converted.losses.as_slice()), (source, losses));
    }
}

#[test]
fn words_that_look_like_a_tag_or_a_definition_stay() {
    let cases = [
        ("Date <a confirmer> demain", "<p>Date &lt;a confirmer&gt; demain</p>"),
        ("Si a<b et c>d", "<p>Si a&lt;b et c&gt;d</p>"),
        ("<B> = 2 T, <s> = 3, moyenne <p>", "<p>&lt;B&gt; = 2 T, &lt;s&gt; = 3, moyenne &lt;p&gt;</p>"),
        ("[Action]: Luc\n[Action]: Anne", "<p>[Action]: Luc<br />\n[Action]: Anne</p>"),
        ("[Slides]: https://a.ch/1", "<p>[Slides]: https://a.ch/1</p>"),
        ("Note[^1]\n\n[^1]: Dupont", "<p>Note[^1]</p>\n<p>[^1]: Dupont</p>"),
        ("See [it]\n\n[it]: https://a.ch/1", "<p>See <a href=\"https://a.ch/1\">it</a></p>"),
    ];
    assert_pairs(cases.map(|(typed, html)| (markdown_to_html(typed), html)));
    assert_eq!(markdown_to_html("a<b et c>d, <b>x</b>"), "<p>a&lt;b et c&gt;d, <b>x</b></p>");
    for (typed, _) in cases {
        let stored = Format::MinutesMarkdown.write(typed).unwrap();
        assert!(shows_the_same(&Format::MinutesMarkdown.read(&stored), typed), "stored as {stored:?}");
    }
    assert_eq!(Format::Markdown.write("Stream<Item = Result<T>>").unwrap(), "Stream&lt;Item = Result&lt;T>>");
    assert!(Format::Html.write("~~~~[P-high](https://a.ch)\n~~~~").unwrap_err().message.contains("P-high"));
}
