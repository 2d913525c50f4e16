//! Completions in a real shell.

use std::process::Command;

use crate::common::*;

#[test]
fn bash_completes_commands_flags_and_choices() {
    let script = Person::without_settings().runs("completions bash").out;
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    let completed = |typed: &str| {
        let press_tab = format!(
            r#". "$0"; COMP_WORDS=(indico-mcp {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _indico__mcp indico-mcp "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        Ran::from(Command::new("bash").args(["-c", &press_tab]).arg(file.path()).output().unwrap()).out
    };
    assert_eq!(completed("get-ti"), "get-timetable\n");
    assert_eq!(completed("get-timetable --outl"), "--outline\n");
    assert_eq!(completed("get-event --detail se"), "sessions\n");
}
