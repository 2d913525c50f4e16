//! The parts of Indico that an event has to switch on before it can use them.

use indico_model::ids::EventId;
use indico_model::{Error, Result, if_allowed};
use scraper::Html;

use crate::html::select;
use crate::http::{Client, Route, Verb, confirm};

const FEATURES: Route = Route::get("event/{event}/manage/features/");
pub const ENABLE: Route = Route::new(Verb::Put, "event/{event}/manage/features/{feature}").also(&[FEATURES]);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Abstracts,
    Papers,
    Registration,
    Surveys,
}

impl Feature {
    fn name(self) -> &'static str {
        match self {
            Self::Abstracts => "abstracts",
            Self::Papers => "papers",
            Self::Registration => "registration",
            Self::Surveys => "surveys",
        }
    }

    /// Turns the feature on, and says whether it was off. Someone who manages only that part of the event may not see
    /// the switch; their next request then tells them if it is off.
    pub async fn enable(self, client: &Client, event: EventId) -> Result<bool> {
        if if_allowed(self.is_on(client, event).await)? != Some(false) {
            return Ok(false);
        }
        let action = format!("turning on the {} feature", self.name());
        let sent = client.old_writer().write(ENABLE.at(&[&event, &self.name()]), action).done().await;
        confirm(sent, async { Ok(self.is_on(client, event).await?.then_some(true)) }).await
    }

    async fn is_on(self, client: &Client, event: EventId) -> Result<bool> {
        let page = Html::parse_document(&client.read(FEATURES.at(&[&event])).page().await?);
        let name = self.name();
        let switch = select(page.root_element(), &format!("#features-container input[name={name}]")).pop();
        switch.map(|switch| switch.attr("checked").is_some()).ok_or_else(|| {
            Error::disabled(format!("Indico does not offer the {name} feature for this event; it needs a conference."))
        })
    }
}
