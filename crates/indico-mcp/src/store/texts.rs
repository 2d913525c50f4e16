//! The text of files, so that only the first search has to download them. Any part of it may be deleted at any time.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use indico::http::Site;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::{name_of, replace_private_file};

const FOLDER: &str = "text-cache";
/// For each instance. Ten years of a weekly meeting's slides take about a tenth of it.
const MOST_BYTES: u64 = 512 << 20;
/// What even the shortest entry takes on a disk.
const BLOCK_BYTES: u64 = 4096;

/// One instance's. Its methods block.
#[derive(Clone)]
pub struct TextCache {
    folder: PathBuf,
}

impl TextCache {
    pub fn new(data_dir: &Path, site: &Site) -> Self {
        Self { folder: data_dir.join(FOLDER).join(name_of(site.base().as_str())) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A damaged entry is a missing one.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let mut file = File::options().read(true).write(true).open(self.folder.join(name_of(key))).ok()?;
        let mut json = Vec::new();
        file.read_to_end(&mut json).ok()?;
        _ = file.set_modified(SystemTime::now());
        serde_json::from_slice(&json).ok()
    }

    pub fn put(&self, key: &str, entry: &impl Serialize) -> io::Result<()> {
        replace_private_file(&self.folder, &name_of(key), &serde_json::to_vec(entry)?)
    }

    /// That of one site, or of all.
    pub fn erase(data_dir: &Path, site: Option<&Site>) -> io::Result<()> {
        let folder = site.map_or_else(|| data_dir.join(FOLDER), |site| Self::new(data_dir, site).folder);
        if folder.exists() { std::fs::remove_dir_all(folder) } else { Ok(()) }
    }

    pub fn trim(&self) -> io::Result<()> {
        self.trim_to(MOST_BYTES)
    }

    /// Keeps what was used last.
    fn trim_to(&self, mut room: u64) -> io::Result<()> {
        let described = |entry: io::Result<std::fs::DirEntry>| {
            let (entry, facts) = entry.and_then(|entry| entry.metadata().map(|facts| (entry, facts))).ok()?;
            Some((facts.modified().ok()?, facts.len().next_multiple_of(BLOCK_BYTES), entry.path()))
        };
        let mut entries: Vec<_> = self.folder.read_dir()?.filter_map(described).collect();
        entries.sort_unstable();
        while let Some((_, size, _)) = entries.pop_if(|(_, size, _)| *size <= room) {
            room -= size;
        }
        entries.into_iter().for_each(|(.., path)| _ = std::fs::remove_file(path));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn past_its_size_it_forgets_what_was_unused_for_longest() {
        let data_dir = tempfile::tempdir().unwrap();
        let cache = TextCache { folder: data_dir.path().join("site") };
        for (hours, key) in [(3, "oldest"), (2, "older"), (1, "old")] {
            cache.put(key, &key).unwrap();
            let file = File::options().write(true).open(cache.folder.join(name_of(key))).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_hours(hours)).unwrap();
        }
        assert_eq!(cache.get::<String>("oldest").unwrap(), "oldest");
        cache.trim_to(2 * BLOCK_BYTES).unwrap();
        assert_eq!(["oldest", "older", "old"].map(|key| cache.get::<String>(key).is_some()), [true, false, true]);
    }
}
