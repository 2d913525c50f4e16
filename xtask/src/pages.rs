//! `cargo xtask pages`: saves the replies of each tested Indico to the table of cases, and pins the results anew.

use lab::{Options, Server};

use crate::{Result, cargo, succeed};

pub fn run(words: &[&str]) -> Result {
    let saved_tests = || cargo(&[&["test", "--workspace", "--test", "saved", "--"], words].concat());
    let oldest = Options { version: "3.3.6".into(), prefix: "/indico".into(), ..Options::default() };
    for options in [Options::default(), oldest] {
        let server = Server::start(&options)?;
        succeed(saved_tests().env("SAVE_PAGES", "1").env("INDICO_LAB", server.description()))?;
    }
    succeed(saved_tests().env_remove("SAVE_PAGES").env("INSTA_UPDATE", "always"))?;
    eprintln!("Read the new and changed snapshots, which `git status` lists.");
    Ok(())
}
