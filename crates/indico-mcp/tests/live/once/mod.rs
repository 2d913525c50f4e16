//! Tests whose subject is the same on every release and set-up of Indico, so CI runs them on one.
//! A test of what the program makes of Indico's pages does not belong here.

mod bounds;
mod clients;
mod command_line;
mod command_line_help;
mod conformance;
mod history;
mod history_file;
mod ids_in_links;
mod logging;
mod login;
mod manual;
mod network;
mod oauth;
mod page;
mod replicas;
mod saving;
mod service;
mod settings;
mod sheets;
mod tls;
mod transfers;
