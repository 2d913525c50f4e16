//! Glyphs that follow each other on one baseline, as words. Distances are in units of the font's size.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::canvas::{Glyph, Place};

pub(super) const WORD_GAP: f64 = 0.15;
/// The gaps within a number. Digits are hardly ever spread, so less than between words already parts two.
pub(super) const DIGIT_GAPS: Range<f64> = -0.18..0.1;
/// A space that leaves less room than this is not seen.
pub(super) const NARROWEST_SPACE: f64 = 0.05;
/// A gap this wide may be filled later, with an exponent or a sign from another font.
const SLOT: f64 = 0.36;
const WIDEST_GAP: f64 = 1.0;
const WIDEST_SPACE: f64 = 2.0;
const DEEPEST_KERN: f64 = -0.3;

pub(super) struct Span {
    pub text: String,
    pub place: Place,
    /// The room added after each letter of a letter-spaced text.
    pub spacing: f64,
    pub follows_space: bool,
    pub run: usize,
}

pub(super) fn join(glyphs: Vec<Glyph>) -> Vec<Span> {
    // A span that is partly in view is kept whole: half of a number is another number.
    let glyphs = with_accents(glyphs);
    let in_view = glyphs.chunk_by(continues).filter(|glyphs| glyphs.iter().any(|glyph| glyph.is_in_view));
    let mut spans: Vec<_> = in_view
        .flat_map(|glyphs| {
            let spacing = letter_spacing(glyphs);
            glyphs
                .chunk_by(move |first, second| gap(first, second) - spacing < SLOT)
                .filter_map(move |part| span(part, spacing))
        })
        .collect();
    // The sign of a root hangs from its bar, but belongs on the baseline of what is under it.
    let mut following = None::<Place>;
    for Span { text, place, .. } in spans.iter_mut().rev() {
        let is_under =
            |next: &Place| (next.left - place.right).hypot((next.baseline - place.baseline) / 3.0) < 0.7 * place.size;
        if let Some(Place { baseline, size, .. }) = following.filter(|next| text == "√" && is_under(next)) {
            *place = Place { baseline, size, ..*place };
        }
        following = Some(*place);
    }
    spans
}

fn gap(first: &Glyph, second: &Glyph) -> f64 {
    (second.place.left - first.place.right) / second.place.size
}

fn continues(first: &Glyph, second: &Glyph) -> bool {
    let (a, b) = (&first.place, &second.place);
    a.runs_like(b)
        && (a.baseline - b.baseline).abs() < 0.05 * a.size
        && (a.size - b.size).abs() < 0.05 * a.size
        && (DEEPEST_KERN..if second.follows_space { WIDEST_SPACE } else { WIDEST_GAP }).contains(&gap(first, second))
}

fn span(glyphs: &[Glyph], spacing: f64) -> Option<Span> {
    let (first, last) = (glyphs.first()?, glyphs.last()?);
    let mut text = String::new();
    let (mut previous, mut previous_run): (Option<&Glyph>, &[Glyph]) = (None, &[]);
    for run in glyphs.chunk_by(|first, second| first.run == second.run) {
        for glyph in run {
            if let Some(previous) = previous.replace(glyph) {
                let room = gap(previous, glyph);
                let meets_number = previous.run != glyph.run && is_digit(previous) && is_digit(glyph);
                if room - spacing > WORD_GAP
                    || glyph.follows_space && room > NARROWEST_SPACE
                    || meets_number && (!DIGIT_GAPS.contains(&(room - spacing)) || are_labels(previous_run, run))
                {
                    text.push(' ');
                }
            }
            text.push_str(&glyph.letters);
        }
        previous_run = run;
    }
    let place = Place { right: last.place.right, ..first.place };
    (!text.is_empty()).then_some(Span { text, place, spacing, follows_space: first.follows_space, run: first.run })
}

fn is_digit(glyph: &Glyph) -> bool {
    glyph.letters.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Whether two runs that touch are each a number with a decimal point, as on a crowded axis.
fn are_labels(first: &[Glyph], second: &[Glyph]) -> bool {
    let is_decimal = |run: &[Glyph]| {
        let mut others = run.iter().filter(|glyph| !is_digit(glyph) && glyph.letters != "−" && glyph.letters != "-");
        run.len() > 2 && others.next().is_some_and(|glyph| glyph.letters == ".") && others.next().is_none()
    };
    is_decimal(first) && is_decimal(second)
}

/// The usual gap between letters. Digits alone prove little: evenly spread, they are an axis or a table's row.
fn letter_spacing(glyphs: &[Glyph]) -> f64 {
    let is_letter = |glyph: &Glyph| glyph.letters.starts_with(char::is_alphabetic);
    let gaps_between = |is_wanted: &dyn Fn(&Glyph, &Glyph) -> bool| -> Vec<f64> {
        let pairs = glyphs.array_windows().filter(|[first, second]| !second.follows_space && is_wanted(first, second));
        pairs.map(|[first, second]| gap(first, second)).collect()
    };
    let mut gaps = gaps_between(&|first, second| is_letter(first) && is_letter(second));
    // Up to here a gap is narrower than any space; beyond, single letters could be a formula or a row.
    let narrow = 0.22;
    let widest = match gaps.len() {
        0 => {
            gaps = gaps_between(&|first, second| first.run == second.run);
            if gaps.len() < 2 { 0.0 } else { narrow }
        }
        _ if glyphs.iter().skip(1).any(|glyph| glyph.follows_space) => 0.7,
        1 => 0.0,
        2 | 3 => narrow,
        _ => 0.7,
    };
    gaps.sort_by(f64::total_cmp);
    // The lower quartile, as short words have many gaps between them.
    gaps.get(gaps.len() / 4).copied().filter(|usual| usual.abs() <= widest).unwrap_or_default()
}

/// TeX draws an accent by itself, mostly before its letter.
fn with_accents(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut joined: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for mut glyph in glyphs {
        if let Some(last) = joined.last_mut() {
            if let Some(accent) =
                accent_on(last, &glyph).filter(|_| last.place.width() > 0.0 || last.letters == "\u{338}")
            {
                glyph.letters = format!("{}{accent}", glyph.letters.replace('ı', "i"));
                glyph.follows_space |= last.follows_space;
                joined.pop();
            } else if let Some(accent) = accent_on(&glyph, last).filter(|accent| *accent != '\u{338}') {
                last.letters = format!("{}{accent}", last.letters.replace('ı', "i"));
                continue;
            }
        }
        joined.push(glyph);
    }
    joined
}

fn accent_on(accent: &Glyph, letter: &Glyph) -> Option<char> {
    let sign = accent.letters.parse().ok().filter(|sign: &char| !sign.is_ascii() || *sign == '`')?;
    let (above, below) = (accent.place, letter.place);
    let slack = if above.width() > 0.0 { -0.02 } else { 0.05 } * below.size;
    let is_over = (below.left - slack..=below.right + slack).contains(&above.middle());
    if !is_over || (above.baseline - below.baseline).abs() > 0.6 * below.size {
        return None;
    }
    let combining = "\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30a}\u{30b}\u{30c}\u{327}".chars();
    let pair = "`´ˆ˜¯˘˙¨˚˝ˇ¸".chars().zip(combining).find(|(spacing, _)| *spacing == sign);
    pair.map(|(_, combining)| combining).or(is_combining_mark(sign).then_some(sign))
}
