//! Paging, for every reading tool at once. A handler returns all it has; this cuts it between items.
//!
//! A cursor is a position and a fingerprint, so it works on any replica. A short-lived copy only spares Indico.
//! It may also hold a handler's bookmark, from which its position then counts.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use indico_model::{Error, Result};
use moka::sync::Cache;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::split::{LARGEST_RESULT, labels, pieces, size, split};
use super::{Call, Object, Tool, coerce};

pub(super) const LARGEST_LIMIT: usize = 500;
/// What later pages repeat of the first: ids, title, timezone.
const REPEATED_BYTES: usize = 700;

struct Cursor {
    position: usize,
    /// Of the whole answer; or, where a handler reads only as far as it must, of the part before `position`.
    fingerprint: u64,
    bookmark: Option<String>,
}

impl std::fmt::Display for Cursor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{:x}", self.position, self.fingerprint)?;
        self.bookmark.iter().try_for_each(|bookmark| write!(f, ".{bookmark}"))
    }
}

impl std::str::FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.trim().splitn(3, '.');
        let mut parse = || {
            Some(Self {
                position: parts.next()?.parse::<u32>().ok()? as usize,
                fingerprint: u64::from_str_radix(parts.next()?, 16).ok()?,
                bookmark: parts.next().map(str::to_owned),
            })
        };
        parse().ok_or_else(bad_cursor)
    }
}

pub fn bad_cursor() -> Error {
    Error::invalid_input("cursor must be the next_cursor of an earlier result, unchanged.")
}

/// How a handler's list ends.
pub(super) enum ListEnd {
    Reached,
    /// A call that wants more items reads further.
    Unread,
    Bookmark(String),
}

pub(super) struct PageRequest {
    cursor: Option<Cursor>,
    limit: usize,
    /// A digest of the site, the tool and its other arguments.
    question: [u8; 32],
    token: Option<[u8; 32]>,
}

impl PageRequest {
    pub fn take(tool: &Tool, arguments: &mut Object, call: &Call) -> Result<Self> {
        let cursor = coerce::take_text(arguments, "cursor")?.map(|cursor| cursor.parse()).transpose()?;
        let limit = arguments.shift_remove("limit").and_then(|limit| usize::try_from(limit.as_u64()?).ok());
        arguments.sort_keys();
        let question = format!("{} {} {}", call.client().site().base(), tool.name, Value::Object(arguments.clone()));
        let token = call.client().token().map(|token| token.digest());
        Ok(Self {
            cursor,
            limit: limit.unwrap_or(tool.default_limit),
            question: Sha256::digest(question).into(),
            token,
        })
    }

    fn position(&self) -> usize {
        self.cursor.as_ref().map_or(0, |cursor| cursor.position)
    }

    pub fn has_cursor(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn bookmark(&self) -> Option<&str> {
        self.cursor.as_ref()?.bookmark.as_deref()
    }

    fn digest_with(&self, bookmark: Option<&str>) -> Sha256 {
        Sha256::new_with_prefix(self.question).chain_update(bookmark.unwrap_or_default())
    }

    pub fn items_wanted(&self) -> usize {
        self.position() + self.limit
    }
}

/// A whole answer. Positions count first the parts of its head, if that needs several pages, and then its items.
pub(super) struct Pages {
    /// Heads that fill a page of their own, such as the parts of a very long description.
    early_heads: Vec<Object>,
    /// The head of the page on which the items begin.
    head: Object,
    list: Option<&'static str>,
    /// As JSON, which is compact to keep and ready to measure.
    items: Vec<String>,
    /// Known only if the handler read everything.
    total: Option<usize>,
    ending: ListEnd,
    fingerprint: u64,
}

impl Pages {
    pub fn new(mut result: Object, lists: &[&'static str], ending: ListEnd, request: &PageRequest) -> Self {
        let list = lists.iter().copied().find(|key| result.contains_key(*key));
        let items = match list.and_then(|key| result.shift_remove(key)) {
            Some(Value::Array(items)) => items,
            _ => Vec::new(),
        };
        // Head and item sizes add up to a page at most, so every page makes progress.
        let mut early_heads = split(result, if items.is_empty() { LARGEST_RESULT } else { LARGEST_RESULT / 2 });
        let head = early_heads.pop().unwrap_or_default();
        let item_room = LARGEST_RESULT - size(&head).clamp(REPEATED_BYTES, LARGEST_RESULT / 2) - 10;
        let total = (matches!(ending, ListEnd::Reached) && request.bookmark().is_none()).then_some(items.len());
        let items = items.into_iter().flat_map(|item| pieces(item, item_room)).map(|item| item.to_string()).collect();
        let mut pages = Self { early_heads, head, list, items, total, ending, fingerprint: 0 };
        pages.fingerprint = pages.fingerprint_before(usize::MAX, request);
        pages
    }

    fn fingerprint_before(&self, position: usize, request: &PageRequest) -> u64 {
        let mut digest = request.digest_with(request.bookmark());
        let heads = self.early_heads.iter().map(|head| Value::Object(head.clone()).to_string()).collect::<Vec<_>>();
        heads.iter().chain(&self.items).take(position).for_each(|part| digest.update(part));
        fingerprint_of(digest)
    }

    pub fn page(&self, request: &PageRequest) -> Result<Object> {
        let position = request.position();
        let end = self.early_heads.len() + self.items.len();
        let fits = |cursor: &Cursor| {
            position <= end
                && (cursor.fingerprint == self.fingerprint
                    || cursor.fingerprint == self.fingerprint_before(position, request))
        };
        if !request.cursor.as_ref().is_none_or(fits) {
            return Err(Error::conflict(
                "The list has changed since this cursor was given, or the other arguments differ. Start again without cursor.",
            ));
        }
        let (mut page, next) = match self.early_heads.get(position) {
            Some(head) => (head.clone(), Some(position + 1)),
            None => {
                let (page, count) = self.with_items(position - self.early_heads.len(), request.limit);
                let has_unread = matches!(self.ending, ListEnd::Unread) && count > 0;
                (page, Some(position + count).filter(|next| *next < end || has_unread))
            }
        };
        if let Some(total) = self.total.filter(|_| self.list.is_some()) {
            page.insert("total".to_owned(), total.into());
        }
        if let Some(cursor) = self.cursor_to(next, request) {
            page.insert("next_cursor".to_owned(), cursor.to_string().into());
        }
        Ok(page)
    }

    /// Without a `next` position, this answer is used up.
    fn cursor_to(&self, next: Option<usize>, request: &PageRequest) -> Option<Cursor> {
        let (position, fingerprint, bookmark) = match (next, &self.ending) {
            (Some(next), _) if self.total.is_some() => (next, self.fingerprint, None),
            (Some(next), _) => (next, self.fingerprint_before(next, request), request.bookmark()),
            (None, ListEnd::Bookmark(at)) => (0, fingerprint_of(request.digest_with(Some(at))), Some(at.as_str())),
            (None, _) => return None,
        };
        Some(Cursor { position, fingerprint, bookmark: bookmark.map(str::to_owned) })
    }

    /// The page that starts at an item, and how many items it has.
    fn with_items(&self, first: usize, limit: usize) -> (Object, usize) {
        let mut page = if first == 0 { self.head.clone() } else { labels(&self.head, REPEATED_BYTES - 2) };
        let Some(list) = self.list else { return (page, 0) };
        let mut used = size(&page);
        let fitting = self.items.iter().skip(first).take(limit).enumerate().take_while(|(index, item)| {
            used += item.len() + 1;
            used <= LARGEST_RESULT || *index == 0
        });
        let items: Vec<Value> = fitting.filter_map(|(_, item)| serde_json::from_str(item).ok()).collect();
        let count = items.len();
        page.insert(list.to_owned(), items.into());
        (page, count)
    }
}

fn fingerprint_of(digest: Sha256) -> u64 {
    digest.finalize().iter().take(6).fold(0, |number, byte| number << 8 | u64::from(*byte))
}

/// The question, the token and the answer's fingerprint: a copy is never served to another token.
type CopyKey = ([u8; 32], Option<[u8; 32]>, u64);

/// Answers that have further pages, kept for a moment.
#[derive(Default)]
pub(super) struct PageCache(OnceLock<Cache<CopyKey, Arc<Pages>>>);

impl PageCache {
    const LIFETIME: Duration = Duration::from_secs(120);
    const TOTAL_BYTES: u64 = 32 << 20;

    /// Never for a first page, which is always fresh.
    pub fn get(&self, request: &PageRequest) -> Option<Arc<Pages>> {
        self.0.get()?.get(&(request.question, request.token, request.cursor.as_ref()?.fingerprint))
    }

    pub fn keep(&self, request: &PageRequest, pages: Pages) {
        if pages.total.is_none() {
            return;
        }
        let weight = |_: &CopyKey, pages: &Arc<Pages>| {
            let bytes =
                pages.items.iter().map(String::len).sum::<usize>() + (pages.early_heads.len() + 1) * LARGEST_RESULT;
            u32::try_from(bytes).unwrap_or(u32::MAX)
        };
        let cache = self.0.get_or_init(|| {
            Cache::builder().weigher(weight).max_capacity(Self::TOTAL_BYTES).time_to_live(Self::LIFETIME).build()
        });
        cache.insert((request.question, request.token, pages.fingerprint), Arc::new(pages));
    }
}

/// For the fuzzer: a cursor, a line break and a result, whose texts are then blown up past a page.
pub fn fuzz_cursor(input: &str) -> Option<()> {
    let (cursor, result) = input.split_once('\n')?;
    let result = serde_json::from_str(&result.replace(' ', &"word ".repeat(1500))).ok()?;
    let mut request = PageRequest { cursor: Some(cursor.parse().ok()?), limit: 2, question: [0; 32], token: None };
    let pages = Pages::new(result, &["events"], ListEnd::Reached, &request);
    _ = pages.page(&request);
    request.cursor = None;
    loop {
        let page = pages.page(&request);
        assert!(page.is_ok(), "a cursor of ours was refused");
        let Some(Value::String(next)) = page.ok()?.remove("next_cursor") else { return Some(()) };
        request.cursor = next.parse().ok();
    }
}
