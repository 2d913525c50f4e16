//! PDF. The library says which glyph is drawn where; words and lines are put together here, in
//! drawing order, which is the order in which TeX and office programs write their text.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf, object};
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, RectExt, SoftMask, interpret_page,
};

use crate::pages::RawPage;
use crate::{Error, PageSelection, Text};

// Distances between glyphs, in thousandths of the font size.
const WORD_GAP: f64 = 150.0;
const LINE_GAP: f64 = 700.0;
const ACCENT_OVERLAP: f64 = 200.0;
const USUAL_WIDTH: f32 = 500.0;

pub(crate) fn open(bytes: Vec<u8>) -> Result<Pdf, Error> {
    Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(DecryptionError::InvalidEncryption) | LoadPdfError::Invalid => {
            Error::broken("it starts as a PDF, but its pages cannot be found")
        }
        LoadPdfError::Decryption(_) => Error::Encrypted,
    })
}

pub(crate) fn read(bytes: Vec<u8>, wanted: &PageSelection) -> Result<Text, Error> {
    let pdf = open(bytes)?;
    let cache = InterpreterCache::new();
    wanted.extract(pdf.pages().iter(), |page| {
        let visible = page.intersected_crop_box().to_kurbo();
        let mut context = Context::new(Affine::IDENTITY, visible, &cache, pdf.xref(), InterpreterSettings::default());
        let mut lines = Lines { visible, ..Lines::default() };
        interpret_page(page, &mut context, &mut lines);
        let is_illustrated = lines.picture_area > visible.area() / 5.0 || lines.path_elements > 1000;
        Ok(RawPage { is_illustrated, ..lines.text.into() })
    })
}

#[derive(Default)]
struct Lines {
    text: String,
    visible: Rect,
    picture_area: f64,
    path_elements: usize,
    /// Where the previous glyph ended.
    pen: Point,
    /// For each open marked section, the text that it gives in place of its glyphs.
    actual_texts: Vec<Option<String>>,
}

impl Lines {
    fn add(&mut self, letters: &str, placement: Affine, width: f32) {
        let pen = placement.inverse() * self.pen;
        self.pen = placement * Point::new(width.into(), 0.0);
        if pen.y.abs() > LINE_GAP {
            self.text.push('\n');
        } else if pen.x > ACCENT_OVERLAP
            && let Some(accent) = self.text.chars().next_back().and_then(combining_accent)
        {
            // TeX draws an accent, steps back, and draws the letter under it.
            self.text.pop();
            self.text.push_str(&letters.replace('ı', "i"));
            self.text.push(accent);
            return;
        } else if pen.x < -WORD_GAP && !self.text.ends_with(' ') && !letters.starts_with(' ') {
            self.text.push(' ');
        }
        self.text.push_str(letters);
    }
}

fn combining_accent(spacing: char) -> Option<char> {
    let position = "`´ˆ˜¯˘˙¨˚˝ˇ¸".chars().position(|accent| accent == spacing)?;
    "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}".chars().nth(position)
}

fn letters_of(glyph: &Glyph<'_>) -> String {
    match (glyph.as_unicode(), glyph) {
        (Some(BfString::Char(letter)), _) => letter.into(),
        (Some(BfString::String(letters)), _) => letters,
        (None, Glyph::Type3(_)) => tex_letter(glyph.char_code()).into(),
        (None, Glyph::Outline(_)) => char::REPLACEMENT_CHARACTER.into(),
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

impl Device<'_> for Lines {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs() {
            let placement = props.transform * glyph.transform();
            // Beamer hides what a slide has yet to uncover by drawing it far off the page.
            if !self.visible.inflate(1.0, 1.0).contains(placement * Point::ZERO) {
                continue;
            }
            let letters = match self.actual_texts.iter_mut().flatten().next() {
                Some(actual) => std::mem::take(actual),
                None => letters_of(glyph),
            };
            let width = match &**glyph {
                Glyph::Outline(glyph) => glyph.advance_width(),
                Glyph::Type3(glyph) => glyph.advance_width(),
            };
            self.add(&letters, placement, width.unwrap_or(USUAL_WIDTH));
        }
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&object::Dict<'_>>) {
        let actual = properties.and_then(|properties| properties.get::<object::String<'_>>(b"ActualText"));
        // Decoding honours the byte order mark that a PDF's Unicode strings start with.
        self.actual_texts.push(actual.map(|text| encoding_rs::WINDOWS_1252.decode(text.as_bytes()).0.into_owned()));
    }

    fn end_marked_content(&mut self) {
        self.actual_texts.pop();
    }

    fn draw_path(&mut self, path: &BezPath, _: DrawProps<'_>, _: &DrawMode) {
        self.path_elements += path.elements().len();
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        self.picture_area += props.transform.determinant().abs() * f64::from(image.width()) * f64::from(image.height());
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
