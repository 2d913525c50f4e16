//! The tests for each writing case of the table in `tests/cases`.

macro_rules! tests_of_cases {
    (reading: $($read:ident)*; writing: $($write:ident)*) => {
        mod faults {
            $(#[test] fn $write() { crate::every_write::trouble::survive_all(&super::$write()) })*
        }
        mod undoing {
            $(#[test] fn $write() { crate::every_write::undoing::restores_exactly(&super::$write()) })*
        }
        mod killed {
            $(#[test] fn $write() { crate::every_write::undoing::survives_being_killed(&super::$write()) })*
        }
        mod no_rights {
            $(#[test] fn $read() { crate::every_write::rights::are_named_for_reading(&super::$read()) })*
            $(#[test] fn $write() { crate::every_write::rights::are_named_for_writing(&super::$write()) })*
        }
        mod audience {
            $(#[test] fn $write() { crate::every_write::footprint::check(&super::$write()) })*
        }
    };
}

#[path = "../../cases/mod.rs"]
mod cases;
mod footprint;
mod killed_plans;
mod rights;
mod stage;
mod trouble;
mod undoing;
