-- Seats held on other Judges. `state` is the seat as JSON; the columns before it serve look-ups.
-- The password has to be sent with every order, so it can't be hashed: only the file's mode guards it.
CREATE TABLE seats (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    judge    TEXT NOT NULL,
    tag      TEXT NOT NULL,
    status   TEXT NOT NULL,
    due      REAL,
    thinking INTEGER NOT NULL,
    deadline REAL,
    password TEXT NOT NULL,
    state    TEXT NOT NULL
);
CREATE INDEX seats_by_judge ON seats (judge, tag);
CREATE INDEX seats_by_tag ON seats (tag);
CREATE INDEX seats_due ON seats (due) WHERE due IS NOT NULL;
CREATE INDEX seats_thinking ON seats (deadline) WHERE thinking;
