//! What Indico's sanitiser lets through. It shows any other tag as text, and drops any other attribute.

use std::collections::HashMap;

use super::is_among;
use super::tokens::{Tag, Token, token};
use crate::text::slices::{after, before};

/// Which HTML a field may hold.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::text) enum Allowed {
    InMarkdown,
    InHtml,
}

impl Allowed {
    pub fn has_tag(self, name: &str) -> bool {
        let in_both = "p br li td a strong em tr b i ul ol code th table tbody thead img hr h1 h2 h3 h4 h5 h6 pre \
            blockquote sub sup del mark small abbr acronym dl dt dd figure";
        let in_html = "span div u s font strike ins caption col colgroup tfoot center big tt kbd samp var cite dfn q \
            address bdo dir menu fieldset legend map area";
        is_among(name, in_both) || self == Self::InHtml && is_among(name, in_html)
    }

    /// Tick boxes count as markup in HTML, so that they are read as a mark and not as their source.
    pub fn is_markup(self, tag: &Tag) -> bool {
        let is_box = || tag.attributes.iter().any(|(_, value)| value.eq_ignore_ascii_case("checkbox"));
        self.has_tag(&tag.name) || self == Self::InHtml && (tag.name == "label" || tag.name == "input" && is_box())
    }
}

pub(in crate::text) fn markdown_keeps_attribute(tag: &str, attribute: &str) -> bool {
    matches!(
        (tag, attribute),
        ("a", "href" | "title") | ("abbr" | "acronym", "title") | ("img", "src" | "alt" | "style")
    )
}

/// Whether Indico leaves this address on a link or picture.
pub(in crate::text) fn keeps_address(address: &str) -> bool {
    match address.split_once(':') {
        Some((scheme, _)) if scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c)) => {
            is_among(&scheme.to_ascii_lowercase(), "http https mailto tel")
        }
        _ => true,
    }
}

pub(in crate::text) fn sanitise(html: &str, allowed: Allowed) -> String {
    let (mut clean, mut rest, mut nesting) = (String::with_capacity(html.len()), html, Nesting::default());
    while let Some((token, length)) = token(rest, |tag| allowed.is_markup(tag)) {
        match token {
            Token::Tag(tag) if !nesting.admits(&tag) => {}
            Token::Tag(tag) if allowed == Allowed::InMarkdown && !tag.is_end => {
                clean.extend(["<", &tag.name]);
                for (key, value) in &tag.attributes {
                    if markdown_keeps_attribute(&tag.name, &key.to_ascii_lowercase()) {
                        clean.extend([" ", key, "=\"", &value.replace('"', "&quot;"), "\""]);
                    }
                }
                clean.push('>');
            }
            Token::Tag(_) | Token::Reference(_) => clean.push_str(before(rest, length)),
            Token::Comment => {}
            Token::Letter('<') => clean.push_str("&lt;"),
            Token::Letter('&') => clean.push_str("&amp;"),
            Token::Letter(letter) => clean.push(letter),
        }
        rest = after(rest, length);
    }
    clean
}

/// Leaves out tags that are nested absurdly, over which an HTML parser takes quadratic time.
#[derive(Default)]
struct Nesting(HashMap<String, usize>);

impl Nesting {
    fn admits(&mut self, tag: &Tag) -> bool {
        // A parser opens these again in every paragraph until they are closed or their cell ends.
        let is_reopened = |name: &str| is_among(name, "b big code em font i s small strike strong tt u");
        if is_among(&tag.name, "td th") {
            self.0.retain(|name, _| !is_reopened(name));
        }
        if is_among(&tag.name, "p br li td th tr a img hr tbody thead tfoot col colgroup dt dd area input") {
            return true;
        }
        let open = self.0.entry(tag.name.clone()).or_default();
        let depth = *open + usize::from(!tag.is_end);
        *open = depth.saturating_sub(usize::from(tag.is_end));
        depth <= if is_reopened(&tag.name) { 8 } else { 40 }
    }
}
