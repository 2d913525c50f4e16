//! Setting the logo. Indico converts it to PNG, and keeps no earlier one.

use std::io::Write;
use std::path::Path;

use indico_model::ids::EventId;
use indico_model::{Changes, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::html::select;
use crate::http::{Client, KeptFile, Route, Upload, Verb, Writer, alphanumerics, confirm, temporary_file_error};
use crate::undo::{Record, Reversal, Undoing, changed_since};

pub const LAYOUT: Route = Route::get("event/{event}/manage/layout/");
const IMAGE: Route = Route::get("event/{event}/{logo}");
pub const SET_LOGO: Route = Route::new(Verb::Post, "event/{event}/manage/layout/logo").also(&[LAYOUT, IMAGE]);
const DELETE: Route = Route::new(Verb::Delete, SET_LOGO.path);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Logo {
    /// It has a checksum of the picture.
    url: String,
    filename: String,
    size: u64,
}

pub struct NewLogo {
    event: EventId,
    before: Option<Logo>,
    upload: Upload,
}

#[derive(Serialize, Deserialize)]
pub struct LogoSet {
    event: EventId,
    before: Option<(Logo, KeptFile)>,
    /// The letters of the file's name, which tell it until `written` is known.
    sent: String,
    written: Option<Logo>,
}

impl NewLogo {
    pub async fn prepare(client: &Client, event: EventId, upload: Upload) -> Result<Self> {
        let ending = Path::new(&upload.name).extension().unwrap_or_default();
        if !["png", "jpg", "jpeg", "gif"].iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            return Err(Error::invalid_input(format!("A logo is a PNG, JPEG or GIF, and {:?} is none.", upload.name)));
        }
        Ok(Self { event, before: present(client, event).await?, upload })
    }

    pub fn changes(&self) -> Changes {
        let mut changes = Changes::between(&view(self.before.as_ref()), &json!({"logo": self.upload.name}));
        if changes.is_empty() {
            changes = Changes::creating(json!({"logo": self.upload.name}));
        }
        changes
    }

    pub async fn save(self, writer: &Writer) -> Result<Changes> {
        let (changes, Self { event, before, upload }) = (self.changes(), self);
        let kept = match before.as_ref().filter(|_| writer.keeps_records()) {
            Some(logo) => writer.keep_file(&mut download(writer, event, logo).await?),
            None => None,
        };
        let record = LogoSet { event, before: before.clone().zip(kept), sent: stem(&upload.name), written: None };
        let writer = writer.recording(&record);
        let written = send(&writer, event, upload, before).await?;
        writer.amend(&LogoSet { written: Some(written), ..record });
        Ok(changes)
    }
}

impl Record for LogoSet {
    const KIND: &'static str = "logo_set";
    const ROUTES: Route = Route::group(&[SET_LOGO, DELETE]);

    async fn reverse(self, undoing: &Undoing) -> Result<Reversal> {
        let (event, before) = (self.event, self.before.as_ref().map(|(logo, _)| logo));
        let (now, thing) = (present(&undoing.client, event).await?, format!("event {event}"));
        if now.as_ref() == before {
            return Ok(Reversal::default());
        }
        let is_ours = |now: &Logo| self.written.as_ref().map_or(stem(&now.filename) == self.sent, |it| it == now);
        if !now.as_ref().is_some_and(is_ours) {
            return Err(changed_since(thing, "logo", now.map(|logo| logo.filename)));
        }
        let changes = vec![(thing, Changes::between(&view(now.as_ref()), &view(before)))];
        let Some((Logo { filename, size, .. }, kept)) = self.before else {
            return Ok(Reversal::new(changes, async move |writer| {
                let sent = writer.write(DELETE.at(&[&event]), "removing the logo").done().await;
                confirm(sent, async { Ok(present(&writer, event).await?.is_none().then_some(())) }).await
            }));
        };
        let upload = Upload { name: filename, content_type: None, file: (undoing.files)(kept)?, size };
        Ok(Reversal::new(changes, async move |writer| send(&writer, event, upload, now).await.map(drop)))
    }
}

async fn present(client: &Client, event: EventId) -> Result<Option<Logo>> {
    let page = client.read(LAYOUT.at(&[&event])).document().await?;
    let field = select(page.root_element(), "#dz-logo").pop().and_then(|field| field.attr("data-value"));
    let field =
        field.ok_or_else(|| Error::invalid_input(format!("Event {event} is no conference, and has no logo.")))?;
    Ok(serde_json::from_str(field).ok())
}

async fn download(client: &Client, event: EventId, logo: &Logo) -> Result<std::fs::File> {
    let name = logo.url.rsplit('/').next().unwrap_or_default();
    let whole = |body: &[u8]| match body.len() as u64 == logo.size {
        true => Ok(body.to_vec()),
        false => Err(Error::conflict("Something else came in place of the present logo. Try again.")),
    };
    let bytes = client.read(IMAGE.at(&[&event, &name])).parse(|reply| whole(&reply.body)).await?;
    tempfile::tempfile().and_then(|mut file| file.write_all(&bytes).map(|()| file)).map_err(temporary_file_error)
}

async fn send(writer: &Writer, event: EventId, upload: Upload, before: Option<Logo>) -> Result<Logo> {
    #[derive(Deserialize)]
    struct Stored {
        content: Option<Logo>,
    }
    let refusal = Error::rejected(format!("Indico cannot read {:?} as a PNG, JPEG or GIF.", upload.name));
    let request = writer.write(SET_LOGO.at(&[&event]), "setting the logo").file("logo", upload);
    let sent = request.parse(|reply| reply.json::<Stored>()?.content.ok_or(refusal)).await;
    let is_accepted = sent.is_ok();
    let is_new = |now: &Logo| is_accepted || Some(now) != before.as_ref();
    confirm(sent, async { Ok(present(writer, event).await?.filter(is_new)) }).await
}

fn view(logo: Option<&Logo>) -> Value {
    json!({"logo": logo.map(|logo| &logo.filename)})
}

/// Indico changes the ending too.
fn stem(filename: &str) -> String {
    alphanumerics(&Path::new(filename).file_stem().unwrap_or_default().to_string_lossy())
}
