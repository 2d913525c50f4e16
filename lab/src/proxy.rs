//! A loopback proxy in front of the lab's Indico, which fails on request.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

use crate::exchange::{Reply, SOME_HOST, SentRequest};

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
    /// Each with whether it is a write.
    seen: Vec<(Sighting, bool)>,
    plan: Vec<(Sighting, Fault)>,
    renamed_field: Option<String>,
    stalled_write: Option<usize>,
    stalled: usize,
    /// Stalled requests that have gone on to Indico.
    resumed: usize,
    /// Requests that Indico is working on.
    forwarded: usize,
    released: bool,
    /// Counts the calls of `arm`.
    round: usize,
    is_down: bool,
}

struct Shared {
    upstream: Box<dyn Fn(&SentRequest) -> Reply + Send + Sync>,
    /// Host and port.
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
        let url = indico_url.to_owned();
        Self::answering(prefix_of(indico_url), move |asked| asked.forward(&url))
    }

    pub(crate) fn answering(prefix: String, upstream: impl Fn(&SentRequest) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let own = listener.local_addr().unwrap().to_string();
        let url = format!("http://{own}{prefix}");
        let (state, changed) = Default::default();
        let shared = Arc::new(Shared { upstream: Box::new(upstream), own, prefix, state, changed });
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

    /// As [`Self::arm`], with a stall of the write that comes after `nth` others.
    pub fn stall_write(&self, nth: usize) {
        self.arm(Vec::new());
        self.shared.state.lock().unwrap().stalled_write = Some(nth);
    }

    /// Until the next `arm`, Indico seems to call a form field by another name.
    pub fn rename_field(&self, name: &str) {
        self.shared.state.lock().unwrap().renamed_field = Some(name.to_owned());
    }

    pub fn seen(&self) -> Vec<Sighting> {
        self.shared.state.lock().unwrap().seen.iter().map(|(request, _)| request.clone()).collect()
    }

    /// The requests so far that would change something, whether or not they reached Indico.
    pub fn seen_writes(&self) -> Vec<Sighting> {
        let state = self.shared.state.lock().unwrap();
        state.seen.iter().filter(|(_, is_write)| *is_write).map(|(request, _)| request.clone()).collect()
    }

    pub fn stalled(&self) -> usize {
        self.shared.state.lock().unwrap().stalled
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

    /// Returns once Indico has answered the stalled requests.
    pub fn release_and_wait(&self) {
        self.release();
        let state = self.shared.state.lock().unwrap();
        drop(self.shared.changed.wait_while(state, |state| state.resumed < state.stalled || state.forwarded > 0));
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
        _ = TcpStream::connect(&self.own);
    }

    fn serve(&self, mut connection: TcpStream) -> Option<()> {
        let request = SentRequest::read(&connection, &self.prefix)?;
        let (fault, renamed) = self.note(&request)?;
        let reply = match fault {
            Some(Fault::Reset) => return None,
            Some(Fault::Refusal(status, message)) => Reply::refusal(status, message).framed(),
            Some(Fault::Status(status, headers)) => {
                let page = "<!DOCTYPE html><html><body><form>Prove that you are human</form></body></html>";
                Reply::made_up(status, format!("Content-Type: text/html\r\n{headers}"), page).framed()
            }
            _ => {
                let mut reply = self.forward(request, renamed.as_deref(), fault == Some(Fault::Stall)).framed();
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
    fn note(&self, request: &SentRequest) -> Option<(Option<Fault>, Option<String>)> {
        let (route, is_write) = (request.route(), request.is_write());
        let mut state = self.state.lock().unwrap();
        let nth = state.seen.iter().filter(|(earlier, _)| earlier.route == route).count();
        let sighting = Sighting { route, nth };
        let fault = state.plan.iter().find(|(planned, _)| *planned == sighting).map(|(_, fault)| fault.clone());
        let writes = state.seen.iter().filter(|(_, is_write)| *is_write).count();
        let fault = fault.or((is_write && state.stalled_write == Some(writes)).then_some(Fault::Stall));
        state.seen.push((sighting, is_write));
        if fault == Some(Fault::Stall) {
            let round = state.round;
            state.stalled += 1;
            self.changed.notify_all();
            state = self.changed.wait_while(state, |state| state.round == round && !state.released).unwrap();
            (state.round == round).then_some(())?;
        }
        Some((fault, state.renamed_field.clone()))
    }

    fn forward(&self, mut request: SentRequest, renamed: Option<&str>, was_stalled: bool) -> Reply {
        if let (Some(name), Ok(body)) = (renamed, str::from_utf8(&request.body)) {
            // What is sent under the old name is ignored, and what is sent under the new one counts.
            let body = body.replace(&format!("{name}="), &format!("{name}_ignored="));
            request.body = body.replace(&format!("{name}_renamed="), &format!("{name}=")).into_bytes();
        }
        let mut state = self.state.lock().unwrap();
        state.forwarded += 1;
        state.resumed += usize::from(was_stalled);
        drop(state);
        let reply = (self.upstream)(&request).replacing(SOME_HOST, &self.own);
        self.state.lock().unwrap().forwarded -= 1;
        self.changed.notify_all();
        match renamed {
            Some(name) => reply.replacing(&format!("{name}\\\" "), &format!("{name}_renamed\\\" ")),
            None => reply,
        }
    }
}

/// `/indico` of `http://host/indico`.
pub(crate) fn prefix_of(url: &str) -> String {
    url.split('/').skip(3).map(|segment| format!("/{segment}")).collect()
}
