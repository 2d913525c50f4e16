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
    list_surveys,
    get_survey,
    create_survey,
    update_survey,
    set_survey_open,
    get_survey_results,
    answer_survey
];
