//! Two tests for each writing case of the table in `tests/cases`.

macro_rules! tests_of_cases {
    (reading: $($read:ident)*; writing: $($write:ident)*) => {
        mod faults {
            $(#[test] fn $write() { crate::every_write::trouble::survive_all(&super::$write()) })*
        }
        mod audience {
            $(#[test] fn $write() { crate::every_write::footprint::check(&super::$write()) })*
        }
    };
}

#[path = "../../cases/mod.rs"]
mod cases;
mod footprint;
mod stage;
mod trouble;
