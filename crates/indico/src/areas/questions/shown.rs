//! Answers as Indico's pages and exports show them.

use indico_model::questions::number_repeats;
use serde_json::{Map, Value};

/// Indico shows a yes or a no in the language of the page, whose form has the same words in this order.
pub(crate) fn in_english(shown: &str, yes_and_no: &[String]) -> Option<&'static str> {
    yes_and_no.iter().zip(["Yes", "No"]).find_map(|(word, english)| (word == shown).then_some(english))
}

/// Things by their question's title. A title that comes again gets a count: `Remarks (2)`.
pub(crate) fn by_title(titled: impl IntoIterator<Item = (String, Value)>) -> Map<String, Value> {
    let (mut titles, values): (Vec<_>, Vec<_>) = titled.into_iter().unzip();
    number_repeats(&mut titles);
    titles.into_iter().zip(values).collect()
}

/// Takes apart a list that Indico has joined, whose known items may contain the separator themselves.
pub(crate) fn split<'a>(mut joined: &'a str, separator: &str, is_known: impl Fn(&str) -> bool) -> Vec<&'a str> {
    let mut items = Vec::new();
    while !joined.is_empty() {
        let ends = joined.match_indices(separator).map(|(end, _)| end).chain([joined.len()]);
        let cuts = ends.filter_map(|end| joined.split_at_checked(end));
        let longest = cuts.filter(|(start, _)| is_known(start)).last();
        let (item, rest) = longest.or(joined.split_once(separator)).unwrap_or((joined, ""));
        items.push(item);
        joined = rest.strip_prefix(separator).unwrap_or(rest);
    }
    items
}

/// The mean of ratings or other numeric answers, to two decimals, if there are any.
pub fn mean(numbers: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = numbers.into_iter().fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    (count > 0.0).then(|| (sum / count * 100.0_f64).round() / 100.0)
}
