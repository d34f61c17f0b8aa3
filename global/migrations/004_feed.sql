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
CREATE INDEX feed_by_run ON feed (run, server) WHERE run IS NOT NULL;
CREATE INDEX feed_by_subject ON feed (subject, id) WHERE subject IS NOT NULL;
INSERT INTO feed (mark, server, run)
SELECT date + time_ms, server, runs.id FROM runs JOIN clients ON clients.id = server
WHERE token_hash IS NOT NULL ORDER BY runs.id;

-- The key that seals rulings. It has one row, from the service's first start.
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
    fate     TEXT NOT NULL,          -- JSON
    UNIQUE (server, uid)
);
CREATE INDEX deeds_waiting ON deeds (subject) WHERE waits = 1;
CREATE INDEX deeds_by_batch ON deeds (server, batch, id) WHERE waits = 1;

-- Each holds the runs that scored on a map before a new board began. A made-up version gives it its number.
CREATE TABLE old_boards (
    version   INTEGER NOT NULL PRIMARY KEY REFERENCES versions (id),
    uid       TEXT NOT NULL UNIQUE,
    map       INTEGER NOT NULL REFERENCES maps (id),
    until     INTEGER NOT NULL,
    canonical INTEGER REFERENCES versions (id)   -- the version that scored until then
);
CREATE INDEX old_boards_by_map ON old_boards (map, until);

-- Which servers have each imported time, by an import or as a classic server that is pulled from.
CREATE TABLE holdings (
    run      INTEGER NOT NULL REFERENCES runs (id),
    server   INTEGER NOT NULL REFERENCES clients (id),
    map      INTEGER NOT NULL REFERENCES maps (id),
    tie_date INTEGER,                -- what it ranks by there among equal times, unless that is its date
    gone     INTEGER NOT NULL,       -- the import was undone, or the classic server no longer lists it
    PRIMARY KEY (run, server)
);
CREATE INDEX holdings_by_server ON holdings (server, map);
INSERT INTO holdings (run, server, map, gone) SELECT id, server, map, 0 FROM runs WHERE clock = 'imported';

-- `date` is by the service's clock. The run itself says `date - clock_shift`.
ALTER TABLE runs ADD COLUMN clock_shift INTEGER NOT NULL DEFAULT 0;
-- Among equal times a run ranks by `date + tie_shift`, which is also what `bests.date` holds.
ALTER TABLE runs ADD COLUMN tie_shift INTEGER NOT NULL DEFAULT 0;
DROP VIEW counted_runs;
CREATE VIEW counted_runs AS
SELECT * FROM runs WHERE unranked IS NULL AND held = 0 AND removed_by IS NULL
    AND player NOT IN (SELECT id FROM players WHERE banned IS NOT NULL);
