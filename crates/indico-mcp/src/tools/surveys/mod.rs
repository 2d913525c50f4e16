//! Surveys and their results.

mod answer_survey;
mod create_survey;
mod get_survey;
mod get_survey_results;
mod list_surveys;
mod set_survey_open;
mod survey_row;
mod update_survey;

super::toolset![
    list_surveys: "List surveys",
    get_survey: "Read a survey",
    create_survey: "Create a survey",
    update_survey: "Edit a survey",
    set_survey_open: "Open or close a survey",
    get_survey_results: "Read a survey's results",
    answer_survey: "Answer a survey",
];
