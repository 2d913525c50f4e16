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
    create_registration_form,
    update_registration_form,
    set_registration_open,
    register,
    update_registration,
    tag_registrations,
    invite,
    email_registrants,
    email_people,
    add_reminder,
];
