//! Pictures, scaled to what a model takes in.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Pixel, Rgba, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::Error;

const MAX_SIDE: u32 = 1568;
/// In base64 this stays under the megabyte that some clients allow for a result.
const MAX_ENCODED_BYTES: usize = 700_000;
const MAX_DECODED_BYTES: u64 = 256 << 20;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub bytes: Vec<u8>,
    pub mime_type: String,
    pub width: u32,
    pub height: u32,
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge(format!("its pixels take over {} MiB", MAX_DECODED_BYTES >> 20)),
            other => Self::broken(other),
        }
    }
}

/// A TIFF file may have further pages, which would be lost.
pub(crate) fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(|format| format.reading_enabled() && *format != ImageFormat::Tiff)
}

pub(crate) fn fit(bytes: Vec<u8>, format: ImageFormat) -> Result<Picture, Error> {
    let original = decode(bytes, format)?;
    // Plots and screenshots stay sharp as PNG; photographs only get small as JPEG.
    let mut format = if format == ImageFormat::Jpeg { format } else { ImageFormat::Png };
    let mut side = original.width().max(original.height()).min(MAX_SIDE);
    loop {
        let scaled = on_white(original.thumbnail(side, side));
        let mut bytes = Vec::new();
        scaled.write_to(&mut Cursor::new(&mut bytes), format)?;
        if bytes.len() <= MAX_ENCODED_BYTES {
            let mime_type = format.to_mime_type().to_owned();
            return Ok(Picture { bytes, mime_type, width: scaled.width(), height: scaled.height() });
        }
        match format {
            ImageFormat::Jpeg => side = side * 3 / 4,
            _ => format = ImageFormat::Jpeg,
        }
    }
}

fn decode(bytes: Vec<u8>, format: ImageFormat) -> Result<DynamicImage, ImageError> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Black lines on a transparent ground would vanish where transparency is shown as black.
fn on_white(image: DynamicImage) -> image::RgbImage {
    let mut ground = RgbaImage::from_pixel(image.width(), image.height(), Rgba([u8::MAX; 4]));
    for (below, above) in ground.pixels_mut().zip(image.into_rgba8().pixels()) {
        below.blend(above);
    }
    DynamicImage::from(ground).into_rgb8()
}
