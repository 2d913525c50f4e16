//! A link as mail, chat and Markdown leave it.

use indico::http::Site;
use url::Url;

const BRACKETS: [(char, char); 4] = [('<', '>'), ('(', ')'), ('[', ']'), ('（', '）')];
const QUOTES: &str = "\"'`“”„‘’«»\u{200b}\u{feff}";
const PUNCTUATION: &str = ".,;:!?…。，、";

/// A web address, with or without its scheme and what a sentence puts around it.
pub fn as_link(text: &str) -> Option<Url> {
    let text = unwrapped(text);
    if text.split('/').next().is_some_and(|start| start.ends_with(':')) {
        return Url::parse(text).ok().filter(|link| matches!(link.scheme(), "http" | "https"));
    }
    // As a browser completes it.
    let plain = Url::parse(&format!("http://{text}")).ok().filter(Site::is_on_this_machine);
    plain.or_else(|| Url::parse(&format!("https://{text}")).ok())
}

fn unwrapped(text: &str) -> &str {
    let is_around = |letter: char| letter.is_whitespace() || QUOTES.contains(letter);
    // Markdown has `[words](link)`, and chat `<link|words>`.
    let text = text.rsplit_once("](").map_or(text, |(_, link)| link);
    let text = text.split_once('|').filter(|(link, _)| link.contains('<')).map_or(text, |(link, _)| link);
    let mut text = text.trim_start_matches(|letter| is_around(letter) || "<(（".contains(letter));
    loop {
        text = text.trim_end_matches(|letter| is_around(letter) || PUNCTUATION.contains(letter));
        // A file's name may end in a bracket of its own.
        let unpaired =
            BRACKETS.iter().filter(|(open, close)| text.matches(*close).count() > text.matches(*open).count());
        match unpaired.filter_map(|(_, close)| text.strip_suffix(*close)).next() {
            Some(inner) => text = inner,
            None => return text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_surrounds_a_link_is_no_part_of_it() {
        let link = "https://example.org/event/7/#12-title";
        for form in ["@", " <@>, ", "(@).", "\"@\"", "“@”?", "[the talk](@).", "<@|the talk>", "(<@>)", "@。", "`@`"]
        {
            for spelling in [link, "example.org/event/7/#12-title"] {
                assert_eq!(as_link(&form.replace('@', spelling)).unwrap().as_str(), link, "{form}");
            }
        }
        for (text, link) in [
            ("(https://example.org/a/slides(2)).", Some("https://example.org/a/slides(2)")),
            (
                "example.org/login/?next=https://example.org/",
                Some("https://example.org/login/?next=https://example.org/"),
            ),
            ("localhost:8000/event/7.", Some("http://localhost:8000/event/7")),
            ("http://[::1]", Some("http://[::1]/")),
            ("<file:///etc/hosts>", None),
            ("<>", None),
        ] {
            assert_eq!(as_link(text).map(String::from).as_deref(), link, "{text}");
        }
    }
}
