//! `doctor`: what a user runs after setting up, and after an Indico upgrade.

use std::collections::BTreeMap;

use futures::future::join_all;
use indico::Route;
use indico::http::Verb;
use indico::inspect::{self, FormCheck, SampleEvent};
use indico_model::ids::EventId;
use indico_model::text::comma_list;
use indico_model::{Cause, Code, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::runtime::{Call, Instance, Tool};
use crate::tools::CATALOGUE;
use crate::workflows::identity::Identity;

pub fn tool() -> Tool {
    let description = "Check each instance and its token. With an event, also check that Indico's forms have the \
        fields that the tools need; none is submitted.";
    Tool::read("doctor", description, run).needs_no_instance()
}

#[derive(Deserialize, JsonSchema)]
struct Parameters {
    /// An event that you manage, best one with a session, a talk and a file.
    event_id: Option<EventId>,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    instances: Vec<Health>,
    forms_in_order: Option<usize>,
    forms_with_problems: Vec<FormReport>,
    forms_not_checked: Vec<FormReport>,
}

#[derive(Serialize)]
struct Health {
    name: String,
    url: String,
    answers: bool,
    version: Option<String>,
    user: Option<String>,
    problem: Option<String>,
    advice: Option<String>,
}

#[derive(Serialize)]
struct FormReport {
    form: &'static str,
    why: String,
    tools: Vec<&'static str>,
}

async fn run(call: Call, Parameters { event_id }: Parameters) -> Result<Report> {
    let instances = join_all(call.settings().instances.all.iter().map(|instance| health(&call, instance))).await;
    let (forms_in_order, forms_with_problems, forms_not_checked) = Default::default();
    let mut report = Report { ok: true, instances, forms_in_order, forms_with_problems, forms_not_checked };
    if let Some(event) = event_id {
        check_forms(&call, event, &mut report).await?;
    }
    report.ok =
        report.instances.iter().all(|instance| instance.problem.is_none()) && report.forms_with_problems.is_empty();
    Ok(report)
}

async fn health(call: &Call, instance: &Instance) -> Health {
    let Instance { site, credential, .. } = instance;
    let (identity, error) = match async { Identity::read(&call.client_for(&site.name)?.0).await }.await {
        Ok(identity) => (identity, None),
        Err(error) => (Identity::default(), Some(call.advised(error))),
    };
    let correction = match error {
        Some(_) => true_address(call, site.base()).await.map(|address| instance.how_to_correct(&address)),
        None => None,
    };
    let missing = identity.missing_scopes(!call.settings().read_only);
    let lacking = (!missing.is_empty()).then(|| format!("The token lacks {}.", missing.join(" and ")));
    let is_anonymous = !credential.has_token();
    Health {
        name: site.name.clone(),
        url: site.base().to_string(),
        answers: correction.is_some() || error.as_ref().is_none_or(|error| error.code != Code::Unavailable),
        user: identity.user_shown().or_else(|| is_anonymous.then(|| "anonymous".to_owned())),
        version: identity.indico_version,
        advice: (correction.is_none() && (lacking.is_some() || is_anonymous))
            .then(|| call.advice(&Cause::NeedsToken { site: site.name.clone() })),
        problem: correction.or(error.as_ref().map(Error::to_string)).or(lacking),
    }
}

/// Where Indico answers, if that is only a start of the configured address.
async fn true_address(call: &Call, configured: &Url) -> Option<Url> {
    if configured.path() == "/" {
        return None;
    }
    let found = inspect::locate(configured, call.settings().connecting.timeout).await;
    found.ok().filter(|address| address != configured)
}

async fn check_forms(call: &Call, event: EventId, report: &mut Report) -> Result<()> {
    let client = &call.client_for(call.named_instance())?.0;
    client.require_token()?;
    let sample = SampleEvent::of(client, event).await?;
    let mut forms: BTreeMap<_, (Route, Vec<_>)> = BTreeMap::new();
    for (_, tool) in CATALOGUE.tools().into_iter().filter(|(_, tool)| tool.writes()) {
        for route in Route::flatten(tool.routes).into_iter().filter(|route| route.verb == Verb::Form) {
            forms.entry(route.path).or_insert((route, Vec::new())).1.push(tool.name);
        }
    }
    let checks = join_all(forms.values().map(|(route, _)| sample.check(client, *route))).await;
    let mut in_order = 0;
    for ((form, (_, tools)), check) in forms.into_iter().zip(checks) {
        let (list, why) = match check {
            Ok(FormCheck::Lacks(fields)) if fields.is_empty() => {
                in_order += 1;
                continue;
            }
            Ok(FormCheck::Lacks(fields)) => {
                (&mut report.forms_with_problems, format!("It lacks {}.", comma_list(fields, 20)))
            }
            Ok(FormCheck::NeedsA(thing)) => {
                (&mut report.forms_not_checked, format!("No {thing} was at hand to open it for."))
            }
            Err(error) if error.is_denial() || error.code == Code::Disabled => {
                (&mut report.forms_not_checked, call.advised(error).to_string())
            }
            Err(error) => (&mut report.forms_with_problems, call.advised(error).to_string()),
        };
        list.push(FormReport { form, why, tools });
    }
    report.forms_in_order = Some(in_order);
    Ok(())
}
