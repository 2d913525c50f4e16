//! Breaking text into lines, never inside a word or an address.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// No line of Chinese or Japanese begins with one of these.
const CLOSING: &str = "、。，．：；！？）」』】》ー";

/// The columns that it takes on a terminal.
pub fn width(text: &str) -> usize {
    text.width()
}

pub fn padded(text: &str, to: usize) -> String {
    format!("{text}{}", " ".repeat(to.saturating_sub(width(text))))
}

/// The width of the widest piece that is never broken.
pub fn least_width(line: &str) -> usize {
    line.split(' ').flat_map(pieces).map(width).max().unwrap_or_default()
}

/// Each line of `text` keeps its indent. A word that is wider than `room` gets a line of its own.
pub fn lines(text: &str, room: usize) -> Vec<String> {
    text.split('\n').flat_map(|line| broken(line, room)).collect()
}

/// `label` and then `text`, whose further lines begin below its first. The label is `indent` wide, and may be styled.
pub fn hanging(label: &str, indent: usize, text: &str, room: usize) -> String {
    let room = room.saturating_sub(indent);
    let below = format!("\n{}", " ".repeat(indent));
    let first_word = text.split(' ').next().unwrap_or_default();
    let start = if least_width(first_word) > room { format!("{}{below}", label.trim_end()) } else { label.to_owned() };
    start + &lines(text, room).join(&below)
}

/// Gives up as much of a line's indent as keeps the terminal from breaking its one long word.
pub fn pulled_in(line: &str, room: usize) -> &str {
    let shown = width(&anstream::adapter::strip_str(line).to_string());
    let indent = line.len() - line.trim_start_matches(' ').len();
    line.get(shown.saturating_sub(room).min(indent)..).unwrap_or(line)
}

fn broken(line: &str, room: usize) -> Vec<String> {
    if width(line) <= room {
        return vec![line.to_owned()];
    }
    let text = line.trim_start_matches(' ');
    let indent = " ".repeat((line.len() - text.len()).min(room / 2));
    let room = room - indent.len();
    let mut lines: Vec<String> = Vec::new();
    for word in words(text, room) {
        let parts = if width(word) > room { pieces(word) } else { vec![word] };
        for (index, part) in parts.into_iter().enumerate() {
            let gap = if index == 0 { " " } else { "" };
            match lines.last_mut() {
                Some(last) if width(last) + gap.len() + width(part) <= room => last.extend([gap, part]),
                _ if part.is_empty() => {}
                _ => lines.push(part.to_owned()),
            }
        }
    }
    lines.iter().map(|line| format!("{indent}{}", line.trim_end())).collect()
}

/// A `command in backticks` counts as one word if it fits, so that it can be copied.
fn words(mut text: &str, room: usize) -> Vec<&str> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let end_from =
            |start: usize| text.get(start..).and_then(|rest| rest.find(' ')).map_or(text.len(), |it| start + it);
        let quoted = text.strip_prefix('`').and_then(|rest| rest.find('`')).map(|close| end_from(close + 1));
        let quoted = quoted.filter(|end| text.get(..*end).is_some_and(|command| width(command) <= room));
        let (word, rest) = text.split_at_checked(quoted.unwrap_or_else(|| end_from(0))).unwrap_or((text, ""));
        words.push(word);
        text = rest.strip_prefix(' ').unwrap_or(rest);
    }
    words
}

/// Chinese and Japanese have no spaces, and break beside any of their characters. Korean has spaces.
fn pieces(word: &str) -> Vec<&str> {
    if word.is_ascii() || word.contains("://") || word.contains('@') || word.starts_with('/') {
        return vec![word];
    }
    let stands_alone = |letter: char| {
        letter.width() == Some(2) && matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{ffef}' | '\u{20000}'..)
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (before, (place, letter)) in word.chars().zip(word.char_indices().skip(1)) {
        let may_begin = stands_alone(letter) || (stands_alone(before) && letter.is_ascii_alphanumeric());
        if may_begin && !CLOSING.contains(letter) {
            pieces.extend(word.get(start..place));
            start = place;
        }
    }
    pieces.extend(word.get(start..));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_only_between_words_or_ideographs() {
        for (text, wanted) in [
            ("A well-known p/K-separation study", &["A well-known", "p/K-separation", "study"][..]),
            ("See https://example.org/会議/a-b now", &["See", "https://example.org/会議/a-b", "now"]),
            ("新しい検出器の、Geant4による研究", &["新しい検出器", "の、Geant4に", "よる研究"]),
            ("입자 검출기 업그레이드", &["입자 검출기", "업그레이드"]),
            ("  - one two three\n\nfour", &["  - one two", "  three", "", "four"]),
            ("Now run `a b c d`.", &["Now run", "`a b c d`."]),
        ] {
            assert_eq!(lines(text, 12), wanted);
        }
    }

    #[test]
    fn an_address_that_does_not_fit_beside_its_label_goes_below_and_to_the_left() {
        let text = hanging("url  ", 5, "https://example.org/", 22);
        assert_eq!(text.lines().map(|line| pulled_in(line, 22)).collect::<Vec<_>>(), ["url", "  https://example.org/"]);
    }
}
