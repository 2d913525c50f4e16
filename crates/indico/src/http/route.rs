use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// An endpoint of Indico. Tools list the routes that they use, which gives the manual its table of endpoints and
/// `doctor` its forms; debug builds refuse a request on a route that its tool does not list.
#[derive(Debug, Clone, Copy)]
pub struct Route {
    pub verb: Verb,
    /// Relative to the site, with `{placeholders}`.
    pub path: &'static str,
    /// The fields that we need a form to have.
    pub fields: &'static [&'static str],
    /// Routes that using this one may lead to, such as a fallback for readers.
    also: &'static [Route],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Get,
    /// A POST that changes nothing, and so may be repeated.
    ReadByPost,
    /// Loaded with GET and submitted with POST.
    Form,
    Post,
    Put,
    Patch,
    Delete,
}

impl Route {
    pub(crate) const fn new(verb: Verb, path: &'static str) -> Self {
        Self { verb, path, fields: &[], also: &[] }
    }

    pub(crate) const fn get(path: &'static str) -> Self {
        Self::new(Verb::Get, path)
    }

    pub(crate) const fn form(path: &'static str, fields: &'static [&'static str]) -> Self {
        Self { fields, ..Self::new(Verb::Form, path) }
    }

    pub(crate) const fn also(self, also: &'static [Route]) -> Self {
        Self { also, ..self }
    }

    /// One name for all the routes of a job.
    pub const fn group(routes: &'static [Route]) -> Self {
        Self::get("").also(routes)
    }

    /// The endpoints behind `routes`, each once, in a stable order.
    pub fn flatten(routes: &[Route]) -> Vec<Route> {
        let mut all: Vec<_> = routes.iter().flat_map(|route| Self::flatten(route.also)).collect();
        all.extend(routes.iter().filter(|route| !route.path.is_empty()));
        all.sort_by_key(Self::key);
        all.dedup_by_key(|route| route.key());
        all
    }

    fn key(&self) -> (&'static str, Verb) {
        (self.path, self.verb)
    }

    pub(super) fn is_among(&self, routes: &[Route]) -> bool {
        routes.iter().any(|route| route.key() == self.key() || self.is_among(route.also))
    }

    /// Fills the placeholders, in order.
    pub(crate) fn at(self, parts: &[&dyn Segment]) -> Target {
        debug_assert_eq!(self.path.matches('{').count(), parts.len(), "placeholders of {}", self.path);
        let mut literals = self.path.split(['{', '}']).step_by(2);
        let mut path = literals.next().unwrap_or_default().to_owned();
        for (part, literal) in parts.iter().zip(literals) {
            path.extend([&part.in_url(), literal]);
        }
        Target { route: self, path }
    }
}

/// A route with its placeholders filled.
#[derive(Debug, Clone)]
pub(crate) struct Target {
    pub(super) route: Route,
    pub path: String,
}

impl Target {
    pub fn query(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        let separator = if self.path.contains('?') { '&' } else { '?' };
        self.path = format!("{}{separator}{name}={}", self.path, value.to_string().in_url());
        self
    }
}

/// What may fill a placeholder. Text is escaped, so it can never add a segment or a parameter.
pub(crate) trait Segment: Sync {
    fn in_url(&self) -> String;
}

impl Segment for &str {
    fn in_url(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
        utf8_percent_encode(self, ESCAPED).to_string()
    }
}

/// The text in a segment of an address.
pub(crate) fn decoded(segment: &str) -> String {
    percent_decode_str(segment).decode_utf8_lossy().into_owned()
}

macro_rules! ids_as_segments {
    ($($id:ident),*) => {$(
        impl Segment for indico_model::ids::$id {
            fn in_url(&self) -> String {
                self.to_string()
            }
        }
    )*};
}

ids_as_segments! {
    MenuEntryId, AbstractId, AttachmentId, BookingId, CategoryId, ContributionId, EntryId, EventId, FolderId, RegistrationFormId,
    RegistrationId, ReminderId, RoomId, SessionBlockId, SessionId, SubcontributionId, SurveyId, TrackId, UserId
}

impl Segment for String {
    fn in_url(&self) -> String {
        self.as_str().in_url()
    }
}

impl Segment for jiff::civil::Date {
    fn in_url(&self) -> String {
        self.to_string()
    }
}
