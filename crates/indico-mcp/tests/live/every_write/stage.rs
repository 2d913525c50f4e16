//! A case's data in Indico, on which its call is tried many times.
//!
//! Indico gets each request once; a later try has the same reply from memory. So a stage serves every try that sends
//! at least the writes which earlier ones did, and its database is then just as that try alone would have left it.

use std::time::{Duration, Instant};

use lab::{Fault, Lab, Mcp, Player, Proxy, Sighting, ToolResult};
use serde_json::json;

use super::cases::Case;
use super::cases::scene::{Scene, start_program};

#[derive(Debug, Clone)]
pub enum Trouble {
    None,
    Network(Sighting, Fault),
    /// The caller gives up while this request is on its way.
    Cancellation(Sighting),
    RenamedField(&'static str),
}

pub struct Outcome {
    /// A cancelled call has none.
    pub result: Option<ToolResult>,
    pub counts: Vec<Vec<u64>>,
    pub requests: Vec<Sighting>,
    pub writes: Vec<Sighting>,
    /// How many of the writes got as far as Indico.
    pub writes_arrived: usize,
}

pub struct Stage<'a> {
    case: &'a Case,
    scene: Scene<'a>,
    player: Player,
    /// How many writes Indico has had.
    pub writes: usize,
}

impl<'a> Stage<'a> {
    pub fn build(case: &'a Case) -> Self {
        Self { case, scene: Scene::build(case), player: Player::recording_from(Lab::get()), writes: 0 }
    }

    /// `None` if Indico has had a write that this try did not send.
    pub fn try_with(&mut self, trouble: &Trouble, timeout: Duration) -> Option<Outcome> {
        let proxy = self.player.serve();
        let timeout = timeout.as_secs_f32().to_string();
        let mut program = start_program(proxy.url(), self.scene.token(), &[("INDICO_TIMEOUT", &timeout)]);
        match trouble {
            Trouble::None => {}
            Trouble::Network(request, fault) => proxy.arm(vec![(request.clone(), fault.clone())]),
            Trouble::Cancellation(request) => proxy.arm(vec![(request.clone(), Fault::Stall)]),
            Trouble::RenamedField(name) => proxy.rename_field(name),
        }
        let result = if let Trouble::Cancellation(_) = trouble {
            self.cancel_at_the_stall(program, &proxy);
            None
        } else {
            Some(program.call(&self.case.full_name(), self.scene.arguments()))
        };
        let traffic = self.player.rewind();
        if !traffic.is_complete || !traffic.unanswered.is_empty() {
            return None;
        }
        self.writes = traffic.writes.len();
        let (requests, writes) = (proxy.seen(), proxy.seen_writes());
        Some(Outcome { result, counts: self.scene.counts(), requests, writes, writes_arrived: self.writes })
    }

    fn cancel_at_the_stall(&self, mut program: Mcp, proxy: &Proxy) {
        let call =
            program.send("tools/call", json!({"name": self.case.full_name(), "arguments": self.scene.arguments()}));
        let started = Instant::now();
        while proxy.stalled() == 0 && !self.player.has_left_unanswered() {
            assert!(started.elapsed() < Duration::from_secs(120), "the request to stall never came");
            std::thread::sleep(Duration::from_millis(5));
        }
        program.notify("notifications/cancelled", json!({"requestId": call}));
        // Messages are taken in order, so the cancellation has been seen once this is answered.
        program.request("ping", json!({}));
        proxy.release();
        program.close();
    }
}
