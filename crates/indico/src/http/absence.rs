//! Why Indico answered 404. Only its message tells a missing thing from a draft or a feature that is off, and that
//! message is translated, so we ask for neighbouring pages instead.

use indico_model::Error;
use reqwest::{Method, StatusCode};

use super::Right;
use super::request::Request;

/// A part of Indico that can be switched off for an event.
struct Feature {
    name: &'static str,
    /// Any of these segments puts a path under the feature.
    segments: &'static [&'static str],
    /// A light page below the event that is missing only if the feature is off.
    witness: &'static str,
}

const FEATURES: &[Feature] = &[
    Feature { name: "abstracts", segments: &["abstracts"], witness: "manage/abstracts/email-templates/" },
    Feature { name: "papers", segments: &["papers", "paper"], witness: "manage/papers/teams/" },
    Feature {
        name: "registration",
        segments: &["registration", "registrations", "registration-forms", "forms"],
        witness: "api/registration-forms",
    },
    Feature { name: "surveys", segments: &["surveys"], witness: "manage/surveys/" },
];

pub(crate) fn draft_programme(event: impl std::fmt::Display) -> Error {
    Error::unpublished(format!(
        "The programme of event {event} is a draft. The right to manage the event lets one see it, and publish it."
    ))
}

impl Request<'_> {
    /// The cause of this request's 404, unless the thing is simply missing.
    pub(super) async fn explain_absence(&self) -> Option<Error> {
        let path = self.path_alone();
        let segments: Vec<_> = path.strip_prefix("api/checkin/").unwrap_or(path).split('/').collect();
        match segments.as_slice() {
            ["rooms", ..] => (!self.exists("rooms/api/equipment").await?)
                .then(|| Error::disabled("Room booking is not enabled on this Indico.")),
            ["event", event, "contributions", contribution] | ["event", event, "contributions", contribution, ""] => {
                let minutes =
                    format!("event/{event}/contributions/{}/api/note", contribution.trim_end_matches(".json"));
                self.exists(&minutes).await?.then(|| draft_programme(event))
            }
            ["event", event, rest @ ..] => {
                let feature =
                    FEATURES.iter().find(|feature| rest.iter().any(|part| feature.segments.contains(part)))?;
                let (minutes, witness) =
                    (format!("event/{event}/api/note"), format!("event/{event}/{}", feature.witness));
                let (has_event, is_on) = tokio::join!(self.exists(&minutes), self.exists(&witness));
                (has_event? && !is_on?).then(|| {
                    Error::disabled(format!("The {} feature is not enabled for event {event}.", feature.name))
                        .and(format_args!("Turning it on takes {}.", Right::ManageEvent.in_words()))
                })
            }
            _ => None,
        }
    }

    /// Indico looks for a thing before it checks rights, so a 403 shows that it is there. `None` if it cannot be told.
    async fn exists(&self, path: &str) -> Option<bool> {
        if path == self.path_alone() {
            return Some(false);
        }
        let client = self.client;
        let request = client.prepare(Method::GET, &client.site.base().join(path).ok()?).ok()?;
        let _turn = client.quota.acquire().await;
        match client.send(request.timeout(client.site.timeout)).await.ok()?.status() {
            StatusCode::NOT_FOUND => Some(false),
            StatusCode::OK | StatusCode::FORBIDDEN => Some(true),
            _ => None,
        }
    }
}
