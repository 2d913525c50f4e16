use indico_model::text::{Format, differing_parts, html_to_markdown, stored_to_markdown};

use crate::assert_pairs;

#[test]
fn cells_stay_in_their_place() {
    let cases = [
        ("<tr><th>Monday</th><td>Ada</td></tr>", "| | |\n| --- | --- |\n| Monday | Ada |"),
        (
            "<tr><th colspan=2>Shift<tr><th>Day<th>Who<tr><td>1<td>Ada",
            "| Shift | |\n| --- | --- |\n| Day | Who |\n| 1 | Ada |",
        ),
        (
            "<tr><td rowspan=2>A<td>b|c<tr><td><ul><li>d<li>e</ul>",
            "| | |\n| --- | --- |\n| A | b\\|c |\n| | - d<br>- e |",
        ),
        ("<caption>Rota</caption><tfoot><tr><td>Sum</tfoot><tr><th>N", "Rota\n\n| N |\n| --- |\n| Sum |"),
    ];
    assert_pairs(cases.map(|(rows, read)| (html_to_markdown(&format!("<table>{rows}</table>")), read)));
}

#[test]
fn html_is_read_as_its_page_shows_it() {
    let cases = [
        ("<p>Room <TBD>, vector<int>, n<m and m>k</p>", "Room <TBD>, vector<int>, n<m and m>k"),
        (r"<p>$5k for <code>C:\a_b</code> and $2k</p>", r"$5k for `C:\a_b` and $2k"),
        (r"<p>$p_T \to b_1$ is <b>big </b>for x<sub>2</sub></p>", r"$p_T \to b_1$ is **big** for x<sub>2</sub>"),
        ("<p>Dear {first_name}, <a href='{link}'>here</a></p>", "Dear {first_name}, [here]({link})"),
        ("<p><span style='text-decoration: line-through'>Done</span></p>", "~~Done~~"),
        ("<ul><li><label><input type=checkbox checked>A</label><li><input type=checkbox>B</ul>", "- [x] A\n- [ ] B"),
        ("<ul class=tox-checklist><li class=tox-checklist--checked>A<li>B</ul>", "- [x] A\n- [ ] B"),
        ("<p><img alt=Plot src='data:image/png;base64,AAAA'></p>", "![Plot](pasted-picture)"),
        ("<ol start=3><li>A</li><ul><li>B</li></ul></ol>", "3. A\n   - B"),
        ("<p># 1<br>- 2 *x*</p><p style='display:none'>Old</p>", "\\# 1\n\\- 2 \\*x\\*"),
        ("Topics:<li>A<li>B", "Topics:\n\n- A\n- B"),
        ("<ol><li>A</li><font><li>B</li></font></ol>", "1. A\n2. B"),
        ("one\ntwo", "one\ntwo"),
    ];
    assert_pairs(cases.map(|(html, read)| (html_to_markdown(html), read)));
    assert_eq!(Format::MinutesHtml.read("one\ntwo"), "one two");
}

#[test]
fn markdown_is_read_as_typed_unless_indico_shows_something_else() {
    let cases = [
        ("* _a_\r\n* $p_T < 5$ <TBD>", "* _a_\n* $p_T < 5$ <TBD>"),
        ("Actions:\n- a", "Actions:\n\\- a"),
        ("- a\n  - b", "- a\n- b"),
        ("#3 is open", "# 3 is open"),
        ("3. a", "1. a"),
        (r"R\&D", r"R\\&D"),
        ("**Close** it with </div>", "**Close** it with \\</div>"),
        ("Use `<div>x</div>`", "Use `<div>x</div>`"),
        ("![Plot](data:image/png;base64,AAAA)", "![Plot](pasted-picture)"),
        ("<p>An <i>old</i> <u>one</u></p>", "An *old* one"),
    ];
    assert_pairs(cases.map(|(stored, read)| (stored_to_markdown(stored), read)));
}

#[test]
fn long_texts_are_cut_down_to_what_differs() {
    let text = |word: &str| format!("{} {word} {}", "a".repeat(500), "é".repeat(500));
    let [from, to] = differing_parts(&text("Monday"), &text("Friday"), 300);
    assert_eq!(from, format!("…{} Monday {}…", "a".repeat(39), "é".repeat(36)));
    assert_eq!(to, from.replace("Monday", "Friday"));
    assert_eq!(differing_parts("one two", "one three", 300), ["one two", "one three"]);
}
