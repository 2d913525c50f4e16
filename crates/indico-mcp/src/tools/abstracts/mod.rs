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
    set_call_for_abstracts: "Set up the call for abstracts",
    list_tracks: "List tracks",
    create_track: "Create a track",
    update_track: "Edit a track",
    list_abstracts: "List abstracts",
    get_abstract: "Read an abstract",
    submit_abstract: "Submit an abstract",
    update_abstract: "Edit, withdraw or reset an abstract",
    review_abstract: "Review an abstract",
    comment_abstract: "Comment on an abstract",
    judge_abstracts: "Judge abstracts",
];
