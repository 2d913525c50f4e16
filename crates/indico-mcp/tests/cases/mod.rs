//! The table of cases: at least one call of every tool, in one file for each toolset.
//!
//! A test target that includes this folder defines `tests_of_cases!`, which turns the names in each file into tests.

#![allow(dead_code, reason = "each test target uses its own part of a case")]
#![allow(non_snake_case, reason = "two underscores part a tool's name from what is special about a case")]

mod case;
pub mod scene;

pub use case::Case;

/// A case is named `tool`, or `tool__what_is_special`.
macro_rules! cases {
    (reading { $($read:ident: $reading:expr,)* } writing { $($write:ident: $writing:expr,)* }) => {
        use serde_json::json;

        use super::Case;

        $(fn $read() -> Case { $reading.named(stringify!($read)) })*
        $(fn $write() -> Case { $writing.named(stringify!($write)) })*

        pub const READING: &[fn() -> Case] = &[$($read),*];
        pub const WRITING: &[fn() -> Case] = &[$($write),*];

        tests_of_cases!(reading: $($read)*; writing: $($write)*);
    };
}

macro_rules! gather {
    ($($toolset:ident)*) => {
        pub fn reading() -> Vec<Case> {
            [$($toolset::READING),*].concat().iter().map(|case| case()).collect()
        }

        pub fn writing() -> Vec<Case> {
            [$($toolset::WRITING),*].concat().iter().map(|case| case()).collect()
        }
    };
}

mod abstracts;
mod access;
mod agenda;
mod events;
mod material;
mod papers;
mod participants;
mod registration;
mod rooms;
mod site;
mod surveys;

gather!(abstracts access agenda events material papers participants registration rooms site surveys);
