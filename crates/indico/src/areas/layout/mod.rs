//! A conference's site: its own pages, the menu that leads to them, and its logo.

mod create;
mod edit;
mod logo;
mod menu;
mod read;

pub use create::{CREATE, NewPage, PageCreated};
pub use edit::{EDIT, PageEdit, PageEdited};
pub use logo::{LAYOUT, LogoSet, NewLogo, SET_LOGO};
pub use menu::{MENU, Menu};
pub use read::{LIST, Page, PageLink, READ, list};
