//! References to variables that a client or a shell should have replaced, and passed on as they were.

use indico_model::{Error, Result};

/// Refuses a setting or a header that still holds `${NAME}`, `${env:NAME}`, `$NAME` or `%NAME%`.
pub fn refuse_unexpanded(value: &str) -> Result<&str> {
    match braced(value).or_else(|| bare(value)) {
        None => Ok(value),
        Some(reference) => Err(Error::invalid_input(format!(
            "it holds the text {reference}, which was not replaced by a value. Set that variable where the client is \
             started, or put the value itself there. Not every client expands variables."
        ))),
    }
}

/// Without the default in `${NAME:-default}`, which may be a secret.
fn braced(value: &str) -> Option<String> {
    let (inside, _) = value.split_once("${")?.1.split_once('}')?;
    let name = inside.split(['-', '=']).next()?.trim_end_matches(':');
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_:.".contains(c));
    is_name.then(|| format!("${{{name}}}"))
}

/// Only in capitals and at the start, as a key or a path may well have these signs in it.
fn bare(value: &str) -> Option<String> {
    let reference = value.trim().split(['/', '\\']).next()?;
    let name = (reference.strip_prefix("$env:").or(reference.strip_prefix('$')))
        .or_else(|| reference.strip_prefix('%')?.strip_suffix('%'))?;
    let is_name = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    is_name.then(|| reference.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_only_have_such_signs_in_them_pass() {
        for value in ["indp_abc", "$ecret", "a$B", "100%", "%", "$", "${", "${}", "x${#}", "/srv/$HOME", "$2b$12$A"] {
            assert_eq!(refuse_unexpanded(value), Ok(value));
        }
    }
}
