//! Where a signed-in user may be sent back to. Anyone may register a client, so this list decides who gets codes.

use indico::http::Site;
use indico_model::{Error, Result};
use url::{Origin, Url};

use crate::runtime::as_link;

const DEFAULT: &str = "localhost, claude.ai, claude.com, chatgpt.com, vscode.dev, insiders.vscode.dev, \
    www.cursor.com, cursor:, vscode:, vscode-insiders:";
/// These are a browser's own, and lead to no application.
const NO_APPLICATION: &[&str] = &["about", "blob", "data", "file", "ftp", "http", "https", "javascript", "vbscript"];
/// An address travels inside others, which web servers cut off at 4 KiB.
pub const LONGEST_ADDRESS: usize = 400;

pub struct Redirects(Vec<AllowedTarget>);

#[derive(PartialEq)]
enum AllowedTarget {
    /// Any port of the user's own machine.
    Loopback,
    Https(Origin),
    /// A desktop application's own scheme.
    Scheme(String),
}

impl Redirects {
    pub fn listed(list: Option<&str>) -> Result<Self> {
        let list = list.unwrap_or(DEFAULT).to_lowercase();
        let targets = entries(&list).flat_map(|entry| entries(if entry == "default" { DEFAULT } else { entry }));
        let targets: Vec<_> = targets.map(AllowedTarget::named).collect::<Result<_>>()?;
        if targets.is_empty() { Err(Error::invalid_input("it names no host.")) } else { Ok(Self(targets)) }
    }

    pub fn allow(&self, redirect: &str) -> bool {
        plain_link(redirect).is_some_and(|link| {
            self.0.iter().any(|target| match target {
                AllowedTarget::Loopback => matches!(link.scheme(), "http" | "https") && Site::is_on_this_machine(&link),
                AllowedTarget::Https(origin) => link.scheme() == "https" && link.origin() == *origin,
                AllowedTarget::Scheme(scheme) => link.scheme() == scheme,
            })
        })
    }

    /// Loopback on the list means the user's machine, and so opens nothing on the server's.
    pub fn may_fetch(&self, address: &str) -> bool {
        plain_link(address)
            .is_some_and(|link| link.scheme() == "https" && self.0.contains(&AllowedTarget::Https(link.origin())))
    }

    /// As rmcp takes them: with a port, or a star for any.
    pub fn origins(&self) -> Vec<String> {
        let of = |target: &AllowedTarget| match target {
            AllowedTarget::Loopback => {
                ["localhost", "127.0.0.1", "[::1]"].map(|name| format!("http://{name}:*")).into()
            }
            AllowedTarget::Https(Origin::Tuple(scheme, host, port)) => vec![format!("{scheme}://{host}:{port}")],
            _ => Vec::new(),
        };
        self.0.iter().flat_map(of).collect()
    }
}

impl AllowedTarget {
    /// People also paste a whole callback address.
    fn named(entry: &str) -> Result<Self> {
        let scheme = entry.split_once("://").map(|(scheme, _)| scheme).or(entry.strip_suffix(':'));
        let target = match (scheme, as_link(entry)) {
            _ if entry.contains('*') => None,
            (Some("https"), Some(link)) => Some(Self::Https(link.origin())),
            (_, Some(link)) if Site::is_on_this_machine(&link) => Some(Self::Loopback),
            (None, link) => link.map(|link| Self::Https(link.origin())),
            (Some(scheme), _) => (!NO_APPLICATION.contains(&scheme)).then(|| Self::Scheme(scheme.to_owned())),
        };
        target.ok_or_else(|| {
            Error::invalid_input(format!(
                "{entry:?} is not one https host like chat.example.org, a scheme like cursor:, localhost or default."
            ))
        })
    }
}

fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split([',', ' ']).filter(|entry| !entry.is_empty())
}

fn plain_link(text: &str) -> Option<Url> {
    let is_plain = |link: &Url| link.username().is_empty() && link.password().or(link.fragment()).is_none();
    Url::parse(text).ok().filter(|link| text.len() <= LONGEST_ADDRESS && is_plain(link))
}

/// A program on the user's machine listens on whichever port is free.
pub fn is_same(registered: &str, asked: &str) -> bool {
    let on_any_port = |text| {
        let mut link = plain_link(text).filter(Site::is_on_this_machine)?;
        link.set_port(None).ok().map(|()| link)
    };
    registered == asked || on_any_port(registered).is_some_and(|link| on_any_port(asked) == Some(link))
}

/// In words that a user can judge.
pub fn describe(redirect: &Url) -> String {
    match redirect.scheme() {
        "http" | "https" if Site::is_on_this_machine(redirect) => {
            format!("a program on this computer ({})", redirect.authority())
        }
        "https" => redirect.authority().to_owned(),
        scheme => format!("the program on this computer that opens {scheme}: links"),
    }
}
