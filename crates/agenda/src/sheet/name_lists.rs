//! Several people in one cell, and what a comma between their words means.

use indico_model::people::Person;
use indico_model::text::shorten;
use indico_model::{Error, Result};

use super::name::{self, Findings, is_full, is_organisation};
use super::people::is_placeholder;

const BETWEEN_PARTS: [&str; 3] = [";", "\n", "|"];
const CONJUNCTIONS: [&str; 6] = [" and ", " et ", " und ", " & ", " / ", " + "];
const DASHES: [&str; 4] = [" - ", " – ", " — ", " @ "];
const BEFORE_AFFILIATION: [&str; 8] = [",", "\n", "|", " / ", " - ", " – ", " — ", " @ "];
const AND_OTHERS: [&str; 3] = [" et al.", " et al", " and others"];
/// More words than this are a sentence, or several names with nothing between them.
const LONGEST_NAME: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Commas {
    AfterLastName,
    BeforeAffiliation,
    BetweenPeople,
}

impl Commas {
    pub(super) const ALL: [Self; 3] = [Self::AfterLastName, Self::BeforeAffiliation, Self::BetweenPeople];

    /// Its name in `columns`.
    pub(super) fn role(self) -> &'static str {
        match self {
            Self::AfterLastName => "last_first",
            Self::BeforeAffiliation => "name_affiliation",
            Self::BetweenPeople => "name_list",
        }
    }
}

/// How the cells of a column of speakers are read.
#[derive(Default)]
pub(super) struct NameLists {
    /// What the caller can call the column.
    pub(super) column: String,
    /// `None` if each cell must tell.
    pub(super) commas: Option<Commas>,
    /// Whether some cell is such as `Bo Test, Example University`. Then `Ada Example, North Star` is in doubt.
    pub(super) has_affiliations: bool,
    /// Whether a program wrote them from its own fields, so that whatever stands there is a name.
    pub(super) is_exact: bool,
}

impl NameLists {
    pub(super) fn new<'a>(column: String, commas: Option<Commas>, mut cells: impl Iterator<Item = &'a str>) -> Self {
        let has_affiliations = cells.any(|cell| split(cell, &[","]).get(1).is_some_and(|piece| is_organisation(piece)));
        Self { column, commas, has_affiliations, is_exact: false }
    }

    pub(super) fn read(&self, cell: &str, findings: &mut Findings) -> Result<Vec<Person>> {
        // A sheet that feeds a web page has its line breaks so.
        let cell = ["<br>", "<br/>", "<br />"].iter().fold(cell.to_owned(), |cell, tag| cell.replace(tag, "\n"));
        let cell = with_spaced_slashes(&cell.replace(['，', '、'], ", ").replace('；', ";"));
        let cell = without_others(&cell, findings);
        let people = match self.commas {
            Some(commas) => read_as(commas, cell, findings)?,
            None => self.read_unaided(cell, findings)?,
        };
        let is_no_name = |name: &String| {
            // Brackets around one word hold what someone is called.
            let mut words =
                name.split(' ').map(|word| word.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(word));
            words.clone().count() > LONGEST_NAME || words.any(|word| word.contains([':', '(', '<', '[']))
        };
        match people.iter().map(Person::name).find(is_no_name).filter(|_| !cell.contains('"') && !self.is_exact) {
            Some(text) => Err(Error::invalid_input(format!(
                "{:?} does not look like a name. If it is one, put it in quotation marks.",
                shorten(&text, 80),
            ))),
            None => Ok(people),
        }
    }

    fn read_unaided(&self, cell: &str, findings: &mut Findings) -> Result<Vec<Person>> {
        let mut people = Vec::new();
        for part in filled(cell, &BETWEEN_PARTS) {
            let part = name::without_role(part, findings);
            if name::is_sentence(part) {
                findings.left_out.push(part.to_owned());
                continue;
            }
            let is_stray_affiliation =
                !people.is_empty() && !cell.contains(';') && pieces(part).first().is_some_and(|it| is_organisation(it));
            if is_stray_affiliation {
                return Err(self.in_doubt(cell, &[Commas::BeforeAffiliation, Commas::BetweenPeople]));
            }
            let mut meanings = self.meanings(part, split(cell, &[";"]).len() > 1);
            if meanings.len() > 1 {
                meanings.retain(|commas| read_as(*commas, part, &mut Findings::default()).is_ok());
            }
            match meanings.as_slice() {
                [commas] => people.extend(read_as(*commas, part, findings)?),
                several => return Err(self.in_doubt(part, several)),
            }
        }
        Ok(people)
    }

    /// What the commas of one part of a cell can mean.
    fn meanings(&self, part: &str, has_semicolons: bool) -> Vec<Commas> {
        use Commas::{AfterLastName, BeforeAffiliation, BetweenPeople};
        let pieces = pieces(part);
        let names: Vec<_> = pieces.iter().flat_map(|piece| filled(piece, &CONJUNCTIONS)).collect();
        let has_conjunction = names.len() > pieces.len() || split(part, &CONJUNCTIONS).len() > 1;
        let is_last_first = |one: &str| matches!(self::pieces(one).as_slice(), [last, first] if !is_full(last) || name::begins_with_particle(last) && !is_full(first));
        match pieces.as_slice() {
            _ if split(part, &DASHES).len() > 1 => vec![BeforeAffiliation, BetweenPeople],
            [name, second, more @ ..] if is_organisation(second) && !is_organisation(name) => {
                let may_have_people =
                    has_conjunction || more.iter().any(|piece| is_full(piece) && !is_organisation(piece));
                if may_have_people { vec![BeforeAffiliation, BetweenPeople] } else { vec![BeforeAffiliation] }
            }
            _ if names.iter().skip(1).any(|name| is_organisation(name)) => vec![BeforeAffiliation, BetweenPeople],
            [] | [_] => vec![BetweenPeople],
            // A remark ends a name.
            [first, ..] if !name::remarks(first).1.is_empty() && names.iter().all(|name| is_full(name)) => {
                vec![BetweenPeople]
            }
            _ if filled(part, &CONJUNCTIONS).into_iter().all(is_last_first) => vec![AfterLastName],
            [_, _] if !has_conjunction && names.iter().all(|name| is_full(name)) => match () {
                () if has_semicolons => vec![AfterLastName, BeforeAffiliation, BetweenPeople],
                () if self.has_affiliations => vec![BeforeAffiliation, BetweenPeople],
                () => vec![BetweenPeople],
            },
            _ if names.iter().all(|name| is_full(name)) => vec![BetweenPeople],
            [_, initials] if !has_conjunction && initials.ends_with('.') && initials.len() <= 5 => vec![AfterLastName],
            [_, _] if !has_conjunction => vec![AfterLastName, BeforeAffiliation],
            [first, ..] if is_full(first) => vec![BeforeAffiliation, BetweenPeople],
            _ => vec![AfterLastName, BetweenPeople],
        }
    }

    fn entry(&self, role: &str) -> String {
        format!("[{:?}]", format!("{}={role}", self.column))
    }

    fn in_doubt(&self, text: &str, meanings: &[Commas]) -> Error {
        let shown = |person: &Person| {
            let affiliation = person.affiliation.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
            format!("{:?}", shorten(&format!("{}{affiliation}", person.name()), 60))
        };
        let readings = meanings.iter().filter_map(|commas| {
            let people = read_as(*commas, text, &mut Findings::default()).ok()?;
            let more = if people.len() > 3 { " and more" } else { "" };
            let people: Vec<_> = people.iter().take(3).map(shown).collect();
            Some(format!("{}{more} with columns {}", people.join(" and "), self.entry(commas.role())))
        });
        let (text, readings) = (shorten(text, 80), readings.collect::<Vec<_>>());
        Error::invalid_input(match readings.is_empty() {
            true => format!("it is not clear where one name ends in {text:?}. Put ; between speakers."),
            false => format!("{text:?} could be {}.", readings.join(", or ")),
        })
    }
}

/// A slash between whole names parts them, with or without spaces. In two scripts, they may be one person's.
fn with_spaced_slashes(cell: &str) -> String {
    let parts = split(cell, &["/"]);
    let is_latin = |part: &str| part.contains(|letter: char| letter.is_ascii_alphabetic());
    if parts.iter().all(|part| is_full(part) && is_latin(part) == is_latin(cell)) {
        parts.join(" / ")
    } else {
        cell.to_owned()
    }
}

fn without_others<'a>(text: &'a str, findings: &mut Findings) -> &'a str {
    let Some((rest, words)) = AND_OTHERS.iter().find_map(|words| Some((text.strip_suffix(words)?, words))) else {
        return text;
    };
    findings.left_out.push(words.trim().to_owned());
    rest.trim_end_matches([',', ';'])
}

fn read_as(commas: Commas, text: &str, findings: &mut Findings) -> Result<Vec<Person>> {
    let has_a_line_each = commas != Commas::BeforeAffiliation || text.lines().all(|line| line.contains(','));
    let mut people = Vec::new();
    for part in filled(text, if has_a_line_each { &BETWEEN_PARTS } else { &[";"] }) {
        let part = without_others(name::without_role(part, findings), findings);
        match commas {
            Commas::BetweenPeople => people.extend(listed(part, findings)?),
            // Each has an affiliation already, in brackets.
            Commas::BeforeAffiliation
                if pieces(part).iter().all(|piece| piece.ends_with(')')) && split(part, &DASHES).len() == 1 =>
            {
                people.extend(listed(part, findings)?)
            }
            Commas::BeforeAffiliation => {
                let names = split(part, &BEFORE_AFFILIATION).first().copied().unwrap_or_default();
                let rest = part.strip_prefix(names).unwrap_or_default();
                let affiliation = rest.trim_start_matches(|c: char| c.is_whitespace() || ",|/-–—@".contains(c));
                let affiliation = Some(affiliation.to_owned()).filter(|text| !text.is_empty());
                for person in listed(names, findings)? {
                    let both = [person.affiliation.clone(), affiliation.clone()].into_iter().flatten();
                    people.push(Person { affiliation: both.reduce(|one, other| format!("{one}, {other}")), ..person });
                }
            }
            Commas::AfterLastName => {
                for pair in filled(part, &CONJUNCTIONS)
                    .into_iter()
                    .map(pieces)
                    .collect::<Vec<_>>()
                    .iter()
                    .flat_map(|it| it.chunks(2))
                {
                    people.extend(match pair {
                        [last, first] => Some(name::read(first, Some(last), findings)?),
                        other => listed(&other.concat(), findings)?.pop(),
                    });
                }
            }
        }
    }
    Ok(people)
}

/// Whole names, between commas and conjunctions.
fn listed(text: &str, findings: &mut Findings) -> Result<Vec<Person>> {
    let mut people = Vec::new();
    for piece in pieces(text) {
        // The last of a list may have both a comma and an "and" before it.
        let piece = format!(" {piece}");
        for one in filled(&piece, &CONJUNCTIONS) {
            match name::without_role(one, findings) {
                one if one.is_empty() || is_placeholder(one) => {}
                one => people.push(name::read(one, None, findings)?),
            }
        }
    }
    Ok(people)
}

/// What stands between the commas, with `Jr.` and `PhD` joined to their name.
fn pieces(text: &str) -> Vec<String> {
    let mut pieces = Vec::<String>::new();
    for piece in filled(text, &[","]) {
        match pieces.last_mut() {
            Some(name) if name::is_suffix(piece) => *name = format!("{name} {piece}"),
            _ => pieces.push(piece.to_owned()),
        }
    }
    pieces
}

fn filled<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    split(text, separators).into_iter().filter(|part| !part.is_empty()).collect()
}

/// Splits at separators that are outside brackets and quotation marks.
pub(super) fn split<'a>(text: &'a str, separators: &[&str]) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth, mut quoted) = (Vec::new(), 0, 0u32, false);
    for (at, letter) in text.char_indices() {
        match letter {
            '"' => quoted = !quoted,
            '(' | '[' if !quoted => depth += 1,
            ')' | ']' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        let rest = text.get(at..).filter(|_| !quoted && depth == 0 && at >= start).unwrap_or_default();
        if let Some(separator) = separators.iter().find(|separator| rest.starts_with(**separator)) {
            parts.extend(text.get(start..at));
            start = at + separator.len();
        }
    }
    parts.into_iter().chain(text.get(start..)).map(str::trim).collect()
}
