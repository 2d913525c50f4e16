//! The formatting that changes what a text says: a raised or lowered position, and a font of symbols.

use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};

use super::xml::{attribute, prefixed_attribute, reader};
use crate::scripts::Level;
use crate::symbols::{SymbolFont, is_private};

/// Styles could be each other's parents.
const MOST_ANCESTORS: usize = 10;

/// What is `None` is inherited.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    level: Option<Level>,
    font: Option<Option<SymbolFont>>,
    /// PowerPoint has a second font, for the private characters that "Insert symbol" makes.
    private_font: Option<SymbolFont>,
}

impl Look {
    pub const RAISED: Self = Self { level: Some(Level::Raised), font: None, private_font: None };

    /// Takes in what `element` says, if it is one of a text's properties.
    pub fn note(&mut self, element: &BytesStart<'_>) {
        let font = |name: Option<String>| name.map(|name| SymbolFont::named(&name));
        let stated = match element.local_name().into_inner() {
            "rPr" => Self { level: attribute(element, "baseline").map(|height| level(&height)), ..*self },
            "vertAlign" => Self { level: prefixed_attribute(element, "val").map(|height| level(&height)), ..*self },
            "latin" => Self { font: font(attribute(element, "typeface")), ..*self },
            "rFonts" => Self { font: font(prefixed_attribute(element, "ascii")), ..*self },
            "sym" => Self { private_font: font(attribute(element, "typeface")).flatten(), ..*self },
            "text-properties" => Self {
                level: prefixed_attribute(element, "text-position").map(|height| level(&height)),
                font: font(prefixed_attribute(element, "font-name").or(prefixed_attribute(element, "font-family"))),
                ..*self
            },
            _ => return,
        };
        *self = stated.over(*self);
    }

    pub fn over(self, inherited: Self) -> Self {
        Self {
            level: self.level.or(inherited.level),
            font: self.font.or(inherited.font),
            private_font: self.private_font.or(inherited.private_font),
        }
    }

    pub fn level(self) -> Level {
        self.level.unwrap_or_default()
    }

    pub fn shown(self, letter: char) -> char {
        let font = self.private_font.filter(|_| is_private(letter)).or(self.font.flatten());
        font.map_or(letter, |font| font.shown(letter))
    }
}

/// A height is a word, as in `super 58%`, or a number, as in `-25000` and `33% 58%`.
fn level(height: &str) -> Level {
    match height.split([' ', '%']).next().unwrap_or_default().parse::<f64>() {
        Ok(height) if height > 0.0 => Level::Raised,
        Ok(height) if height < 0.0 => Level::Lowered,
        _ if height.starts_with("super") => Level::Raised,
        _ if height.starts_with("sub") => Level::Lowered,
        _ => Level::Base,
    }
}

/// Word's inserted symbol, which is an element and not a character.
pub(super) fn inserted_symbol(element: &BytesStart<'_>) -> Option<char> {
    let code = u32::from_str_radix(&prefixed_attribute(element, "char")?, 16).ok()?;
    match SymbolFont::named(&prefixed_attribute(element, "font")?) {
        Some(font) => Some(font.shown(char::from_u32(code | 0xf000)?)),
        None => char::from_u32(code),
    }
}

#[derive(Default)]
struct Style {
    look: Look,
    parent: Option<String>,
}

#[derive(Default)]
pub(super) struct Styles(HashMap<String, Style>);

impl Styles {
    /// The styles that `parts` define, up to any damage.
    pub fn of(parts: &[&str]) -> Self {
        let mut styles = HashMap::new();
        for part in parts {
            let (mut reader, mut open) = (reader(part), None);
            loop {
                match (reader.read_event(), &mut open) {
                    (Ok(Event::Start(element)), open) => match (element.local_name().into_inner(), open) {
                        ("body", _) => break,
                        ("style", open) => {
                            let name = prefixed_attribute(&element, "styleId").or(prefixed_attribute(&element, "name"));
                            let parent = prefixed_attribute(&element, "parent-style-name");
                            *open = name.map(|name| (name, Style { parent, ..Style::default() }));
                        }
                        ("basedOn", Some((_, style))) => style.parent = prefixed_attribute(&element, "val"),
                        (_, Some((_, style))) => style.look.note(&element),
                        _ => {}
                    },
                    (Ok(Event::End(element)), open) if element.local_name().into_inner() == "style" => {
                        styles.extend(open.take());
                    }
                    (Ok(Event::Eof) | Err(_), _) => break,
                    _ => {}
                }
            }
        }
        Self(styles)
    }

    pub fn look(&self, name: Option<String>) -> Look {
        let style = name.and_then(|name| self.0.get(&name));
        let line = std::iter::successors(style, |style| self.0.get(style.parent.as_ref()?));
        line.take(MOST_ANCESTORS).fold(Look::default(), |look, ancestor| look.over(ancestor.look))
    }
}
