//! Fenced code and blocks of HTML, which are set aside before anything else is read.

use super::Renderer;
use crate::text::html::{escape, tokens};
use crate::text::is_among;
use crate::text::slices::{after, before, span};

const BLOCK_TAGS: &str = "p ul ol table div pre blockquote h1 h2 h3 h4 h5 h6 hr dl figure li dd dt tr td th tbody \
    thead tfoot colgroup address article aside details fieldset figcaption footer form header hgroup main menu nav \
    section canvas body group html iframe legend math map noscript output object option progress script style summary \
    textarea video center";

pub(super) fn is_block_tag(name: &str) -> bool {
    is_among(name, BLOCK_TAGS)
}

impl Renderer {
    pub(super) fn stash_fences(&mut self, text: &str) -> String {
        let (mut kept, mut rest) = (String::new(), text);
        while let Some((line, tail)) = rest.split_once('\n') {
            rest = tail;
            let closing = opening_fence(line).and_then(|fence| {
                let is_alone = |place: usize| {
                    (place == 0 || before(tail, place).ends_with('\n'))
                        && after(tail, place + fence.len()).trim_start_matches(' ').starts_with('\n')
                };
                Some((self.find(tail, 0, fence, is_alone)?, fence))
            });
            let Some((end, fence)) = closing else {
                kept.extend([line, "\n"]);
                continue;
            };
            let code = self.stash(format!("<pre><code>{}</code></pre>", escape(before(tail, end))), true);
            kept.extend(["\n", &code, "\n"]);
            rest = after(tail, end + fence.len()).trim_start_matches(' ');
        }
        kept + rest
    }

    pub(super) fn stash_html_blocks(&mut self, text: &str) -> String {
        let (mut kept, mut rest, mut follows_block) = (String::new(), text, false);
        // References on the line after a block slip to the next block, or to the end.
        let mut slipped = String::new();
        while let Some(letter) = rest.chars().next() {
            if let Some((_, length)) = tokens::reference(rest).filter(|_| follows_block) {
                slipped.push_str(before(rest, length));
                rest = after(rest, length);
                continue;
            }
            let starts_line = || {
                let start = before(text, text.len() - rest.len());
                let indent = start.bytes().rev().take(4).take_while(|byte| *byte == b' ').count();
                let start = before(start, start.len() - indent);
                indent < 4 && (start.is_empty() || start.ends_with('\n'))
            };
            let length = if letter == '<' && (follows_block || starts_line()) { self.html_block(rest) } else { None };
            if let Some(length) = length {
                let block = self.stash(std::mem::take(&mut slipped) + before(rest, length), true);
                kept.extend(["\n\n", &block, "\n\n"]);
            } else {
                kept.push(letter);
            }
            follows_block = length.is_some() || follows_block && letter != '\n';
            rest = after(rest, length.unwrap_or(letter.len_utf8()));
        }
        if slipped.is_empty() { kept } else { kept + &self.stash(slipped, false) }
    }

    /// The length of the comment or block element that `text` starts with.
    fn html_block(&mut self, text: &str) -> Option<usize> {
        if text.starts_with("<!--") {
            return self.find(text, 4, "-->", |_| true).map(|end| end + 3);
        }
        if let Some(length) = tokens::comment(text) {
            return Some(length);
        }
        tokens::tag(text).filter(|tag| !tag.is_end && is_block_tag(&tag.name))?;
        let (mut open, mut place) = (Vec::new(), 0);
        while let Some((token, length)) = tokens::token(after(text, place), |_| true) {
            place += length;
            let tokens::Token::Tag(tag) = token else { continue };
            if tag.is_end && self.spend(open.len()) {
                open.truncate(open.iter().rposition(|name| *name == tag.name).unwrap_or(open.len()));
            } else if tag.name != "hr" && !tag.source.ends_with("/>") {
                open.push(tag.name);
            }
            if open.is_empty() {
                break;
            }
        }
        Some(place)
    }
}

fn opening_fence(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| "`~".contains(*sign))?;
    let (fence, info) = span(line, |c| c == sign);
    let info = info.trim_matches(' ');
    let is_language = info.chars().all(|c| c.is_alphanumeric() || "_#.+-".contains(c));
    (fence.len() >= 3 && (is_language || info.starts_with('{') && info.ends_with('}'))).then_some(fence)
}
