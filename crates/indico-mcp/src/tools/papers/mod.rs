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
    set_call_for_papers: "Set up the call for papers",
    list_papers: "List papers",
    get_paper: "Show a paper and its reviews",
    submit_paper: "Submit a paper",
    assign_paper_reviewers: "Assign reviewers to papers",
    review_paper: "Review a paper",
    comment_paper: "Comment on a paper",
    judge_paper: "Judge a paper",
];
