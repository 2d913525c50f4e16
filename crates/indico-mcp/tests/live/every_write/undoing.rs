//! Writing and undoing leaves Indico's database as it was, also when the program is killed during either.

use std::time::Duration;

use indico_mcp::runtime::Undo;
use lab::{Lab, Mcp, Proxy, Snapshot, ToolResult};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::cases::Case;
use super::cases::scene::{Scene, start_program};

const UNDO: &str = "indico_undo";

pub fn restores_exactly(case: &Case) {
    let Some(trial) = Trial::of(case) else { return };
    let (lab, scene) = (Lab::get(), &trial.scene);
    let mut program = trial.start();
    let result = program.call(&case.full_name(), scene.arguments());
    if !case.require_expected(&result, lab.version()) {
        return;
    }
    let undo = json!({"change_id": result.structured["change_id"]});
    assert!(undo["change_id"].is_string(), "{}", result.text);
    let audience = || lab.audience(&scene.facts["event"], &scene.facts["guest"]);
    let (written, audience_before) = (lab.snapshot(scene.facts["event"].clone()), audience());

    // Another process, as after a restart.
    let mut program = trial.start();
    let preview = program.call(UNDO, json!({"change_id": undo["change_id"], "dry_run": true})).ok();
    assert!(preview["restored"][0]["changed"].is_object(), "the preview shows no values: {preview}");
    assert_eq!(preview["opens"].is_array(), case.undo_reopens, "{preview}");
    if case.undo_reopens {
        let refusal = program.call(UNDO, undo.clone()).error();
        assert!(refusal.starts_with("[conflict]") && refusal.contains("reopen: true"), "{refusal}");
    }
    assert_eq!(written.diff(&lab.snapshot(scene.facts["event"].clone())), [], "a preview or a refusal wrote");

    let mails = scene.mails();
    let undone = program.call(UNDO, json!({"change_id": undo["change_id"], "reopen": case.undo_reopens})).ok();
    assert_eq!(undone["restored"], preview["restored"]);
    assert_eq!(undone["not_undone"], result.structured["cannot_undo"]);
    trial.require_as_before("the undo");
    let opened = audience_before.widened(&audience());
    assert!(opened.is_empty() || case.undo_reopens, "the undo opened {opened:#?}");
    let says_it_mails = preview["warnings"].to_string().contains("mail");
    assert!(scene.mails() == mails || says_it_mails, "the undo mailed, and its preview was {preview}");
    assert!(program.call(UNDO, undo).error().contains("undone already"));
}

/// The call is killed at each of its writes in turn, and so is the undo, which is then called again.
pub fn survives_being_killed(case: &Case) {
    let Some(mut trial) = Trial::of(case).filter(|_| case.unsupported_on != Some(Lab::get().version())) else { return };
    let arrivals = [(0, false)].into_iter().chain((0..).map(|nth| (nth, true)));
    for (round, (nth, arrives)) in arrivals.enumerate() {
        let outcome = trial.call_until_write(nth, arrives, &case.full_name(), trial.scene.arguments());
        let was_killed = outcome.map(ToolResult::ok).is_none();
        let changes = trial.start().call("indico_list_my_changes", json!({"limit": 500})).ok()["changes"].take();
        let calls = if case.undo_renews_an_id { 1 } else { round + 1 };
        assert_eq!(changes.as_array().unwrap().len(), calls, "{changes:#}");
        assert_eq!(changes[0]["state"] == "unfinished", was_killed, "{changes:#}");

        let undo = json!({"change_id": changes[0]["change_id"], "reopen": true});
        let undone = trial.call_until_write(nth / 2, true, UNDO, undo.clone());
        let undone = undone.unwrap_or_else(|| trial.start().call(UNDO, undo));
        // A first write may change nothing that could be taken back.
        assert!(!undone.is_error || undone.text.contains("cannot be undone"), "at write {nth}: {}", undone.text);
        trial.require_as_before(&format!("undoing a call that was killed at write {nth} (arrived: {arrives})"));
        if !was_killed {
            return;
        }
        if case.undo_renews_an_id {
            trial = Trial::of(case).unwrap();
        }
    }
}

struct Trial<'a> {
    case: &'a Case,
    scene: Scene<'a>,
    before: Snapshot,
    events_before: Vec<Value>,
    proxy: Proxy,
    history: TempDir,
}

impl<'a> Trial<'a> {
    /// `None` for a call that says that it cannot be undone.
    fn of(case: &'a Case) -> Option<Self> {
        if case.is_final || matches!(case.effects().undo, Undo::Never(_)) {
            return None;
        }
        let (lab, scene) = (Lab::get(), Scene::build(case));
        let (before, events_before) = (lab.essence(scene.facts["event"].clone()), events_beside(&scene));
        Some(Self {
            case,
            scene,
            before,
            events_before,
            proxy: Proxy::start(lab.url()),
            history: TempDir::new().unwrap(),
        })
    }

    fn start(&self) -> Mcp {
        let settings = [("INDICO_DATA_DIR", self.history.path().to_str().unwrap())];
        start_program(self.proxy.url(), self.scene.token(), &settings)
    }

    /// Kills the program while that write is on its way. Gives the result of a call that has fewer writes.
    fn call_until_write(&self, nth: usize, arrives: bool, tool: &str, arguments: Value) -> Option<ToolResult> {
        let mut program = self.start();
        self.proxy.stall_write(nth);
        let call = program.send("tools/call", json!({"name": tool, "arguments": arguments}));
        let mut result = None;
        while self.proxy.stalled() == 0 && result.is_none() {
            result = program.response_within(call, Duration::from_millis(10));
        }
        program.kill();
        if arrives {
            self.proxy.release_and_wait();
        }
        self.proxy.arm(Vec::new());
        result.map(|mut response| response["result"].take().into())
    }

    #[track_caller]
    fn require_as_before(&self, what: &str) {
        let mut left = self.before.diff(&Lab::get().essence(self.scene.facts["event"].clone()));
        left.retain(|change| !self.case.undo_leaves.contains(&change.name().as_str()));
        assert!(left.is_empty(), "{what} left {left:#?}");
        assert_eq!(events_beside(&self.scene), self.events_before, "{what} left an event");
        let counts = self.scene.counts();
        let reversible = counts.iter().enumerate().filter(|(step, _)| !self.case.lasting_steps.contains(step));
        assert!(reversible.flat_map(|(_, counts)| counts).all(|count| *count == 0), "{what} left {counts:?}");
    }
}

fn events_beside(scene: &Scene) -> Vec<Value> {
    let category = &scene.facts["category"];
    Lab::get()
        .sql(&format!("select id from events.events where category_id = {category} and not is_deleted order by id"))
}
