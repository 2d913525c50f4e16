//! Pictures, scaled to what a model takes in.

use std::io::Cursor;

use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Pixel, RgbImage, Rgba, RgbaImage,
    imageops,
};
use serde::{Deserialize, Serialize};

use crate::Error;

pub(crate) const MAX_SIDE: u32 = 1568;
/// In base64 this stays under the megabyte that some clients allow for a result.
pub(crate) const MAX_ENCODED_BYTES: usize = 700_000;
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

/// The bytes that a picture may take.
#[derive(Clone, Copy)]
pub(crate) struct ByteBudget {
    /// Beyond this it becomes a JPEG, if that is smaller.
    pub fair: usize,
    /// Beyond this it loses pixels.
    pub most: usize,
}

pub(crate) fn fit(bytes: Vec<u8>, format: ImageFormat) -> Result<Picture, Error> {
    encode(
        scaled_on_white(decode(bytes, format)?),
        format,
        ByteBudget { fair: MAX_ENCODED_BYTES, most: MAX_ENCODED_BYTES },
    )
}

/// Plots and screenshots stay sharp as PNG; photographs only get small as JPEG.
pub(crate) fn encode(mut image: RgbImage, original: ImageFormat, room: ByteBudget) -> Result<Picture, Error> {
    loop {
        let mut picture = written(&image, if original == ImageFormat::Jpeg { original } else { ImageFormat::Png })?;
        if picture.bytes.len() > room.fair.min(room.most) && original != ImageFormat::Jpeg {
            picture = std::cmp::min_by_key(picture, written(&image, ImageFormat::Jpeg)?, |it| it.bytes.len());
        }
        if picture.bytes.len() <= room.most {
            return Ok(picture);
        }
        image = imageops::thumbnail(&image, (image.width() * 3 / 4).max(1), (image.height() * 3 / 4).max(1));
    }
}

fn written(image: &RgbImage, format: ImageFormat) -> Result<Picture, Error> {
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), format)?;
    Ok(Picture { bytes, mime_type: format.to_mime_type().to_owned(), width: image.width(), height: image.height() })
}

pub(crate) fn decode(bytes: Vec<u8>, format: ImageFormat) -> Result<DynamicImage, ImageError> {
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
pub(crate) fn scaled_on_white(mut image: DynamicImage) -> RgbImage {
    if image.width().max(image.height()) > MAX_SIDE {
        image = image.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    let mut ground = RgbaImage::from_pixel(image.width(), image.height(), Rgba([u8::MAX; 4]));
    for (below, above) in ground.pixels_mut().zip(image.into_rgba8().pixels()) {
        below.blend(above);
    }
    DynamicImage::from(ground).into_rgb8()
}
