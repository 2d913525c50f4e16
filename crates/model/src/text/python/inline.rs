//! Markup within a block. Each rule runs over the whole text before the next one starts.

use super::raw::is_block_tag;
use super::{DEEPEST, ESCAPABLE, Renderer};
use crate::text::html::{escape, tokens};
use crate::text::slices::{after, before, span};

/// Given the text and a place in it, where the markup that starts there ends, and its HTML. Without HTML, the text up
/// to that end is passed over.
type Rule = fn(&mut Renderer, &str, usize) -> Option<(usize, Option<String>)>;

/// In Python-Markdown's order, each with the signs that it starts at.
const RULES: &[(&[char], Rule)] = &[
    (&['`', '\\'], Renderer::code_span),
    (&['\\'], Renderer::escaped),
    (&['='], |renderer, text, start| renderer.doubled(text, start, "==", "mark")),
    (&['~'], |renderer, text, start| renderer.doubled(text, start, "~~", "del")),
    (&['['], Renderer::link),
    (&['!'], Renderer::picture),
    (&['<'], Renderer::angled),
    (&['*', '_'], Renderer::lone_sign),
    (&['*'], Renderer::emphasis),
    (&['_'], Renderer::emphasis),
];

impl Renderer {
    pub(super) fn inline(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        if self.depth < DEEPEST {
            self.depth += 1;
            for (signs, rule) in RULES {
                if text.contains(*signs) {
                    text = self.apply(&text, signs, *rule);
                }
            }
            self.depth -= 1;
        }
        text.replace('<', "&lt;").replace('\n', "<br>")
    }

    fn apply(&mut self, text: &str, signs: &[char], rule: Rule) -> String {
        let (mut result, mut done, mut from) = (String::new(), 0, 0);
        while let Some(start) = after(text, from).find(signs).map(|place| from + place) {
            let (end, html) = rule(self, text, start).unwrap_or((start + 1, None));
            if let Some(html) = html {
                let is_block = tokens::tag(&html).is_some_and(|tag| is_block_tag(&tag.name));
                result.extend([after(before(text, start), done), &self.stash(html, is_block)]);
                done = end;
            }
            from = end;
        }
        result + after(text, done)
    }

    fn code_span(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let (ticks, _) = span(after(text, start), |c| c == '`');
        if ticks.is_empty() {
            return after(text, start + 1).starts_with(['`', '\\']).then_some((start + 2, None));
        }
        // An opening run that finds no partner tries again one shorter.
        (1..=ticks.len().min(16)).rev().find_map(|length| {
            let is_whole = |place| !before(text, place).ends_with('`') && !after(text, place + length).starts_with('`');
            let end = self.find(text, start + length + 1, before(ticks, length), is_whole)?;
            Some((end + length, Some(format!("<code>{}</code>", escape(text.get(start + length..end)?.trim())))))
        })
    }

    fn escaped(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let sign =
            after(text, start + 1).chars().next().filter(|c| ESCAPABLE.contains(*c) || *c == '|' && self.has_tables)?;
        Some((start + 2, Some(format!("&#{};", u32::from(sign)))))
    }

    fn doubled(&mut self, text: &str, start: usize, sign: &str, tag: &str) -> Option<(usize, Option<String>)> {
        after(text, start).strip_prefix(sign)?;
        let end = self.find(text, start + 2, sign, |_| true)?;
        Some((end + 2, Some(format!("<{tag}>{}</{tag}>", self.inline(text.get(start + 2..end)?)))))
    }

    fn link(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let (label, attributes, end) =
            self.target(text, start, "href").filter(|_| !before(text, start).ends_with('!'))?;
        Some((end, Some(format!("<a{attributes}>{}</a>", self.inline(label)))))
    }

    fn picture(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let (label, attributes, end) = self.target(text, start + 1, "src")?;
        Some((end, Some(format!("<img{attributes}{}>", attribute("alt", label)))))
    }

    /// The label, attributes and end of `[label](address "title")`, `[label][name]` or `[name]`.
    fn target<'a>(&mut self, text: &'a str, start: usize, name: &str) -> Option<(&'a str, String, usize)> {
        let label = self.enclosed(text, start, b'[', b']')?;
        let end = start + label.len() + 2;
        let attributes = |address: &str, title: &str| attribute(name, address) + &attribute("title", title);
        if let Some(inside) = self.enclosed(text, end, b'(', b')') {
            let titled = ['"', '\''].into_iter().find_map(|quote| inside.trim().strip_suffix(quote)?.split_once(quote));
            let (address, title) = titled.unwrap_or((inside, ""));
            let address = address.trim();
            let address = address.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or(address);
            return Some((label, attributes(address, title), end + inside.len() + 2));
        }
        let next = end + usize::from(after(text, end).starts_with([' ', '\n']));
        let named = self
            .enclosed(text, next, b'[', b']')
            .map(|name| (if name.is_empty() { label } else { name }, next + name.len() + 2));
        named.into_iter().chain([(label, end)]).find_map(|(name, end)| {
            let (address, title) = self.references.get(&name.to_lowercase())?;
            Some((label, attributes(address, title), end))
        })
    }

    /// What is between the bracket at `start` and its partner.
    fn enclosed<'a>(&mut self, text: &'a str, start: usize, open: u8, close: u8) -> Option<&'a str> {
        let bytes = text.as_bytes().get(start..).filter(|bytes| bytes.first() == Some(&open) && self.fuel > 0)?;
        let mut depth = 0_usize;
        let length = bytes.iter().position(|byte| {
            depth = depth + usize::from(*byte == open) - usize::from(*byte == close);
            depth == 0
        });
        self.spend(length.unwrap_or(bytes.len()));
        text.get(start + 1..start + length?)
    }

    /// An address, a tag or a comment.
    fn angled(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        if after(text, start).starts_with("<!--") {
            return self.find(text, start + 4, "-->", |_| true).map(|end| (end + 3, Some(String::new())));
        }
        let (inside, rest) = span(after(text, start + 1), |c| !"<>".contains(c));
        let (end, name) = (start + inside.len() + 2, inside.split(' ').next()?);
        rest.strip_prefix('>')?;
        let scheme = inside.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        let link = |address: &str, label| Some(format!("<a{}>{}</a>", attribute("href", address), label));
        if matches!(scheme.as_deref(), Some("http" | "https" | "ftp" | "ftps")) {
            return Some((end, link(inside, inside)));
        }
        if inside.contains('@') && !inside.contains([' ', '!']) {
            let mailbox = inside.trim_start_matches("mailto:");
            return Some((end, link(&format!("mailto:{mailbox}"), mailbox)));
        }
        let is_tag = name.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic()) && !name.contains('@');
        is_tag.then(|| (end, Some(format!("<{inside}>"))))
    }

    /// Up to three stars or underscores between spaces are no emphasis.
    fn lone_sign(&mut self, text: &str, start: usize) -> Option<(usize, Option<String>)> {
        let sign = after(text, start).chars().next()?;
        let (run, rest) = span(after(text, start), |c| c == sign);
        let is_space = |letter: Option<char>| letter.is_none_or(char::is_whitespace);
        let is_lone =
            run.len() <= 3 && is_space(before(text, start).chars().next_back()) && is_space(rest.chars().next());
        Some((start + run.len(), is_lone.then(|| run.to_owned())))
    }
}

/// References in the value stay as they are.
fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", value.replace('"', "&quot;"))
}
