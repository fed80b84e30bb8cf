-- Times are seconds since 1970. `arrived` and `since` follow a clock file; the others are real time.

-- Mail that was acknowledged and is not yet handled. Handling deletes the row, since mail holds passwords.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sender TEXT,
    recipient TEXT NOT NULL,
    arrived REAL NOT NULL,
    trusted INTEGER NOT NULL,
    typed INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    set_aside REAL,
    error TEXT,
    raw BLOB NOT NULL
);
CREATE INDEX inbox_waiting ON inbox (arrived, id) WHERE set_aside IS NULL;

-- Fingerprints of mail already taken, so that a redelivery runs once.
CREATE TABLE seen (
    fingerprint BLOB PRIMARY KEY,
    taken REAL NOT NULL
) WITHOUT ROWID;

-- One row for each recipient. `state` is 'queued', 'failed', or 'terminal' for mail that `judgebot send` shows.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message_id TEXT NOT NULL,
    state TEXT NOT NULL,
    recipient TEXT NOT NULL,
    priority INTEGER NOT NULL,
    queued REAL NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    next_try REAL NOT NULL DEFAULT 0,
    error TEXT,
    letter TEXT NOT NULL
);
CREATE INDEX outbox_by_urgency ON outbox (state, priority, id);

-- What is needed to believe a bounce, and to tell a game's master of it.
CREATE TABLE sent (
    message_id TEXT PRIMARY KEY,
    recipient TEXT NOT NULL,
    game TEXT,
    sent REAL NOT NULL,
    bounced INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX sent_by_time ON sent (sent);

-- How often something has happened in the hour that began at `since`.
CREATE TABLE tallies (
    name TEXT PRIMARY KEY,
    since REAL NOT NULL,
    count INTEGER NOT NULL
) WITHOUT ROWID;

-- The daemon's own small facts, such as when it last read all its mail.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
