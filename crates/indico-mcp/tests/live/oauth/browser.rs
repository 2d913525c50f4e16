//! A user at a browser that runs no script: it keeps cookies, follows redirects and fills in the three forms.

use std::collections::BTreeMap;

use regex_lite::Regex;
use url::Url;

use super::service::Service;
use crate::support::*;

pub struct Reply {
    pub url: String,
    pub status: u16,
    headers: Vec<(String, String)>,
    pub body: String,
}

impl Reply {
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("HTTP {}: {}", self.status, self.body))
    }

    #[track_caller]
    pub fn location(&self) -> String {
        assert_ne!(self.header("location"), "", "HTTP {} from {}: {}", self.status, self.url, self.body);
        Url::parse(&self.url).unwrap().join(self.header("location")).unwrap().into()
    }

    pub fn input(&self, name: &str) -> Option<String> {
        let input = Regex::new(&format!(r#"name="{name}"[^>]* value="([^"]*)""#)).unwrap();
        input.captures(&self.body).map(|found| found[1].to_owned())
    }

    #[track_caller]
    pub fn assert_is_error_page(&self, words: &str) {
        assert_eq!((self.status, self.header("location")), (400, ""), "{}", self.body);
        assert_mentions(self.header("content-type"), "text/html");
        assert_mentions(&self.body, words);
    }

    #[track_caller]
    pub fn assert_is_error(&self, status: u16, code: &str) {
        assert_eq!((self.status, &self.json()["error"]), (status, &json!(code)), "{}", self.body);
    }
}

/// Never leaves this machine.
pub fn send(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Reply {
    assert!(matches!(Url::parse(url).unwrap().host_str(), Some("127.0.0.1" | "localhost")), "{url}");
    let request = axum::http::Request::builder().method(method).uri(url);
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let reply = match body {
        "" => lab::web::agent().run(request.body(()).unwrap()),
        _ => lab::web::agent().run(request.body(body).unwrap()),
    };
    let headers = reply.as_ref().unwrap().headers().iter();
    let headers = headers.map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned())).collect();
    let (status, body) = lab::web::read(reply).unwrap();
    Reply { url: url.to_owned(), status, headers, body }
}

pub const FORM: (&str, &str) = ("Content-Type", "application/x-www-form-urlencoded");

/// Leaves out what is null.
pub fn encoded(fields: &Value) -> String {
    let fields = fields.as_object().unwrap().iter().filter_map(|(name, value)| Some((name, value.as_str()?)));
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

pub fn query_of(url: &str) -> Value {
    Url::parse(url).unwrap().query_pairs().into_owned().collect()
}

/// An account that can sign in with a password.
pub fn member() -> Value {
    let user = account("");
    with(&user, lab().fixture("password", json!({"user_id": user["user_id"]})))
}

pub struct Browser<'a> {
    service: Option<&'a Service>,
    pub user: Value,
    /// By origin, then by name.
    cookies: BTreeMap<String, BTreeMap<String, String>>,
    /// The button that the user presses on our page, and on Indico's.
    pub presses: [Value; 2],
    /// The forms that were shown.
    pub forms: Vec<&'static str>,
}

impl<'a> Browser<'a> {
    pub fn new(service: Option<&'a Service>) -> Self {
        let presses = [json!({"allow": "write"}), json!({"confirm": "yes"})];
        Self { service, user: member(), cookies: BTreeMap::new(), presses, forms: Vec::new() }
    }

    pub fn get(&mut self, url: &str) -> Reply {
        self.send("GET", url, "")
    }

    pub fn post(&mut self, url: &str, fields: &Value) -> Reply {
        self.send("POST", url, &encoded(fields))
    }

    fn send(&mut self, method: &str, url: &str, body: &str) -> Reply {
        let jar = self.cookies.entry(Url::parse(url).unwrap().origin().ascii_serialization()).or_default();
        let cookies = jar.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join("; ");
        let headers = [FORM, ("Cookie", &cookies)];
        let reply = match self.service.filter(|service| url.starts_with(&service.at("/"))) {
            Some(service) => service.send(method, url, &headers, body),
            None => send(method, url, &headers, body),
        };
        for (_, cookie) in reply.headers.iter().filter(|(name, _)| name == "set-cookie") {
            let (name, value) = cookie.split(';').next().unwrap().split_once('=').unwrap();
            jar.insert(name.to_owned(), value.to_owned());
        }
        reply
    }

    /// Goes on from `url` until the next address is the one wanted, and gives that.
    pub fn walks(&mut self, url: &str, is_wanted: impl Fn(&str) -> bool) -> String {
        let mut reply = self.get(url);
        for _ in 0..20 {
            reply = if let Some(asked) = reply.input("asked") {
                self.forms.push("our consent");
                self.post(reply.url.split('?').next().unwrap(), &with(&self.presses[0], json!({"asked": asked})))
            } else if reply.input("_provider").is_some() {
                self.forms.push("password");
                let hidden = json!({"_provider": "indico", "csrf_token": reply.input("csrf_token")});
                let typed = json!({"identifier": self.user["identifier"], "password": self.user["password"]});
                self.post(&reply.url, &with(&hidden, typed))
            } else if reply.input("confirm").is_some() {
                self.forms.push("Indico's consent");
                self.post(&reply.url, &self.presses[1].clone())
            } else if is_wanted(&reply.location()) {
                return reply.location();
            } else {
                self.get(&reply.location())
            };
        }
        panic!("the browser goes in circles at {}", reply.url)
    }

    /// Gives the address at which the client gets its answer.
    pub fn signs_in(&mut self, url: &str) -> String {
        self.walks(url, |next| query_of(next).get("iss").is_some())
    }
}
