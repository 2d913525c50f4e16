//! Registration forms, and writing to the people on them.

mod add_reminder;
mod create_registration_form;
mod email_people;
mod email_registrants;
mod form_state;
mod headings;
mod invite;
mod mail;
mod people;
mod register;
mod selection;
mod set_registration_open;
mod sheet;
mod tag_registrations;
mod update_registration;
mod update_registration_form;

super::toolset![
    create_registration_form: "Create a registration form",
    update_registration_form: "Edit a registration form",
    set_registration_open: "Open or close registration",
    register: "Register for an event",
    update_registration: "Edit registrations",
    tag_registrations: "Tag registrations",
    invite: "Invite people to register",
    email_registrants: "Email registrants",
    email_people: "Email speakers and others",
    add_reminder: "Add a reminder",
];
