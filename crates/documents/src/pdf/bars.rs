//! Short lines that belong to the text. Distances are in units of the font's size.

use hayro_interpret::kurbo::{Point, Rect};

use super::canvas::{Place, along};
use super::lines::one_line;
use super::spans::Span;
use crate::scripts::fraction;

/// A bar is drawn along with its text, so only this many spans before and after it are looked at.
const REACH: usize = 24;
/// How far a fraction's bar is above the baseline of its formula.
const AXIS: f64 = 0.25;

pub(super) struct Bar {
    pub area: Rect,
    pub is_filled: bool,
    pub after_run: usize,
}

impl Bar {
    fn seen_from(&self, place: &Place) -> Rect {
        let corners = [self.area.origin(), Point::new(self.area.x1, self.area.y1)];
        let [first, second] = corners.map(|corner| along(place.direction, corner));
        Rect::from_points(first, second)
    }
}

/// A span that has become part of a fraction is left without text until the end.
pub(super) fn apply(mut spans: Vec<Span>, mut bars: Vec<Bar>) -> Vec<Span> {
    // A fraction within a fraction has the shorter bar.
    bars.sort_by(|first, second| first.area.size().max_side().total_cmp(&second.area.size().max_side()));
    for bar in bars {
        let drawn_at = spans.partition_point(|span| span.run <= bar.after_run);
        let near = drawn_at.saturating_sub(REACH)..(drawn_at + REACH).min(spans.len());
        let mut near: Vec<_> = spans.get_mut(near).into_iter().flatten().filter(|span| !span.text.is_empty()).collect();
        if add_minus(&mut near, &bar).is_none() {
            (1..near.len()).find_map(|turn| add_fraction(&mut near, turn, &bar));
        }
    }
    spans.retain(|span| !span.text.is_empty());
    spans
}

/// Matplotlib draws its minus sign as a shape.
fn add_minus(spans: &mut [&mut Span], bar: &Bar) -> Option<()> {
    let is_signed = |span: &Span| {
        let (bar, Place { left, baseline, size, .. }) = (bar.seen_from(&span.place), span.place);
        (0.0..0.35).contains(&((left - bar.x1) / size))
            && (0.2..0.4).contains(&((bar.center().y - baseline) / size))
            && (0.4..0.75).contains(&(bar.width() / size))
            && (0.03..0.13).contains(&(bar.height() / size))
    };
    let span = spans.iter_mut().find(|span| bar.is_filled && is_signed(span))?;
    span.text.insert(0, '−');
    span.place.left = bar.seen_from(&span.place).x0 - 0.1 * span.place.size;
    Some(())
}

/// Makes a fraction whose second term starts with the span at `turn`, if there is one.
fn add_fraction(spans: &mut [&mut Span], turn: usize, bar: &Bar) -> Option<()> {
    // Whether a span is above the bar or below, if it is within its length.
    let side = |span: &Span| {
        let (bar, Place { left, right, baseline, size, .. }) = (bar.seen_from(&span.place), span.place);
        let is_within = left > bar.x0 - 0.2 * size && right < bar.x1 + 0.2 * size && bar.height() < 0.2 * size;
        (is_within && (baseline - bar.center().y).abs() < 2.5 * size).then(|| baseline > bar.center().y)
    };

    let (before, after) = spans.split_at_checked(turn)?;
    let is_first_above = side(before.last()?)?;
    side(after.first()?).filter(|is_above| *is_above != is_first_above)?;
    let start = turn - before.iter().rev().take_while(|span| side(span) == Some(is_first_above)).count();
    let end = turn + after.iter().take_while(|span| side(span) == Some(!is_first_above)).count();
    let (first, second) = (spans.get(start..turn)?, spans.get(turn..end)?);
    let (above, below) = if is_first_above { (first, second) } else { (second, first) };

    let (top, bottom) = (extent(above)?, extent(below)?);
    let (line, size) = (bar.seen_from(&top), top.size.max(bottom.size));
    let place = Place { left: line.x0, right: line.x1, baseline: line.center().y - AXIS * size, size, ..top };
    let is_centred = |term: &Place| (term.middle() - place.middle()).abs() < 0.25 * size;
    let fits = is_centred(&top) && is_centred(&bottom) && line.width() - top.width().max(bottom.width()) < 0.6 * size;
    let is_close = top.baseline - line.y1 < 1.2 * size && line.y0 - bottom.baseline < 1.5 * size;
    // An underlined heading above a centred line is not part of a formula.
    let has_word =
        |span: &&mut Span| span.text.split(|letter: char| !letter.is_alphabetic()).any(|word| word.len() > 3);
    let is_beside = |span: &&mut Span| {
        (span.place.baseline - place.baseline).abs() < 0.4 * size
            && (span.place.left - place.right).max(place.left - span.place.right).abs() < 1.5 * size
    };
    if !(fits && is_close && (!above.iter().any(has_word) || spans.iter().any(is_beside))) {
        return None;
    }

    let [above, below] = [above, below].map(|term| one_line(term.iter().map(|span| &**span).collect()));
    let (whole, rest) = spans.get_mut(start..end)?.split_first_mut()?;
    (whole.text, whole.place, whole.spacing) = (fraction(&above, &below), place, 0.0);
    rest.iter_mut().for_each(|span| span.text.clear());
    Some(())
}

/// From end to end, on the baseline of the largest letters.
fn extent(term: &[&mut Span]) -> Option<Place> {
    let places = || term.iter().map(|span| span.place);
    let main = places().max_by(|first, second| first.size.total_cmp(&second.size))?;
    let left = places().map(|place| place.left).fold(main.left, f64::min);
    Some(Place { left, right: places().map(|place| place.right).fold(main.right, f64::max), ..main })
}
