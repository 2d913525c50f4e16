//! The pictures on a slide, which is all that can be shown of it without an office program.

use std::collections::BTreeMap;

use image::{DynamicImage, ImageFormat, RgbImage};

use super::Pixels;
use crate::office::{Deck, Placed};
use crate::picture;

const MOST_PICTURES: usize = 12;

pub(super) fn of(deck: &mut Deck<'_>, number: usize) -> Pixels {
    let slide = deck.slides.get(number - 1).cloned().unwrap_or_default();
    let mut counts = BTreeMap::<_, usize>::new();
    let mut leave_out = |kind: String| *counts.entry(kind).or_default() += 1;
    slide.drawings.iter().for_each(|kind| leave_out((*kind).to_owned()));
    // Icons give way to plots.
    let mut sizes: Vec<_> = slide.pictures.iter().map(|placed| deck.size_of(placed)).collect();
    sizes.sort_by(|one, other| other.cmp(one));
    let smallest = sizes.get(MOST_PICTURES - 1).copied().unwrap_or_default();
    let mut images = Vec::new();
    for placed in &slide.pictures {
        if deck.size_of(placed) < smallest || images.len() == MOST_PICTURES {
            leave_out("further picture".to_owned());
        } else if let Some(image) = decode(deck, placed) {
            images.push(image);
        } else {
            leave_out(format!("{} picture", undecoded_kind(placed)));
        }
    }
    let in_words = |(kind, count)| format!("{count} {kind}{}", if count == 1 { "" } else { "s" });
    Pixels { images, not_shown: counts.into_iter().map(in_words).collect() }
}

fn decode(deck: &mut Deck<'_>, placed: &Placed) -> Option<(RgbImage, ImageFormat)> {
    placed.parts.iter().find_map(|part| {
        let bytes = deck.file(part).ok()?;
        let format = image::guess_format(&bytes).ok()?;
        Some((picture::scaled_on_white(as_placed(picture::decode(bytes, format).ok()?, placed)), format))
    })
}

fn as_placed(image: DynamicImage, placed: &Placed) -> DynamicImage {
    let [left, top, right, bottom] = placed.crop;
    let span = |length: u32, before: f64, after: f64| {
        let pixels = |share: f64| (f64::from(length) * share.clamp(0.0, 1.0)).round() as u32;
        let start = pixels(before).min(length.saturating_sub(1));
        (start, (length - start).saturating_sub(pixels(after)).max(1))
    };
    let ((x, width), (y, height)) = (span(image.width(), left, right), span(image.height(), top, bottom));
    let mut image = image.crop_imm(x, y, width, height);
    placed.turns.iter().for_each(|turn| image.apply_orientation(*turn));
    image
}

fn undecoded_kind(placed: &Placed) -> String {
    const DRAWN: [&str; 8] = ["EMF", "WMF", "SVG", "SVM", "EPS", "PDF", "PICT", "BMP"];
    let ending = placed.parts.first().and_then(|part| part.rsplit('.').next()).unwrap_or_default().to_uppercase();
    if DRAWN.contains(&ending.as_str()) { ending } else { "unreadable or linked".to_owned() }
}
