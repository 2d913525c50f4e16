//! The parts of an office archive, unpacked within a budget.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::xml::{attribute, elements};
use crate::Error;

/// It counts markup, and the pictures that are shown. Films are never unpacked.
const MAX_UNPACKED_BYTES: u64 = 100 << 20;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    budget: u64,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::broken)?;
        Ok(Self { archive, budget: MAX_UNPACKED_BYTES })
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    pub fn part(&mut self, name: &str) -> Result<String, Error> {
        String::from_utf8(self.bytes(name)?).map_err(Error::broken)
    }

    pub fn size_of(&mut self, name: &str) -> u64 {
        self.archive.by_name(name).map_or(0, |part| part.size())
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        let part = self.archive.by_name(name).map_err(|error| Error::Broken(format!("{name}: {error}")))?;
        let size = part.size();
        self.budget = self
            .budget
            .checked_sub(size)
            .ok_or_else(|| Error::TooLarge(format!("its text unpacks to over {} MiB", MAX_UNPACKED_BYTES >> 20)))?;
        // A part that understates its size is cut there.
        let mut bytes = Vec::new();
        part.take(size).read_to_end(&mut bytes).map_err(Error::broken)?;
        Ok(bytes)
    }

    /// The ids and names of the parts of one `kind` that `part` refers to. The empty name is the archive itself.
    pub fn related(&mut self, part: &str, kind: &str) -> Result<Vec<(String, String)>, Error> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{file}.rels"));
        if !self.has(&list) {
            return Ok(Vec::new());
        }
        elements(&self.part(&list)?, "Relationship", |link| {
            attribute(link, "Type").filter(|address| address.rsplit('/').next() == Some(kind))?;
            Some((attribute(link, "Id")?, resolve(folder, &attribute(link, "Target")?)))
        })
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
