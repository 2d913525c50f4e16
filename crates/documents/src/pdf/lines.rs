//! Spans side by side as lines, with their exponents and indices. Distances are in units of the font's size.

use std::collections::HashMap;

use super::canvas::Place;
use super::spans::{DIGIT_GAPS, NARROWEST_SPACE, Span, WORD_GAP};
use crate::scripts::{Level, Writer};
use crate::symbols::is_private;

const LINE_GAP: f64 = 0.7;
const SCRIPT_GAP: f64 = 0.4;
/// A script is at most this large beside its base.
const SMALLER: f64 = 0.92;
const MOST_SPANS_OF_A_SCRIPT: usize = 24;
const LONGEST_SCRIPT: usize = 40;
const LONGEST_AFTERTHOUGHT: usize = 6;
const LONGEST_LIMITS: usize = 8;
/// How many lines, and spans of a line, a new span is compared with.
const MEMORY: usize = 64;
/// TeX sets the large forms of these on baselines of their own.
const TALL_SIGNS: &str = "()[]{}⟨⟩|‖√∑∏∫∮⋃⋂ ";

pub(super) fn text(spans: Vec<Span>) -> String {
    let mut lines: Vec<Line<'_>> = Vec::new();
    for span in &spans {
        // Browsers and some plotting programs come back for the exponents and signs.
        let may_be_late = span.text.chars().count() <= LONGEST_AFTERTHOUGHT
            && !lines.last().is_some_and(|line| line.ends_at(span) && line.takes(span));
        let awaited = lines.iter().rev().take(if may_be_late { MEMORY } else { 0 }).position(|line| line.awaits(span));
        match lines.iter_mut().nth_back(awaited.unwrap_or_default()) {
            Some(line) if line.takes(span) => line.add(span),
            _ => lines.push(Line { spans: vec![span], base: span, left: span.place.left }),
        }
    }
    let mut text = String::new();
    let mut drawn: HashMap<String, Vec<Place>> = HashMap::new();
    for Line { spans, base, .. } in lines {
        let (line, place) = (with_bullet(one_line(spans)), base.place);
        // A shadow repeats a whole block of text.
        let is_here =
            |other: &Place| (other.left - place.left).hypot(other.baseline - place.baseline) < 0.25 * place.size;
        if !drawn.get(&line).is_some_and(|places| places.iter().rev().take(MEMORY).any(is_here)) {
            text.extend([&line, "\n"]);
            drawn.entry(line).or_default().push(place);
        }
    }
    text
}

/// A sign that has no meaning in its font, and opens a line by itself, is a bullet.
fn with_bullet(line: String) -> String {
    let rest = line.strip_prefix(|sign| sign == char::REPLACEMENT_CHARACTER || is_private(sign));
    rest.filter(|rest| rest.is_empty() || rest.starts_with(' ')).map(|rest| format!("•{rest}")).unwrap_or(line)
}

fn is_tall(span: &Span) -> bool {
    span.text.chars().all(|sign| TALL_SIGNS.contains(sign) || ('⎛'..='⎭').contains(&sign) || is_private(sign))
}

struct Line<'a> {
    spans: Vec<&'a Span>,
    /// The latest span that is no script.
    base: &'a Span,
    left: f64,
}

impl<'a> Line<'a> {
    /// Whether `span` touches this line as a script, or one of the two is a sign that lacks the other.
    fn awaits(&self, span: &Span) -> bool {
        let (place, base) = (&span.place, &self.base.place);
        let is_sign = |span: &Span| !span.text.contains(|letter: char| letter.is_ascii_alphanumeric());
        let touches = |other: &&Span| {
            let after = (place.left - other.place.right) / base.size;
            let before = (other.place.left - place.right) / base.size;
            let is_level = (place.baseline - other.place.baseline).abs() < 0.1 * place.size;
            let is_script = place.size < SMALLER * other.place.size && level(other, span) != Level::Base;
            is_script && after.abs() < WORD_GAP
                || is_level && (is_sign(span) || is_sign(other)) && (-WORD_GAP..0.3).contains(&after.max(before))
        };
        (place.baseline - base.baseline).abs() < LINE_GAP * base.size
            && self.spans.iter().rev().take(MEMORY).any(touches)
            && self.takes(span)
    }

    fn ends_at(&self, span: &Span) -> bool {
        let size = span.place.size.max(self.base.place.size);
        self.spans.last().is_some_and(|last| (-0.3..0.6).contains(&((span.place.left - last.place.right) / size)))
    }

    fn takes(&self, span: &Span) -> bool {
        let (place, base) = (&span.place, &self.base.place);
        let Some(last) = self.spans.last().filter(|_| place.runs_like(base)) else { return false };
        let size = place.size.max(base.size);

        let reach = if self.ends_at(span) && (is_tall(span) || is_tall(last)) { 1.8 } else { LINE_GAP };
        let covers = |other: &&Span| {
            let (other, size) = (&other.place, place.size.min(other.place.size));
            let overlap = place.right.min(other.right) - place.left.max(other.left);
            // Only scripts may stand above each other.
            overlap > 0.35 * size && (place.baseline - other.baseline).abs() < 0.4 * size
                || overlap > size && other.size > SMALLER * base.size
        };
        // ROOT draws the parts of a label from right to left.
        (place.baseline - base.baseline).abs() < reach * size
            && place.right > self.left - 0.6 * size
            && !self.spans.iter().rev().take(MEMORY).any(covers)
    }

    fn add(&mut self, span: &'a Span) {
        let is_apart =
            span.place.left - self.spans.last().map_or(self.left, |last| last.place.right) > self.base.place.size;
        let is_script = span.place.size < SMALLER * self.base.place.size && level(self.base, span) != Level::Base;
        if is_tall(self.base) || !is_tall(span) && (is_apart || !is_script) {
            self.base = span;
        }
        self.left = self.left.min(span.place.left);
        self.spans.push(span);
    }
}

fn level(base: &Span, span: &Span) -> Level {
    let ratio = span.place.size / base.place.size;
    let rise = (span.place.baseline - base.place.baseline) / base.place.size;
    // Some people raise an exponent without making it smaller.
    let is_integer = || span.text.len() <= 5 && is_number(&span.text) && !span.text.contains('.');
    let (above, below) = match ratio {
        0.3..SMALLER => (0.15, -0.06),
        SMALLER..1.05 if is_integer() => (0.25, -0.2),
        _ => return Level::Base,
    };
    match rise {
        _ if rise > 0.6 && is_tall(span) => Level::Base,
        _ if rise > above => Level::Raised,
        _ if rise < below => Level::Lowered,
        _ => Level::Base,
    }
}

pub(super) fn one_line(mut spans: Vec<&Span>) -> String {
    spans.sort_by(|first, second| first.place.left.total_cmp(&second.place.left));
    let mut writer = Writer::default();
    let (mut rest, mut base, mut right) = (spans.as_slice(), None::<&Span>, f64::MIN);
    let mut previous: Option<&Span> = None;
    while let Some(&next) = rest.first() {
        let is_spaced = |before: &Span| is_spaced(before, next, next.place.left - right);
        let ahead =
            scripts_ahead(rest).filter(|_| next.follows_space || next.place.left - right > 0.25 * next.place.size);
        let after = base.filter(|_| ahead.is_none()).and_then(|base| Some((base, scripts_of(base, right, rest)?)));
        // A number has no number as its index: that is the next label of a plot, such as the other axis's first.
        let is_label = after.as_ref().is_some_and(|(_, levels)| !levels.contains(&Level::Raised))
            && is_number(&next.text)
            && writer.last_word().is_some_and(|word| is_number(word) && word.ends_with(char::is_numeric));
        let after = after.filter(|_| !is_label);
        let is_attached = after.is_some() && !next.follows_space;
        if is_label || previous.is_some_and(is_spaced) && !is_attached {
            writer.separate(' ');
        }
        let count = match after.or(ahead) {
            Some((base, levels)) => {
                write_scripts(&mut writer, base, rest, &levels);
                levels.len()
            }
            None => {
                writer.push(Level::Base, &next.text);
                // A bullet is often larger than its text, and on another baseline.
                let is_bullet = previous.is_none() && !next.text.contains(char::is_alphanumeric);
                let keeps_base = is_tall(next) && base.is_some_and(|base| base.place.size > 0.8 * next.place.size);
                if !is_bullet && !keeps_base {
                    base = Some(next);
                }
                1
            }
        };
        let (done, others) = rest.split_at_checked(count).unwrap_or_default();
        right = done.iter().map(|span| span.place.right).fold(right, f64::max);
        (previous, rest) = (done.last().copied(), others);
    }
    writer.finish().split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn is_number(text: &str) -> bool {
    text.chars().all(|sign| sign.is_ascii_digit() || "+-−.".contains(sign))
}

fn is_spaced(before: &Span, span: &Span, gap: f64) -> bool {
    let (a, b) = (&before.place, &span.place);
    let size = a.size.max(b.size);
    let (gap, shift) = (gap / size, (a.baseline - b.baseline).abs() / size);
    let room = gap - before.spacing.max(span.spacing);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let are_alike = (a.size - b.size).abs() < 0.1 * size;
    let meets_number = before.text.ends_with(is_digit) && span.text.starts_with(is_digit);
    room > WORD_GAP
        || span.follows_space && gap > NARROWEST_SPACE
        || are_alike && (gap < -0.5 || shift > 0.25 && !is_tall(before) && !is_tall(span))
        || meets_number && (!are_alike || shift > 0.1 || !DIGIT_GAPS.contains(&room))
}

/// The levels of those first `spans` that are scripts of `base`, if they start at `right`.
fn scripts_of(base: &Span, mut right: f64, spans: &[&Span]) -> Option<Vec<Level>> {
    let (mut levels, mut length, mut outer) = (Vec::new(), 0, None::<(&Span, Level)>);
    for &span in spans.iter().take(MOST_SPANS_OF_A_SCRIPT) {
        let is_smaller_than = |other: &Span| span.place.size < SMALLER * other.place.size;
        let level = match (level(base, span), outer) {
            // The exponent of an index may be back on the baseline.
            (Level::Base, Some((outer, level))) if is_smaller_than(outer) => level,
            (level, _) => level,
        };
        let widest = if is_smaller_than(base) { SCRIPT_GAP } else { WORD_GAP };
        let gap = (span.place.left - right) / base.place.size;
        if level == Level::Base
            || gap > widest
            || levels.is_empty() && (gap < -0.5 || is_tall(span) && !is_smaller_than(base))
        {
            break;
        }
        levels.push(level);
        (right, length, outer) = (right.max(span.place.right), length + span.text.chars().count(), Some((span, level)));
    }
    // What follows a large integral is smaller too, and above its foot.
    let longest = if base.text.chars().count() == 1 && is_tall(base) { LONGEST_LIMITS } else { LONGEST_SCRIPT };
    (1..=longest).contains(&length).then_some(levels)
}

/// Scripts that stand before their base, as in ²⁰⁸Pb.
fn scripts_ahead<'a>(spans: &[&'a Span]) -> Option<(&'a Span, Vec<Level>)> {
    let first = spans.first()?;
    let count = spans.iter().take(4).position(|span| first.place.size < SMALLER * span.place.size)?;
    let (scripts, base) = (spans.get(..count)?, *spans.get(count)?);
    let right = scripts.iter().map(|span| span.place.right).fold(f64::MIN, f64::max);
    let touches = ((base.place.left - right) / base.place.size).abs() < WORD_GAP;
    let is_short =
        scripts.iter().all(|span| span.text.chars().count() <= 4 && span.text.contains(char::is_alphanumeric));
    let levels = scripts_of(base, first.place.left, scripts)?;
    (touches && is_short && levels.len() == count && base.text.starts_with(char::is_alphabetic))
        .then_some((base, levels))
}

fn write_scripts(writer: &mut Writer, base: &Span, spans: &[&Span], levels: &[Level]) {
    let mut scripts = [Level::Lowered, Level::Raised].map(|wanted| {
        let spans = spans.iter().zip(levels).filter(|(_, level)| **level == wanted);
        (wanted, spans.map(|(span, _)| *span).collect::<Vec<_>>())
    });
    let [lowered, raised] = scripts.each_ref().map(|(_, spans)| spans.first());
    if let Some((lowered, raised)) = lowered.zip(raised) {
        // An index comes before an exponent, but an upper error before the lower.
        let are_errors = raised.text.starts_with('+') && lowered.text.starts_with(['-', '−', '–']);
        if are_errors || lowered.place.left - raised.place.left > 0.3 * base.place.size {
            scripts.reverse();
        }
    }
    for (level, spans) in scripts {
        writer.push(level, &one_line(spans));
    }
}
