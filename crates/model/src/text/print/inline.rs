//! Emphasis, code, links and pictures.

use super::{Care, Dialect, Printer};
use crate::text::document::{Content, Inline, Link, Mark, Style};
use crate::text::html::attribute;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Paragraph,
    Heading,
    Cell,
}

/// Outermost first. Code holds no other markup, so it is not among them.
const MARKS: [Mark; 6] =
    [Mark::Struck, Mark::Bold, Mark::Italic, Mark::Highlighted, Mark::Subscript, Mark::Superscript];

pub(super) fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

impl Printer {
    pub(super) fn line(self, inlines: &[Inline], place: Place) -> String {
        let mut line = String::new();
        self.runs(inlines, &Style::default(), place, &mut line);
        // A bare line break at the end would be dropped.
        let line = line.strip_suffix('\n').map_or(line.clone(), |line| format!("{line}<br>"));
        if place == Place::Cell { line.replace('|', "\\|") } else { line }
    }

    /// `open` is the style that the markup around `inlines` gives them.
    fn runs(self, mut inlines: &[Inline], open: &Style, place: Place, line: &mut String) {
        while let Some(first) = inlines.first() {
            let reach = |has: &dyn Fn(&Style) -> bool| inlines.iter().take_while(|inline| has(&inline.style)).count();
            let link = first.style.link.as_ref().filter(|_| open.link.is_none());
            let link_reach = link.map_or(0, |_| reach(&|style| style.link == first.style.link));
            let marks = MARKS.into_iter().rev().filter(|mark| first.style.has(*mark) && !open.has(*mark));
            let mark = marks.map(|mark| (reach(&|style| style.has(mark)), mark)).max_by_key(|(reach, _)| *reach);
            let mark = mark.filter(|(reach, _)| *reach >= link_reach);
            let Some((run, rest)) = inlines.split_at_checked(mark.map_or(link_reach.max(1), |(reach, _)| reach)) else {
                return;
            };
            let mut inner = open.clone();
            match (mark, link) {
                (Some((_, mark)), _) => {
                    inner.set(mark, true);
                    let next = rest.first().map(|next| match &next.content {
                        Content::Text(text) if open.has_marks_of(&next.style) => text.chars().next().unwrap_or(' '),
                        _ => '<',
                    });
                    self.marked(mark, &self.nested(run, &inner, place), next, line);
                }
                (None, Some(link)) => {
                    inner.link = Some(link.clone());
                    self.link(link, run, &self.nested(run, &inner, place), line);
                }
                (None, None) => self.content(first, place, line),
            }
            inlines = rest;
        }
    }

    fn nested(self, inlines: &[Inline], open: &Style, place: Place) -> String {
        // The sign that will stand before it keeps it from counting as the start of a line.
        let mut text = "<".to_owned();
        self.runs(inlines, open, place, &mut text);
        text.split_off(1)
    }

    fn marked(self, mark: Mark, inner: &str, next: Option<char>, line: &mut String) {
        let sign = match mark {
            Mark::Bold => "**",
            Mark::Italic => "*",
            Mark::Struck => "~~",
            _ => "",
        };
        let fits = |inside: Option<char>, outside: Option<char>| {
            let is_apart = outside.is_none_or(|c| c.is_whitespace() || c.is_ascii_punctuation() && !sign.contains(c));
            is_apart || inside.is_some_and(char::is_alphanumeric) && outside.is_some_and(|c| !sign.contains(c))
        };
        let fits = fits(inner.chars().next(), line.chars().next_back()) && fits(inner.chars().next_back(), next);
        match fits && !sign.is_empty() && self.care < Care::Full {
            true => line.extend([sign, inner, sign]),
            false => line.extend(["<", mark.tag(), ">", inner, "</", mark.tag(), ">"]),
        }
    }

    fn link(self, link: &Link, run: &[Inline], inner: &str, line: &mut String) {
        let is_bare = |text: &str| match link.address.strip_prefix("mailto:") {
            Some(mailbox) => mailbox == text,
            None => link.address == text && text.starts_with("http"),
        };
        match run {
            _ if self.care == Care::Full => {
                line.extend(["<a", &self.attributes("href", link), ">", inner, "</a>"]);
            }
            [Inline { content: Content::Text(text), .. }]
                if is_bare(text) && inner == text && link.title.is_empty() =>
            {
                line.extend(["<", text, ">"]);
            }
            _ => line.extend(["[", inner, "]", &destination(link)]),
        }
    }

    fn content(self, inline: &Inline, place: Place, line: &mut String) {
        match &inline.content {
            Content::Text(text) if inline.style.has(Mark::Code) => {
                let pairs_dollars = self.guards_dollars && self.dialect != Dialect::Ours && text.contains('$');
                if self.care == Care::Full || pairs_dollars || line.ends_with('`') {
                    line.push_str("<code>");
                    Self { care: Care::Full, ..self }.text(text, false, line);
                    return line.push_str("</code>");
                }
                let ticks = "`".repeat(longest_ticks(text) + 1);
                let gap = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
                line.extend([&ticks, gap, text, gap, &ticks]);
            }
            Content::Text(text) => {
                let starts_line = place == Place::Paragraph && (line.is_empty() || line.ends_with('\n'));
                self.text(text, starts_line, line);
            }

            Content::Break => {
                let follows_text = !line.is_empty() && !line.ends_with('\n') && !line.ends_with("<br>");
                line.push_str(if place == Place::Paragraph && follows_text && self.care < Care::Full {
                    "\n"
                } else {
                    "<br>"
                });
            }
            Content::Picture { link, alt } if self.care == Care::Full => {
                line.extend(["<img", &self.attributes("src", link), &self.attribute("alt", alt), ">"]);
            }
            Content::Picture { link, alt } => line.extend(["![", alt, "]", &destination(link)]),
        }
    }

    fn attributes(self, name: &str, link: &Link) -> String {
        self.attribute(name, &link.address) + &self.attribute("title", &link.title)
    }

    /// Indico's Markdown looks for its other signs before it looks for tags.
    fn attribute(self, name: &str, value: &str) -> String {
        let signs = if self.dialect == Dialect::Ours { "|" } else { "|$`\\[~" };
        signs.chars().fold(attribute(name, value), |text, sign| text.replace(sign, &format!("&#{};", u32::from(sign))))
    }
}

fn destination(Link { address, title }: &Link) -> String {
    let title = if title.is_empty() { String::new() } else { format!(" \"{title}\"") };
    if address.contains([' ', '(', ')']) { format!("(<{address}>{title})") } else { format!("({address}{title})") }
}
