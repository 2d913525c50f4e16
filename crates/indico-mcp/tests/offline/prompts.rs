//! Which prompts are offered, and what they carry.

use crate::NO_INDICO;
use crate::common::*;

fn offered(agent: &mut Agent) -> Value {
    each(&agent.mcp.request("prompts/list", json!({}))["result"]["prompts"], "name")
}

#[test]
fn a_prompt_is_offered_only_with_all_its_tools() {
    assert_eq!(offered(&mut Agent::at(NO_INDICO, &[])), json!(["meeting_digest", "build_agenda", "chase_slides"]));
    assert_eq!(
        offered(&mut Agent::at(NO_INDICO, &[("INDICO_READ_ONLY", "1")])),
        json!(["meeting_digest", "chase_slides"])
    );

    let mut agent = Agent::at(NO_INDICO, &[("INDICO_TOOLSETS", "agenda")]);
    assert_eq!(offered(&mut agent), json!(["chase_slides"]));
    let refusal = agent.mcp.request("prompts/get", json!({"name": "meeting_digest", "arguments": {"category": "4"}}));
    assert_mentions(&refusal["error"]["message"], "meeting_digest");
}

#[test]
fn a_prompt_carries_its_arguments_and_defaults() {
    let mcp = &mut Agent::at(NO_INDICO, &[]).mcp;
    let digest = mcp.request("prompts/get", json!({"name": "meeting_digest", "arguments": {"category": "Tracker"}}));
    let text = digest["result"]["messages"][0]["content"]["text"].as_str().unwrap();
    assert!(text.ends_with("\n\ncategory: Tracker\nsince: -30d"), "{text}");

    let refusal = mcp.request("prompts/get", json!({"name": "build_agenda", "arguments": {"event": 7, "agenda": " "}}));
    assert_eq!(refusal["error"]["code"], -32602);
    assert_mentions(&refusal["error"]["message"], "agenda");

    let typed =
        json!({"ref": {"type": "ref/prompt", "name": "meeting_digest"}, "argument": {"name": "since", "value": "-3"}});
    assert_eq!(mcp.request("completion/complete", typed)["result"]["completion"]["values"], json!(["-30d", "-365d"]));
}
