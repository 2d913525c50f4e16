//! Finding the link of an event's video call, for which Indico has no field.

use super::{CalendarDetails, Event};

/// Found in the addresses of video calls that people paste into a description or location.
const VIDEO_SERVICES: &[&str] = &[
    "zoom.us/",
    "zoomgov.com/",
    "zoom-x.de/",
    "teams.microsoft.com/",
    "meet.google.com/",
    "meet.jit.si/",
    "webex.com/",
];

impl CalendarDetails {
    /// The link of the event's video call: a plugin's, which follows the event's own address in the file, or else
    /// one of a known service that people typed in.
    pub fn video_call_url(&self, event: &Event) -> Option<String> {
        let from_plugins = self.description.rsplit_once(&event.url).map_or("", |(_, added)| added);
        let description = event.description_html.replace("&amp;", "&");
        let place = [&event.place.room_name, &event.place.venue_name, &event.place.address].into_iter().flatten();
        let attached =
            event.material.iter().flat_map(|folder| &folder.attachments).filter_map(|link| link.link_url.as_ref());
        let mut typed = place.chain(attached).chain([&description]).flat_map(|text| links_in(text));
        let is_video = |link: &&str| VIDEO_SERVICES.iter().any(|service| link.contains(service));
        links_in(from_plugins).next().or_else(|| typed.find(is_video)).map(str::to_owned)
    }
}

fn links_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"<>()".contains(c));
    words.filter(|word| word.starts_with("https://")).map(|link| link.trim_end_matches(['.', ',']))
}
