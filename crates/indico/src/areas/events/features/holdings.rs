//! What turning a feature off would hide. It only counts, and so needs none of the features' own areas.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use indico_model::Result;
use indico_model::ids::EventId;
use indico_model::time::LocalTime;
use scraper::Html;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Feature, switches};
use crate::form::Form;
use crate::html::{numbers_after, select};
use crate::http::{Client, Reply, Route};

const FORMS: Route = Route::get("api/checkin/event/{event}/forms/");
/// The fee of a form, and the prices of its fields.
const CHARGES: [Route; 2] = [
    Route::form("event/{event}/manage/registration/{form}/edit", &["base_price"]),
    Route::get("event/{event}/manage/registration/{form}/form/"),
];
const SURVEYS: Route = Route::get("event/{event}/manage/surveys/");
const SURVEY: Route = Route::get("event/{event}/manage/surveys/{survey}/");
/// The submissions, the dates and the questions for reviewers.
const ABSTRACTS: [Route; 3] = [
    Route::get("event/{event}/manage/abstracts/abstracts.json"),
    Route::form("event/{event}/manage/abstracts/schedule", &["start_dt", "end_dt"]),
    Route::get("event/{event}/manage/abstracts/questions"),
];
const PAPERS: [Route; 3] = [
    Route::get("event/{event}/manage/papers/assignment-list/"),
    Route::form("event/{event}/manage/papers/schedule", &["start_dt", "end_dt"]),
    Route::get("event/{event}/manage/papers/questions/content"),
];
pub(super) const READ: Route =
    Route::group(&[FORMS, Route::group(&CHARGES), SURVEYS, SURVEY, Route::group(&ABSTRACTS), Route::group(&PAPERS)]);

/// It is a part of stored records.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Holdings {
    /// Of registration forms or surveys.
    pub ids: BTreeSet<u64>,
    pub open_count: usize,
    /// Registrations, answers, abstracts or papers.
    pub submission_count: usize,
    pub call_dates: Vec<LocalTime>,
    pub question_count: usize,
    /// Registration forms that have a fee or a price.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub charging_forms: BTreeSet<u64>,
}

impl Holdings {
    pub async fn read(client: &Client, event: EventId, feature: Feature) -> Result<Self> {
        match feature {
            Feature::Abstracts => Self::of_call(client, event, ABSTRACTS, count_abstracts).await,
            Feature::Papers => Self::of_call(client, event, PAPERS, count_papers).await,
            Feature::Payment => Self::of_payment(client, event).await,
            Feature::Registration => Self::of_registration(client, event).await,
            Feature::Surveys => Self::of_surveys(client, event).await,
        }
    }

    /// What the feature has now beyond these, in words.
    pub async fn gained(&self, client: &Client, event: EventId, feature: Feature) -> Result<Option<&'static str>> {
        // Indico turns payment off along with registration.
        let has_payment = async {
            Ok(feature == Feature::Registration && switches(client, event).await?.get("payment") == Some(&true))
        };
        let (now, has_payment) = tokio::try_join!(Self::read(client, event, feature), has_payment)?;
        let gains = [
            (now.submission_count > self.submission_count, "what people have submitted"),
            (!now.ids.is_subset(&self.ids), "a newer form"),
            (now.open_count > self.open_count, "a form that has been opened"),
            (now.call_dates.iter().any(|date| !self.call_dates.contains(date)), "a call with new dates"),
            (now.question_count > self.question_count, "new questions for reviewers"),
            (!now.charging_forms.is_subset(&self.charging_forms), "how to pay a newer fee or price"),
            (has_payment, "the payment feature"),
        ];
        Ok(gains.into_iter().find_map(|(is_gained, words)| is_gained.then_some(words)))
    }

    async fn of_registration(client: &Client, event: EventId) -> Result<Self> {
        #[derive(Deserialize)]
        struct RegistrationForm {
            id: u64,
            is_open: bool,
            registration_count: usize,
        }

        let forms: Vec<RegistrationForm> = client.read(FORMS.at(&[&event])).json().await?;
        Ok(Self {
            ids: forms.iter().map(|form| form.id).collect(),
            open_count: forms.iter().filter(|form| form.is_open).count(),
            submission_count: forms.iter().map(|form| form.registration_count).sum(),
            ..Self::default()
        })
    }

    async fn of_payment(client: &Client, event: EventId) -> Result<Self> {
        let forms = Self::of_registration(client, event).await?.ids;
        let checks: Vec<_> = forms.iter().map(|form| charges(client, event, *form)).collect();
        let charging = forms.iter().zip(try_join_all(checks).await?).filter(|(_, charges)| *charges);
        Ok(Self { charging_forms: charging.map(|(form, _)| *form).collect(), ..Self::default() })
    }

    async fn of_surveys(client: &Client, event: EventId) -> Result<Self> {
        let page = client.read(SURVEYS.at(&[&event])).page().await?;
        let ids: BTreeSet<u64> = numbers_after(&page, "/manage/surveys/").collect();
        let pages: Vec<_> = ids.iter().map(|id| client.read(SURVEY.at(&[&event, &id.to_string()])).page()).collect();
        let submissions = |page: &String| numbers_after(page, "/submission/").collect::<BTreeSet<u64>>().len();
        Ok(Self {
            submission_count: try_join_all(pages).await?.iter().map(submissions).sum(),
            ids,
            open_count: count(&page, ".survey-active"),
            ..Self::default()
        })
    }

    async fn of_call(
        client: &Client,
        event: EventId,
        [submissions, schedule, questions]: [Route; 3],
        count_submissions: fn(&Reply) -> Result<usize>,
    ) -> Result<Self> {
        let (submission_count, schedule, questions) = tokio::try_join!(
            client.read(submissions.at(&[&event])).parse(count_submissions),
            Form::load(client, schedule.at(&[&event])),
            client.read(questions.at(&[&event])).page(),
        )?;
        Ok(Self {
            submission_count,
            call_dates: ["start_dt", "end_dt"].into_iter().filter_map(|field| schedule.time(field)).collect(),
            question_count: count(&questions, ".sortable-item .title"),
            ..Self::default()
        })
    }
}

async fn charges(client: &Client, event: EventId, form: u64) -> Result<bool> {
    let [settings, fields] = CHARGES.map(|route| route.at(&[&event, &form.to_string()]));
    let (settings, fields) = tokio::try_join!(Form::load(client, settings), client.read(fields).page())?;
    let page = Html::parse_document(&fields);
    let fields = select(page.root_element(), "[data-form-data]").pop().and_then(|it| it.attr("data-form-data"));
    let has_fee = settings.text("base_price").parse().is_ok_and(|fee: f64| fee > 0.0);
    Ok(has_fee || serde_json::from_str(fields.unwrap_or_default()).is_ok_and(|fields| has_price(&fields)))
}

fn has_price(part: &Value) -> bool {
    match part {
        Value::Array(parts) => parts.iter().any(has_price),
        Value::Object(parts) => parts.get("price").and_then(Value::as_f64) > Some(0.0) || parts.values().any(has_price),
        _ => false,
    }
}

fn count_abstracts(reply: &Reply) -> Result<usize> {
    #[derive(Deserialize)]
    struct Export {
        abstracts: Vec<IgnoredAny>,
    }

    Ok(reply.json::<Export>()?.abstracts.len())
}

/// Their export takes no GET in 3.3.6.
fn count_papers(reply: &Reply) -> Result<usize> {
    Ok(count(&reply.page()?, "tr.contribution-row .title-column a[href*='/papers/']"))
}

fn count(page: &str, css: &str) -> usize {
    select(Html::parse_document(page).root_element(), css).len()
}
