//! Indico as an OAuth provider. It has only the code grant, and its tokens never expire.

mod grant;

pub use grant::{Application, is_revoked};
