//! The server as an OAuth provider. Whole sign-ins on each release of Indico are in `oauth`.

mod clients;
mod consent;
mod documents;
mod tokens;
