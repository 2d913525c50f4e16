//! PDF. The library says which glyph is drawn where; words and lines are put together here, in
//! drawing order, which is the order in which TeX and office programs write their text.
//!
//! `canvas` gathers a page's glyphs, `spans` joins those on one baseline, `bars` adds the fractions and minus signs
//! that are drawn as lines, and `lines` sets the spans side by side, with their exponents and indices.

mod artwork;
mod bars;
mod canvas;
mod fonts;
mod lines;
mod spans;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::hayro_syntax::object::{Array, Stream};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro_interpret::kurbo::Affine;
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, RectExt, interpret_page};

use crate::pages::RawPage;
use crate::{Error, PageSelection, Text};
use canvas::Canvas;
use fonts::Fonts;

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
    let (cache, mut fonts) = (InterpreterCache::new(), Fonts::default());
    wanted.extract(pdf.pages().iter(), |page| {
        let read = catch_unwind(AssertUnwindSafe(|| read_page(page, &cache, &mut fonts)));
        read.ok().flatten().ok_or_else(|| Error::broken("a page's content cannot be decoded"))
    })
}

fn read_page<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, fonts: &mut Fonts) -> Option<RawPage> {
    if has_lost_content(page) {
        return None;
    }
    let visible = page.intersected_crop_box().to_kurbo();
    fonts.look_through(page.resources());
    let mut context = Context::new(Affine::IDENTITY, visible, cache, page.xref(), InterpreterSettings::default());
    let mut canvas = Canvas::new(visible, fonts);
    interpret_page(page, &mut context, &mut canvas);
    let figure_share = canvas.artwork.share();
    let spans = bars::apply(spans::join(canvas.glyphs), canvas.bars);
    Some(RawPage { figure_share, ..lines::text(spans).into() })
}

/// The library passes over content that it cannot find or decode, which would look like a blank page.
pub(crate) fn has_lost_content(page: &Page<'_>) -> bool {
    match page.raw().get::<Array<'_>>(b"Contents") {
        Some(parts) => {
            parts.filter_iter::<Stream<'_>>().filter(|part| part.decoded_data().is_ok()).count()
                < parts.raw_iter().count()
        }
        None => page.raw().get_ref(b"Contents").is_some() && page.page_stream().is_none(),
    }
}
