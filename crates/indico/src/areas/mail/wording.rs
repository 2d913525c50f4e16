//! Finding, before a mail is shown or sent, what Indico would garble or refuse in it.

use indico_model::text::{comma_list, shorten};
use indico_model::{Cause, Error, Result};
use percent_encoding::percent_decode_str;
use scraper::Html;
use url::Url;

use crate::html::select;

const LONGEST_PLACEHOLDER: usize = 40;

/// What stands between braces, unless it is plainly a formula or code.
fn placeholders_in(text: &str) -> impl Iterator<Item = &str> {
    let looks_like_one = |word: &&str| {
        let name = word.split(':').next().unwrap_or(word);
        (2..=LONGEST_PLACEHOLDER).contains(&name.chars().count())
            && name.contains(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
    };
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).filter(looks_like_one)
}

/// Indico would send a mistyped `{placeholder}` as it is.
pub(super) fn check_placeholders(text: &str, known: &[&str]) -> Result<()> {
    let is_known = |word: &str| {
        let is_named_link = word.starts_with("event_link:") && known.contains(&"event_link");
        (is_named_link || known.contains(&word)) && !text.contains(&format!("{{{{{word}}}"))
    };
    let Some(word) = placeholders_in(text).find(|word| !is_known(word)) else { return Ok(()) };
    let braced = if known.contains(&word) { format!("{{{{{word}}}}}") } else { format!("{{{}}}", shorten(word, 60)) };
    let known = comma_list(known.iter().map(|name| format!("{{{name}}}")), 20);
    Err(Error::invalid_input(format!("Indico would not fill in {braced}. This mail takes: {known}.")))
}

pub(super) fn check_links(html: &str) -> Result<()> {
    let html = Html::parse_fragment(html);
    for link in select(html.root_element(), "a[href], img[src]") {
        let address = link.attr("href").or(link.attr("src")).unwrap_or_default();
        let url = Url::parse(address).ok().filter(|url| url.has_host() || url.scheme() == "mailto");
        let is_personal = |url: &Url| {
            url.path().contains("/registrations/")
                && url.query_pairs().any(|(key, _)| key == "token" || key == "invitation")
        };
        let decoded = percent_decode_str(address).decode_utf8_lossy();
        return Err(match (placeholders_in(&decoded).next(), url) {
            (Some(word), _) if word.ends_with("link") => Error::invalid_input(format!(
                "Indico turns {{{word}}} into a whole link, so it cannot be a link's address."
            ))
            .because(Cause::LinkAsAddress),
            (Some(word), _) => Error::invalid_input(format!("{{{word}}} cannot be part of a link's address.")),
            (_, None) => Error::invalid_input(format!(
                "The link to {:?} needs a whole address, starting with https://.",
                shorten(address, 100)
            )),
            (_, Some(url)) if is_personal(&url) => {
                Error::invalid_input("A link opens one person's registration or invitation, and must not go to others.")
                    .because(Cause::PersonalLink)
            }
            _ => continue,
        });
    }
    Ok(())
}

/// Indico fills a subject as if it were HTML, so that O'Neill arrives as `O&#39;Neill`.
pub(crate) fn is_garbled_in_subject(value: &str) -> bool {
    value.contains(['&', '<', '>', '\'', '"'])
}

/// `allowed` are those whose values can be checked.
pub(crate) fn check_subject(subject: &str, allowed: &[&str]) -> Result<()> {
    match placeholders_in(subject).find(|word| !allowed.contains(word)) {
        Some(word) => Err(Error::invalid_input(format!(
            "subject: Indico may garble {{{word}}} there, as it fills it in as HTML."
        ))
        .because(Cause::GarbledInSubject)),
        None => Ok(()),
    }
}
