//! A text that was worded for agents, with its tools and parameters as a person types them.

use std::sync::LazyLock;

use super::flags;
use crate::runtime::Tool;
use crate::tools::CATALOGUE;

static TOOL_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| CATALOGUE.tools().iter().map(|(_, it)| it.name).collect());

/// For a text of `tool`. Messages put people's own words in quotes, so those stay, as do links and paths.
pub fn as_typed(text: &str, tool: &Tool) -> String {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let ends_word = |letter: char| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        letter.is_whitespace() && !is_quoted
    };
    let (mut words, mut typed) = (text.split_inclusive(ends_word).peekable(), String::new());
    while let Some(word) = words.next() {
        let name = word.trim_end().trim_matches(['(', ')', '.', ',', ';', ':']).trim_end_matches("'s");
        let sets_switch = word.ends_with(": ")
            && words.peek().is_some_and(|next| ["true", "false"].iter().any(|it| next.starts_with(it)));
        // A name of one word, such as `start`, is an ordinary word too.
        typed += &match name.contains('_') {
            _ if sets_switch && tool.takes(name) => {
                word.replace(&format!("{name}:"), &format!("--{}", flags::long(name)))
            }
            true if tool.takes(name) => word.replace(name, &format!("--{}", flags::long(name))),
            true if TOOL_NAMES.contains(&name) => word.replace('_', "-"),
            _ => word.to_owned(),
        };
    }
    typed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_own_names_are_respelt() {
        let (_, undo) = CATALOGUE.tools().into_iter().find(|(_, tool)| tool.name == "undo").unwrap();
        let respelt = "Give dry_run (from get_event's list), and reopen: true. Or reopen it with update_event.";
        assert_eq!(
            as_typed(respelt, &undo),
            "Give --dry-run (from get-event's list), and --reopen true. Or reopen it with update-event."
        );
        let kept = r#""A \" dry_run of get_event \\" https://example.org/get_event dry_run.csv: room_id 4, paid: true"#;
        assert_eq!(as_typed(&format!("{kept} dry_run"), &undo), format!("{kept} --dry-run"));
    }
}
