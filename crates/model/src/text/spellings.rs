//! What a slide may have for what was typed on a keyboard. All of it is [plain](super::notation::plain).

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// Each is looked for on every page.
const MOST: usize = 24;
const GREEK_NAMES: &str = "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau upsilon \
    phi chi psi omega";
const GREEK_LETTERS: &str = "αβγδεζηθκλμνξπρστυφχψω";

/// A pattern, and the other spellings of what it finds.
type Rule = (&'static str, fn(&Captures<'_>) -> Vec<String>);

const RULES: &[Rule] = &[
    (r"([\d.]*\d)e\+?(-?)0*(\d+)", |found| {
        let power = expand(found, "10^$2$3");
        let is_bare = expand(found, "$1") == "1";
        [expand(found, "${1}x") + &power].into_iter().chain(is_bare.then_some(power)).collect()
    }),
    (r"(\d)-(\d)", |found| vec![expand(found, "$1^-$2")]),
    (r"(\d)x10\^(-?)(\d+)", |found| {
        let forms = if expand(found, "$2").is_empty() { &["${1}e$3", "${1}e+$3", "${1}e+0$3"][..] } else { NEGATIVE };
        forms.iter().map(|form| expand(found, form)).collect()
    }),
    (r"\d+(?:[., ']\d+)*", |found| of_number(&expand(found, "$0"))),
    (r"/([afpn]b)$", |found| vec![expand(found, "$1-1")]),
    (r"(^|\d)u([a-z])$", |found| vec![expand(found, "${1}μ$2")]),
    (r"\\?([a-z]+|[α-ω])", |found| {
        let word = expand(found, "$1");
        let pairs = GREEK_NAMES.split(' ').zip(GREEK_LETTERS.chars().map(String::from));
        let both_ways = pairs.flat_map(|(name, letter)| [(name.to_owned(), letter.clone()), (letter, name.to_owned())]);
        both_ways.filter(|(one, _)| *one == word).map(|(_, other)| other).collect()
    }),
];
const NEGATIVE: &[&str] = &["${1}e-$3", "${1}e-0$3"];

static PATTERNS: LazyLock<Vec<Option<Regex>>> =
    LazyLock::new(|| RULES.iter().map(|(pattern, _)| Regex::new(pattern).ok()).collect());

/// The term itself comes first.
pub(super) fn of(term: &str) -> Vec<String> {
    let mut spellings = vec![term.to_owned()];
    for (pattern, (_, others)) in PATTERNS.iter().zip(RULES) {
        let Some(pattern) = pattern else { continue };
        // A writer keeps to one habit, so the same other spelling is taken for all that the pattern finds.
        for (habit, known) in
            (0..4).flat_map(|habit| spellings.iter().map(move |it| (habit, it.clone()))).collect::<Vec<_>>()
        {
            let other =
                |found: &Captures<'_>| others(found).into_iter().nth(habit).unwrap_or_else(|| expand(found, "$0"));
            let spelling = pattern.replace_all(&known, other).into_owned();
            if spellings.len() < MOST && !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
        }
    }
    spellings
}

fn expand(found: &Captures<'_>, form: &str) -> String {
    let mut text = String::new();
    found.expand(form, &mut text);
    text
}

/// With the other decimal sign, or with its thousands parted in other ways.
fn of_number(number: &str) -> Vec<String> {
    let groups: Vec<_> = number.split(['.', ',', ' ', '\'']).collect();
    let has_thousands = match &groups[..] {
        _ if number.starts_with('0') => false,
        [whole] => whole.len() > 3,
        [first, rest @ ..] => first.len() <= 3 && rest.iter().all(|group| group.len() == 3),
        [] => false,
    };
    match (has_thousands, number.contains('.')) {
        // It may be either, and one must not find the other.
        (true, true) => Vec::new(),
        (true, false) => {
            let digits = groups.concat();
            let threes = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>();
            ["", ",", " ", "'"].map(|separator| threes.join(separator)).into()
        }
        (false, true) => vec![number.replace('.', ",")],
        (false, false) => vec![number.replace(',', ".")],
    }
}
