//! One person, as `Dr Ada Example (Example Lab) <ada@example.org>`.

use indico_model::people::Person;
use indico_model::text::{fold, is_among};
use indico_model::{Email, Error, Result};

use super::columns::all_letters;

/// Words that begin a last name.
const PARTICLES: &str = "van von de der den del della di da dos du la le ter ten zu 't ’t";
const HONORIFICS: &str = "prof professor dr dring eng mr mrs ms mx mme sir dame";
const DEGREES: &str = "phd md msc mba mph";
const GENERATIONS: &str = "jr sr ii iii iv";
const CHAIRS: &str = "chair chairs sessionchair moderator moderators moderation convener conveners convenor host";
/// Remarks in brackets that are no affiliation.
const CIRCUMSTANCES: &str = "remote remotely online virtual inperson invited tbc tbd keynote speaker presenter";
/// Words of a name that stands for many people.
const GROUPS: &str = "collaboration group team committee staff board secretariat organisers organizers";
const ORGANISATIONS: &str = "university universitat universite universita universidad universidade universiteit univ \
    institute institut instituto istituto college school academy department dept faculty laboratory laboratories \
    laboratoire lab labs centre center observatory hospital foundation research inc ltd llc gmbh corp corporation";

/// What a cell says beside the people.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) left_out: Vec<String>,
    pub(super) has_chair: bool,
    /// Names whose last word but one was taken as a middle name, though it may begin the last name.
    pub(super) parted_by_guess: Vec<String>,
}

fn has_word(list: &str, text: &str) -> bool {
    fold(text).split(|c: char| !c.is_alphabetic()).any(|word| is_among(word, list))
}

pub(super) fn is_organisation(text: &str) -> bool {
    let name = remarks(text).0;
    !name.starts_with('"') && has_word(ORGANISATIONS, name)
}

/// Whether this is a remark in place of a name, such as `to be chosen on the day`.
pub(super) fn is_sentence(text: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    words.len() > 4 && words.iter().skip(1).all(|word| word.chars().all(char::is_lowercase) && *word != "and")
}

/// Whether this is such as `Jr.` or `PhD`, which a comma may part from its name.
pub(super) fn is_suffix(text: &str) -> bool {
    let word = all_letters(remarks(text).0);
    is_among(&word, GENERATIONS) || is_among(&word, DEGREES)
}

/// Whether there is a first and a last name, unlike in `van Test`. `Di Wu` has both, so `Van Test` may.
pub(super) fn is_full(text: &str) -> bool {
    let (name, rest) = remarks(text);
    let name = if in_brackets(rest).is_some() { name } else { text };
    let words: Vec<_> = name.split_whitespace().filter(|word| !is_honorific(word)).collect();
    !words.iter().all(is_initial) && words.iter().skip_while(|word| is_among(word, PARTICLES)).count() > 1
}

fn is_initial(word: &&str) -> bool {
    word.ends_with('.') || word.chars().count() == 1 && word.to_lowercase() != word.to_uppercase()
}

pub(super) fn begins_with_particle(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| is_among(&fold(word), PARTICLES))
}

fn is_honorific(word: &str) -> bool {
    // `MS` and `DR` are initials.
    is_among(&all_letters(word), HONORIFICS) && word.to_uppercase() != word
}

/// A text without the `Chair:` or `(Chair)` before it.
pub(super) fn without_role<'a>(text: &'a str, findings: &mut Findings) -> &'a str {
    let parts = text.strip_prefix('(').map_or_else(|| text.split_once(':'), |rest| rest.split_once(')'));
    match parts {
        Some((role, rest)) if is_remark(role, findings) => rest.trim(),
        _ => text,
    }
}

fn is_remark(text: &str, findings: &mut Findings) -> bool {
    let word = all_letters(text);
    let (is_chair, is_circumstance) = (is_among(&word, CHAIRS), is_among(&word, CIRCUMSTANCES));
    findings.has_chair |= is_chair;
    findings.left_out.extend((is_chair || is_circumstance).then(|| text.to_owned()));
    is_chair || is_circumstance
}

/// Splits `Ada Example (Example Lab) <ada@example.org>` into the name and the rest.
pub(super) fn remarks(text: &str) -> (&str, &str) {
    let quoted = text.strip_prefix('"').and_then(|rest| rest.rfind('"')).map(|end| end + 2);
    let (name, rest) = text.split_at(quoted.or_else(|| text.find(['(', '<', '['])).unwrap_or(text.len()));
    (name.trim(), rest)
}

/// With a `last_name`, the text has only the first.
pub(super) fn read(text: &str, last_name: Option<&str>, findings: &mut Findings) -> Result<Person> {
    let (name, rest) = remarks(text);
    // With words after them, brackets are part of the name.
    let (name, remarks) = in_brackets(rest).map_or((text, Vec::new()), |remarks| (name, remarks));
    let is_quoted = name.starts_with('"');
    let mut words: Vec<_> = unquoted(name).split_whitespace().collect();
    if !is_quoted {
        words = bare_words(name, findings);
        if name.contains('@') {
            return Err(Error::invalid_input(format!(
                "{name:?} needs a name. Write it as Ada Example <ada@example.org>."
            )));
        }
    }
    let mut person = match (last_name, parted(&words)) {
        (Some(last_name), _) => person(Some(&words.join(" ")), &bare_words(last_name, findings).join(" "))?,
        (None, (first, last)) => {
            let is_open = last.len() == 1 && words.ends_with(last) && by_capitals(&words).is_none();
            if is_open && first.iter().skip(1).next_back().is_some_and(|word| !is_initial(word)) {
                findings.parted_by_guess.push(words.join(" "));
            }
            person(Some(&first.join(" ")), &last.join(" "))?
        }
    };
    for remark in remarks {
        match &mut person.affiliation {
            _ if remark.contains('@') && !remark.contains(' ') => person.email = Some(email(remark)?),
            _ if is_remark(remark, findings) => {}
            Some(affiliation) => *affiliation = format!("{affiliation} ({remark})"),
            none => *none = Some(remark.to_owned()),
        }
    }
    Ok(person)
}

/// The words of a name without titles, degrees and the sign that marks a presenter.
fn bare_words<'a>(name: &'a str, findings: &mut Findings) -> Vec<&'a str> {
    let mut words: Vec<_> = name.trim_matches(['*', '†', '○', '◯', '◎', '●']).split_whitespace().collect();
    while words.len() > 1 && words.first().is_some_and(|word| is_honorific(word)) {
        findings.left_out.push(words.remove(0).to_owned());
    }
    while words.len() > 2 && words.last().is_some_and(|word| is_among(&all_letters(word), DEGREES)) {
        findings.left_out.extend(words.pop().map(str::to_owned));
    }
    words
}

/// The texts in the outermost brackets; `None` if there are words between those.
fn in_brackets(text: &str) -> Option<Vec<&str>> {
    let (mut found, mut start, mut depth) = (Vec::new(), 0, 0u32);
    for (at, letter) in text.char_indices() {
        match (letter, depth) {
            ('(' | '[' | '<', 0) => (start, depth) = (at + 1, 1),
            ('(' | '[' | '<', _) => depth += 1,
            (')' | ']' | '>', 1) => {
                found.extend(text.get(start..at));
                depth = 0;
            }
            (')' | ']' | '>', 2..) => depth -= 1,
            (_, 0) if letter.is_alphabetic() => return None,
            _ => {}
        }
    }
    found.extend(text.get(start..).filter(|_| depth > 0));
    Some(found.into_iter().map(str::trim).filter(|remark| !remark.is_empty()).collect())
}

/// The first and the last name.
fn parted<'a, 'b>(words: &'a [&'b str]) -> (&'a [&'b str], &'a [&'b str]) {
    let has_generation = words.len() > 2 && words.last().is_some_and(|word| is_among(&all_letters(word), GENERATIONS));
    let last_word = words.len().saturating_sub(1 + usize::from(has_generation));
    let inner = || words.iter().enumerate().take(last_word).skip(1);
    let particle = inner().find(|(_, word)| is_among(&word.to_lowercase(), PARTICLES)).map(|(at, _)| at);
    let may_turn = !has_generation && !inner().any(|(_, word)| is_among(word, PARTICLES));
    by_capitals(words).filter(|_| may_turn).unwrap_or_else(|| words.split_at(particle.unwrap_or(last_word)))
}

/// The first and last name where capitals mark the last, as in `DUPONT Jean`. Initials, `ATLAS Collaboration` and
/// `IBM Research` are not that.
fn by_capitals<'a, 'b>(words: &'a [&'b str]) -> Option<(&'a [&'b str], &'a [&'b str])> {
    let is_capitals = |word: &&str| {
        word.chars().all(|letter| letter.is_uppercase() || "-'’".contains(letter)) && word.chars().count() > 1
    };
    let mut runs = words.chunk_by(|one, other| is_capitals(one) == is_capitals(other));
    let (Some(one), Some(other), None) = (runs.next(), runs.next(), runs.next()) else { return None };
    let (first, last) = if one.iter().all(is_capitals) { (other, one) } else { (one, other) };
    let is_name = last.concat().chars().count() > 2 && fold(&last.concat()).contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let is_first_name =
        |word: &&str| word.starts_with(char::is_uppercase) && !has_word(GROUPS, word) && !has_word(ORGANISATIONS, word);
    (is_name && first.iter().all(is_first_name)).then_some((first, last))
}

pub(super) fn person(first_name: Option<&str>, last_name: &str) -> Result<Person> {
    Ok(Person {
        last_name: last_name.parse().map_err(|error: Error| error.about("a last name"))?,
        first_name: first_name.filter(|name| !name.is_empty()).map(str::to_owned),
        email: None,
        affiliation: None,
        speaker: None,
        author_type: None,
    })
}

pub(super) fn email(text: &str) -> Result<Email> {
    text.trim_matches(['<', '>', '*']).trim_start_matches("mailto:").parse()
}

pub(super) fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}
