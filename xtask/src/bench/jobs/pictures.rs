//! Seeing a slide.

use serde_json::{Value, json};

use super::same;
use crate::bench::Target::*;
use crate::bench::{Job, Trial};
use crate::{Result, ensure};

const PAGE: &str = "7";
const WIDTH: &str = "1568";

pub fn jobs() -> Vec<Job> {
    vec![
        Job::new("One slide as a picture", see)
            .peer("pdftoppm", download_and_render)
            .targets(&[Calls(1), SpeedUp(1.0)]),
    ]
}

fn deck(trial: &Trial) -> Value {
    trial.shared_fixture("deck_of_plots", json!({"pages": 40}))
}

fn see(trial: &mut Trial) -> Result {
    let seen = trial.call("read_material", json!({"url": deck(trial)["url"], "pages": PAGE, "as_image": true}))?;
    let image = &seen["images"][0];
    same("page and width", format!("{} {}", image["page"], image["width"]), format!("{PAGE} {WIDTH}"))
}

fn download_and_render(trial: &mut Trial) -> Result {
    let file = trial.download(deck(trial)["url"].as_str().unwrap_or_default())?;
    let image = trial.poppler("pdftoppm", &["-png", "-f", PAGE, "-l", PAGE, "-scale-to", WIDTH], file.path())?;
    ensure(image.starts_with(b"\x89PNG"), "no PNG came")
}
