//! Which letters a glyph stands for, where its font does not say or says wrongly.

use std::collections::{HashMap, HashSet};

use hayro_font::{CharCode, Font, FontCache, FontGlyph};
use hayro_interpret::InterpreterSettings;
use hayro_interpret::font::{Glyph, GlyphId, OutlineGlyph};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::object::{Array, Dict, FromBytes, Name, ObjRef, Stream};
use hayro_interpret::hayro_syntax::page::Resources;
use hayro_interpret::kurbo::Shape;

use crate::symbols::{SymbolFont, is_private};

/// The code from which macOS numbers the glyphs of a font that it encodes anew.
const FIRST_NEW_CODE: u32 = 33;
/// The endings of TeX's names for large signs and their parts, as in `summationdisplay`.
const SIZES: [&str; 9] = ["display", "text", "bigg", "Bigg", "big", "Big", "widest", "wider", "wide"];

#[derive(Default)]
pub(super) struct Fonts {
    seen: HashSet<ObjRef>,
    /// By font and glyph; one font may be in a file under several encodings.
    corrections: HashMap<(u128, GlyphId), String>,
    symbol_fonts: HashMap<u128, Option<SymbolFont>>,
}

impl Fonts {
    /// Finds the fonts of a page that need correcting, also in the drawings placed on it.
    pub fn look_through(&mut self, resources: &Resources<'_>) {
        let mut waiting = vec![resources.clone()];
        while let Some(Resources { fonts, x_objects, .. }) = waiting.pop() {
            for name in fonts.keys() {
                if fonts.get_ref(&name).is_none_or(|id| self.seen.insert(id)) {
                    fonts.get::<Dict<'_>>(&name).and_then(|font| self.correct(&font));
                }
            }
            let unseen = x_objects.keys().filter(|name| x_objects.get_ref(name).is_some_and(|id| self.seen.insert(id)));
            waiting.extend(unseen.filter_map(|name| {
                x_objects.get::<Stream<'_>>(&name)?.dict().get::<Dict<'_>>(b"Resources").map(Resources::new)
            }));
        }
    }

    /// In what macOS writes, TeX's ∞ claims to be a 1, its × a ⇥ and its ∑ an X. The glyphs' names are right.
    fn correct(&mut self, font: &Dict<'_>) -> Option<()> {
        font.get::<Name<'_>>(b"Subtype").filter(|kind| kind.as_str() == "Type1")?;
        let differences = font.get::<Dict<'_>>(b"Encoding")?.get::<Array<'_>>(b"Differences")?;
        let names: Vec<_> = differences.filter_iter::<Name<'_>>().collect();
        if !differences.filter_iter::<u32>().eq([FIRST_NEW_CODE]) || !font.contains_key(b"ToUnicode") {
            return None;
        }
        let loaded = load(font)?;
        for (value, name) in (FIRST_NEW_CODE..=u8::MAX.into()).zip(names) {
            if let (FontGlyph::Outline(glyph), Some(letters)) = (glyph_at(&loaded, value), letters_named(name.as_str()))
                && glyph.glyph_id() != GlyphId::NOTDEF
            {
                self.corrections.insert((glyph.identifier().font_key(), glyph.glyph_id()), letters);
            }
        }
        Some(())
    }

    pub fn letters_of(&mut self, glyph: &Glyph<'_>) -> String {
        let stated = glyph.as_unicode().map(string);
        let Glyph::Outline(glyph) = glyph else {
            return stated.unwrap_or_else(|| tex_letter(glyph.char_code()).into());
        };
        let font = glyph.identifier().font_key();
        if let Some(letters) = self.corrections.get(&(font, glyph.glyph_id())) {
            return letters.clone();
        }
        let symbol_font = || SymbolFont::named(&glyph.font_data()?.postscript_name?);
        let symbol_font = *self.symbol_fonts.entry(font).or_insert_with(symbol_font);
        let is_known = |letter: char| letter != char::REPLACEMENT_CHARACTER && (letter == '\t' || !letter.is_control());
        let Some(letters) = stated.filter(|letters| letters.chars().all(is_known)) else {
            return by_shape(glyph).into();
        };
        match symbol_font {
            Some(font) => letters.chars().map(|letter| font.shown(letter)).collect(),
            None if letters.contains(is_private) => letters.chars().map(from_adobe).collect(),
            None => letters,
        }
    }
}

fn load<'a>(font: &Dict<'a>) -> Option<Font<'a>> {
    let settings = InterpreterSettings::default();
    FontCache::new().font(font, &settings.font_resolver, &settings.cmap_resolver)
}

fn glyph_at<'a>(font: &Font<'a>, value: u32) -> FontGlyph<'a> {
    let code = CharCode { value, len: 1 };
    font.glyph(font.map_code(code), code)
}

/// The library shows its list of glyph names only through a font, so this makes one with a single glyph.
fn letters_named(name: &str) -> Option<String> {
    let name = SIZES.iter().find_map(|size| name.strip_suffix(size)).unwrap_or(name);
    let font = format!("<</Subtype/Type3/FirstChar 1/LastChar 1/Widths[1]/Encoding<</Differences[1/{name}]>>>>");
    match glyph_at(&load(&Dict::from_bytes(font.as_bytes())?)?, 1) {
        FontGlyph::Type3(glyph) => glyph.as_unicode().map(string),
        FontGlyph::Outline(_) => None,
    }
}

fn string(letters: BfString) -> String {
    match letters {
        BfString::Char(letter) => letter.into(),
        BfString::String(letters) => letters,
    }
}

/// Adobe's list of glyph names has private characters for old-style digits, small capitals and the parts of brackets.
fn from_adobe(letter: char) -> char {
    let plain = match u32::from(letter) {
        code @ (0xf730..=0xf739 | 0xf761..=0xf77a) => char::from_u32(code - 0xf700),
        code @ 0xf8eb..=0xf8fe => "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭".chars().nth(code as usize - 0xf8eb),
        _ => None,
    };
    plain.unwrap_or(letter)
}

/// The two signs whose loss would change a number are told by their outlines.
fn by_shape(glyph: &OutlineGlyph) -> char {
    let outline = glyph.outline();
    let ink = outline.bounding_box();
    if outline.is_empty() {
        ' '
    } else if ink.height() < 130.0 && ink.width() > 2.5 * ink.height() && (150.0..450.0).contains(&ink.center().y) {
        '−'
    } else if ink.size().max_side() < 200.0 && ink.y0.abs() < 30.0 {
        '.'
    } else {
        char::REPLACEMENT_CHARACTER
    }
}

/// TeX's bitmap fonts do not name their glyphs, but follow its T1 encoding.
fn tex_letter(code: u32) -> char {
    const BELOW_SPACE: &str = "`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–— 0ıȷﬀﬁﬂﬃﬄ";
    const ABOVE_ASCII: &str = "ĂĄĆČĎĚĘĞĹĽŁŃŇŊŐŔŘŚŠŞŤŢŰŮŸŹŽŻĲİđ§ăąćčďěęğĺľłńňŋőŕřśšşťţűůÿźžżĳ¡¿£";
    let letter = match code {
        0..0x20 => BELOW_SPACE.chars().nth(code as usize),
        0x80..0xc0 => ABOVE_ASCII.chars().nth(code as usize - 0x80),
        0xd7 => Some('Œ'),
        0xf7 => Some('œ'),
        0xff => Some('ß'),
        _ => char::from_u32(code),
    };
    letter.unwrap_or(char::REPLACEMENT_CHARACTER)
}
