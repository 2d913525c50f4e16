//! What a page draws, as far as it matters for its text. No picture is decoded.

use hayro_interpret::font::{Glyph as Drawn, GlyphRun, PositionedGlyph};
use hayro_interpret::hayro_syntax::object;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect, Shape, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, SoftMask};

use super::artwork::Artwork;
use super::bars::Bar;
use super::fonts::Fonts;

/// A font's measures are in thousandths of its size.
const EM: f64 = 1000.0;
const USUAL_WIDTH: f32 = 500.0;
/// In points. LaTeXiT keeps a formula's source in text that is far smaller.
const SMALLEST_SIZE: f64 = 0.05;
/// A plot may have millions of short lines.
const MOST_BARS: usize = 20_000;

/// Where something stands, seen so that its text runs from left to right.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// On the page, of length 1.
    pub direction: Vec2,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
}

impl Place {
    pub fn runs_like(&self, other: &Self) -> bool {
        self.direction.dot(other.direction) > 0.9999
    }

    pub fn middle(&self) -> f64 {
        self.left.midpoint(self.right)
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }
}

/// A point of the page, seen along `direction`.
pub(super) fn along(direction: Vec2, point: Point) -> Point {
    Point::new(direction.dot(point.to_vec2()), direction.cross(point.to_vec2()))
}

pub(super) struct Glyph {
    pub letters: String,
    pub place: Place,
    /// Which of the page's instructions to show text drew it.
    pub run: usize,
    pub follows_space: bool,
    /// Beamer hides what a slide has yet to uncover far off the page, and a cropped plot keeps its labels.
    pub is_in_view: bool,
}

struct Clip {
    area: Rect,
    points_before: usize,
    glyphs_before: usize,
}

pub(super) struct Canvas<'f> {
    pub glyphs: Vec<Glyph>,
    pub bars: Vec<Bar>,
    pub artwork: Artwork,
    fonts: &'f mut Fonts,
    page: Rect,
    clips: Vec<Clip>,
    runs: usize,
    points: usize,
    last_run_start: usize,
    is_after_space: bool,
    /// For each open marked section, the text that it gives in place of its glyphs.
    actual_texts: Vec<Option<String>>,
}

impl<'f> Canvas<'f> {
    pub fn new(page: Rect, fonts: &'f mut Fonts) -> Self {
        Self {
            glyphs: Vec::new(),
            bars: Vec::new(),
            artwork: Artwork::new(page),
            fonts,
            page,
            clips: Vec::new(),
            runs: 0,
            points: 0,
            last_run_start: 0,
            is_after_space: false,
            actual_texts: Vec::new(),
        }
    }

    fn view(&self) -> Rect {
        self.clips.last().map_or(self.page, |clip| clip.area)
    }

    /// Text is drawn twice for an outline, a shadow or boldness.
    fn drop_if_repeated(&mut self, start: usize) {
        let Some((before, run)) = self.glyphs.split_at_checked(start).filter(|(_, run)| !run.is_empty()) else {
            return;
        };
        let last_run = before.get(self.last_run_start..).unwrap_or_default();
        let repeats = |(first, second): (&Glyph, &Glyph)| {
            let (a, b) = (first.place, second.place);
            first.letters == second.letters
                && first.is_in_view == second.is_in_view
                && (a.left - b.left).abs() <= (0.15 * a.size).min(0.5 * a.width())
                && (a.baseline - b.baseline).abs() < 0.15 * a.size
        };
        if run.len() == last_run.len() && last_run.iter().zip(run).all(repeats) {
            self.glyphs.truncate(start);
        } else {
            self.last_run_start = start;
        }
    }

    fn add_shape(&mut self, area: Rect, is_filled: bool) {
        let (thickness, length) = (area.size().min_side(), area.size().max_side());
        if length > 3.0 * thickness && self.bars.len() < MOST_BARS {
            self.bars.push(Bar { area, is_filled, after_run: self.runs });
        }
    }

    fn add_points(&mut self, points: impl Iterator<Item = Point>) {
        let view = self.view();
        for point in points.filter(|point| view.contains(*point)) {
            self.points += 1;
            self.artwork.add_point(point);
        }
    }
}

fn advance(glyph: &Drawn<'_>) -> f64 {
    let width = match glyph {
        Drawn::Outline(glyph) => glyph.advance_width(),
        Drawn::Type3(glyph) => glyph.advance_width(),
    };
    width.unwrap_or(USUAL_WIDTH).into()
}

/// The direction, the size and the length of a unit of width, which all glyphs of a run share.
fn measure(glyphs: &[PositionedGlyph<'_>], transform: Affine) -> Option<(Vec2, f64, f64)> {
    let first = glyphs.first()?;
    let [a, b, c, d, ..] = (transform * first.transform()).as_coeffs();
    let (across, up) = (Vec2::new(a, b), Vec2::new(c, d));
    let direction = across.normalize();
    let height = direction.cross(up).abs();
    // Each glyph of a font that stands in for a missing one is stretched by its own factor.
    let stretch = |glyph: &PositionedGlyph<'_>| glyph.transform().as_coeffs().first().copied();
    let unit = if glyphs.iter().all(|glyph| stretch(glyph) == stretch(first)) { across.length() } else { height };
    // A font of bitmaps may count in pixels, so that only its widths tell its size.
    let widest = || glyphs.iter().map(|glyph| advance(glyph)).fold(0.0, f64::max);
    let em = if matches!(**first, Drawn::Type3(_)) && widest() > 3.0 * EM { 1.7 * widest() } else { EM };
    (height * em >= SMALLEST_SIZE).then_some((direction, height * em, unit))
}

impl Device<'_> for Canvas<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, mode: &DrawMode) {
        // Where macOS turns a drawing into a picture, it keeps the labels, shrunk to a point.
        let is_shrunk = props.transform.determinant() == 0.0;
        let transform = if is_shrunk { Affine::IDENTITY } else { props.transform };
        let Some((direction, size, unit)) = measure(run.glyphs(), transform) else { return };
        let (start, view) = (self.glyphs.len(), self.view());
        self.runs += 1;
        for glyph in run.glyphs() {
            let letters = match self.actual_texts.iter_mut().flatten().next() {
                Some(actual) => std::mem::take(actual),
                None => self.fonts.letters_of(glyph),
            };
            if !letters.is_empty() && letters.trim().is_empty() {
                self.is_after_space = true;
                continue;
            }
            let (origin, width) = (transform * glyph.transform().translation().to_point(), advance(glyph) * unit);
            let Point { x: left, y: baseline } = along(direction, origin);
            let ink = Rect::from_points(origin, origin + direction * width + direction.turn_90() * 0.7 * size);
            self.glyphs.push(Glyph {
                letters,
                place: Place { direction, left, right: left + width, baseline, size },
                run: self.runs,
                follows_space: std::mem::take(&mut self.is_after_space),
                is_in_view: is_shrunk || !view.is_zero_area() && view.overlaps(ink),
            });
        }
        self.drop_if_repeated(start);
        if !matches!(mode, DrawMode::Invisible) {
            self.artwork.visible_glyphs += self.glyphs.len() - start;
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

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        if path.elements().len() <= 6 {
            let area = props.transform.transform_rect_bbox(path.control_box());
            self.add_shape(area, matches!(mode, DrawMode::Fill(_)));
        }
        self.add_points(path.elements().iter().filter_map(|step| Some(props.transform * step.end_point()?)));
    }

    fn draw_rect(&mut self, rect: &Rect, props: DrawProps<'_>, mode: &DrawMode) {
        let area = props.transform.transform_rect_bbox(*rect);
        self.add_shape(area, matches!(mode, DrawMode::Fill(_)));
        self.add_points([area.center()].into_iter());
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        let area =
            props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, image.width().into(), image.height().into()));
        // dvips draws a rule as a picture of one pixel.
        if (image.width(), image.height()) == (1, 1) {
            return self.add_shape(area, false);
        }
        self.artwork.add_picture(area.intersect(self.view()));
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.push_clip_rect(&clip.path.bounding_box());
    }

    fn push_clip_rect(&mut self, rect: &Rect) {
        self.clips.push(Clip {
            area: rect.abs().intersect(self.view()),
            points_before: self.points,
            glyphs_before: self.glyphs.len(),
        });
    }

    fn pop_clip(&mut self) {
        if let Some(Clip { area, points_before, glyphs_before }) = self.clips.pop() {
            self.artwork.add_drawing(
                area,
                self.points - points_before,
                self.glyphs.len().saturating_sub(glyphs_before),
            );
        }
    }

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
