-- What game servers read to agree with the service, in order. An entry is a delivery, a ruling or an answer.
CREATE TABLE feed (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    mark    INTEGER NOT NULL,        -- tells the entry from one that takes its id after a restore
    server  INTEGER NOT NULL,        -- whom it is for; 0 for all
    run     INTEGER REFERENCES runs (id),   -- which that server has delivered
    subject TEXT,                    -- of a ruling
    body    TEXT                     -- JSON: the ruling, or the answer
);
CREATE INDEX feed_by_server ON feed (server, id);
CREATE UNIQUE INDEX feed_by_run ON feed (run, server) WHERE run IS NOT NULL;
CREATE INDEX feed_by_subject ON feed (subject, id) WHERE subject IS NOT NULL;
INSERT INTO feed (mark, server, run)
SELECT date + time_ms, server, runs.id FROM runs JOIN clients ON clients.id = server
WHERE token_hash IS NOT NULL ORDER BY runs.id;

-- The key that seals rulings. It has one row, from the first use of the feed.
CREATE TABLE seals (secret TEXT NOT NULL PRIMARY KEY);

-- What servers' admins have decided. Those that wait are the requests that moderators see.
CREATE TABLE deeds (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    server   INTEGER NOT NULL REFERENCES clients (id),
    uid      TEXT NOT NULL,
    batch    TEXT NOT NULL,
    subject  TEXT NOT NULL,
    received INTEGER NOT NULL,
    body     TEXT NOT NULL,          -- JSON
    waits    INTEGER NOT NULL,
    UNIQUE (server, uid)
);
CREATE INDEX deeds_waiting ON deeds (subject) WHERE waits = 1;

-- Each holds the runs that scored on a map before a new board began. A made-up version gives it its number.
CREATE TABLE old_boards (
    version   INTEGER NOT NULL PRIMARY KEY REFERENCES versions (id),
    uid       TEXT NOT NULL UNIQUE,
    map       INTEGER NOT NULL REFERENCES maps (id),
    until     INTEGER NOT NULL,
    canonical INTEGER REFERENCES versions (id)   -- the version that scored, if the new board changed that
);
CREATE INDEX old_boards_by_map ON old_boards (map, until);

-- The times that each classic server had at its last pull, and those that it has lost since.
CREATE TABLE pulled_times (
    server INTEGER NOT NULL REFERENCES clients (id),
    map    INTEGER NOT NULL REFERENCES maps (id),
    run    INTEGER NOT NULL REFERENCES runs (id),
    PRIMARY KEY (server, map, run)
);
INSERT INTO pulled_times
SELECT server, map, runs.id FROM runs JOIN clients ON clients.id = server WHERE token_hash IS NULL AND clock = 'imported';

-- Among equal times a run ranks by `date + tie_shift`, which is also what `bests.date` holds.
ALTER TABLE runs ADD COLUMN tie_shift INTEGER NOT NULL DEFAULT 0;
DROP VIEW counted_runs;
CREATE VIEW counted_runs AS
SELECT * FROM runs WHERE unranked IS NULL AND held = 0 AND removed_by IS NULL
    AND player NOT IN (SELECT id FROM players WHERE banned IS NOT NULL);
