//! `cargo xtask test`.

use lab::{Lab, Options, Server};

use crate::{Result, cargo, succeed};

pub fn run(options: &Options, arguments: &[&str]) -> Result {
    let names_a_package = |argument: &&str| matches!(*argument, "-p" | "--package");
    let scope = (!arguments.iter().any(names_a_package)).then_some("--workspace");
    let server = Server::start(options)?;
    let outcome =
        succeed(cargo(&["test", "--no-fail-fast"]).args(scope).args(arguments).env("INDICO_LAB", server.description()));
    no_server_errors(&server.lab()).and(outcome)
}

/// Indico answers much bad input with a 500 and mails its administrators, so no test may have caused one.
fn no_server_errors(lab: &Lab) -> Result {
    let mut requests = lab.requests();
    requests.retain(|request| request.status == 500);
    for request in &requests {
        eprintln!("\n{request} ({})\n{}", request.user_agent, request.error);
    }
    match requests.len() {
        0 => Ok(()),
        count => Err(format!("Indico answered {count} request(s) with a 500; see above").into()),
    }
}
