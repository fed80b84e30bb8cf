-- A game's state is one JSON document. The other columns are copied from it, so that they can be indexed.
CREATE TABLE games (
    name TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    listed INTEGER NOT NULL,
    creator TEXT NOT NULL,
    series TEXT,
    bot_seats INTEGER NOT NULL, -- 0 once the game has ended
    wake_at REAL,
    thinking INTEGER, -- while bots' orders are missing: 0 if people play, else 1
    moved_at REAL,
    state TEXT NOT NULL
);
CREATE INDEX games_by_status ON games (status, listed, name);
CREATE INDEX games_by_creator ON games (creator, status);
CREATE INDEX games_by_series ON games (series, status) WHERE series IS NOT NULL;
CREATE INDEX games_with_bots ON games (bot_seats) WHERE bot_seats > 0;
CREATE INDEX games_by_wake ON games (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX games_thinking ON games (thinking, moved_at, name) WHERE thinking IS NOT NULL;

CREATE TABLE game_turns (
    game TEXT NOT NULL REFERENCES games (name) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    ran_at REAL NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (game, number)
);

-- What every observer of a game was sent, for HISTORY and the web pages.
CREATE TABLE game_notices (
    id INTEGER PRIMARY KEY,
    game TEXT NOT NULL REFERENCES games (name) ON DELETE CASCADE,
    at REAL NOT NULL,
    phase TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    speaker TEXT
);
CREATE INDEX game_notices_by_game ON game_notices (game, id);

-- Press that waits for its batch.
CREATE TABLE held_press (
    game TEXT NOT NULL REFERENCES games (name) ON DELETE CASCADE,
    until REAL NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX held_press_by_time ON held_press (until);
CREATE INDEX held_press_by_game ON held_press (game);

-- Events that wait for the next control digest.
CREATE TABLE judge_news (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE judge_mailings (
    mailing TEXT PRIMARY KEY,
    sent_at REAL NOT NULL
);

CREATE TABLE people (
    number INTEGER PRIMARY KEY,
    state TEXT NOT NULL
);

CREATE TABLE people_addresses (
    address TEXT PRIMARY KEY, -- in lower case
    person INTEGER NOT NULL REFERENCES people (number)
) WITHOUT ROWID;
