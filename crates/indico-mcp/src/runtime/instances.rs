//! Which server a call goes to, and with which token.

use std::sync::Arc;

use indico::Writer;
use indico::http::{Site, Token};
use indico_model::text::comma_list;
use indico_model::{Error, Result};
use url::Url;

use super::Caller;

pub struct Instance {
    pub site: Arc<Site>,
    pub token: Option<Token>,
    /// The variable that holds, or would hold, its token.
    pub token_setting: String,
    pub allow_http: bool,
}

impl Instance {
    /// With the caller's own token, or else the configured one.
    pub(super) fn connect(&self, caller: &Caller) -> Result<Writer> {
        let token = caller.tokens.get(&self.site.name).or(self.token.as_ref());
        if token.is_some() && self.site.base().scheme() == "http" && !self.site.is_loopback() && !self.allow_http {
            return Err(Error::disabled(format!(
                "The token would travel unencrypted to {}. Use https, or set INDICO_ALLOW_HTTP.",
                self.site.base()
            )));
        }
        let writer = Writer::new(self.site.clone(), token.cloned());
        Ok(writer.with_client(|client| {
            client.cancelled_by(caller.cancelled.clone()).reporting_to(caller.on_progress.clone())
        }))
    }

    /// `link` on this instance's own scheme, port and prefix, if it points here.
    fn adopt(&self, link: &Url, names_port: bool) -> Option<Url> {
        let base = self.site.base();
        // Old links say http where the site now says https, so default ports count as the same.
        if link.host() != base.host() || (names_port && link.port() != base.port()) {
            return None;
        }
        let prefix = base.path().trim_end_matches('/');
        let rest = match link.path().split_at_checked(prefix.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(prefix) && (rest.is_empty() || rest.starts_with('/')) => {
                rest
            }
            _ if link.path() == "/" => "",
            _ => return None,
        };
        let mut adopted = base.clone();
        adopted.set_path(&format!("{prefix}{rest}"));
        adopted.set_query(link.query());
        adopted.set_fragment(link.fragment());
        Some(adopted)
    }
}

pub struct Instances {
    pub all: Vec<Instance>,
    pub default: Option<String>,
}

impl Instances {
    /// The instance for a name, host, address or link; and the link, if it was one.
    pub fn find(&self, wanted: Option<&str>) -> Result<(&Instance, Option<Url>)> {
        let wanted = wanted.map(str::trim).filter(|wanted| !wanted.is_empty()).or(self.default.as_deref());
        let Some(wanted) = wanted else {
            return match self.all.as_slice() {
                [only] => Ok((only, None)),
                _ => Err(self.refuse("Several instances are configured, and the call names none.")),
            };
        };
        match self.all.iter().find(|instance| instance.site.name.eq_ignore_ascii_case(wanted)) {
            Some(instance) => Ok((instance, None)),
            None => self.by_link(wanted).map(|(instance, link)| (instance, Some(link))),
        }
    }

    fn by_link(&self, wanted: &str) -> Result<(&Instance, Url)> {
        let has_scheme = wanted.contains("://");
        let link = Url::parse(&if has_scheme { wanted.to_owned() } else { format!("https://{wanted}") }).ok();
        let link = link.filter(|link| matches!(link.scheme(), "http" | "https"));
        let link = link.ok_or_else(|| self.refuse("instance is neither a configured name nor a link."))?;
        let names_port = has_scheme || link.port().is_some();
        let mut matching: Vec<_> =
            self.all.iter().filter_map(|instance| Some((instance, instance.adopt(&link, names_port)?))).collect();
        // The longest prefix that the link really has wins; then the instance on the very port that it implies.
        let closeness = |instance: &Instance| {
            let base = instance.site.base();
            let has_prefix = link.path() != "/" || base.path() == "/";
            (if has_prefix { base.path().len() } else { 0 }, base.port() == link.port(), base.scheme() == link.scheme())
        };
        let closest = matching.iter().map(|(instance, _)| closeness(instance)).max();
        matching.retain(|(instance, _)| Some(closeness(instance)) == closest);
        let place = format!(
            "{}{}",
            link.host_str().unwrap_or_default(),
            link.port().map(|port| format!(":{port}")).unwrap_or_default()
        );
        match (matching.pop(), matching.is_empty()) {
            (Some(only), true) => Ok(only),
            (Some(_), false) => Err(self.refuse(&format!("Several instances are on {place}."))),
            (None, _) => Err(self.refuse(&format!("instance points to {place}, but not to a configured instance."))),
        }
    }

    fn refuse(&self, why: &str) -> Error {
        let names = self.all.iter().map(|instance| format!("{} ({})", instance.site.name, instance.site.base()));
        Error::invalid_input(format!("{why} Set instance to one of: {}.", comma_list(names, 30)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instances(addresses: &[(&str, &str)]) -> Instances {
        let instance = |(name, address): &(&str, &str)| {
            let mut site = Site::new(address, std::time::Duration::ZERO).unwrap();
            site.name = (*name).to_owned();
            Instance { site: Arc::new(site), token: None, token_setting: String::new(), allow_http: false }
        };
        Instances { all: addresses.iter().map(instance).collect(), default: None }
    }

    #[test]
    fn port_and_prefix_tell_instances_on_one_host_apart() {
        let all = instances(&[
            ("root", "https://lab.example.org"),
            ("test", "https://lab.example.org:8443"),
            ("old", "https://lab.example.org/archive"),
            ("other", "https://other.example.org:8443/indico"),
        ]);
        let found = |wanted| all.find(Some(wanted)).ok().map(|(instance, _)| instance.site.name.as_str());
        for (wanted, name) in [
            ("OLD", Some("old")),
            ("LAB.example.org", Some("root")),
            ("http://lab.example.org/event/1/", Some("root")),
            ("https://lab.example.org/archived/", Some("root")),
            ("lab.example.org:8443", Some("test")),
            ("HTTPS://LAB.EXAMPLE.ORG/Archive/event/1", Some("old")),
            ("other.example.org", Some("other")),
            ("https://other.example.org/indico/event/1", None),
            ("https://other.example.org:8443/wiki/event/1", None),
            ("https://lab.example.org.example.net/event/1", None),
            ("https://lab.example.org@example.net/", None),
            ("file:///etc/passwd", None),
        ] {
            assert_eq!(found(wanted), name, "{wanted}");
        }
    }
}
