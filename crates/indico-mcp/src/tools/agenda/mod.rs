//! An event's programme: sessions, talks and the timetable.

mod assign_contribution_session;
mod create_contribution;
mod create_session;
mod delete_contribution;
mod delete_session;
mod get_contribution;
mod get_timetable;
mod list_contributions;
mod list_sessions;
mod update_contribution;
mod update_session;

super::toolset![
    get_timetable,
    list_contributions,
    get_contribution,
    list_sessions,
    create_session,
    update_session,
    create_contribution,
    update_contribution,
    assign_contribution_session,
    delete_contribution,
    delete_session,
];
