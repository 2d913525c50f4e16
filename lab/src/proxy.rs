//! A loopback proxy in front of the lab's Indico, which fails on request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use ureq::http;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// The connection closes before Indico sees the request.
    Reset,
    /// The request is held until [`Proxy::release`] lets it through, or the next [`Proxy::arm`] drops it.
    Stall,
    /// Indico acts, and half of its reply arrives.
    CutShort,
    /// Indico acts, and nothing of its reply arrives.
    LostReply,
    /// A gateway answers with this status, and these header lines, in Indico's place.
    Status(u16, String),
    /// The error that a differently configured Indico would give, with this status and message.
    Refusal(u16, &'static str),
    /// Indico acts, and this connection and all later ones are refused.
    GoesDown,
}

impl Fault {
    pub fn status(status: u16) -> Self {
        Self::Status(status, String::new())
    }

    pub fn redirect(to: &str) -> Self {
        Self::Status(302, format!("Location: {to}\r\n"))
    }
}

/// A request, told from others by what stays the same between runs: `POST /event/#/manage/delete`, and which of
/// several such requests it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sighting {
    pub route: String,
    pub nth: usize,
}

#[derive(Default)]
struct State {
    seen: Vec<Sighting>,
    plan: Vec<(Sighting, Fault)>,
    renamed_field: Option<String>,
    stalled: usize,
    /// Requests that Indico is working on.
    forwarded: usize,
    released: bool,
    /// Counts the calls of `arm`.
    round: usize,
    is_down: bool,
}

struct Shared {
    /// Origins, without the prefix.
    upstream: String,
    own: String,
    prefix: String,
    state: Mutex<State>,
    changed: Condvar,
}

pub struct Proxy {
    url: String,
    shared: Arc<Shared>,
}

impl Proxy {
    pub fn start(indico_url: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let upstream = indico_url.split('/').take(3).collect::<Vec<_>>().join("/");
        let own = format!("http://{}", listener.local_addr().unwrap());
        let url = indico_url.replacen(&upstream, &own, 1);
        let shared = Arc::new(Shared {
            prefix: indico_url.replacen(&upstream, "", 1),
            upstream,
            own,
            state: Mutex::default(),
            changed: Condvar::new(),
        });
        let serving = shared.clone();
        thread::spawn(move || {
            for connection in listener.incoming().flatten().take_while(|_| !serving.state.lock().unwrap().is_down) {
                let shared = serving.clone();
                thread::spawn(move || shared.serve(connection));
            }
        });
        Self { url, shared }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// Waits until Indico has answered the requests so far, forgets them, and makes these fail.
    pub fn arm(&self, plan: Vec<(Sighting, Fault)>) {
        let state = self.shared.state.lock().unwrap();
        let mut state = self.shared.changed.wait_while(state, |state| state.forwarded > 0).unwrap();
        *state = State { plan, round: state.round + 1, ..State::default() };
        self.shared.changed.notify_all();
    }

    /// Until the next `arm`, Indico seems to call a form field by another name.
    pub fn rename_field(&self, name: &str) {
        self.shared.state.lock().unwrap().renamed_field = Some(name.to_owned());
    }

    pub fn seen(&self) -> Vec<Sighting> {
        self.shared.state.lock().unwrap().seen.clone()
    }

    pub fn wait_until_stalled(&self, requests: usize) {
        let (state, patience) = (self.shared.state.lock().unwrap(), std::time::Duration::from_secs(120));
        // The lock is given up first: failing with it held would poison it, and abort every test when the proxy drops.
        let wait = self.shared.changed.wait_timeout_while(state, patience, |state| state.stalled < requests).unwrap().1;
        assert!(!wait.timed_out(), "the request to stall never came");
    }

    pub fn release(&self) {
        self.shared.state.lock().unwrap().released = true;
        self.shared.changed.notify_all();
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.arm(Vec::new());
        self.shared.go_down();
    }
}

impl Shared {
    fn go_down(&self) {
        self.state.lock().unwrap().is_down = true;
        // Wakes the listener, which then closes.
        _ = TcpStream::connect(self.own.trim_start_matches("http://"));
    }

    fn serve(&self, mut connection: TcpStream) -> Option<()> {
        let mut request = read_request(&connection, &self.upstream)?;
        let (fault, renamed) = self.note(&request)?;
        let reply = match fault {
            Some(Fault::Reset) => return None,
            Some(Fault::Refusal(status, message)) => {
                let error = serde_json::json!({"error": {"message": message}}).to_string();
                framed(status, "Content-Type: application/json\r\n", error.as_bytes())
            }
            Some(Fault::Status(status, headers)) => {
                let page = b"<!DOCTYPE html><html><body><form>Prove that you are human</form></body></html>";
                framed(status, &format!("Content-Type: text/html\r\n{headers}"), page)
            }
            _ => {
                if let Some(name) = &renamed {
                    // What is sent under the old name is ignored, and what is sent under the new one counts.
                    let body = replace(request.body(), &format!("{name}="), &format!("{name}_ignored="));
                    *request.body_mut() = replace(&body, &format!("{name}_renamed="), &format!("{name}="));
                }
                let mut reply = self.forward(request, renamed.as_deref());
                match fault {
                    Some(Fault::LostReply) => return None,
                    Some(Fault::GoesDown) => {
                        self.go_down();
                        return None;
                    }
                    Some(Fault::CutShort) => reply.truncate(reply.len() - reply.len().min(20) / 2),
                    _ => {}
                }
                reply
            }
        };
        connection.write_all(&reply).ok()
    }

    /// Records a request, and waits out a stall. `None` if it is to be dropped.
    fn note(&self, request: &http::Request<Vec<u8>>) -> Option<(Option<Fault>, Option<String>)> {
        let segments = request
            .uri()
            .path()
            .trim_start_matches(&self.prefix)
            .split('/')
            .map(|segment| segment.replacen(char::is_numeric, "#", 1).replace(char::is_numeric, ""));
        let route = format!("{} {}", request.method(), segments.collect::<Vec<_>>().join("/"));
        let mut state = self.state.lock().unwrap();
        let sighting = Sighting { nth: state.seen.iter().filter(|earlier| earlier.route == route).count(), route };
        let fault = state.plan.iter().find(|(planned, _)| *planned == sighting).map(|(_, fault)| fault.clone());
        state.seen.push(sighting);
        if fault == Some(Fault::Stall) {
            let round = state.round;
            state.stalled += 1;
            self.changed.notify_all();
            state = self.changed.wait_while(state, |state| state.round == round && !state.released).unwrap();
            (state.round == round).then_some(())?;
        }
        Some((fault, state.renamed_field.clone()))
    }

    fn forward(&self, request: http::Request<Vec<u8>>, renamed: Option<&str>) -> Vec<u8> {
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();
        self.state.lock().unwrap().forwarded += 1;
        let response = agent.run(request);
        self.state.lock().unwrap().forwarded -= 1;
        self.changed.notify_all();
        let mut response = response.unwrap();
        let mut body = response.body_mut().with_config().read_to_vec().unwrap();
        if let Some(name) = renamed {
            body = replace(&body, &format!("{name}\\\" "), &format!("{name}_renamed\\\" "));
        }
        let passed = response
            .headers()
            .iter()
            .filter(|(name, _)| ["content-type", "location", "set-cookie"].contains(&name.as_str()));
        let headers: String = passed.map(|(name, value)| format!("{name}: {}\r\n", value.to_str().unwrap())).collect();
        framed(
            response.status().as_u16(),
            &headers.replace(&self.upstream, &self.own),
            &replace(&body, &self.upstream, &self.own),
        )
    }
}

fn read_request(connection: &TcpStream, upstream: &str) -> Option<http::Request<Vec<u8>>> {
    let mut reader = BufReader::new(connection);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut first = head.first()?.split(' ');
    let mut request = http::Request::builder().method(first.next()?).uri(format!("{upstream}{}", first.next()?));
    let mut body = Vec::new();
    for (name, value) in head.iter().skip(1).filter_map(|line| line.split_once(": ")) {
        match name.to_lowercase().as_str() {
            "content-length" => body.resize(value.parse().ok()?, 0),
            "host" | "accept-encoding" => {}
            _ => request = request.header(name, value),
        }
    }
    reader.read_exact(&mut body).ok()?;
    request.body(body).ok()
}

fn framed(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    // A fault may announce a length of its own.
    let length =
        if headers.contains("Content-Length") { String::new() } else { format!("Content-Length: {}\r\n", body.len()) };
    [format!("HTTP/1.1 {status} -\r\nConnection: close\r\n{length}{headers}\r\n").as_bytes(), body].concat()
}

/// Binary bodies pass as they are.
fn replace(body: &[u8], from: &str, to: &str) -> Vec<u8> {
    str::from_utf8(body).map_or_else(|_| body.to_vec(), |text| text.replace(from, to).into_bytes())
}
