//! A survey's questions with their ids, which only the page for editing them has.

use indico_model::ids::{EventId, SurveyId};
use indico_model::questions::Question;
use indico_model::{Error, Result};
use scraper::{ElementRef, Html};

use super::list::{MANAGED, find};
use super::questionnaire::{self, PREVIEW};
use crate::html::select;
use crate::http::{Client, Route, Target, Verb, Writer, confirm};

pub(super) const QUESTION: Route =
    Route::form("event/{event}/manage/surveys/{survey}/questionnaire/{section}/question/{question}", &["title"]);
const DELETE_QUESTION: Route = Route::new(Verb::Delete, QUESTION.path);
const DELETE_SECTION: Route =
    Route::new(Verb::Delete, "event/{event}/manage/surveys/{survey}/questionnaire/{section}/");
pub(super) const ROUTES: Route =
    Route::group(&[PREVIEW, questionnaire::EXPORT, MANAGED, QUESTION, DELETE_QUESTION, DELETE_SECTION]);

pub(super) struct Outline {
    pub event: EventId,
    pub survey: SurveyId,
    pub questions: Vec<Question>,
    /// One for each of `questions`.
    pub ids: Vec<QuestionId>,
    pub sections: Vec<Section>,
}

#[derive(Clone, Copy)]
pub(super) struct QuestionId {
    pub section: u32,
    pub item: u32,
}

pub(super) struct Section {
    pub id: u32,
    /// Its questions and its blocks of text.
    pub items: Vec<u32>,
}

impl Outline {
    pub async fn read(client: &Client, event: EventId, survey: SurveyId) -> Result<Self> {
        let page = client.read(PREVIEW.at(&[&event, &survey])).page();
        let (page, (questions, _)) = match tokio::try_join!(page, questionnaire::read(client, event, survey)) {
            Ok(read) => read,
            Err(error) => return find(client, event, survey).await.and(Err(error)),
        };
        let (page, mut ids, mut sections) = (Html::parse_document(&page), Vec::new(), Vec::new());
        for element in select(page.root_element(), "[data-section-id]") {
            let Some(section) = element.attr("data-section-id").and_then(|id| id.parse().ok()) else { continue };
            let questions = numbers_in(element, ".icon-edit", "data-question-id");
            ids.extend(questions.into_iter().map(|item| QuestionId { section, item }));
            sections.push(Section { id: section, items: numbers_in(element, "li", "data-item-id") });
        }
        if ids.len() != questions.len() {
            return Err(Error::conflict("The survey's questions changed while it was read. Try again."));
        }
        Ok(Self { event, survey, questions, ids, sections })
    }

    pub fn each(&self) -> impl Iterator<Item = (QuestionId, &Question)> {
        self.ids.iter().copied().zip(&self.questions)
    }

    /// Sections, questions and texts share one series of ids.
    fn all_ids(&self) -> impl Iterator<Item = u32> {
        self.sections.iter().flat_map(|section| section.items.iter().copied().chain([section.id]))
    }

    pub fn highest_id(&self) -> u32 {
        self.all_ids().max().unwrap_or_default()
    }

    pub fn form_of(&self, id: QuestionId) -> Target {
        QUESTION.at(&[&self.event, &self.survey, &id.section.to_string(), &id.item.to_string()])
    }

    /// Its answers go with it.
    pub async fn delete_question(&self, writer: &Writer, id: QuestionId) -> Result<()> {
        let target = DELETE_QUESTION.at(&[&self.event, &self.survey, &id.section.to_string(), &id.item.to_string()]);
        self.delete(writer, target, "question", id.item).await
    }

    pub async fn delete_section(&self, writer: &Writer, id: u32) -> Result<()> {
        self.delete(writer, DELETE_SECTION.at(&[&self.event, &self.survey, &id.to_string()]), "section", id).await
    }

    async fn delete(&self, writer: &Writer, target: Target, what: &str, id: u32) -> Result<()> {
        let sent = writer.write(target, format!("deleting the survey's {what} {id}")).done().await;
        let is_gone = |now: &Self| now.all_ids().all(|other| other != id);
        let look = async { Ok(Some(Self::read(writer, self.event, self.survey).await?).filter(is_gone)) };
        confirm(sent, look).await.map(drop)
    }
}

fn numbers_in(section: ElementRef, css: &str, attribute: &str) -> Vec<u32> {
    select(section, css).into_iter().filter_map(|element| element.attr(attribute)?.parse().ok()).collect()
}
