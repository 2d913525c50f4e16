//! The table of cases gives a tool its tests on saved pages and, if it writes, those of faults and audience.

use crate::{cases, definitions, short_name};

#[test]
fn every_tool_has_a_case_of_its_kind() {
    let (tools, reading, writing) = (definitions("all"), cases::reading(), cases::writing());
    for (is_read_only, cases, kind) in [(true, &reading, "reading"), (false, &writing, "writing")] {
        let tools = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == is_read_only);
        // These two are tested on every writing case.
        let names: Vec<_> = tools.map(short_name).filter(|name| !["undo", "list_my_changes"].contains(name)).collect();
        for name in &names {
            assert!(cases.iter().any(|case| case.tool() == *name), "{name} needs a {kind} case in tests/cases");
        }
        for case in cases {
            assert!(names.contains(&case.tool()), "the case {} is of no {kind} tool", case.name);
        }
    }
}

#[test]
fn every_writing_case_says_what_it_stores() {
    for case in cases::writing() {
        assert!(!case.steps.is_empty(), "{} needs `.stores(…)`", case.name);
    }
}
