//! The files under `pages/`: for one case, the replies of each version, as JSON in Brotli.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use lab::{Lab, Player, Recording};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::cases::Case;
use crate::cases::scene::Scene;
use crate::transcript::{Occasion, Transcript};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    pub occasion: Occasion,
    pub recording: Recording,
}

fn path(case: &Case) -> PathBuf {
    crate::folder("pages").join(format!("{}.json.br", case.name))
}

/// By version. A file that is missing or in another format has none.
fn read(case: &Case) -> BTreeMap<String, Saved> {
    let (packed, mut text) = (std::fs::read(path(case)).unwrap_or_default(), Vec::new());
    let unpacked = brotli::Decompressor::new(&*packed, 1 << 16).read_to_end(&mut text);
    unpacked.ok().and_then(|_| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

pub fn load(case: &Case, version: &str) -> Saved {
    let missing = || panic!("no pages of Indico {version} are saved; run `cargo xtask pages {}`", case.name);
    read(case).remove(version).unwrap_or_else(missing)
}

/// Runs the case against the lab, and keeps the replies in place of earlier ones of that version.
pub fn save(case: &Case) {
    // The ids must be this case's alone.
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let lab = Lab::get();
    let tables = serde_json::from_value(lab.fixture("recognisable_ids", json!({}))).unwrap();
    let (scene, player) = (Scene::build(case), Player::recording_from(lab));
    let today = jiff::Timestamp::now().to_string().split_at("YYYY-MM-DD".len()).0.parse().unwrap();
    let mut occasion = Occasion { version: lab.version().to_owned(), arguments: scene.arguments(), tables, today };
    assert!(scene.counts().concat().iter().all(|count| *count == 0), "stored before the call: {:?}", scene.counts());
    let live = Transcript::take(case, &occasion, &player, scene.token());
    let expected = u64::from(case.unsupported_on != Some(lab.version()));
    assert!(scene.counts().concat().iter().all(|count| *count == expected), "stored: {:?}", scene.counts());
    drop(turn);

    let mut recording = player.recording();
    recording.forget_sessions();
    let pages = serde_json::to_string(&recording).unwrap();
    for private in ["indp_", "indico-lab-", "site-packages", lab.url()] {
        assert!(!pages.contains(private), "a page has {private:?} in it");
    }
    occasion.tables.retain(|thousand, _| pages.contains(&thousand.to_string()));
    let replayed = Transcript::take(case, &occasion, &Player::of(recording.clone()), "indp_saved");
    assert_eq!((replayed.preview, replayed.call), (live.preview, live.call), "the saved pages give another result");

    let mut versions = read(case);
    versions.retain(|version, _| crate::VERSIONS.contains(&version.as_str()));
    versions.insert(occasion.version.clone(), Saved { occasion, recording });
    let (quality, window_bits) = (7, 22);
    let mut packer = brotli::CompressorWriter::new(Vec::new(), 1 << 16, quality, window_bits);
    packer.write_all(&serde_json::to_vec(&versions).unwrap()).unwrap();
    std::fs::write(path(case), packer.into_inner()).unwrap();
}
