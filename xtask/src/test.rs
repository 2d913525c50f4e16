//! `cargo xtask test`.

use lab::{Lab, Options, Server};

use crate::{Result, cargo, ensure, succeed};

/// Only by name does cargo take a target that is marked `test = false`, and never together with the doctests.
const EVERY_TARGET: &[&[&str]] = &[&["--lib", "--bins", "--test", "*"], &["--doc"]];

pub fn run(options: &Options, arguments: &[&str]) -> Result {
    let has = |flags: &[&str]| arguments.iter().any(|argument| flags.iter().any(|flag| argument.starts_with(flag)));
    let names_a_package = has(&["-p", "--package"]);
    let scope = (!names_a_package).then_some("--workspace");
    let names_a_target = has(&["--lib", "--bin", "--doc", "--tests", "--test="]) || arguments.contains(&"--test");
    let selections = if names_a_package || names_a_target { &[&[][..]] } else { EVERY_TARGET };

    let server = Server::start(options)?;
    let mut outcome = Ok(());
    for targets in selections {
        let mut command = cargo(&["test", "--no-fail-fast"]);
        command.args(scope).args(*targets).args(arguments).env("INDICO_LAB", server.description());
        outcome = outcome.and(succeed(&mut command));
    }
    no_server_errors(&server.lab()).and(outcome)
}

/// Indico answers much bad input with a 500 and mails its administrators, so no test may have caused one.
fn no_server_errors(lab: &Lab) -> Result {
    let mut requests = lab.requests();
    requests.retain(|request| request.status == 500);
    for request in &requests {
        eprintln!("\n{request} ({})\n{}", request.user_agent, request.error);
    }
    ensure(requests.is_empty(), format!("Indico answered {} request(s) with a 500; see above", requests.len()))
}
