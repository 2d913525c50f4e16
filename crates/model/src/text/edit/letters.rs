//! A text as the row of letters that a reader sees.

use std::ops::Range;

use crate::text::document::{Block, Content, Mark, Style, visit};

/// With the space and `\n`, the three kinds of gap. Of gaps that meet, the widest stays.
pub(super) const BLOCK_END: char = '\u{2029}';
const PICTURE: char = '\u{fffc}';

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Letter {
    pub sign: char,
    pub style: Style,
}

impl Letter {
    pub fn is_gap(&self) -> bool {
        self.sign.is_whitespace()
    }

    pub fn is_raised_or_lowered(&self) -> bool {
        self.style.has(Mark::Superscript) || self.style.has(Mark::Subscript)
    }

    /// One that an edit cannot write or overwrite.
    pub fn is_structure(&self) -> bool {
        matches!(self.sign, BLOCK_END | PICTURE)
    }
}

pub(super) fn push(letters: &mut Vec<Letter>, sign: char, style: &Style) {
    if !sign.is_whitespace() {
        return letters.push(Letter { sign, style: style.clone() });
    }
    let sign = if matches!(sign, '\n' | BLOCK_END) { sign } else { ' ' };
    match letters.last_mut() {
        Some(last) if last.is_gap() => {
            if sign != ' ' && last.sign != BLOCK_END {
                last.sign = sign;
            }
        }
        _ => letters.push(Letter { sign, style: Style::default() }),
    }
}

/// They start and end with a gap.
pub(super) fn of_blocks(blocks: &[Block]) -> Vec<Letter> {
    let mut letters = vec![Letter { sign: BLOCK_END, style: Style::default() }];
    visit(blocks, &mut |inline| match inline {
        None => push(&mut letters, BLOCK_END, &Style::default()),
        Some(inline) => match &inline.content {
            Content::Text(text) => text.chars().for_each(|sign| push(&mut letters, sign, &inline.style)),
            Content::Break => push(&mut letters, '\n', &inline.style),
            Content::Picture { .. } => push(&mut letters, PICTURE, &inline.style),
        },
    });
    letters
}

pub(super) fn of_text(text: &str) -> Vec<Letter> {
    let mut letters = Vec::new();
    text.chars().for_each(|sign| push(&mut letters, sign, &Style::default()));
    letters
}

/// With every gap as a space, and curly quotes as a keyboard has them.
pub(super) fn words(letters: &[Letter]) -> String {
    let plain = |letter: &Letter| match letter.sign {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ if letter.is_gap() => ' ',
        sign => sign,
    };
    letters.iter().map(plain).collect()
}

pub(super) fn part(letters: &[Letter], range: Range<usize>) -> &[Letter] {
    letters.get(range).unwrap_or_default()
}

/// The letters of the link that the letter at `place` is in.
pub(super) fn link_around(letters: &[Letter], place: usize) -> Option<Range<usize>> {
    let link = letters.get(place)?.style.link.as_ref()?;
    let is_in_link = |letter: &&Letter| letter.sign == ' ' || letter.style.link.as_ref() == Some(link);
    let mut start = place - part(letters, 0..place).iter().rev().take_while(is_in_link).count();
    let mut end = place + letters.iter().skip(place).take_while(is_in_link).count();
    start += usize::from(letters.get(start)?.is_gap());
    end -= usize::from(letters.get(end - 1)?.is_gap());
    Some(start..end)
}
