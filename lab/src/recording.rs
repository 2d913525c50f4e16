//! Indico's replies to a call, kept so that they can be given again.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::exchange::{Reply, SentRequest};
use crate::{Lab, Proxy};

/// Writes, by their place in a recording.
type Writes = BTreeSet<usize>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recording {
    prefix: String,
    writes: Vec<Write>,
    reads: Vec<Read>,
    /// Whether a write was under way together with another request, so that the order of requests may vary.
    is_concurrent: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Write {
    request: String,
    reply: Reply,
}

#[derive(Clone, Serialize, Deserialize)]
struct Read {
    request: String,
    after: Writes,
    reply: Reply,
}

impl Recording {
    /// Gives every web session one name that opens nothing.
    pub fn forget_sessions(&mut self) {
        let reads = self.reads.iter_mut().map(|read| &mut read.reply);
        for reply in reads.chain(self.writes.iter_mut().map(|write| &mut write.reply)) {
            let forgotten = |line| match str::starts_with(line, "set-cookie") {
                true => "set-cookie: indico_session=saved\r\n",
                false => line,
            };
            reply.headers = reply.headers.split_inclusive('\n').map(forgotten).collect();
        }
    }
}

/// What one call did, as a [`Player`] saw it.
#[derive(Default)]
pub struct Traffic {
    /// The writes that arrived, [described](SentRequest::describe). They are sorted if their order may vary.
    pub writes: Vec<String>,
    /// The requests that could not be answered.
    pub unanswered: Vec<String>,
    /// Whether every write of the recording came.
    pub is_complete: bool,
}

/// Answers calls from a recording. Given a lab, it asks Indico what the recording lacks and adds that, but only for a
/// call that has sent all the recording's writes: only then is Indico as that call would have left it.
#[derive(Clone)]
pub struct Player {
    indico_url: Option<String>,
    is_refusal: bool,
    state: Arc<Mutex<State>>,
    answered: Arc<Condvar>,
}

#[derive(Default)]
struct State {
    recording: Recording,
    call: Call,
    calls_ended: usize,
    reads_under_way: usize,
    writes_under_way: usize,
}

#[derive(Default)]
struct Call {
    traffic: Traffic,
    writes: Writes,
    reads_served: BTreeSet<usize>,
}

impl Player {
    pub fn of(recording: Recording) -> Self {
        let state = Arc::new(Mutex::new(State { recording, ..State::default() }));
        Self { indico_url: None, is_refusal: false, state, answered: Arc::default() }
    }

    pub fn recording_from(lab: &Lab) -> Self {
        let recording = Recording { prefix: crate::proxy::prefix_of(lab.url()), ..Recording::default() };
        Self { indico_url: Some(lab.url().to_owned()), ..Self::of(recording) }
    }

    /// For a call that is refused, and so abandons the reads that are under way beside the one that decides. Which
    /// of them were sent, and so recorded, is a race. One that was not gets no reply while the call lasts.
    pub fn of_refusal(self, is_refusal: bool) -> Self {
        Self { is_refusal, ..self }
    }

    /// An address for the next call.
    pub fn serve(&self) -> Proxy {
        let (player, state) = (self.clone(), self.lock());
        let call = state.calls_ended;
        Proxy::answering(state.recording.prefix.clone(), move |asked| player.answer(asked, call))
    }

    pub fn has_left_unanswered(&self) -> bool {
        !self.lock().call.traffic.unanswered.is_empty()
    }

    /// Ends a call, once Indico has answered what it got of it. The next one starts from the beginning.
    pub fn rewind(&self) -> Traffic {
        let mut state = self.lock();
        state.calls_ended += 1;
        self.answered.notify_all();
        let is_busy = |state: &mut State| state.reads_under_way + state.writes_under_way > 0;
        let mut state = self.answered.wait_while(state, is_busy).unwrap();
        let Call { mut traffic, writes, .. } = std::mem::take(&mut state.call);
        traffic.is_complete = writes.len() == state.recording.writes.len();
        if state.recording.is_concurrent {
            traffic.writes.sort();
        }
        traffic
    }

    pub fn recording(&self) -> Recording {
        self.lock().recording.clone()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn answer(&self, asked: &SentRequest, call: usize) -> Reply {
        let (request, is_write, is_offline) = (asked.describe(), asked.is_write(), self.indico_url.is_none());
        let mut state = self.lock();
        if call != state.calls_ended {
            return Reply::refusal(400, "This call has ended");
        }
        let known =
            if is_write { state.replay_write(&request, is_offline) } else { state.replay_read(&request, is_offline) };
        if let Some(reply) = known {
            return reply;
        }
        if self.is_refusal && is_offline && !is_write {
            drop(self.answered.wait_while(state, |state| state.calls_ended == call));
            return Reply::refusal(400, "This call has ended");
        }
        let after = state.call.writes.clone();
        let Some(url) = self.indico_url.as_ref().filter(|_| after.len() == state.recording.writes.len()) else {
            state.call.traffic.unanswered.push(format!("after {} write(s): {request}", after.len()));
            return Reply::refusal(400, "No reply to this request is recorded");
        };
        state.recording.is_concurrent |= state.writes_under_way > 0 || (is_write && state.reads_under_way > 0);
        *state.under_way(is_write) += 1;
        drop(state);

        let reply = asked.forward(url);
        let state = &mut *self.lock();
        *state.under_way(is_write) -= 1;
        self.answered.notify_all();
        if is_write {
            state.call.writes.insert(state.recording.writes.len());
            state.recording.writes.push(Write { request, reply: reply.clone() });
        } else {
            state.recording.reads.push(Read { request, after, reply: reply.clone() });
        }
        reply
    }
}

impl State {
    fn under_way(&mut self, is_write: bool) -> &mut usize {
        if is_write { &mut self.writes_under_way } else { &mut self.reads_under_way }
    }

    /// Each write is answered once. If `is_lenient`, other fields will do, which leaves it to a snapshot to show them.
    fn replay_write(&mut self, request: &str, is_lenient: bool) -> Option<Reply> {
        self.call.traffic.writes.push(request.to_owned());
        let unsent = || self.recording.writes.iter().enumerate().filter(|(place, _)| !self.call.writes.contains(place));
        let alike = unsent().find(|(_, write)| is_lenient && write.request.lines().next() == request.lines().next());
        let (place, write) = unsent().find(|(_, write)| write.request == request).or(alike)?;
        self.call.writes.insert(place);
        Some(write.reply.clone())
    }

    /// A read is answered any number of times between the same writes. If `is_lenient`, concurrent writes may have
    /// come in another order; the replies to a request are then given in turn.
    fn replay_read(&mut self, request: &str, is_lenient: bool) -> Option<Reply> {
        let same = || self.recording.reads.iter().enumerate().filter(|(_, read)| read.request == request);
        let in_turn = same().find(|(place, _)| !self.call.reads_served.contains(place)).or(same().next_back());
        let in_turn = in_turn.filter(|_| is_lenient && self.recording.is_concurrent);
        let (place, read) = same().find(|(_, read)| read.after == self.call.writes).or(in_turn)?;
        self.call.reads_served.insert(place);
        Some(read.reply.clone())
    }
}
