//! Each kind of id is a type of its own: a contribution alone has three, and mixing them up edits the wrong thing.

use serde::de::{self, Deserializer, Visitor};

/// Declares id types. They read from a number or from digits, as Indico sends both.
macro_rules! id_types {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct $name(#[serde(deserialize_with = "crate::ids::number_or_digits")] pub u32);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::num::ParseIntError;

            fn from_str(digits: &str) -> std::result::Result<Self, Self::Err> {
                digits.parse().map(Self)
            }
        }

        crate::schema_as!($name, {"type": "integer"});
    )*};
}

id_types! {
    CategoryId,
    EventId,
    SessionId,
    SessionBlockId,
    /// A contribution's id in links.
    ContributionId,
    /// The number that people see, counted per event.
    PublicId,
    SubcontributionId,
    /// A slot in the timetable. A contribution gets a new one each time it is scheduled.
    EntryId,
    TrackId,
    AbstractId,
    SurveyId,
    FolderId,
    AttachmentId,
    UserId,
    RoomId,
    BookingId,
    RegistrationFormId,
    RegistrationId,
    ReminderId,
    MenuEntryId,
}

pub fn number_or_digits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    struct Digits;

    impl Visitor<'_> for Digits {
        type Value = u32;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(f, "an id from 0 to {}", i32::MAX)
        }

        // Indico's ids are PostgreSQL integers, and a larger number is a 500 in some routes.
        fn visit_u64<E: de::Error>(self, number: u64) -> Result<u32, E> {
            let id = i32::try_from(number).map(i32::cast_unsigned);
            id.map_err(|_| E::invalid_value(de::Unexpected::Unsigned(number), &self))
        }

        fn visit_str<E: de::Error>(self, digits: &str) -> Result<u32, E> {
            match digits.parse() {
                Ok(number) => self.visit_u64(number),
                Err(_) => Err(E::invalid_value(de::Unexpected::Str(digits), &self)),
            }
        }
    }

    deserializer.deserialize_any(Digits)
}
