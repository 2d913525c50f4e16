//! Drawing a PDF's page.

use std::sync::{Arc, mpsc};

use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use hayro_interpret::font::FontQuery;
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::{InterpreterSettings, InterpreterWarning};
use image::{ImageFormat, RgbImage};

use super::Pixels;
use crate::Error;
use crate::pdf::has_lost_content;
use crate::picture::MAX_SIDE;

pub(super) fn page(pdf: &Pdf, number: usize) -> Result<Pixels, Error> {
    let page = pdf.pages().get(number - 1).ok_or(Error::NoSuchPage { page_count: pdf.pages().len() })?;
    let (width, height) = page.render_dimensions();
    // The renderer rounds sizes down. However large or thin a page claims to be, it gets 1 to MAX_SIDE pixels a side.
    let scale = |side: f32| ((side / width.max(height) * MAX_SIDE as f32).round().max(1.0) + 0.01) / side;
    let size = PixmapSettings { x_scale: scale(width), y_scale: scale(height), bg_color: WHITE };
    let (leave_out, left_out) = mpsc::channel();
    let settings = reporting_to(leave_out);
    // A cache shared by several pages would tell of a bad font only on the first.
    let drawn = hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &size);

    let mut colours = Vec::with_capacity(3 * drawn.data().len());
    drawn.data().iter().for_each(|pixel| colours.extend_from_slice(&[pixel.r, pixel.g, pixel.b]));
    let image = RgbImage::from_raw(drawn.width().into(), drawn.height().into(), colours);
    let image = image.filter(|image| !image.is_empty()).ok_or_else(|| Error::broken("a page has no size"))?;
    let mut not_shown: Vec<_> = left_out.try_iter().map(str::to_owned).collect();
    not_shown.extend(has_lost_content(page).then(|| "content that is damaged".to_owned()));
    not_shown.sort();
    not_shown.dedup();
    Ok(Pixels { images: vec![(image, ImageFormat::Png)], not_shown })
}

/// The library has stand-ins for fonts that are not embedded, but they have only the usual letters.
fn reporting_to(leave_out: mpsc::Sender<&'static str>) -> InterpreterSettings {
    let usual = InterpreterSettings::default();
    let (stand_in, leave_out_letters) = (usual.font_resolver.clone(), leave_out.clone());
    InterpreterSettings {
        warning_sink: Arc::new(move |warning| _ = leave_out.send(in_words(warning))),
        font_resolver: Arc::new(move |query| {
            if matches!(query, FontQuery::Fallback(font) if font.character_collection.is_some()) {
                _ = leave_out_letters.send("any Chinese, Japanese or other such letters whose font is not embedded");
            }
            stand_in(query)
        }),
        ..usual
    }
}

fn in_words(warning: InterpreterWarning) -> &'static str {
    match warning {
        InterpreterWarning::UnsupportedFont => "text in a font that cannot be read",
        InterpreterWarning::ImageDecodeFailure => "a picture that cannot be read",
        _ => "a comment or a form's field",
    }
}
