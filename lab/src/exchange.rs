//! One request of the program's, and the reply to it, apart from the address that either went to.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;

use serde::{Deserialize, Serialize};
use ureq::http;

use crate::web;

/// Stands for Indico's host and port in a [`Reply`].
pub(crate) const SOME_HOST: &str = "indico.invalid";

const PASSED_BACK: [&str; 4] = ["content-disposition", "content-type", "location", "set-cookie"];

/// The POSTs that change nothing, by the end of their route. Where one route both shows a dialog and takes it, the
/// field that makes it a write follows; `name=` must have a value. Any other request but a GET counts as a write.
const READS_BY_POST: &[(&str, Option<&str>)] = &[
    ("/api/principals", None),
    ("/api/render-markdown", None),
    ("/change-timezone", None),
    ("/abstracts/other-list", None),
    ("/abstracts.json", None),
    ("/contributions.json", None),
    ("/customize", None),
    ("/email-roles/metadata", None),
    ("/persons/email/metadata", None),
    ("/export-json", None),
    (".xlsx", None),
    ("/badges/config", None),
    ("/preview", None),
    ("/rooms/api/calendar", None),
    ("/rooms/api/timeline", None),
    ("/event/create/meeting", Some("event-creation-title=")),
    ("/manage/clone", Some("start_dt=")),
    ("/abstracts/judge", Some("abstract_id=")),
    ("/registrations/email", Some("submitted")),
    ("assign/content_reviewer", Some("user_id=")),
    ("assign/layout_reviewer", Some("user_id=")),
    ("assign/judge", Some("user_id=")),
];

#[derive(Debug, Clone)]
pub struct SentRequest {
    method: String,
    /// The path, without Indico's prefix, and the query.
    target: String,
    headers: Vec<(String, String)>,
    pub(crate) body: Vec<u8>,
}

impl SentRequest {
    pub(crate) fn read(connection: &TcpStream, prefix: &str) -> Option<Self> {
        let mut reader = BufReader::new(connection);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let mut first = head.first()?.split(' ');
        let (method, target) = (first.next()?.to_owned(), first.next()?);
        let headers = head.iter().skip(1).filter_map(|line| line.split_once(": "));
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut asked = Self { method, target: target.strip_prefix(prefix)?.to_owned(), headers, body: Vec::new() };
        asked.body.resize(asked.header("content-length").map_or(Some(0), |length| length.parse().ok())?, 0);
        reader.read_exact(&mut asked.body).ok()?;
        Some(asked)
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The method and path, with `#` for each number: `POST /event/#/manage/delete`.
    pub fn route(&self) -> String {
        let segments = self.target.split('?').next().unwrap_or_default().split('/');
        let segments = segments.map(|segment| segment.replacen(char::is_numeric, "#", 1).replace(char::is_numeric, ""));
        format!("{} {}", self.method, segments.collect::<Vec<_>>().join("/"))
    }

    pub fn is_write(&self) -> bool {
        let route = self.route();
        match READS_BY_POST.iter().find(|(end, _)| self.method == "POST" && route.ends_with(end)) {
            None => self.method != "GET",
            Some((_, None)) => false,
            Some((_, Some(mark))) => self.fields().iter().any(|field| field.starts_with(mark) && field != mark),
        }
    }

    /// `name=value` for each field of a form or a JSON object, ordered by name.
    fn fields(&self) -> Vec<String> {
        let kind = self.header("content-type").unwrap_or_default();
        let mut fields: Vec<(String, String)> = if let Some((_, boundary)) = kind.split_once("boundary=") {
            String::from_utf8_lossy(&self.body).split(&format!("--{boundary}")).filter_map(multipart_field).collect()
        } else if let Ok(serde_json::Value::Object(object)) = serde_json::from_slice(&self.body) {
            object.into_iter().map(|(name, value)| (name, value.to_string())).collect()
        } else {
            form_urlencoded::parse(&self.body).into_owned().collect()
        };
        fields.sort_by(|one, other| one.0.cmp(&other.0));
        fields
            .iter()
            .map(|(name, value)| format!("{name}={}", value.replace('\r', "\\r").replace('\n', "\\n")))
            .collect()
    }

    /// The method and address on the first line, and a line for each field: all that Indico's answer depends on.
    pub fn describe(&self) -> String {
        let manners = [
            self.header("authorization").is_none().then_some(" (without a token)"),
            self.header("x-requested-with").is_none().then_some(" (as a browser)"),
            self.header("cookie").map(|_| " (in a web session)"),
        ];
        let manners: String = manners.into_iter().flatten().collect();
        let fields: String = self.fields().iter().map(|field| format!("\n  {field}")).collect();
        format!("{} {}{manners}{fields}", self.method, without_todays_date(&self.target))
    }

    /// Indico's own reply.
    pub(crate) fn forward(&self, indico_url: &str) -> Reply {
        let request = http::Request::builder().method(&*self.method).uri(format!("{indico_url}{}", self.target));
        let is_passed = |name: &str| !["host", "accept-encoding", "content-length"].contains(&name);
        let headers = self.headers.iter().filter(|(name, _)| is_passed(name));
        let request = headers.fold(request, |request, (name, value)| request.header(name, value));
        let received = web::agent().run(request.body(self.body.clone()).unwrap());
        let received = received.and_then(|mut head| Ok((head.body_mut().with_config().read_to_vec()?, head)));
        // A panic on this thread would fail no test, and leave it waiting for this reply.
        let (body, response) = match received {
            Ok(received) => received,
            Err(error) => return Reply::refusal(500, &format!("The lab's Indico does not answer: {error}")),
        };
        let headers = response.headers().iter();
        let headers = headers.filter(|(name, _)| PASSED_BACK.contains(&name.as_str()));
        let headers = headers.map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap())).collect();
        let body = String::from_utf8(body).map_or_else(|binary| Body::Bytes(binary.into_bytes()), Body::Text);
        let reply = Reply { status: response.status().as_u16(), headers, body };
        reply.replacing(indico_url.split('/').nth(2).unwrap(), SOME_HOST)
    }
}

fn multipart_field(part: &str) -> Option<(String, String)> {
    let (head, value) = part.strip_suffix("\r\n")?.split_once("\r\n\r\n")?;
    let (name, about_file) = head.split_once("name=\"")?.1.split_once('"')?;
    let about_file = about_file.trim_start_matches("; ").replace("\r\n", "; ");
    Some((name.to_owned(), if about_file.is_empty() { value.to_owned() } else { format!("[{about_file}] {value}") }))
}

/// The dashboard takes its first day as a number of days from today.
fn without_todays_date(target: &str) -> String {
    let is_relative = |part: &str| part.strip_prefix("from=").is_some_and(|from| from.ends_with('d'));
    target.split('&').map(|part| if is_relative(part) { "from=…d" } else { part }).collect::<Vec<_>>().join("&")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reply {
    status: u16,
    /// Whole lines.
    pub(crate) headers: String,
    body: Body,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Body {
    Text(String),
    Bytes(Vec<u8>),
}

impl Reply {
    pub(crate) fn made_up(status: u16, headers: String, text: &str) -> Self {
        Self { status, headers, body: Body::Text(text.to_owned()) }
    }

    /// An error as Indico words one.
    pub(crate) fn refusal(status: u16, message: &str) -> Self {
        let error = serde_json::json!({"error": {"message": message}});
        Self::made_up(status, "Content-Type: application/json\r\n".to_owned(), &error.to_string())
    }

    /// Binary bodies stay as they are.
    pub(crate) fn replacing(mut self, from: &str, to: &str) -> Self {
        self.headers = self.headers.replace(from, to);
        if let Body::Text(text) = &mut self.body {
            *text = text.replace(from, to);
        }
        self
    }

    pub(crate) fn framed(&self) -> Vec<u8> {
        let Self { status, headers, body } = self;
        let body = match body {
            Body::Text(text) => text.as_bytes(),
            Body::Bytes(bytes) => bytes,
        };
        // A fault may announce a length of its own.
        let length = if headers.contains("Content-Length") {
            String::new()
        } else {
            format!("Content-Length: {}\r\n", body.len())
        };
        [format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{length}{headers}\r\n").as_bytes(), body].concat()
    }
}
