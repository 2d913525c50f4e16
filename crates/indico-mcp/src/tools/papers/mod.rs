//! Peer review of the papers that go with talks.

mod assign_paper_reviewers;
mod comment_paper;
mod get_paper;
mod judge_paper;
mod list_papers;
mod result;
mod review_paper;
mod set_call_for_papers;
mod submit_paper;

super::toolset![
    set_call_for_papers,
    list_papers,
    get_paper,
    submit_paper,
    assign_paper_reviewers,
    review_paper,
    comment_paper,
    judge_paper,
];
