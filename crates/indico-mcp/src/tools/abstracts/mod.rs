//! The call for abstracts, from opening it to accepting talks.

mod comment_abstract;
mod create_track;
mod get_abstract;
mod judge_abstracts;
mod list_abstracts;
mod list_tracks;
mod result;
mod review_abstract;
mod set_call_for_abstracts;
mod submit_abstract;
mod update_abstract;
mod update_track;

super::toolset![
    set_call_for_abstracts,
    list_tracks,
    create_track,
    update_track,
    list_abstracts,
    get_abstract,
    submit_abstract,
    update_abstract,
    review_abstract,
    comment_abstract,
    judge_abstracts,
];
