//! What a newcomer sees first, on a terminal of 80 columns.

use indico_mcp::CATALOGUE;

use crate::NO_INDICO;
use crate::common::*;

fn seen(line: &str) -> String {
    let screen = Person::without_settings().sees_in(80, line);
    assert!(screen.lines().all(|line| line.chars().count() <= 80), "{line}:\n{screen}");
    screen
}

#[test]
fn the_first_help_is_short_and_names_only_commands_that_exist() {
    let (first, all) = (seen("--help"), seen("commands"));
    assert!(first.lines().count() <= 48, "{first}");
    assert_mentions_all(&first, &["\n  login ", "\n  commands ", "\nExamples\n"]);
    assert_mentions_all(&all, &["--transport", "--allowed-host"]);
    let names = first.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    for name in names.filter(|name| !["indico-mcp", "COMMAND", "--version"].contains(name)) {
        assert_mentions(&all, &format!("\n  {name} "));
    }
}

#[test]
fn every_commands_help_fits() {
    let tools = CATALOGUE.tools().into_iter().map(|(_, tool)| tool.name);
    for name in tools.chain(["login", "logout", "settings", "config", "doctor", "export-agenda"]) {
        let help = Person::without_settings().with("COLUMNS", 80).runs(&format!("{name} --help")).out;
        assert!(help.contains("Usage") && help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
}

#[test]
fn a_terminal_gets_names_as_they_are_typed_and_a_pipe_as_an_agent_gets_them() {
    let person = Person::without_settings().with("INDICO_URL", NO_INDICO);
    assert_mentions(person.sees("get-timetable"), "not given: --event-id.");
    assert_mentions(person.fails("get-timetable", 2), "not given: event_id.");
    assert_mentions(person.sees("get-timetable --help"), "From search-events,");
}

#[test]
fn with_nothing_set_up_the_program_leads_to_login() {
    for line in ["", "search-events Higgs"] {
        assert_mentions(seen(line), "`indico-mcp login LINK`");
    }
}
