-- Version 1 of the history. Times are seconds since 1970.

-- Whose a token is, so that only its first write has to ask.
CREATE TABLE callers (
    token_key TEXT PRIMARY KEY,
    user_id INTEGER NOT NULL,
    time INTEGER NOT NULL
) STRICT;

CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    site TEXT NOT NULL,
    -- "user 12", or a token's key until its user is known.
    owner TEXT NOT NULL,
    -- When it ended, or began if it has not.
    time REAL NOT NULL,
    tool TEXT NOT NULL,
    -- A JSON list. The first is the one that the call named.
    event_ids TEXT NOT NULL,
    -- "unfinished", "failed" or "done".
    state TEXT NOT NULL DEFAULT 'unfinished',
    summary TEXT NOT NULL DEFAULT '',
    -- What no undo takes back, and whether that is everything.
    lasting TEXT,
    is_final INTEGER NOT NULL DEFAULT 0,
    is_undo_begun INTEGER NOT NULL DEFAULT 0,
    is_undone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX changes_by_owner ON changes (site, owner);
CREATE INDEX changes_by_time ON changes (time);

-- With a kind, a record as JSON. Without one, a request in words.
CREATE TABLE lines (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    kind TEXT,
    data TEXT NOT NULL
) STRICT;
CREATE INDEX lines_by_change ON lines (change);

-- The content of replaced files.
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    content BLOB NOT NULL
) STRICT;
CREATE INDEX files_by_change ON files (change);

PRAGMA user_version = 1;
