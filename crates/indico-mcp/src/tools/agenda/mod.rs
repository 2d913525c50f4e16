//! An event's programme: sessions, talks and the timetable.

mod agenda_report;
mod apply_agenda;
mod assign_contribution_session;
mod attachments;
mod check_timetable;
mod create_break;
mod create_contribution;
mod create_session;
mod create_session_block;
mod delete_contribution;
mod delete_session;
mod entry_change;
mod get_contribution;
mod get_timetable;
mod list_contributions;
mod list_sessions;
mod move_timetable_entry;
mod schedule_contribution;
mod shifting;
mod unschedule_timetable_entry;
mod update_break;
mod update_contribution;
mod update_session;
mod update_session_block;

super::toolset![
    get_timetable: "Read the timetable",
    list_contributions: "List talks",
    get_contribution: "Read a talk",
    list_sessions: "List sessions",
    check_timetable: "Check the timetable",
    create_session: "Create a session",
    update_session: "Edit a session",
    create_session_block: "Add a session block",
    update_session_block: "Edit a session block",
    create_break: "Add a break",
    update_break: "Edit a break",
    create_contribution: "Create a talk",
    update_contribution: "Edit a talk",
    assign_contribution_session: "Change a talk's session",
    schedule_contribution: "Schedule a talk",
    move_timetable_entry: "Move a timetable entry",
    unschedule_timetable_entry: "Remove a timetable entry",
    apply_agenda: "Apply an agenda",
    delete_contribution: "Delete a talk",
    delete_session: "Delete a session",
];
